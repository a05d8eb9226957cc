#include "pores/sphere_grid.h"

#include <float.h>
#include <limits.h>

#include "compute/specialise.h"
#include "embedded.h"
#include "pores/sphere_grid_host.h"

#define BIN_WIDTH 2.5 /* Å, in a crystal of the usual density */

static double largest_reach(const vs_structure *structure, const vs_radii *radii, double probe) {
    double largest = 0;
    for (size_t i = 0; i < structure->atoms.count; i++)
        largest = fmax(largest, vs_radius_of(radii, &structure->atoms.at[i]));
    return largest + probe;
}

uint64_t vs_sphere_grid_memory(const vs_structure *structure, const vs_radii *radii, double probe) {
    double images = (double)structure->atoms.count, reach = largest_reach(structure, radii, probe);
    for (int k = 0; k < 3; k++)
        images *= 1 + 2 * (reach + 0.1) / vs_cell_width(&structure->cell, k);
    return (uint64_t)fmin(images * 3 * sizeof(vs_float4), 1e18);
}

typedef struct {
    vs_float4 atom;
    int bin;
} image;

typedef struct {
    const vs_cell *cell;
    mat3 vectors; /* of the cell, as the kernel takes them */
    const int *shape;
    double clear_power, slack, widths[3];
    int reach[3], bin[3], bins[3]; /* in grid steps */
    VS_LIST(image) images;
} layout;

/* How far from its centre a ball can keep a point from being clear. */
static double influence(const layout *l, double radius) {
    return sqrt(radius * radius + l->clear_power) + l->slack;
}

static void lay_out(layout *l, size_t atom_count, double reach) {
    const double *lengths = l->cell->parameters;
    /* The kernel needs c to point up. A sphere fits a crystal and its mirror image alike. */
    l->vectors = l->cell->vectors;
    l->vectors.row[2].z = fabs(l->vectors.row[2].z);
    double step = 0;
    for (int k = 0; k < 3; k++) step = fmax(step, lengths[k] / l->shape[k]);
    l->slack = 8 * FLT_EPSILON * (lengths[0] + lengths[1] + lengths[2] + reach + step);
    /* A segment whose ends have a power above a quarter of its length squared misses the ball. */
    double error = l->slack + VS_CLEAR_ALLOWANCE;
    l->clear_power = step * step / 4 + error * (2 * reach + step + error);
    double bin_width = fmax(BIN_WIDTH, cbrt(l->cell->volume / (double)atom_count / 2));
    for (int k = 0; k < 3; k++) {
        l->widths[k] = vs_cell_width(l->cell, k);
        double steps_per_angstrom = l->shape[k] / l->widths[k];
        l->reach[k] = (int)(influence(l, reach) * steps_per_angstrom) + 1;
        l->bin[k] = (int)(bin_width * steps_per_angstrom) + 1;
        l->bins[k] = (l->shape[k] + 2 * l->reach[k]) / l->bin[k] + 1;
    }
}

static bool add_images(layout *l, vec3 position, double radius) {
    int low[3], high[3];
    for (int k = 0; k < 3; k++) {
        double pad = influence(l, radius) / l->widths[k];
        low[k] = -floor_int(pad + position.at[k]);
        high[k] = floor_int(1 + pad - position.at[k]);
    }
    for (int c = low[2]; c <= high[2]; c++) {
        for (int b = low[1]; b <= high[1]; b++) {
            for (int a = low[0]; a <= high[0]; a++) {
                vec3 moved = vec_add(position, vec(a, b, c)), at = vec_times(moved, &l->vectors);
                image found = {{(float)at.x, (float)at.y, (float)at.z, (float)(radius * radius)},
                               0};
                for (int k = 2; k >= 0; k--)
                    found.bin = found.bin * l->bins[k] +
                                (int)(moved.at[k] * l->shape[k] + l->reach[k]) / l->bin[k];
                if (!vs_list_push(&l->images, found)) return false;
            }
        }
    }
    return true;
}

static vs_status sort_into_bins(const layout *l, vs_sphere_grid *grid, vs_error *err) {
    size_t count = l->images.count,
           bins = (size_t)l->bins[0] * (size_t)l->bins[1] * (size_t)l->bins[2];
    grid->atoms = vs_new_array(vs_float4, count);
    int *starts = grid->bin_starts = vs_new_array(int, bins + 1);
    if (!grid->atoms || !starts || count > INT_MAX || bins > INT_MAX) return vs_no_memory(err);
    for (size_t i = 0; i < count; i++) starts[l->images.at[i].bin + 2]++;
    for (size_t bin = 1; bin <= bins; bin++) starts[bin + 1] += starts[bin];
    for (size_t i = 0; i < count; i++)
        grid->atoms[starts[l->images.at[i].bin + 1]++] = l->images.at[i].atom;
    grid->task.inputs[0] = (vs_bytes){grid->atoms, count * sizeof *grid->atoms};
    grid->task.inputs[1] = (vs_bytes){starts, (bins + 1) * sizeof *starts};
    return VS_OK;
}

static sphere_grid parameters_of(const layout *l) {
    const vec3 *row = l->vectors.row;
    const int *n = l->shape;
    return (sphere_grid){
        .nx = n[0],
        .ny = n[1],
        .nz = n[2],
        .atom_count = (int)l->images.count,
        .ax = (float)(row[0].x / n[0]),
        .bx = (float)(row[1].x / n[1]),
        .by = (float)(row[1].y / n[1]),
        .cx = (float)(row[2].x / n[2]),
        .cy = (float)(row[2].y / n[2]),
        .cz = (float)(row[2].z / n[2]),
        .clear_power = (float)l->clear_power,
        .slack = (float)l->slack,
        .bins_x = l->bins[0],
        .bins_y = l->bins[1],
        .bin_x = l->bin[0],
        .bin_y = l->bin[1],
        .bin_z = l->bin[2],
        .reach_x = l->reach[0],
        .reach_y = l->reach[1],
        .reach_z = l->reach[2],
    };
}

