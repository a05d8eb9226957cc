/* A result's clearance, energy or regions at the points of a grid.
 *
 * A hard sphere's regions are found again from its atoms. That costs far less than the points do,
 * and spares every result the memory of its geometry. Other regions, and energies, are those that
 * the analysis kept, and are resampled on any other grid than its own. */
#ifndef VS_OUTPUT_GRID_SAMPLER_H
#define VS_OUTPUT_GRID_SAMPLER_H

#include "api/engine.h"
#include "api/result.h"
#include "pores/exact_regions.h"

/* Rows run along `axis`, which is a or c, and follow each other along b and then the third. */
typedef struct {
    vs_grid_kind kind;
    int shape[3], axis;
    bool far_faces;   /* the first point of each axis comes again at its end */
    bool reversed[3]; /* the points run from the origin against this axis */
} vs_sampling;

/* The caller sets the first three fields and zeroes the rest. It must not be moved once open. */
typedef struct {
    vs_engine *engine;
    const vs_result *result;
    vs_progress progress; /* with the caller's callback */

    uint64_t granted;
    vs_framework framework;
    vs_clearance field;
    vs_exact_regions exact;
} vs_sampler;

static inline bool vs_is_hard_sphere(const vs_result *result) { return !result->molecule; }

const char *vs_grid_kind_name(vs_grid_kind kind);
/* Fails if the result cannot give this kind of grid. */
vs_status vs_check_grid_kind(const vs_result *result, vs_grid_kind kind, vs_error *err);

/* `memory` is what the caller will take besides. Close it after a failure too. */
vs_status vs_sampler_open(vs_sampler *sampler, uint64_t memory, vs_error *err);
void vs_sampler_close(vs_sampler *sampler);

static inline size_t vs_points_along(const vs_sampling *grid, int axis) {
    return (size_t)grid->shape[axis] + grid->far_faces;
}

static inline size_t vs_row_length(const vs_sampling *grid) {
    return vs_points_along(grid, grid->axis);
}

static inline size_t vs_row_count(const vs_sampling *grid) {
    return vs_points_along(grid, 1) * vs_points_along(grid, 2 - grid->axis);
}

#define VS_POINTS_AT_ONCE (1 << 18)

/* The most that vs_sample_rows() hands over at a time. */
static inline size_t vs_points_at_once(const vs_sampling *grid) {
    return VS_MIN(vs_row_count(grid) * vs_row_length(grid), VS_POINTS_AT_ONCE);
}

/* `spacing`, or a wider one that gives the cell about `max` points. */
static inline double vs_spacing_within(const vs_cell *cell, double spacing, double max) {
    const double *length = cell->parameters;
    return fmax(spacing, cbrt(length[0] * length[1] * length[2] / max));
}

/* Gets the rows in their order, some at a time. */
typedef vs_status vs_row_consumer(void *context, size_t first, size_t count, const float *values,
                                  vs_error *err);

/* Clearances are computed on one of the engine's devices. A whole grid adds 1 to the progress. */
vs_status vs_sample_rows(vs_sampler *sampler, const vs_sampling *grid, vs_row_consumer *consume,
                         void *context, vs_error *err);
/* The same, into an array. */
vs_status vs_sample_grid(vs_sampler *sampler, const vs_sampling *grid, float *values,
                         vs_error *err);

#endif
