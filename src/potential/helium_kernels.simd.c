/* cl/helium.cl as compiled for the host. */
#include "potential/helium_kernels.h"

#include "compute/host_prelude.h"
#include "embedded.h"

#include "../../cl/primitives.cl"
#include "../../cl/spline.cl"

#include "../../cl/helium.cl"

#define OF_HELIUM VALUE_AT(0, spline_layout), VALUE_AT(1, int), VALUE_AT(2, float), BUFFER_AT(3)
VS_HOST_KERNEL(host_mark_helium, mark_helium, OF_HELIUM, BUFFER_AT(4))
VS_HOST_KERNEL(host_sum_helium, sum_helium, OF_HELIUM, BUFFER_AT(4), BUFFER_AT(5))

const vs_helium_kernel_set *vs_helium_kernels(void) {
    static const vs_helium_kernel_set all = {
        {vs_embedded_landscape, "mark_helium", host_mark_helium, 256},
        {vs_embedded_landscape, "sum_helium", host_sum_helium, HELIUM_PIECE}};
    return &all;
}
