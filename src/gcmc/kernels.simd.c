/* cl/gcmc.cl as compiled for the host. */
#include "gcmc/kernels.h"

#include "compute/host_prelude.h"
#include "embedded.h"

/* The quicker root rounds a little more roughly, which does no harm to a pair's energy. */
#undef lanes_inverse_root
#define lanes_inverse_root floats_inverse_root

#include "../../cl/primitives.cl"
#include "../../cl/spline.cl"
#include "../../cl/triple.cl"

#include "../../cl/site_energy.cl"

#include "../../cl/guest_energy.cl"

#include "../../cl/gcmc_moves.cl"

#include "../../cl/gcmc.cl"

VS_HOST_KERNEL(host_weigh_voxels, weigh_voxels, VALUE_AT(0, int), VALUE_AT(1, int), BUFFER_AT(2),
               BUFFER_AT(3), BUFFER_AT(4), BUFFER_AT(5), BUFFER_AT(6))
VS_HOST_KERNEL(host_run_chains, run_chains, BUFFER_AT(0), BUFFER_AT(1), BUFFER_AT(2), BUFFER_AT(3),
               BUFFER_AT(4), BUFFER_AT(5), BUFFER_AT(6), BUFFER_AT(7), BUFFER_AT(8), BUFFER_AT(9),
               BUFFER_AT(10), BUFFER_AT(11))

const vs_gcmc_kernel_set *vs_gcmc_kernels(void) {
    static const vs_gcmc_kernel_set all = {
        {vs_embedded_gcmc, "weigh_voxels", host_weigh_voxels, VOXELS_IN_GROUP},
        {vs_embedded_gcmc, "run_chains", host_run_chains, MAX_CHAIN_ITEMS}};
    return &all;
}
