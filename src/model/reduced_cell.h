/* The reduced cell: Cartesian space whose axes follow the lattice's shortest basis, so that a
 * skewed or thin cell is no harder than any other. That basis is triangular, so the rectangular
 * ortho box, whose edges are its diagonal, tiles space too. Points are looked up in that box. */
#ifndef VS_MODEL_REDUCED_CELL_H
#define VS_MODEL_REDUCED_CELL_H

#include "math/solids.h"
#include "model/cell.h"

typedef struct {
    mat3 lattice;       /* the shortest basis, a lower triangle */
    mat3 cell, inverse; /* the cell as given, in which positions and shifts are reported */
    vec3 corner, size;  /* of the ortho box */
    vec3 nearest_image; /* how far along each axis a point's nearest image of anything can be */
    double volume;
} vs_reduced_cell;

vs_reduced_cell vs_reduced_cell_of(const vs_cell *cell);

/* From a grid's point to the next, along each axis of the cell as given. */
static inline mat3 vs_grid_steps(const vs_reduced_cell *reduced, const int shape[3]) {
    mat3 step;
    for (int k = 0; k < 3; k++) step.row[k] = vec_scale(reduced->cell.row[k], 1.0 / shape[k]);
    return step;
}

/* The image of a point that lies in the ortho box. */
static inline vec3 vs_into_ortho_box(const vs_reduced_cell *reduced, vec3 point) {
    for (int k = 2; k >= 0; k--) {
        double along = point.at[k] - reduced->corner.at[k];
        if (along < 0 || along >= reduced->size.at[k])
            point =
                vec_step(point, reduced->lattice.row[k], -floor_int(along / reduced->size.at[k]));
    }
    return point;
}

/* The way from one position to the nearest image of another, if that is shorter than half of
 * each side of the ortho box. */
static inline vec3 vs_way_to_image(const vs_reduced_cell *reduced, vec3 from, vec3 to) {
    const vec3 middle = vec_step(reduced->corner, reduced->size, 0.5);
    return vec_sub(vs_into_ortho_box(reduced, vec_add(vec_sub(to, from), middle)), middle);
}

static inline int3 vs_shift_of(const vs_reduced_cell *reduced, vec3 translation) {
    return int3_nearest(vec_times(translation, &reduced->inverse));
}

static inline vec3 vs_translation(const vs_reduced_cell *reduced, int3 shift) {
    return vec_times(int3_vec(shift), &reduced->cell);
}

static inline vec3 vs_fractional(const vs_reduced_cell *reduced, vec3 point) {
    return vec_times(point, &reduced->inverse);
}

/* Fractional, to eight decimals, and so in [0, 1) when printed too. */
void vs_reported_position(const vs_reduced_cell *reduced, vec3 point, double position[3]);

/* The ortho box cut into equal tiles. */
typedef struct {
    int counts[3];
    size_t total;
    vec3 corner, per_length;
} vs_tiling;

/* Tiles are about `edge` long, where the ortho box is not shorter. */
vs_tiling vs_tile_ortho_box(const vs_reduced_cell *reduced, double edge);
vs_box vs_tiling_box(const vs_tiling *tiling, size_t index);

/* Both take the nearest tile for a point just outside the ortho box. */
static inline int vs_tiling_step(const vs_tiling *tiling, int axis, double at) {
    double step = (at - tiling->corner.at[axis]) * tiling->per_length.at[axis];
    return (int)VS_MAX(0, VS_MIN(step, tiling->counts[axis] - 1));
}

static inline size_t vs_tiling_index(const vs_tiling *tiling, vec3 point) {
    size_t index = 0;
    for (int k = 2; k >= 0; k--)
        index = index * (size_t)tiling->counts[k] + (size_t)vs_tiling_step(tiling, k, point.at[k]);
    return index;
}

#endif
