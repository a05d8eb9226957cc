/* Rotations, as matrices whose rows are the rotated axes. Angles are in radians. */
#ifndef VS_MATH_ROTATION_H
#define VS_MATH_ROTATION_H

#include "math/vec.h"

#define VS_IDENTITY ((mat3){{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}})

/* A right-handed rotation about a unit vector, by Rodrigues' formula. */
static inline mat3 vs_rotation_about(vec3 axis, double angle) {
    double cosine = cos(angle), sine = sin(angle);
    mat3 rotation = VS_IDENTITY;
    for (int k = 0; k < 3; k++)
        rotation.row[k] = vec_step(
            vec_step(vec_scale(rotation.row[k], cosine), vec_cross(axis, rotation.row[k]), sine),
            axis, axis.at[k] * (1 - cosine));
    return rotation;
}

static inline mat3 vs_rotation_then(const mat3 *first, const mat3 *second) {
    return (mat3){{vec_times(first->row[0], second), vec_times(first->row[1], second),
                   vec_times(first->row[2], second)}};
}

/* Applies a rotation vector, whose length is the angle, after a rotation. */
static inline mat3 vs_rotated(const mat3 *rotation, vec3 about) {
    double angle = vec_length(about);
    if (angle < 1e-12) return *rotation;
    mat3 more = vs_rotation_about(vec_scale(about, 1 / angle), angle);
    return vs_rotation_then(rotation, &more);
}

/* The same by Cayley's transform, which needs no sine. It is a true rotation, but its angle falls
 * short by a twelfth of its cube. */
static inline mat3 vs_rotated_slightly(const mat3 *rotation, vec3 about) {
    double scale = 4 / (4 + vec_square(about));
    mat3 turned;
    for (int k = 0; k < 3; k++) {
        vec3 across = vec_cross(about, rotation->row[k]);
        turned.row[k] =
            vec_step(rotation->row[k], vec_step(across, vec_cross(about, across), 0.5), scale);
    }
    return turned;
}

static inline double vs_angle_between(vec3 a, vec3 b) {
    return atan2(vec_length(vec_cross(a, b)), vec_dot(a, b));
}

/* Brings the z axis the shortest way to a unit vector, which must not oppose it. */
static inline mat3 vs_tilted(const mat3 *rotation, vec3 to) {
    vec3 sum = vec_add(rotation->row[2], to);
    mat3 tilted = {.row[2] = to};
    for (int k = 0; k < 2; k++)
        tilted.row[k] =
            vec_step(rotation->row[k], sum, -vec_dot(rotation->row[k], to) / vec_dot(sum, to));
    return tilted;
}

static inline double vs_rotation_angle(const mat3 *a, const mat3 *b) {
    double square = 0;
    for (int k = 0; k < 3; k++) square += vec_square(vec_sub(a->row[k], b->row[k]));
    return 2 * asin(fmin(sqrt(square / 8), 1));
}

/* The components of a vector along the rotated axes. */
static inline vec3 vs_along_axes(vec3 a, const mat3 *rotation) {
    return vec(vec_dot(a, rotation->row[0]), vec_dot(a, rotation->row[1]),
               vec_dot(a, rotation->row[2]));
}

#endif
