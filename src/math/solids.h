/* Balls and axis-aligned boxes in Cartesian space. */
#ifndef VS_MATH_SOLIDS_H
#define VS_MATH_SOLIDS_H

#include "base/list.h"
#include "math/vec.h"

typedef struct {
    vec3 centre;
    double radius;
} vs_ball;

/* Along the axes. */
typedef struct {
    vec3 centre, half;
} vs_box;

typedef VS_LIST(vec3) vs_points;

static inline vs_box vs_cube(vec3 centre, double half) {
    return (vs_box){centre, vec(half, half, half)};
}

static inline vs_box vs_box_grown(vs_box box, double margin) {
    return (vs_box){box.centre, vec_add(box.half, vec(margin, margin, margin))};
}

static inline bool vs_box_holds(vs_box box, vec3 point) {
    vec3 apart = vec_abs(vec_sub(point, box.centre));
    return (apart.x <= box.half.x) & (apart.y <= box.half.y) & (apart.z <= box.half.z);
}

/* Of the parallelepiped with these edges. */
static inline double vs_longest_diagonal(const mat3 *edges) {
    double most = 0;
    for (int i = 0; i < 4; i++)
        most = fmax(most, vec_length(vec_times(vec(1, i & 1 ? 1 : -1, i & 2 ? 1 : -1), edges)));
    return most;
}

/* `side` is 0 for the lower half and 1 for the upper. */
static inline vs_box vs_box_half(vs_box box, int axis, int side) {
    /* To index by the axis would keep the box in memory. */
    const vec3 cut = vec(0.5 * (axis == 0) * box.half.x, 0.5 * (axis == 1) * box.half.y,
                         0.5 * (axis == 2) * box.half.z);
    return (vs_box){vec_step(box.centre, cut, side ? 1 : -1), vec_sub(box.half, cut)};
}

#endif
