#include "pores/geometry_kernels.h"

#include "compute/host_prelude.h"
#include "embedded.h"

#include "../../cl/triple.cl"

#include "../../cl/clearance.cl"

#include "../../cl/ascent.cl"
#include "../../cl/faces.cl"
#include "../../cl/windows.cl"

#define FIELD VALUE_AT(0, field_layout), BUFFER_AT(1)
VS_HOST_KERNEL(host_fill_blocks, fill_blocks, FIELD)
VS_HOST_KERNEL(host_list_windows, list_windows, FIELD, VALUE_AT(2, uint), BUFFER_AT(3),
               BUFFER_AT(4))

static void fill_blocks_here(const vs_flat_clearance *flat, size_t tile) {
    for (size_t leaf = flat->firsts[tile].leaf; leaf < flat->firsts[tile + 1].leaf; leaf++)
        fill_blocks((int)leaf, flat->layout, flat->words);
}

static ascent_end ascend_here(const vs_flat_clearance *flat, uint32_t leaf, uint32_t atoms,
                              int side) {
    const field f = {flat->layout, flat->words,
                     (const ball_block *)(flat->words + flat->layout.first_block)};
    lane_minima room;
    return ascend_from_window(&f, &room, leaf, atoms, side);
}

static void list_faces_here(const face_search *search, const neighbour_block *blocks,
                            face_list *faces) {
    list_faces(0, search, blocks, faces);
}

VS_HOST_KERNEL(host_ascend_from_windows, ascend_from_windows, FIELD, VALUE_AT(2, uint),
               VALUE_AT(3, uint), BUFFER_AT(4), BUFFER_AT(5))
VS_HOST_KERNEL(host_list_faces, list_faces, BUFFER_AT(0), BUFFER_AT(1), BUFFER_AT(2))

#define NAMED(name, items) .name = {vs_embedded_geometry, #name, host_##name, items}

const vs_geometry_kernel_set *vs_geometry_kernels(void) {
    static const vs_geometry_kernel_set all = {NAMED(fill_blocks, 32),
                                               NAMED(list_windows, 1024),
                                               NAMED(ascend_from_windows, BLOCK_BALLS),
                                               NAMED(list_faces, 64),
                                               .fill_blocks_here = fill_blocks_here,
                                               .ascend_here = ascend_here,
                                               .list_faces_here = list_faces_here};
    return &all;
}
