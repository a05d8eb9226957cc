/* Boltzmann sums by importance sampling around the minima, for a guest that is squeezed wherever it
 * goes. Its wells are then some hundredths of an ångström wide and the splines are several kT off,
 * which neither shifted grids nor reweighting can make up for.
 *
 * Configurations are drawn from a mixture that has a Student's t distribution for each well, as
 * wide as its normal modes. Their energies are summed over the atoms. The distribution's heavy
 * tails cover what a well has beyond its harmonic shape. */
#ifndef VS_ADSORPTION_WELL_SAMPLING_H
#define VS_ADSORPTION_WELL_SAMPLING_H

#include "adsorption/patch_weights.h"

/* For a crystal with no channel. The sums count as those over the grid do, and `error` is the
 * standard error of their total weight, as a share of it. It is INFINITY if nothing was sampled. */
typedef struct {
    vs_boltzmann_sums of_parts[VS_PART_COUNT];
    double error;
} vs_sampled_sums;

vs_status vs_sample_wells(const vs_basin_graph *graph, vs_work work, vs_sampled_sums *sums,
                          vs_error *err);

#endif
