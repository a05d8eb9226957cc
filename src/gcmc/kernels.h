/* The kernels of cl/gcmc.cl and cl/gcmc_moves.cl, as a queue takes them. */
#ifndef VS_GCMC_KERNELS_H
#define VS_GCMC_KERNELS_H

#include "compute/queue.h"
#include "gcmc/model.h"

typedef struct {
    vs_named_kernel weigh_voxels, run_chains;
} vs_gcmc_kernel_set;

const vs_gcmc_kernel_set VS_FOR_EACH_SIMD(*vs_gcmc_kernels, void);
#define vs_gcmc_kernels VS_BY_SIMD(vs_gcmc_kernels)

#endif
