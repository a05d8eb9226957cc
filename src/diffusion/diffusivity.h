/* One gas's diffusion in the channels of a landscape, by whichever method suits it. */
#ifndef VS_DIFFUSION_DIFFUSIVITY_H
#define VS_DIFFUSION_DIFFUSIVITY_H

#include "adsorption/henry.h"
#include "diffusion/estimate.h"
#include "diffusion/sites.h"

typedef struct {
    const vs_basin_graph *graph; /* with fluxes, and at least one channel */
    const vs_molecule_flood *flood;
    const vs_adsorption_sums *sums;
    vs_queue *queue; /* that has the landscape's potentials */
    vs_work work;
    double thermostat_time, precision;
    uint64_t seed;
    vs_diffusion_method method;
} vs_diffusivity_plan;

typedef struct {
    vs_diffusion_estimate estimate;
    int by_dynamics; /* so many principal directions, the fastest first; the rest are by shots */
    bool rough_direction; /* the shots for the rest ended before they reached the precision */
    double time_step, energy_error;
    uint64_t steps;
    vs_site_network network; /* its graph lasts no longer than the plan's */
} vs_measured_diffusion;

/* Release with vs_site_network_free(&out->network), after a failure too. */
vs_status vs_measure_diffusion(const vs_diffusivity_plan *plan, vs_measured_diffusion *out,
                               vs_error *err);

#endif
