/* The energy of each kind of guest site as a smooth function of position: a periodic cubic B-spline
 * through its values on the grid (Unser 1999), in the form that cl/spline.cl describes. It is made
 * on a device and stays there for the kernels that read it, and the host gets a copy. Energies are
 * in K, so one potential serves any temperature. */
#ifndef VS_POTENTIAL_SITE_POTENTIALS_H
#define VS_POTENTIAL_SITE_POTENTIALS_H

#include "../../cl/site_potentials.h"
#include "compute/queue.h"
#include "potential/potential_grid.h"

#define VS_MAX_FIELDS (VS_MAX_SITES + 2) /* with helium's and the charges' */

/* A field of pair sums, among those of one output of a grid's task. */
typedef struct {
    vs_buffer *buffer;
    int place;
} vs_field;

/* What the potentials of a model are made from. */
typedef struct {
    vs_field at[VS_MAX_FIELDS]; /* in the grid's order */
    vs_buffer *long_range;      /* of the Ewald sum; NULL without charges */
} vs_site_fields;

/* It lasts until its queue is closed. Helium, if the model has it, comes after the probe's kinds,
 * has its plain energies in place of a spline, and is not copied to the host. */
typedef struct {
    const vs_potential_grid *grid;
    const int *shape;
    spline_layout layout;
    vs_buffer *values_on_device, *lowest_on_device;
    const float *values; /* these two are the host's copies */
    const int *lowest;
    float scales[VS_MAX_SITES]; /* of each kind */
} vs_site_potentials;

/* For kernels that read up to `reach` Å from a grid point. */
spline_layout vs_spline_layout(const vs_potential_plan *plan, double reach);
uint64_t vs_spline_bytes(const vs_interactions *model, spline_layout layout);

/* Adds up the fields, fits the splines, and waits for the queue. */
vs_status vs_site_potentials_fit(vs_site_potentials *potentials, const vs_potential_grid *grid,
                                 double reach, vs_queue *queue, const vs_site_fields *fields,
                                 vs_error *err);
/* Takes the potentials from the two buffers of an earlier fit, and waits for the queue. */
vs_status vs_site_potentials_reuse(vs_site_potentials *potentials, const vs_potential_grid *grid,
                                   double reach, vs_queue *queue, vs_buffer *values,
                                   vs_buffer *lowest, vs_error *err);

/* The first point of a row, which is numbered c × nb + b. */
static inline const float *vs_potential_row(const vs_site_potentials *potentials, size_t kind,
                                            size_t row) {
    const spline_layout *s = &potentials->layout;
    return potentials->values +
           (kind * (size_t)s->nc * (size_t)s->nb + row) * (size_t)s->row_length + s->halo;
}

#endif
