/* The page that shows a result. Its grid and its atoms are bounded, and so is its size. */
#include "embedded.h"
#include "output/grid_sampler.h"
#include "output/page.h"
#include "pores/sphere_grid.h"

#define FINEST_SPACING 0.1
#define MAX_POINTS 1100000
#define MAX_ATOMS 30000
#define MAX_UNITS 9999     /* in a value: energies inside atoms are far higher */
#define BYTES_PER_POINT 16 /* a float, and its text as that grows */
#define BYTES_PER_ATOM 400

static vs_status choose_shape(const vs_result *result, int shape[3], vs_error *err) {
    const vs_cell *cell = &result->structure->cell;
    double finest = vs_is_hard_sphere(result) ? FINEST_SPACING : result->summary.spacing;
    double spacing = vs_spacing_within(cell, finest, MAX_POINTS);
    do {
        VS_TRY(vs_grid_shape(cell, spacing, shape, err));
        /* Multiples of 4 put layers in the usual planes of symmetry. */
        for (int k = 0; k < 3 && vs_is_hard_sphere(result); k++) shape[k] += -shape[k] & 3;
        spacing *= 1.01;
    } while (vs_grid_points(shape) > MAX_POINTS);
    return VS_OK;
}

static json_t *element_json(const vs_structure *structure, int element) {
    json_t *positions = json_array();
    for (size_t i = 0; i < structure->atoms.count; i++)
        if (structure->atoms.at[i].element == element)
            vs_json_append(&positions, vs_json_reals(structure->atoms.at[i].position.at, 3));
    return json_pack("{ss sf so}", "symbol", vs_element_symbol(element), "covalent_radius",
                     vs_element_covalent_radius(element), "positions", positions);
}

/* Values are written as whole numbers of this many Å or kJ/mol. */
static double unit_of(const vs_sampling *grid) {
    return grid->kind == VS_GRID_ENERGY ? 0.05 : 0.01;
}

static json_t *model_json(const vs_result *result, const vs_sampling *grid) {
    const vs_structure *structure = result->structure;
    json_t *vectors = json_array(), *elements = json_array();
    for (int k = 0; k < 3; k++)
        vs_json_append(&vectors, vs_json_reals(structure->cell.vectors.row[k].at, 3));
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (structure->element_counts[element] && structure->atoms.count <= MAX_ATOMS)
            vs_json_append(&elements, element_json(structure, element));
    json_t *model = json_pack("{so so s[iii] ss sf}", "vectors", vectors, "elements", elements,
                              "shape", grid->shape[0], grid->shape[1], grid->shape[2], "quantity",
                              vs_grid_kind_name(grid->kind), "unit", unit_of(grid));
    if (vs_is_hard_sphere(result))
        vs_json_put(&model, "probe_radius", json_real(result->summary.probe_radius));
    return model;
}

static void add_values(vs_text *page, const float *values, size_t count, double unit) {
    vs_page_begin_list(page, "values");
    for (size_t i = 0; i < count; i++)
        vs_page_add_number(page, lrint(fmax(fmin(values[i] / unit, MAX_UNITS), -MAX_UNITS)));
    vs_page_end_list(page);
}

/* Run-length encoding: each label is followed by the number of consecutive points that have it. */
static void add_regions(vs_text *page, const float *labels, size_t count) {
    vs_page_begin_list(page, "regions");
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && labels[end] == labels[first]) end++;
        vs_page_add_number(page, (long)labels[first]);
        vs_page_add_number(page, (long)(end - first));
    }
    vs_page_end_list(page);
}

static vs_status add_grids(vs_text *page, vs_sampler *sampler, vs_sampling grid, float *values,
                           vs_error *err) {
    size_t count = vs_grid_points(grid.shape);
    VS_TRY(vs_sample_grid(sampler, &grid, values, err));
    vs_page_add_json(page, "model", model_json(sampler->result, &grid));
    add_values(page, values, count, unit_of(&grid));
    grid.kind = VS_GRID_REGIONS;
    VS_TRY(vs_sample_grid(sampler, &grid, values, err));
    add_regions(page, values, count);
    return VS_OK;
}

static vs_status write_page(vs_sampler *sampler, vs_sampling grid, json_t *document,
                            const char *path, vs_error *err) {
    float *values = vs_new_array(float, vs_grid_points(grid.shape));
    if (!values) return vs_no_memory(err);
    vs_text page = vs_page_begin(vs_embedded_report_body);
    vs_page_add_json(&page, "result", json_incref(document));
    vs_status status = add_grids(&page, sampler, grid, values, err);
    free(values);
    if (status) {
        free(page.at);
        return status;
    }
    vs_page_add_script(&page, vs_embedded_report_script);
    vs_page_add_script(&page, vs_embedded_report_scene);
    vs_page_end(&page);
    return vs_result_save(sampler->result, path, &page, err);
}

static vs_status write_report(vs_engine *engine, const vs_result *result, json_t *document,
                              const char *path, vs_error *err) {
    vs_sampling grid = {.kind = result->energy_grid ? VS_GRID_ENERGY : VS_GRID_CLEARANCE,
                        .axis = 2};
    VS_TRY(vs_check_report_output(path, NULL, err));
    VS_TRY(vs_check_grid_kind(result, VS_GRID_REGIONS, err));
    VS_TRY(choose_shape(result, grid.shape, err));
    vs_sampler sampler = {.engine = engine, .result = result, .progress.total = 2};
    uint64_t memory = BYTES_PER_POINT * vs_grid_points(grid.shape) +
                      BYTES_PER_ATOM * VS_MIN(result->structure->atoms.count, MAX_ATOMS);
    vs_status status = vs_sampler_open(&sampler, memory, err);
    if (!status) status = write_page(&sampler, grid, document, path, err);
    vs_sampler_close(&sampler);
    return status;
}

/* Releases the document, which has the result's figures and any more that the page is to show. */
static vs_status report_with(vs_engine *engine, const vs_result *result, json_t *document,
                             const char *path, vs_error *err) {
    const vs_status status = write_report(engine, result, document, path, err);
    json_decref(document);
    return status;
}

vs_status vs_result_write_report(vs_engine *engine, const vs_result *result, const char *path,
                                 vs_error *err) {
    return report_with(engine, result, vs_json_of_result(result), path, err);
}

vs_status vs_isotherm_write_report(vs_engine *engine, const vs_isotherm *isotherm, const char *path,
                                   vs_error *err) {
    return report_with(engine, vs_isotherm_analysis(isotherm, 0), vs_json_of_isotherm(isotherm),
                       path, err);
}

vs_status vs_diffusion_write_report(vs_engine *engine, const vs_diffusion *diffusion,
                                    const char *path, vs_error *err) {
    return report_with(engine, vs_diffusion_analysis(diffusion, 0), vs_json_of_diffusion(diffusion),
                       path, err);
}
