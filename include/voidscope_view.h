/* Grids and pages, made from a result. The rules at the top of voidscope.h hold here too. */
#ifndef VOIDSCOPE_VIEW_H
#define VOIDSCOPE_VIEW_H

#include "voidscope.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Grids ---- */

/** CLEARANCE: Å to the nearest atom's surface, negative inside an atom, whatever the probe.
 *  ENERGY: kJ/mol, from an analysis with VS_COST_ENERGY; for a molecule, that of its best pose.
 *  REGIONS: 0 where the probe's centre cannot be, n in the n-th channel and -n in the n-th pocket,
 *  counted from 1 in the result's order. A point that a molecule reaches in poses of several
 *  regions goes to a channel before a pocket. */
typedef enum { VS_GRID_CLEARANCE, VS_GRID_ENERGY, VS_GRID_REGIONS } vs_grid_kind;

#define VS_DEFAULT_GRID_SPACING 0.2 /* wider if that would make over 64 million points */
#define VS_MAX_GRID_VALUES 2000000000

/** An axis gets n = ceil(length / spacing) points, at i / n. A hard sphere's grids and any
 *  clearance are exact at every spacing. Other energies and regions need VS_KEEP_GRIDS, and have
 *  the analysis's own spacing, which is then the default for the clearance too.
 *  The formats zeopp and zeopp-bohr are the cubes of Zeo++'s -gridG and -gridGBohr: they repeat the
 *  first point at the end of each axis, and their default spacing is 0.15. */
typedef struct {
    size_t size;
    vs_grid_kind kind;
    int reserved;
    double spacing;     /* 0: the default */
    const char *format; /* of a file: cube, ccp4, vtk, zeopp or zeopp-bohr; NULL: by its name */
    vs_progress_fn progress;
    void *progress_user;
} vs_grid_options;
#define VS_GRID_OPTIONS_INIT                                                                       \
    { sizeof(vs_grid_options), VS_GRID_CLEARANCE, 0, 0, NULL, NULL, NULL }

/** The points along a, b and c. */
vs_status vs_result_grid_shape(const vs_result *result, const vs_grid_options *options,
                               int shape[3], vs_error *err);
/** Puts point (i, j, k) at values[(i * shape[1] + j) * shape[2] + k]. `count` must be the number
 *  of points. Any engine will do: it lends its threads and its memory budget. */
vs_status vs_result_fill_grid(vs_engine *engine, const vs_result *result,
                              const vs_grid_options *options, float *values, size_t count,
                              vs_error *err);
/** Writes the grid a few rows at a time, with the guarantees of vs_result_write_block(). */
vs_status vs_result_write_grid(vs_engine *engine, const vs_result *result,
                               const vs_grid_options *options, const char *path, vs_error *err);
/** Before the analysis: vs_check_output(), and also fails on the format or the number of points. */
vs_status vs_check_grid_output(const char *path, const vs_structure *structure,
                               const vs_grid_options *options, vs_error *err);

/* ---- Reports: pages of HTML that need no other file and no network ---- */

/** Writes a 3-D view, slices, plots and figures, with the guarantees of vs_result_write_block().
 *  All but a hard sphere need VS_KEEP_GRIDS, and the pore sizes need VS_MEASURE_PSD. Any engine
 *  will do. */
vs_status vs_result_write_report(vs_engine *engine, const vs_result *result, const char *path,
                                 vs_error *err);
/** Draws benchmarks side by side. The file appears whole or not at all. */
vs_status vs_bench_write_report(const vs_bench *const *benches, size_t count, const char *path,
                                vs_error *err);
/** vs_check_output(), and also fails unless the name ends in .html or .htm. */
vs_status vs_check_report_output(const char *path, const char *input, vs_error *err);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
