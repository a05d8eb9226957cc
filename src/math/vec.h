/* Vectors of three doubles or three integers, and 3 × 3 matrices. */
#ifndef VS_MATH_VEC_H
#define VS_MATH_VEC_H

#include <math.h>
#include <stdbool.h>

typedef union {
    struct {
        double x, y, z;
    };
    double at[3];
} vec3;

/* Rows. A row vector multiplies from the left: vec_times(fractional, cell) is Cartesian. */
typedef struct {
    vec3 row[3];
} mat3;

/* A lattice translation, in cells along a, b and c. */
typedef struct {
    int at[3];
} int3;

static inline vec3 vec(double x, double y, double z) { return (vec3){{x, y, z}}; }
static inline vec3 vec_add(vec3 a, vec3 b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline vec3 vec_sub(vec3 a, vec3 b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline vec3 vec_scale(vec3 a, double k) { return vec(a.x * k, a.y * k, a.z * k); }
static inline vec3 vec_step(vec3 a, vec3 b, double k) { return vec_add(a, vec_scale(b, k)); }
static inline vec3 vec_abs(vec3 a) { return vec(fabs(a.x), fabs(a.y), fabs(a.z)); }
static inline double vec_dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double vec_square(vec3 a) { return vec_dot(a, a); }
static inline double vec_length(vec3 a) { return sqrt(vec_square(a)); }
static inline double vec_distance(vec3 a, vec3 b) { return vec_length(vec_sub(a, b)); }
static inline vec3 vec_unit(vec3 a) { return vec_scale(a, 1 / vec_length(a)); }

static inline vec3 vec_cross(vec3 a, vec3 b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline int vec_largest_axis(vec3 a) {
    return a.x >= a.y ? (a.x >= a.z ? 0 : 2) : (a.y >= a.z ? 1 : 2);
}

/* Some unit vector at right angles to a. */
static inline vec3 vec_across(vec3 a) {
    return vec_unit(fabs(a.x) > fabs(a.z) ? vec(-a.y, a.x, 0) : vec(0, -a.z, a.y));
}

static inline vec3 vec_times(vec3 a, const mat3 *m) {
    return vec_step(vec_step(vec_scale(m->row[0], a.x), m->row[1], a.y), m->row[2], a.z);
}

/* Into [0, 1). */
static inline vec3 vec_wrap(vec3 a) {
    for (int k = 0; k < 3; k++) {
        a.at[k] -= floor(a.at[k]);
        if (a.at[k] >= 1) a.at[k] = 0;
    }
    return a;
}

static inline vec3 mat_column(const mat3 *m, int k) {
    return vec(m->row[0].at[k], m->row[1].at[k], m->row[2].at[k]);
}

static inline double mat_determinant(const mat3 *m) {
    return vec_dot(m->row[0], vec_cross(m->row[1], m->row[2]));
}

static inline mat3 mat_inverse(const mat3 *m) {
    double scale = 1 / mat_determinant(m);
    mat3 inverse;
    for (int k = 0; k < 3; k++) {
        vec3 column = vec_cross(m->row[(k + 1) % 3], m->row[(k + 2) % 3]);
        for (int i = 0; i < 3; i++) inverse.row[i].at[k] = column.at[i] * scale;
    }
    return inverse;
}

static inline int3 int3_add(int3 a, int3 b) {
    return (int3){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}
static inline int3 int3_sub(int3 a, int3 b) {
    return (int3){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}
static inline vec3 int3_vec(int3 a) { return vec(a.at[0], a.at[1], a.at[2]); }

/* Rounding by a cast, which unlike floor() needs no library call on baseline x86-64. */
static inline int floor_int(double x) { return (int)x - (x < (int)x); }
static inline int3 int3_nearest(vec3 a) {
    return (int3){{floor_int(a.x + 0.5), floor_int(a.y + 0.5), floor_int(a.z + 0.5)}};
}

#endif
