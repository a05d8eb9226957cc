/* Diffusion by molecular dynamics: the slope of the walkers' mean squared displacement (Einstein).
 *
 * The slope is taken between half of a lag and the whole. The lag is raised until the motion is
 * diffusive: the thermostat has acted many times, the slope has stopped changing, and the walkers
 * have gone several times as far as rattling could take them. */
#ifndef VS_DIFFUSION_DISPLACEMENTS_H
#define VS_DIFFUSION_DISPLACEMENTS_H

#include "diffusion/dynamics.h"
#include "diffusion/estimate.h"

typedef struct {
    vs_dynamics *dynamics;
    /* Draws a start, and gives the projection onto the directions of its channel. */
    vs_walker_start (*draw)(const void *context, uint64_t stream, mat3 *span);
    const void *context;
    int dimensions;   /* in which any channel runs */
    mat3 expected;    /* a rough tensor */
    mat3 rattling;    /* as in sites.h */
    double least_lag; /* ps, after which a guest has forgotten its velocity */
    double least_walkers;
    double precision;
    double most_steps, most_steps_of_walker;
} vs_displacement_plan;

/* Whether the rough tensor promises an end within the limits. */
bool vs_dynamics_would_finish(const vs_displacement_plan *plan);

/* `resolved` gets the number of principal directions, the fastest first, in which the motion became
 * diffusive. It is 0 if the limits were reached first. The estimate has not converged then. */
vs_status vs_measure_displacements(const vs_displacement_plan *plan,
                                   vs_diffusion_estimate *estimate, int *resolved, vs_error *err);

#endif
