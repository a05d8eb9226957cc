/* The linear program behind one step of a climb: within a box, find the step (x, y, z) and the
 * greatest height h that meet some limits. Solved by the dual simplex method. */
#ifndef VS_GEOMETRY_ASCENT_H
#define VS_GEOMETRY_ASCENT_H

#include "geometry/frame.h"

/* terms · (x, y, z, h) <= bound */
typedef struct {
    double terms[4], bound;
} vs_limit;

/* The height stays under a plane with this value at the origin. */
static inline vs_limit vs_under_plane(double value, vec3 slope) {
    return (vs_limit){{-slope.x, -slope.y, -slope.z, 1}, value};
}

#define VS_BOX_LIMITS 6

/* `limits` needs room for VS_BOX_LIMITS more. limits[first] is a plane, at best the lowest.
 * False if the limits contradict each other or rounding defeats the method. */
bool vs_best_step(vs_limit *limits, size_t count, size_t first, vs_box box, vec3 *step);

#endif
