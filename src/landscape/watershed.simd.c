/* cl/basins.cl and cl/saddle_lists.cl as compiled for the host. */
#include "landscape/watershed.h"

#include "compute/host_prelude.h"
#include "embedded.h"

#include "../../cl/primitives.cl"
#include "../../cl/spline.cl"

#include "../../cl/basins.cl"
#include "../../cl/saddle_lists.cl"

#define SLAB VALUE_AT(0, slab_layout)
VS_HOST_KERNEL(host_pose_levels, pose_levels, SLAB, VALUE_AT(1, spline_layout), BUFFER_AT(2),
               BUFFER_AT(3), BUFFER_AT(4), BUFFER_AT(5))
VS_HOST_KERNEL(host_descend, descend, SLAB, BUFFER_AT(1), BUFFER_AT(2), BUFFER_AT(3), BUFFER_AT(4),
               BUFFER_AT(5))
VS_HOST_KERNEL(host_label_basins, label_basins, SLAB, BUFFER_AT(1), BUFFER_AT(2), BUFFER_AT(3))
VS_HOST_KERNEL(host_find_steps, find_steps, SLAB, BUFFER_AT(1), BUFFER_AT(2), BUFFER_AT(3),
               BUFFER_AT(4), BUFFER_AT(5), BUFFER_AT(6))
VS_HOST_KERNEL(host_keep_plane, keep_plane, SLAB, VALUE_AT(1, int), BUFFER_AT(2), BUFFER_AT(3),
               BUFFER_AT(4), BUFFER_AT(5))
VS_HOST_KERNEL(host_find_face_steps, find_face_steps, SLAB, VALUE_AT(1, int), VALUE_AT(2, int),
               BUFFER_AT(3), BUFFER_AT(4), BUFFER_AT(5), BUFFER_AT(6), BUFFER_AT(7), BUFFER_AT(8),
               BUFFER_AT(9), BUFFER_AT(10))
VS_HOST_KERNEL(host_sum_fluxes, sum_fluxes, SLAB, BUFFER_AT(1), BUFFER_AT(2), BUFFER_AT(3),
               BUFFER_AT(4), BUFFER_AT(5), BUFFER_AT(6))
VS_HOST_KERNEL(host_count_saddles, count_saddles, VALUE_AT(0, uint), BUFFER_AT(1), BUFFER_AT(2),
               BUFFER_AT(3), BUFFER_AT(4))
VS_HOST_KERNEL(host_place_saddles, place_saddles, VALUE_AT(0, uint), BUFFER_AT(1), BUFFER_AT(2))
VS_HOST_KERNEL(host_keep_saddles, keep_saddles, VALUE_AT(0, uint), BUFFER_AT(1), BUFFER_AT(2),
               BUFFER_AT(3))
VS_HOST_KERNEL(host_mark_open, mark_open, SLAB, BUFFER_AT(1), BUFFER_AT(2))
VS_HOST_KERNEL(host_lowest_poses, lowest_poses, SLAB, BUFFER_AT(1), BUFFER_AT(2))
VS_HOST_KERNEL(host_mark_slopes, mark_slopes, SLAB, BUFFER_AT(1), BUFFER_AT(2), BUFFER_AT(3))
#define NAMED(name) .name = {vs_embedded_landscape, #name, host_##name, ROW_PIECE}

const vs_watershed_kernel_set *vs_watershed_kernels(void) {
    static const vs_watershed_kernel_set all = {
        NAMED(pose_levels),  NAMED(descend),      NAMED(label_basins),    NAMED(mark_slopes),
        NAMED(find_steps),   NAMED(keep_plane),   NAMED(find_face_steps), NAMED(keep_saddles),
        NAMED(mark_open),    NAMED(lowest_poses), NAMED(sum_fluxes),      NAMED(count_saddles),
        NAMED(place_saddles)};
    return &all;
}
