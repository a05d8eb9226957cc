/* Gathering from a cell list. An image is taken as a whole, in as few vectors as it fits. */
#include "model/cell_list.h"

#include "math/lanes.h"

#define USUAL_IMAGES 512 /* a list gets this much room at once, rather than doubling five times */

/* Copies a run of images, and returns the end of those that are in the box. */
static inline vs_image *gather_run(const vs_image *next, const vs_image *end, vec3 translation,
                                   vs_box box, vs_image *to) {
#if LANES >= 4
    _Static_assert(sizeof(vs_image) == sizeof(__m256d), "the ball's index is the last lane");
    const __m256d moved = {translation.x, translation.y, translation.z},
                  centre = {box.centre.x, box.centre.y, box.centre.z},
                  half = {box.half.x, box.half.y, box.half.z}, zero = {0};
    for (; next < end; next++) {
        const __m256d image = _mm256_loadu_pd(next->centre.at),
                      at = _mm256_blend_pd(image, zero, 8) + moved;
        _mm256_storeu_pd(to->centre.at, _mm256_blend_pd(at, image, 8));
        to += !_mm256_movemask_pd(half - _mm256_andnot_pd(-zero, at - centre));
    }
#else
    for (; next < end; next++) {
        *to = (vs_image){vec_add(next->centre, translation), next->ball};
        to += vs_box_holds(box, to->centre);
    }
#endif
    return to;
}

/* From one image of the ortho box. False without memory. */
static inline bool gather_translated(const vs_cell_list *bins, vs_box box, vec3 translation,
                                     vs_images *found) {
    const vs_tiling *tiling = &bins->tiling;
    const vec3 centre = vec_sub(box.centre, translation);
    size_t low[3], high[3];
    for (int k = 0; k < 3; k++) {
        low[k] = (size_t)vs_tiling_step(tiling, k, centre.at[k] - box.half.at[k]);
        high[k] = (size_t)vs_tiling_step(tiling, k, centre.at[k] + box.half.at[k]);
    }
    /* Whole rows follow each other, and make one run. */
    const size_t length = (size_t)tiling->counts[0],
                 rows = high[0] - low[0] + 1 == length ? high[1] - low[1] + 1 : 1;
    for (size_t z = low[2]; z <= high[2]; z++) {
        const uint32_t *plane = bins->starts + z * (size_t)tiling->counts[1] * length;
        for (size_t y = low[1]; y <= high[1]; y += rows) {
            const uint32_t begin = plane[y * length + low[0]],
                           end = plane[(y + rows - 1) * length + high[0] + 1];
            if (!vs_list_reserve(found, found->count + (end - begin))) return false;
            found->count = (size_t)(gather_run(bins->sorted + begin, bins->sorted + end,
                                               translation, box, found->at + found->count) -
                                    found->at);
        }
    }
    return true;
}

/* The first and the last image of the ortho box along an axis that the box meets. */
typedef struct {
    int first, last;
} image_range;

static inline image_range images_along(const vs_reduced_cell *reduced, vs_box box, int axis,
                                       vec3 translation) {
    const double middle = box.centre.at[axis] - translation.at[axis] - reduced->corner.at[axis];
    const double half = box.half.at[axis] + 1e-9, size = reduced->size.at[axis];
    if (middle - half >= 0 && middle + half < size) return (image_range){0, 0};
    return (image_range){floor_int((middle - half) / size), floor_int((middle + half) / size)};
}

vs_status vs_cell_list_gather(const vs_cell_list *bins, vs_box box, vs_images *found,
                              vs_error *err) {
    const vs_reduced_cell *reduced = bins->reduced;
    const vec3 *lattice = reduced->lattice.row;
    found->count = 0;
    if (!vs_list_reserve(found, USUAL_IMAGES)) return vs_no_memory(err);
    for (image_range z = images_along(reduced, box, 2, vec(0, 0, 0)); z.first <= z.last;
         z.first++) {
        const vec3 up = vec_step(vec(0, 0, 0), lattice[2], z.first);
        for (image_range y = images_along(reduced, box, 1, up); y.first <= y.last; y.first++) {
            const vec3 across = vec_step(up, lattice[1], y.first);
            for (image_range x = images_along(reduced, box, 0, across); x.first <= x.last;
                 x.first++)
                if (!gather_translated(bins, box, vec_step(across, lattice[0], x.first), found))
                    return vs_no_memory(err);
        }
    }
    return VS_OK;
}
