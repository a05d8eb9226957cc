/* The kernels of cl/windows.cl and cl/faces.cl, which list in single precision what the exact
 * geometry then decides. A device and the host get the same bits from them. */
#ifndef VS_PORES_GEOMETRY_KERNELS_H
#define VS_PORES_GEOMETRY_KERNELS_H

#include "compute/queue.h"
#include "pores/flat_clearance.h"

#include "../../cl/faces.h"
#include "../../cl/windows.h"

typedef struct {
    vs_named_kernel fill_blocks, list_windows, ascend_from_windows, list_faces;
    /* The host calls these piece by piece as it needs them, with no queue. */
    void (*fill_blocks_here)(const vs_flat_clearance *flat, size_t tile);
    ascent_end (*ascend_here)(const vs_flat_clearance *flat, uint32_t leaf, uint32_t atoms,
                              int side);
    void (*list_faces_here)(const face_search *search, const neighbour_block *blocks,
                            face_list *faces);
} vs_geometry_kernel_set;

const vs_geometry_kernel_set VS_FOR_EACH_SIMD(*vs_geometry_kernels, void);
#define vs_geometry_kernels VS_BY_SIMD(vs_geometry_kernels)

#endif
