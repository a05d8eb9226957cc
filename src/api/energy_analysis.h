/* Regions, barriers, blocking spheres and adsorption, by a force field. */
#ifndef VS_API_ENERGY_ANALYSIS_H
#define VS_API_ENERGY_ANALYSIS_H

#include "adsorption/henry.h"
#include "api/energy_setup.h"

/* Called once the result is filled, while the potentials are still there, for a simulation to take
 * what it needs. The setup's pipeline has the result. */
typedef struct {
    vs_status (*take)(void *context, const vs_energy_setup *setup, const vs_adsorption_sums *sums,
                      vs_error *err);
    void *context;
} vs_potential_user;

/* The options are complete, and the result has the grid's shape and the devices' settings.
 * `user` may be NULL. */
vs_status vs_analyze_energy(vs_engine *engine, const vs_structure *structure,
                            const vs_options *options, const vs_potential_user *user,
                            vs_result *result, vs_error *err);

#endif
