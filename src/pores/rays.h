/* Stochastic ray tracing (Jones, Ostrouchov, Haranczyk and Iglesia, Micropor. Mesopor. Mater. 181,
 * 208, 2013): the lengths of random lines through the accessible volume, from atom to atom.
 *
 * The probe decides only where a ray may start. The ray itself has no thickness, and ends on the
 * atoms as they are, so it may pass through a window that the probe cannot. */
#ifndef VS_PORES_RAYS_H
#define VS_PORES_RAYS_H

#include "pores/regions.h"

/* How far it is from a point outside the atoms to the first atom along a unit vector, or `reach` if
 * that is less. The time grows with the distance, and not with the number of atoms. */
double vs_free_path(const vs_clearance *field, vec3 from, vec3 direction, double reach);

typedef struct {
    double bin_width;
    size_t bin_count;
    uint64_t *counts; /* the last bin has all longer rays too */
} vs_ray_bins;

/* Draws `samples` points in the cell, and adds a ray to the bins for each that is in a channel. */
vs_status vs_trace_rays(const vs_regions *regions, uint64_t samples, vs_ray_bins bins, vs_work work,
                        vs_error *err);

#endif
