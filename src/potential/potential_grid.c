#include "potential/potential_grid.h"

#include <limits.h>

#include "compute/specialise.h"
#include "embedded.h"
#include "model/cell_list.h"

#define EWALD_RANGE 3.5 /* α times the cutoff; erfc is then under 1e-6 */
#define COLUMN_SIDE 3.0
#define BIN_LENGTH 1.0
#define SLACK 0.01      /* Å, for rounding */
#define EVERY_ATOM 1e6f /* a reach that culls nothing */
#define MAX_SUBGRIDS_IN_LAYER 32
#define SLAB_BYTES (4u << 20) /* a column to each thread of a large GPU */
#define OPERATIONS_PER_PAIR 30.0

static double subgrid_radius(const mat3 *step) {
    double longest = 0;
    for (int i = 0; i < 4; i++)
        longest =
            fmax(longest, vec_length(vec_times(vec(1, i & 1 ? 1 : -1, i & 2 ? 1 : -1), step)));
    return longest * (ENERGY_SUBGRID_SIDE - 1) / 2 + SLACK;
}

static double charge_cutoff(const vs_potential_plan *plan) {
    return plan->model->charges ? EWALD_RANGE / plan->alpha : 0;
}

static double margin_of(const vs_potential_plan *plan, const vs_reduced_cell *reduced) {
    mat3 step = vs_grid_steps(reduced, plan->shape);
    return fmax(plan->model->cutoff, charge_cutoff(plan)) + subgrid_radius(&step);
}

static size_t count_lj_grids(const vs_interactions *model) {
    size_t lj_grids = 0;
    for (size_t k = 0; k < model->kind_count; k++) lj_grids += model->kinds[k].has_well;
    return lj_grids;
}

static double subgrids_along(const vs_potential_plan *plan, int axis) {
    return ceil((double)plan->shape[axis] / ENERGY_SUBGRID_SIDE);
}

static double count_pairs(const vs_potential_plan *plan) {
    const vs_interactions *model = plan->model;
    double spheres =
        (double)count_lj_grids(model) * pow(model->cutoff, 3) + pow(charge_cutoff(plan), 3);
    return 4 * M_PI / 3 * spheres * (double)model->structure->atoms.count /
           model->structure->cell.volume * plan->shape[0] * plan->shape[1] * plan->shape[2];
}

vs_tiled_kernel vs_energy_task_outline(const vs_potential_plan *plan) {
    const vs_interactions *model = plan->model;
    vs_reduced_cell reduced = vs_reduced_cell_of(&model->structure->cell);
    double fields = fmax((double)count_lj_grids(model) + (model->charges != NULL), 1);
    double subgrids = fields, images = (double)model->structure->atoms.count, bins = 1;
    for (int k = 0; k < 3; k++) {
        double side = reduced.size.at[k] + 2 * margin_of(plan, &reduced);
        subgrids *= subgrids_along(plan, k);
        images *= side / reduced.size.at[k];
        bins *= ceil(side / (k ? COLUMN_SIDE : BIN_LENGTH));
    }
    double in_layer = fmin(ceil(subgrids / 1024), MAX_SUBGRIDS_IN_LAYER);
    double layers = ceil(subgrids / in_layer);
    return (vs_tiled_kernel){
        .inputs = {{.size = (size_t)(images * (fields + 1)) * sizeof(vs_float4)},
                   {.size = (size_t)bins * sizeof(int)}},
        .tiles_in_row = (int)in_layer * ENERGY_COLUMNS / ENERGY_TILE_COLUMNS,
        .rows = 1,
        .layers = (int)fmin(layers, INT_MAX),
        .layer_bytes = (size_t)in_layer * VS_SUBGRID_POINTS * sizeof(float),
        .layer_operations = OPERATIONS_PER_PAIR * fmax(count_pairs(plan) / layers, 1),
        .slab_bytes = SLAB_BYTES,
    };
}

/* Fits −erf(αr) / r by Chebyshev interpolation, and expands the series in powers of
 * u = 2 r² / cutoff² − 1, so that the kernel needs no error function. */
