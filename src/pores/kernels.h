/* The kernels of cl/clearance.cl and cl/pore_samples.cl, as a queue takes them. */
#ifndef VS_PORES_KERNELS_H
#define VS_PORES_KERNELS_H

#include "../../cl/triple.h"

#include "../../cl/clearance.h"
#include "../../cl/pore_samples.h"
#include "compute/queue.h"

typedef struct {
    vs_named_kernel fill_blocks, clearance_rows, count_samples;
} vs_pore_kernel_set;

const vs_pore_kernel_set VS_FOR_EACH_SIMD(*vs_pore_kernels, void);
#define vs_pore_kernels VS_BY_SIMD(vs_pore_kernels)

#endif
