/* The kernels of cl/walkers.cl, as a queue takes them. */
#ifndef VS_DIFFUSION_KERNELS_H
#define VS_DIFFUSION_KERNELS_H

#include "../../cl/site_potentials.h"
#include "../../cl/triple.h"

#include "../../cl/walkers.h"
#include "compute/queue.h"

/* For one of the shapes of body in walkers.h. */
vs_named_kernel VS_FOR_EACH_SIMD(vs_walking_kernel, int shape);
#define vs_walking_kernel VS_BY_SIMD(vs_walking_kernel)

#endif