static void fit_erf_poly(double alpha, float erf_poly[ENERGY_ERF_TERMS]) {
    enum { N = ENERGY_ERF_TERMS };
    double powers[N] = {0}, previous[N] = {0, 1}, current[N] = {1};
    for (int n = 0; n < N; n++) {
        double weight = 0, next[N];
        for (int i = 0; i < N; i++) {
            double angle = M_PI * (i + 0.5) / N, x = EWALD_RANGE * cos(angle / 2);
            weight -= alpha * erf(x) / x * cos(n * angle) * (n ? 2.0 : 1.0) / N;
        }
        for (int p = 0; p < N; p++) {
            powers[p] += weight * current[p];
            next[p] = (p ? 2 * current[p - 1] : 0) - previous[p];
        }
        memcpy(previous, current, sizeof current);
        memcpy(current, next, sizeof current);
    }
    for (int p = 0; p < N; p++) erf_poly[p] = (float)powers[p];
}

static void set_parameters(vs_potential_grid *grid, const vs_reduced_cell *reduced) {
    const vs_potential_plan *plan = &grid->plan;
    const vs_interactions *model = plan->model;
    const mat3 steps = vs_grid_steps(reduced, plan->shape);
    const vec3 *step = steps.row, *basis = reduced->lattice.row;
    double margin = margin_of(plan, reduced), radius = subgrid_radius(&steps);
    double charges = charge_cutoff(plan);
    bool culled = plan->kernel == VS_KERNEL_CULLED;
    potential_grid *p = &grid->parameters;
    *p = (potential_grid){
        .subgrids_a = (int)subgrids_along(plan, 0),
        .subgrids_b = (int)subgrids_along(plan, 1),
        .subgrids =
            (int)(subgrids_along(plan, 0) * subgrids_along(plan, 1) * subgrids_along(plan, 2)),
        .bins_x = (int)ceil((reduced->size.x + 2 * margin) / BIN_LENGTH),
        .bins_y = (int)ceil((reduced->size.y + 2 * margin) / COLUMN_SIDE),
        .bins_z = (int)ceil((reduced->size.z + 2 * margin) / COLUMN_SIDE),
        .shifted = model->shifted,
        .ax = (float)step[0].x,
        .ay = (float)step[0].y,
        .az = (float)step[0].z,
        .bx = (float)step[1].x,
        .by = (float)step[1].y,
        .bz = (float)step[1].z,
        .cx = (float)step[2].x,
        .cy = (float)step[2].y,
        .cz = (float)step[2].z,
        .ux = (float)basis[0].x,
        .vx = (float)basis[1].x,
        .vy = (float)basis[1].y,
        .wx = (float)basis[2].x,
        .wy = (float)basis[2].y,
        .wz = (float)basis[2].z,
        .margin = (float)margin,
        .per_bin_x = (float)(1 / BIN_LENGTH),
        .column_side = (float)COLUMN_SIDE,
        .per_column = (float)(1 / COLUMN_SIDE),
        .lj_square = (float)(model->cutoff * model->cutoff),
        .lj_reach = culled ? (float)(model->cutoff + radius) : EVERY_ATOM,
        .charge_square = (float)(charges * charges),
        .charge_reach = culled ? (float)(charges + radius) : EVERY_ATOM,
        .per_charge_square = model->charges ? (float)(1 / (charges * charges)) : 0,
        .subgrids_in_layer = (int)(grid->task.layer_bytes / sizeof(float) / VS_SUBGRID_POINTS),
    };
    for (size_t k = 0; k < model->kind_count; k++)
        if (model->kinds[k].is_quantum) grid->kind_of_field[p->lj_grids++] = k;
    p->quantum_grids = p->lj_grids;
    for (size_t k = 0; k < model->kind_count; k++)
        if (model->kinds[k].has_well && !model->kinds[k].is_quantum)
            grid->kind_of_field[p->lj_grids++] = k;
    p->fields = p->lj_grids + (model->charges != NULL);
    fit_erf_poly(plan->alpha, p->erf_poly);
}

static vs_status list_images(const vs_potential_grid *grid, const vs_reduced_cell *reduced,
                             vs_images *images, vs_error *err) {
    const vs_atoms *atoms = &grid->plan.model->structure->atoms;
    vs_ball *balls = vs_new_array(vs_ball, atoms->count);
    if (!balls) return vs_no_memory(err);
    for (size_t i = 0; i < atoms->count; i++)
        balls[i].centre =
            vs_into_ortho_box(reduced, vec_times(atoms->at[i].position, &reduced->cell));
    vec3 half = vec_scale(reduced->size, 0.5);
    vs_cell_list bins;
    vs_status status = vs_cell_list_init(&bins, reduced, balls, atoms->count, err);
    if (!status)
        status = vs_cell_list_gather(
            &bins, vs_box_grown((vs_box){half, half}, grid->parameters.margin), images, err);
    vs_cell_list_free(&bins);
    free(balls);
    return status;
}

