/* Checks what is asked of a grid, and sends it to an array or a file. */
#include <strings.h>

#include "base/file.h"
#include "output/grid_file.h"
#include "pores/sphere_grid.h"

#define MAX_DEFAULT_VALUES 64e6

static vs_status take_options(const vs_grid_options *given, vs_grid_options *options,
                              vs_error *err) {
    *options = (vs_grid_options)VS_GRID_OPTIONS_INIT;
    VS_TRY(vs_take_options(given, options, sizeof *options, err));
    if ((unsigned)options->kind > VS_GRID_FREE_ENERGY)
        return vs_fail(err, VS_ERR_ARGUMENT, "this library does not know that kind of grid");
    if (options->spacing >= 0 && options->spacing <= VS_MAX_CELL_LENGTH) return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT, "the spacing is %g, but must be above 0 and at most %g Å",
                   options->spacing, VS_MAX_CELL_LENGTH);
}

static vs_status shape_for(const vs_cell *cell, double spacing, int shape[3], vs_error *err) {
    if (spacing == 0)
        spacing = vs_spacing_within(cell, VS_DEFAULT_GRID_SPACING, MAX_DEFAULT_VALUES);
    VS_TRY(vs_grid_shape(cell, spacing, shape, err));
    double points = (double)shape[0] * shape[1] * shape[2];
    if (points <= VS_MAX_GRID_VALUES) return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT,
                   "a spacing of %g Å makes a grid of %.3g points, and at most %g can be exported; "
                   "use a wider spacing",
                   spacing, points, (double)VS_MAX_GRID_VALUES);
}

/* Chooses by `name` or, if that is NULL, by the path's extension. */
static vs_status format_for(const char *name, const char *path, const vs_grid_format **out,
                            vs_error *err) {
    static const vs_grid_format *const formats[] = {
        &vs_format_cube, &vs_format_ccp4, &vs_format_vtk, &vs_format_zeopp, &vs_format_zeopp_bohr};
    for (size_t i = 0; i < VS_COUNT(formats); i++) {
        *out = formats[i];
        if (name && strcasecmp(name, formats[i]->name) == 0) return VS_OK;
        const char *const *extensions = formats[i]->extensions;
        for (size_t k = 0; !name && k < VS_COUNT(formats[i]->extensions) && extensions[k]; k++)
            if (vs_has_extension(path, extensions[k])) return VS_OK;
    }
    if (name)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "a grid's format is cube, ccp4, vtk, zeopp or zeopp-bohr, not '%s'", name);
    return vs_fail(err, VS_ERR_ARGUMENT,
                   "%s: a grid's name must end in .cube, .cub, .ccp4, .map, .mrc or .vtk", path);
}

static vs_status take_file_options(const vs_grid_options *given, const char *path,
                                   vs_grid_options *options, const vs_grid_format **format,
                                   vs_error *err) {
    VS_TRY(take_options(given, options, err));
    VS_TRY(format_for(options->format, path, format, err));
    if (options->spacing == 0) options->spacing = (*format)->spacing;
    return VS_OK;
}

static vs_status plan(const vs_result *result, const vs_grid_options *options, vs_sampling *grid,
                      vs_error *err) {
    *grid = (vs_sampling){.kind = options->kind, .axis = 2};
    const vs_cell *cell = &result->structure->cell;
    const vs_summary *summary = &result->summary;
    VS_TRY(vs_check_grid_kind(result, options->kind, err));
    if (vs_is_hard_sphere(result)) return shape_for(cell, options->spacing, grid->shape, err);
    VS_TRY(shape_for(cell, options->spacing > 0 ? options->spacing : summary->spacing, grid->shape,
                     err));
    if (options->kind == VS_GRID_CLEARANCE ||
        memcmp(grid->shape, summary->shape, sizeof grid->shape) == 0)
        return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT, "this grid is known only at the analysis's spacing, %g Å",
                   summary->spacing);
}

static vs_sampler sampler_for(vs_engine *engine, const vs_result *result,
                              const vs_grid_options *options) {
    return (vs_sampler){
        .engine = engine,
        .result = result,
        .progress = {.report = options->progress, .user = options->progress_user, .total = 1}};
}

vs_status vs_result_grid_shape(const vs_result *result, const vs_grid_options *given, int shape[3],
                               vs_error *err) {
    vs_grid_options options;
    vs_sampling grid;
    VS_TRY(take_options(given, &options, err));
    VS_TRY(plan(result, &options, &grid, err));
    memcpy(shape, grid.shape, sizeof grid.shape);
    return VS_OK;
}

vs_status vs_result_fill_grid(vs_engine *engine, const vs_result *result,
                              const vs_grid_options *given, float *values, size_t count,
                              vs_error *err) {
    vs_grid_options options;
    vs_sampling grid;
    VS_TRY(take_options(given, &options, err));
    VS_TRY(plan(result, &options, &grid, err));
    if (count != vs_row_count(&grid) * vs_row_length(&grid))
        return vs_fail(err, VS_ERR_ARGUMENT, "the grid has %d × %d × %d points, and the array %zu",
                       grid.shape[0], grid.shape[1], grid.shape[2], count);
    vs_sampler sampler = sampler_for(engine, result, &options);
    vs_status status = vs_sampler_open(&sampler, 0, err);
    if (!status) status = vs_sample_grid(&sampler, &grid, values, err);
    vs_sampler_close(&sampler);
    return status;
}

vs_status vs_result_write_grid(vs_engine *engine, const vs_result *result,
                               const vs_grid_options *given, const char *path, vs_error *err) {
    vs_grid_options options;
    vs_sampling grid;
    const vs_grid_format *format;
    VS_TRY(take_file_options(given, path, &options, &format, err));
    VS_TRY(plan(result, &options, &grid, err));
    vs_sampler sampler = sampler_for(engine, result, &options);
    return vs_write_grid_file(&sampler, grid, format, path, err);
}

vs_status vs_check_grid_output(const char *path, const vs_structure *structure,
                               const vs_grid_options *given, vs_error *err) {
    vs_grid_options options;
    const vs_grid_format *format;
    VS_TRY(take_file_options(given, path, &options, &format, err));
    VS_TRY(shape_for(&structure->cell, options.spacing, (int[3]){0}, err));
    return vs_check_output(path, structure->path, err);
}
