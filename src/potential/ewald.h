/* The reciprocal-space part of the Ewald sum for the framework's electrostatic potential, by smooth
 * particle-mesh Ewald (Essmann et al. 1995): the charges are spread on a mesh with B-splines, the
 * mesh is convolved with the influence function by FFT, and the result is interpolated to the
 * grid. */
#ifndef VS_POTENTIAL_EWALD_H
#define VS_POTENTIAL_EWALD_H

#include "compute/queue.h"
#include "potential/potential_grid.h"

uint64_t vs_ewald_memory(const vs_potential_plan *plan);

/* The coefficients of that part of the potential. Release with free(mesh.values). */
typedef struct {
    int shape[3];
    float *values;
} vs_ewald_mesh;

/* These two accept a mesh without values. */
size_t vs_ewald_mesh_bytes(const vs_ewald_mesh *solved);
vs_status vs_ewald_mesh_copy(const vs_ewald_mesh *solved, vs_ewald_mesh *copy, vs_error *err);

/* In K per e, at a fractional position. Unless NULL, `gradient` gets the derivatives by that. */
double vs_mesh_potential(const vs_ewald_mesh *solved, vec3 fractional, vec3 *gradient);

/* Makes a buffer with that part of the potential, in K per e, at each grid point. The host solves
 * the mesh, and the queue interpolates it. The whole potential has a mean of 0, which offsets any
 * net charge. */
vs_status vs_long_range_potential(const vs_potential_plan *plan, vs_pool *pool, vs_queue *queue,
                                  vs_ewald_mesh *solved, vs_buffer **out, vs_error *err);

#endif
