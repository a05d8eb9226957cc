/* The kernels of cl/helium.cl, as a queue takes them. */
#ifndef VS_POTENTIAL_HELIUM_KERNELS_H
#define VS_POTENTIAL_HELIUM_KERNELS_H

#include "../../cl/site_potentials.h"
#include "compute/queue.h"

typedef struct {
    vs_named_kernel mark_helium, sum_helium;
} vs_helium_kernel_set;

const vs_helium_kernel_set VS_FOR_EACH_SIMD(*vs_helium_kernels, void);
#define vs_helium_kernels VS_BY_SIMD(vs_helium_kernels)

#endif
