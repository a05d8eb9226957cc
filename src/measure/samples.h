/* Evenly spread points of a cell, the same on every run, and loops over them. */
#ifndef VS_MEASURE_SAMPLES_H
#define VS_MEASURE_SAMPLES_H

#include "regions/boundary.h"

/* Steps of the inverse powers of the root of x⁴ = x + 1, which no lattice plane follows. */
static inline vec3 vs_sample(const vs_frame *frame, uint64_t index) {
    vec3 steps = vec(0.8191725133961645, 0.6710436067037893, 0.5497004779019703);
    vec3 at = vec_step(vec(0.5, 0.5, 0.5), steps, (double)index);
    for (int k = 0; k < 3; k++) at.at[k] -= (double)(int64_t)at.at[k];
    return vec_times(at, &frame->lattice);
}

/* Adds to `tallies` for one point. */
typedef vs_status (*vs_tally_fn)(const void *context, vs_ruler *ruler, vec3 point,
                                 uint64_t *tallies, vs_error *err);

typedef struct {
    const vs_boundary *boundary;
    uint64_t points;
    vs_tally_fn tally;
    const void *context;
    size_t tally_count;
} vs_census;

/* Sets *tallies to a new array, for free(). */
vs_status vs_take_census(const vs_census *census, vs_work work, uint64_t **tallies, vs_error *err);

#endif
