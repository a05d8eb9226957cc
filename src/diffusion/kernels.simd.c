/* cl/walkers.cl as compiled for the host. */
#include "diffusion/kernels.h"

#include "compute/host_prelude.h"
#include "embedded.h"

#include "../../cl/primitives.cl"
#include "../../cl/spline.cl"
#include "../../cl/triple.cl"

#include "../../cl/site_energy.cl"

#include "../../cl/walkers.cl"

#define ON_HOST(name)                                                                              \
    VS_HOST_KERNEL(host_##name, name, VALUE_AT(0, int), VALUE_AT(1, int), BUFFER_AT(2),            \
                   BUFFER_AT(3), BUFFER_AT(4), BUFFER_AT(5), BUFFER_AT(6), BUFFER_AT(7),           \
                   BUFFER_AT(8), BUFFER_AT(9))
ON_HOST(walk_sites)
ON_HOST(walk_linear_bodies)
ON_HOST(walk_solid_bodies)
#define NAMED(name)                                                                                \
    { vs_embedded_walkers, #name, host_##name, MAX_WALKERS_IN_GROUP }

vs_named_kernel vs_walking_kernel(int shape) {
    static const vs_named_kernel all[] = {NAMED(walk_sites), NAMED(walk_linear_bodies),
                                          NAMED(walk_solid_bodies)};
    return all[shape];
}