static size_t bin_of(const potential_grid *p, vec3 at) {
    int x = VS_MIN((int)((at.x + p->margin) * p->per_bin_x), p->bins_x - 1);
    int y = VS_MIN((int)((at.y + p->margin) * p->per_column), p->bins_y - 1);
    int z = VS_MIN((int)((at.z + p->margin) * p->per_column), p->bins_z - 1);
    return ((size_t)z * (size_t)p->bins_y + (size_t)y) * (size_t)p->bins_x + (size_t)x;
}

static void put_image(vs_potential_grid *grid, size_t place, vs_image image) {
    const vs_interactions *model = grid->plan.model;
    const potential_grid *p = &grid->parameters;
    vs_float4 *entry = grid->table + place;
    *entry = (vs_float4){(float)image.centre.x, (float)image.centre.y, (float)image.centre.z, 0};
    for (int field = 0; field < p->lj_grids; field++) {
        vs_pair pair = model->pairs[grid->kind_of_field[field] * model->types.count +
                                    model->type_of_atom[image.ball]];
        *(entry += p->images) = (vs_float4){(float)pair.repulsion, (float)-pair.attraction,
                                            (float)-pair.shift, (float)pair.quantum};
    }
    if (model->charges) entry[p->images].x = (float)(VS_COULOMB * model->charges[image.ball]);
}

static vs_status sort_images(vs_potential_grid *grid, const vs_images *images, vs_error *err) {
    potential_grid *p = &grid->parameters;
    size_t bins = (size_t)p->bins_x * (size_t)p->bins_y * (size_t)p->bins_z;
    size_t entries = images->count * (size_t)(p->fields + 1);
    if (bins > INT_MAX / 2 || entries > INT_MAX / 2 ||
        !(grid->table = vs_new_array(vs_float4, entries)) ||
        !(grid->starts = vs_new_array(int, bins + 1)))
        return vs_no_memory(err);
    p->images = (int)images->count;
    for (size_t i = 0; i < images->count; i++) grid->starts[bin_of(p, images->at[i].centre)]++;
    for (size_t bin = 0; bin < bins; bin++) grid->starts[bin + 1] += grid->starts[bin];
    for (size_t i = images->count; i-- > 0;)
        put_image(grid, (size_t)--grid->starts[bin_of(p, images->at[i].centre)], images->at[i]);
    grid->task.inputs[0] = (vs_bytes){grid->table, (entries + 1) * sizeof *grid->table};
    grid->task.inputs[1] = (vs_bytes){grid->starts, (bins + 1) * sizeof *grid->starts};
    return VS_OK;
}

/* The crystal on which a device shows that it computes the fields as the host does. */

#define SHARE_OFF 1e-3 /* deep in an atom, the twelfth power magnifies rounding */
#define KELVIN_OFF 1.0
#define DEEP_IN_AN_ATOM 1e8

typedef struct {
    vs_potential_grid grid; /* first, so that the task leads back to the self-test */
    vs_structure *structure;
    vs_forcefield *forcefield;
    vs_probe *probe;
    vs_interactions model;
} self_test;

static vs_status fill(self_test *t, vs_error *err) {
    /* Skewed, smaller than the cutoff, and no multiple of a subgrid. */
    static const double cell[6] = {8, 6.5, 7, 78, 99, 107};
    static const char *const elements[] = {"Si", "O", "O"};
    static const double positions[] = {0.95, 0.83, 0.86, 0.11, 0.07, 0.52, 0.57, 0.29, 0.77};
    static const double charges[] = {1.5, -0.75, -0.75};
    static const int shape[3] = {11, 7, 10};
    VS_TRY(
        vs_plain_structure_new(cell, VS_COUNT(elements), elements, positions, &t->structure, err));
    VS_TRY(vs_forcefield_load("trappe-zeo", &t->forcefield, err));
    VS_TRY(vs_probe_load("co2", NULL, &t->probe, err));
    /* With a light carbon, there is a field of each sort. */
    t->probe->sites[1].quantum_mass = 2;
    /* Shifted, so that it does not matter which way an atom at the very cutoff is rounded. */
    vs_interactions_plan plan = {.structure = t->structure,
                                 .forcefield = t->forcefield,
                                 .probe = t->probe,
                                 .cutoff = 9,
                                 .charges = charges,
                                 .truncation = VS_TRUNCATION_SHIFTED,
                                 .temperature = 77};
    vs_warnings warnings = {0};
    vs_status status = vs_interactions_init(&t->model, &plan, &warnings, err);
    vs_warnings_free(&warnings);
    vs_potential_plan of_grid = {&t->model, shape, VS_KERNEL_CULLED, VS_EWALD_SPLITTING};
    return status ? status : vs_potential_grid_init(&t->grid, &of_grid, err);
}

