#include "pores/kernels.h"

#include "compute/host_prelude.h"
#include "embedded.h"

#include "../../cl/triple.cl"

#include "../../cl/clearance.cl"
#include "../../cl/pore_size.cl"

#include "../../cl/pore_samples.cl"

#define FIELD VALUE_AT(0, field_layout), BUFFER_AT(1)
VS_HOST_KERNEL(host_fill_blocks, fill_blocks, FIELD)
VS_HOST_KERNEL(host_clearance_rows, clearance_rows, FIELD, VALUE_AT(2, triple), VALUE_AT(3, int),
               BUFFER_AT(4), BUFFER_AT(5))
VS_HOST_KERNEL(host_count_samples, count_samples, FIELD, VALUE_AT(2, sampling_layout), BUFFER_AT(3),
               BUFFER_AT(4), BUFFER_AT(5), BUFFER_AT(6), BUFFER_AT(7), BUFFER_AT(8))

#define NAMED(name, items) .name = {vs_embedded_pores, #name, host_##name, items}

const vs_pore_kernel_set *vs_pore_kernels(void) {
    static const vs_pore_kernel_set all = {NAMED(fill_blocks, 32), NAMED(clearance_rows, 64),
                                           NAMED(count_samples, 256)};
    return &all;
}
