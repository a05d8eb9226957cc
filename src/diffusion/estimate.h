/* A measured diffusion tensor, in Å²/ps along the reduced cell's Cartesian axes. */
#ifndef VS_DIFFUSION_ESTIMATE_H
#define VS_DIFFUSION_ESTIMATE_H

#include "math/symmetric.h"

#define VS_BLOCKS 32
#define VS_MAX_LAGS 16
#define VS_USUAL_PRECISION 0.1 /* for which limits and safeguards are stated */

/* Independent measurements, whose mean is the result and whose scatter gives its errors. */
typedef struct {
    mat3 at[VS_BLOCKS];
} vs_tensor_blocks;

typedef struct {
    vs_tensor_blocks blocks;
    bool converged;
    /* The mean squared displacement, in Å², after 1, 2 and so on intervals. */
    double interval, displacements[VS_MAX_LAGS];
    int lags;
} vs_diffusion_estimate;

static inline mat3 vs_mean_tensor(const vs_tensor_blocks *blocks) {
    mat3 mean = {0};
    for (int i = 0; i < VS_BLOCKS; i++) mat_add_scaled(&mean, &blocks->at[i], 1.0 / VS_BLOCKS);
    return mean;
}

/* The sum of the elements of a tensor, each times that of `weights`. */
static inline double vs_weighed_tensor(const mat3 *tensor, const mat3 *weights) {
    return vec_dot(tensor->row[0], weights->row[0]) + vec_dot(tensor->row[1], weights->row[1]) +
           vec_dot(tensor->row[2], weights->row[2]);
}

/* The standard error of that sum. */
static inline double vs_error_of_tensor(const vs_tensor_blocks *blocks, const mat3 *weights) {
    const mat3 mean = vs_mean_tensor(blocks);
    double squares = 0;
    for (int i = 0; i < VS_BLOCKS; i++)
        squares +=
            pow(vs_weighed_tensor(&blocks->at[i], weights) - vs_weighed_tensor(&mean, weights), 2);
    return sqrt(squares / (VS_BLOCKS * (VS_BLOCKS - 1)));
}

/* Onto the principal axes from `first` up to, but without, `end`. */
static inline mat3 vs_projection_onto(const vs_principal_axes *principal, int first, int end) {
    mat3 projection = {0};
    for (int k = first; k < end; k++) mat_add_square(&projection, principal->axes.row[k], 1);
    return projection;
}

#endif
