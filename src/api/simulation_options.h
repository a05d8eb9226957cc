/* The checks that isotherms, diffusion and exports share. */
#ifndef VS_API_SIMULATION_OPTIONS_H
#define VS_API_SIMULATION_OPTIONS_H

#include "voidscope.h"

#define VS_LOWEST_PRESSURE 1e-12 /* Pa */

/* Lays both of a caller's options over their defaults, sets the cost to the energy, and checks
 * them, for each of the gases. */
vs_status vs_take_simulation_options(const vs_options *given, const vs_simulation_options *asked,
                                     vs_options *options, vs_simulation_options *simulation,
                                     vs_error *err);

static inline size_t vs_gas_count(const vs_simulation_options *simulation) {
    return simulation->gas_count ? simulation->gas_count : 1;
}

/* The options for one of the gases. */
vs_options vs_options_of_gas(vs_options options, const vs_simulation_options *simulation,
                             size_t gas);
/* These add up to 1. */
double vs_fraction_of_gas(const vs_simulation_options *simulation, size_t gas);

#endif
