#include "model/cell_list.h"

#define BIN_EDGE 3.5     /* Å, unless bins would far outnumber the balls */
#define USUAL_IMAGES 512 /* a list gets this much room at once, rather than doubling five times */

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

typedef struct {
    const vs_cell_list *bins;
    vs_box box;
    vs_run_visitor visit;
    void *context;
} traversal;

static bool visit_ortho_box(const traversal *t, vec3 translation) {
    const vs_tiling *tiling = &t->bins->tiling;
    vec3 centre = vec_sub(t->box.centre, translation);
    int low[3], high[3];
    for (int k = 0; k < 3; k++) {
        low[k] = vs_tiling_step(tiling, k, centre.at[k] - t->box.half.at[k]);
        high[k] = vs_tiling_step(tiling, k, centre.at[k] + t->box.half.at[k]);
    }
    for (int z = low[2]; z <= high[2]; z++) {
        for (int y = low[1]; y <= high[1]; y++) {
            const uint32_t *row =
                t->bins->starts + ((size_t)z * tiling->counts[1] + y) * tiling->counts[0];
            if (!t->visit(t->context, row[low[0]], row[high[0] + 1], translation)) return false;
        }
    }
    return true;
}

/* Visits the images of the ortho box that the box meets: along z, then y, then x. */
static bool visit_along(const traversal *t, int axis, vec3 translation) {
    const vs_reduced_cell *reduced = t->bins->reduced;
    double middle = t->box.centre.at[axis] - translation.at[axis] - reduced->corner.at[axis];
    double half = t->box.half.at[axis] + 1e-9, size = reduced->size.at[axis];
    for (int n = floor_int((middle - half) / size); n * size <= middle + half; n++) {
        vec3 moved = vec_step(translation, reduced->lattice.row[axis], n);
        if (!(axis ? visit_along(t, axis - 1, moved) : visit_ortho_box(t, moved))) return false;
    }
    return true;
}

bool vs_cell_list_visit(const vs_cell_list *bins, vs_box box, vs_run_visitor visit, void *context) {
    return visit_along(&(traversal){bins, box, visit, context}, 2, vec(0, 0, 0));
}

typedef struct {
    const vs_image *sorted;
    vs_box box;
    vs_images *found;
} gathering;

static bool gather_run(void *context, size_t begin, size_t end, vec3 translation) {
    gathering g = *(const gathering *)context;
    size_t count = g.found->count;
    if (!vs_list_reserve(g.found, count + (end - begin))) return false;
    for (const vs_image *image = g.sorted + begin; image < g.sorted + end; image++) {
        vec3 centre = vec_add(image->centre, translation);
        g.found->at[count] = (vs_image){centre, image->ball};
        count += vs_box_holds(g.box, centre);
    }
    g.found->count = count;
    return true;
}

vs_status vs_cell_list_gather(const vs_cell_list *bins, vs_box box, vs_images *found,
                              vs_error *err) {
    found->count = 0;
    if (!vs_list_reserve(found, USUAL_IMAGES)) return vs_no_memory(err);
    gathering g = {bins->sorted, box, found};
    return vs_cell_list_visit(bins, box, gather_run, &g) ? VS_OK : vs_no_memory(err);
}
