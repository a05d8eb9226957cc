/* The checks that isotherms, diffusion and exports share. */
#ifndef VS_API_SIMULATION_OPTIONS_H
#define VS_API_SIMULATION_OPTIONS_H

#include "voidscope.h"

#define VS_LOWEST_PRESSURE 1e-12 /* Pa */
#define VS_SAME_PRESSURE 1e-11   /* as a share; units round differently */

/* Lays both of a caller's options over their defaults, sets the cost to the energy, and checks
 * them, for each of the gases. */
vs_status vs_take_simulation_options(const vs_options *given, const vs_simulation_options *asked,
                                     vs_options *options, vs_simulation_options *simulation,
                                     vs_error *err);

/* For an isotherm, or a job for another program: refuses what only diffusion takes. */
vs_status vs_check_mixture(const vs_simulation_options *simulation, vs_error *err);
/* The options are those of an energy. */
vs_status vs_check_temperatures(vs_options options, const double *temperatures, size_t count,
                                vs_error *err);
/* Refuses a guest that a simulation cannot move. */
vs_status vs_check_rigid_guest(const vs_probe *probe, vs_error *err);

static inline size_t vs_gas_count(const vs_simulation_options *simulation) {
    return simulation->gas_count ? simulation->gas_count : 1;
}

/* The options for one of the gases. */
vs_options vs_options_of_gas(vs_options options, const vs_simulation_options *simulation,
                             size_t gas);
/* These add up to 1. A mixture that has passed vs_check_mixture() has them. */
double vs_fraction_of_gas(const vs_simulation_options *simulation, size_t gas);

#endif