void vs_potential_self_test_free(vs_tiled_kernel *task) {
    self_test *t = (self_test *)task;
    vs_potential_grid_free(&t->grid);
    vs_interactions_free(&t->model);
    vs_probe_free(t->probe);
    vs_forcefield_free(t->forcefield);
    vs_structure_free(t->structure);
    free(t);
}

vs_status vs_potential_self_test_new(vs_tiled_kernel **out, vs_error *err) {
    self_test *t = calloc(1, sizeof *t);
    *out = NULL;
    if (!t) return vs_no_memory(err);
    vs_status status = fill(t, err);
    if (status)
        vs_potential_self_test_free(&t->grid.task);
    else
        *out = &t->grid.task;
    return status;
}

const vs_probe *vs_self_test_probe(const vs_tiled_kernel *task) {
    return ((const self_test *)task)->probe;
}

bool vs_energies_agree(const void *device, const void *host, size_t bytes) {
    const float *got = device, *wanted = host;
    for (size_t i = 0; i < bytes / sizeof *got; i++)
        if (!(fabsf(got[i] - wanted[i]) <= SHARE_OFF * fabsf(wanted[i]) + KELVIN_OFF) &&
            !(got[i] > DEEP_IN_AN_ATOM && wanted[i] > DEEP_IN_AN_ATOM))
            return false;
    return true;
}

vs_status vs_potential_grid_init(vs_potential_grid *grid, const vs_potential_plan *plan,
                                 vs_error *err) {
    *grid = (vs_potential_grid){
        .task = vs_energy_task_outline(plan), .plan = *plan, .pairs = count_pairs(plan)};
    vs_tiled_kernel *task = &grid->task;
    if (task->layers > INT_MAX / MAX_SUBGRIDS_IN_LAYER) return vs_no_memory(err);
    vs_reduced_cell reduced = vs_reduced_cell_of(&plan->model->structure->cell);
    set_parameters(grid, &reduced);
    vs_images images = {0};
    vs_status status = list_images(grid, &reduced, &images, err);
    if (!status) status = sort_images(grid, &images, err);
    free(images.at);
    VS_SPECIALISE(&grid->constants, potential_grid, &grid->parameters, POTENTIAL_GRID_PARAMETERS);
    task->source = vs_embedded_potential_grid;
    task->generic_defines = "";
    task->specialised_defines = grid->constants.at;
    task->parameters = (vs_bytes){&grid->parameters, sizeof grid->parameters};
    task->on_host = vs_energy_layers;
    task->new_self_test = vs_potential_self_test_new;
    task->free_self_test = vs_potential_self_test_free;
    task->agrees = vs_energies_agree;
    return !status && grid->constants.failed ? vs_no_memory(err) : status;
}

void vs_potential_grid_free(vs_potential_grid *grid) {
    free(grid->table);
    free(grid->starts);
    free(grid->constants.at);
}

void vs_omit_fields(vs_potential_grid *grid, int omitted) {
    potential_grid *p = &grid->parameters;
    size_t fields = (size_t)(p->fields - __builtin_popcount((unsigned)omitted));
    p->omitted = omitted;
    grid->task.layers =
        (int)vs_ceil_div(fields * (size_t)p->subgrids, (size_t)p->subgrids_in_layer);
}

int vs_locate_subgrid(const vs_potential_grid *grid, size_t subgrid, int3 *corner) {
    const potential_grid *p = &grid->parameters;
    int index = (int)subgrid % p->subgrids, row = index / p->subgrids_a;
    *corner = (int3){{index % p->subgrids_a, row % p->subgrids_b, row / p->subgrids_b}};
    for (int k = 0; k < 3; k++) corner->at[k] *= ENERGY_SUBGRID_SIDE;
    return (int)subgrid / p->subgrids;
}
