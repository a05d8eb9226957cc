/* Symmetric 3 × 3 matrices: tensors of inertia and of diffusion, and projections. */
#ifndef VS_MATH_SYMMETRIC_H
#define VS_MATH_SYMMETRIC_H

#include "math/rotation.h"

/* Adds `weight` times the outer product of a vector with itself. */
static inline void mat_add_square(mat3 *m, vec3 v, double weight) {
    for (int k = 0; k < 3; k++) m->row[k] = vec_step(m->row[k], v, weight * v.at[k]);
}

static inline void mat_add_scaled(mat3 *m, const mat3 *more, double factor) {
    for (int k = 0; k < 3; k++) m->row[k] = vec_step(m->row[k], more->row[k], factor);
}

static inline double mat_trace(const mat3 *m) { return m->row[0].x + m->row[1].y + m->row[2].z; }
static inline double mat_along(const mat3 *m, vec3 v) { return vec_dot(vec_times(v, m), v); }

/* What the tensor of some vectors becomes when each is multiplied by `by`. */
static inline mat3 mat_transformed(const mat3 *m, const mat3 *by) {
    const mat3 transposed = {{mat_column(by, 0), mat_column(by, 1), mat_column(by, 2)}};
    const mat3 half = vs_rotation_then(m, by);
    return vs_rotation_then(&transposed, &half);
}

/* The eigenvalues, falling, and their unit vectors as the rows of a rotation. */
typedef struct {
    vec3 values;
    mat3 axes;
} vs_principal_axes;

vs_principal_axes vs_principal_axes_of(const mat3 *m);

#endif