static void define_term(vs_text *text, const char *name, float value) {
    vs_text_add(text,
                value == 0 ? "#define PLUS_%s(count)\n"
                           : "#define PLUS_%s(count) +(count)*CONSTANT_%s\n",
                name, name);
}

static void specialise(const sphere_grid *p, vs_kernel kernel, vs_text *text) {
    VS_SPECIALISE(text, sphere_grid, p, SPHERE_GRID_PARAMETERS);
    if (kernel == VS_KERNEL_ALL_ATOMS) vs_define_int(text, "atom_count", p->atom_count);
    define_term(text, "bx", p->bx);
    define_term(text, "cx", p->cx);
    define_term(text, "cy", p->cy);
}

/* The crystal on which a device shows that it computes a sphere's grid as the host does. */
static vs_status self_test_new(vs_tiled_kernel **out, vs_error *err) {
    /* Skewed, and no multiple of a tile. */
    static const double cell[6] = {13, 6.5, 7, 78, 99, 107};
    static const int shape[3] = {35, 11, 10};
    static const char *const elements[] = {"Si", "O", "O", "H", "H"};
    static const double positions[] = {0.95, 0.83, 0.86, 0.11, 0.07, 0.52, 0.38, 0.61,
                                       0.13, 0.57, 0.29, 0.77, 0.69, 0.94, 0.41};
    vs_radii radii = {0};
    vs_structure *structure;
    vs_sphere_grid *grid;
    *out = NULL;
    vs_radii_built_in("ccdc", radii.of);
    VS_TRY(vs_plain_structure_new(cell, VS_COUNT(elements), elements, positions, &structure, err));
    vs_status status =
        vs_sphere_grid_new(structure, &radii, 0.3, shape, VS_KERNEL_CULLED, &grid, err);
    vs_structure_free(structure);
    if (!status) *out = &grid->task;
    return status;
}

static void self_test_free(vs_tiled_kernel *self_test) {
    vs_sphere_grid_free((vs_sphere_grid *)self_test);
}

static void describe_task(vs_sphere_grid *grid, vs_kernel kernel, double atoms_near_tile) {
    bool culled = kernel == VS_KERNEL_CULLED;
    vs_tiled_kernel *task = &grid->task;
    task->source = vs_embedded_sphere_grid;
    task->generic_defines = culled ? "#define CULLED 1\n" : "#define CULLED 0\n";
    task->specialised_defines = grid->constants.at;
    task->parameters = (vs_bytes){&grid->parameters, sizeof grid->parameters};
    task->tiles_in_row = (grid->shape[0] + 31) / 32;
    task->rows = grid->shape[1];
    task->layers = grid->shape[2];
    size_t words = (size_t)task->tiles_in_row * (size_t)task->rows;
    task->layer_bytes = vs_grid_layer_bytes(grid->shape);
    task->layer_operations =
        4.0 * 32 * (double)words * (1 + (culled ? atoms_near_tile : grid->parameters.atom_count));
    task->on_host = vs_host_kernel(vs_best_simd(), kernel);
    task->new_self_test = self_test_new;
    task->free_self_test = self_test_free;
}

static double atoms_near_tile(const layout *l) {
    static const int tile[3] = {32, VS_HOST_TILE_SIDE, VS_HOST_TILE_SIDE};
    double atoms = (double)l->images.count;
    for (int k = 0; k < 3; k++)
        atoms *= fmin(1, (tile[k] + 2.0 * l->reach[k]) / (l->shape[k] + 2.0 * l->reach[k]));
    return atoms;
}

vs_status vs_sphere_grid_new(const vs_structure *structure, const vs_radii *radii, double probe,
                             const int shape[3], vs_kernel kernel, vs_sphere_grid **out,
                             vs_error *err) {
    vs_sphere_grid *grid = *out = calloc(1, sizeof *grid);
    if (!grid) return vs_no_memory(err);
    memcpy(grid->shape, shape, sizeof grid->shape);
    layout l = {.cell = &structure->cell, .shape = shape};
    lay_out(&l, structure->atoms.count, largest_reach(structure, radii, probe));
    vs_status status = VS_OK;
    for (size_t i = 0; i < structure->atoms.count && !status; i++) {
        const vs_atom *atom = &structure->atoms.at[i];
        if (!add_images(&l, atom->position, vs_radius_of(radii, atom) + probe))
            status = vs_no_memory(err);
    }
    if (!status) status = sort_into_bins(&l, grid, err);
    grid->parameters = parameters_of(&l);
    specialise(&grid->parameters, kernel, &grid->constants);
    describe_task(grid, kernel, atoms_near_tile(&l));
    if (!status && grid->constants.failed) status = vs_no_memory(err);
    free(l.images.at);
    if (!status) return VS_OK;
    vs_sphere_grid_free(grid);
    *out = NULL;
    return status;
}

void vs_sphere_grid_free(vs_sphere_grid *grid) {
    if (!grid) return;
    free(grid->atoms);
    free(grid->bin_starts);
    free(grid->constants.at);
    free(grid);
}
