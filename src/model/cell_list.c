#include "model/cell_list.h"

#define BIN_EDGE 3.5 /* Å, unless bins would far outnumber the balls */

vs_status vs_cell_list_init(vs_cell_list *bins, const vs_reduced_cell *reduced,
                            const vs_ball *balls, size_t count, vs_error *err) {
    double edge = fmax(BIN_EDGE, cbrt(reduced->volume / (8.0 * (double)count + 512)));
    *bins = (vs_cell_list){.reduced = reduced, .tiling = vs_tile_ortho_box(reduced, edge)};
    uint32_t *starts = bins->starts = vs_new_array(uint32_t, bins->tiling.total + 1);
    bins->sorted = vs_new_array(vs_image, count);
    if (!starts || !bins->sorted || count > UINT32_MAX) return vs_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        starts[vs_tiling_index(&bins->tiling, vs_into_ortho_box(reduced, balls[i].centre)) + 2]++;
        bins->largest = VS_MAX(bins->largest, balls[i].radius);
    }
    for (size_t bin = 1; bin <= bins->tiling.total; bin++) starts[bin + 1] += starts[bin];
    for (size_t i = 0; i < count; i++) {
        vec3 centre = vs_into_ortho_box(reduced, balls[i].centre);
        bins->sorted[starts[vs_tiling_index(&bins->tiling, centre) + 1]++] =
            (vs_image){centre, (uint32_t)i};
    }
    return VS_OK;
}

void vs_cell_list_free(vs_cell_list *bins) {
    free(bins->starts);
    free(bins->sorted);
}
