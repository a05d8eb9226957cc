/* The host's side of cl/pore_samples.cl, which counts points of the cell by where they lie. */
#ifndef VS_PORES_PORE_SAMPLES_H
#define VS_PORES_PORE_SAMPLES_H

#include "pores/boundary.h"
#include "pores/device_field.h"
#include "pores/percolation.h"

/* The buffers last until the queue is closed. */
typedef struct {
    vs_device_field field;
    sampling_layout layout;
    vs_buffer *tiles, *of_atoms, *arcs, *bounds, *vertices;
} vs_pore_sampler;

/* Puts the geometry on the queue's device. Only the counts of shells need it `with_arcs`, and only
 * those of sizes need the `percolation`, which may otherwise be NULL. */
vs_status vs_pore_sampler_init(vs_pore_sampler *sampler, const vs_boundary *boundary,
                               bool with_arcs, const vs_percolation *percolation, vs_queue *queue,
                               vs_error *err);

/* `count` is one of those in cl/pore_samples.h. It takes at least so many points, and sets `shares`
 * to the share of them in each of its tallies: channels, kinds of shell, or `layout.bins`. */
vs_status vs_count_samples(const vs_pore_sampler *sampler, int count, double points, double *shares,
                           vs_error *err);

#endif
