/* Walkers' first configurations, from the Boltzmann distribution in the channels. */
#ifndef VS_DIFFUSION_BOLTZMANN_STARTS_H
#define VS_DIFFUSION_BOLTZMANN_STARTS_H

#include "adsorption/patch_weights.h"
#include "diffusion/dynamics.h"

typedef struct {
    vs_patch_weights weights;
    VS_LIST(const vs_weighed_patch *) patches;
    VS_LIST(double) sums; /* of their weights, rising */
} vs_boltzmann_starts;

/* The caller sets the fields of `weights` up to `work`, and zeroes all else. Release with
 * vs_boltzmann_starts_free(), after a failure too. */
vs_status vs_boltzmann_starts_init(vs_boltzmann_starts *starts,
                                   const vs_boltzmann_sums *of_components, vs_error *err);
void vs_boltzmann_starts_free(vs_boltzmann_starts *starts);

/* `component` gets the flood fill's in which it lies. Safe from several threads. */
vs_walker_start vs_draw_start(const vs_boltzmann_starts *starts, uint64_t stream,
                              uint32_t *component);

#endif
