/* Regions, barriers, blocking spheres and adsorption, by a force field. */
#ifndef VS_API_ENERGY_ANALYSIS_H
#define VS_API_ENERGY_ANALYSIS_H

#include "adsorption/henry.h"
#include "api/energy_setup.h"

/* What an analysis by energy has found, beside its setup. */
typedef struct {
    const vs_molecule_flood *flood;
    const vs_barriers *barriers;
    const vs_adsorption_sums *sums;
} vs_energy_findings;

/* A simulation that rests on the analysis. Either function may be NULL. */
typedef struct {
    /* Called once the result is filled, while the potentials are still there, to take what it
     * needs. The setup's pipeline has the result. */
    vs_status (*take)(void *context, const vs_energy_setup *setup, const vs_adsorption_sums *sums,
                      vs_error *err);
    void *context;
    /* Called before that, to run kernels in the setup's queue, and again if the device fails. The
     * saddles then have their fluxes. */
    vs_status (*simulate)(void *context, vs_energy_setup *setup, vs_energy_findings found,
                          vs_error *err);
    double operations; /* of those kernels, roughly */
} vs_potential_user;

/* The options are complete, and the result has the grid's shape and the devices' settings.
 * `user` may be NULL. */
vs_status vs_analyze_energy(vs_engine *engine, const vs_structure *structure,
                            const vs_options *options, const vs_potential_user *user,
                            vs_result *result, vs_error *err);

#endif
