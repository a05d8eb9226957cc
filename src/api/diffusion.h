/* Diffusion of some gases at some temperatures, and what follows from it. */
#ifndef VS_API_DIFFUSION_H
#define VS_API_DIFFUSION_H

#include "api/diffusion_run.h"

struct vs_diffusion {
    vs_diffusion_summary summary;
    uint64_t seed;
    vs_diffusion_run *runs;
    vs_diffusivity *figures;
    vs_activation activations[VS_MAX_GASES];
};

/* As vs_take_simulation_options(), with what only diffusion needs and refuses. */
vs_status vs_take_diffusion_options(const vs_options *given, const vs_simulation_options *asked,
                                    vs_options *options, vs_simulation_options *simulation,
                                    vs_error *err);

#endif
