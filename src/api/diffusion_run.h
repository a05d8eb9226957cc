/* One gas at one temperature: its analysis by energy, and its diffusion in the channels found. */
#ifndef VS_API_DIFFUSION_RUN_H
#define VS_API_DIFFUSION_RUN_H

#include "api/result.h"
#include "diffusion/diffusivity.h"
#include "diffusion/free_energy.h"

typedef struct {
    vs_result *analysis;
    vs_measured_diffusion measured; /* zeroed without a channel; its network is for VS_KEEP_GRIDS */
    vs_free_energy_profiles profiles; /* likewise */
} vs_diffusion_run;

/* The run is zeroed, and both options are complete. The figures get no selectivities. Release with
 * vs_diffusion_run_free(), after a failure too. */
vs_status vs_run_diffusion(vs_engine *engine, const vs_structure *structure, vs_options options,
                           const vs_simulation_options *simulation, vs_diffusion_run *run,
                           vs_diffusivity *figures, vs_error *err);
void vs_diffusion_run_free(vs_diffusion_run *run);

#endif
