#include "hardbody/hardbody_grid.h"

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <stdio.h>

#include "compute/specialise.h"
#include "embedded.h"
#include "math/rotation.h"

#define LAYERS_WANTED 256
#define BRICKS_IN_TASK 128
#define OPERATIONS_PER_ATOM 6000.0 /* of a mask, judged by its time on the host */

/* The radius, perhaps negative, of a sphere that fits at the reference point whenever the molecule
 * fits. That point is in the sites' convex hull, so some site is on any framework atom's side of
 * it, and Pythagoras bounds their distance. A site may also simply enclose such a sphere. */
static double core_radius(const vs_poses *poses, double smallest) {
    double by_hull = INFINITY, by_atom = -INFINITY;
    for (size_t i = 0; i < poses->body.count; i++) {
        double distance = poses->site_distances[i], radius = poses->body.sites[i].radius;
        double radii = smallest + radius;
        by_hull = fmin(by_hull, sqrt(fmax(radii * radii - distance * distance, 0)) - smallest);
        by_atom = fmax(by_atom, radius - distance);
    }
    return fmax(by_hull - 2 * VS_SAME_SITE, by_atom);
}

static vs_status set_clear_power(vs_hardbody_grid *grid, vs_error *err) {
    const vs_layout *layout = &grid->layout;
    const vs_body *body = &layout->poses->body;
    double radii = 0;
    for (size_t i = 0; i < body->count; i++)
        radii = fmax(radii, grid->neighbours->largest + body->sites[i].radius);
    double extent = 4 * body->max_radius + radii;
    for (int k = 0; k < 3; k++) extent += vec_length(layout->reduced->cell.row[k]);
    double power = vs_power_to_move(vs_longest_move(layout),
                                    layout->poses->sagitta + 8 * FLT_EPSILON * extent, radii);
    grid->parameters.clear_power = (float)power;
    grid->clear_gap = sqrt(radii * radii + power) - radii;
    if (power < grid->neighbours->max_power) return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT,
                   "one step would move an atom of the probe by %.1f Å, and so perhaps through a "
                   "wall; narrow the spacing or the angle step",
                   vs_longest_move(layout));
}

static vs_float4 to_float4(vec3 at, double w) {
    return (vs_float4){(float)at.x, (float)at.y, (float)at.z, (float)w};
}

/* The outermost atoms are the likeliest to overlap and end the test, so they come first. */
static void order_atoms(const vs_poses *poses, size_t order[VS_MAX_SITES]) {
    double keys[VS_MAX_SITES];
    for (size_t i = 0, k; i < poses->body.count; i++) {
        vec3 at = poses->spin_conformer_atoms[i];
        keys[i] = hypot(at.x, at.y) + 0.5 * fabs(at.z);
        for (k = i; k && keys[order[k - 1]] < keys[i]; k--) order[k] = order[k - 1];
        order[k] = i;
    }
}

static bool fill_table(vs_hardbody_grid *grid) {
    const vs_layout *layout = &grid->layout;
    const vs_poses *poses = layout->poses;
    size_t atoms = poses->body.count, first_site = 3 * layout->direction_groups;
    size_t first_neighbour = first_site + atoms * layout->spin_conformers;
    if (first_neighbour > INT_MAX / 2 ||
        !vs_list_reserve(&grid->table, first_neighbour + grid->neighbours->list.count))
        return false;
    bool one_group = poses->spin_conformers == 1; /* whose sites are then stored rotated */
    for (size_t group = 0; group < layout->direction_groups; group++) {
        mat3 rotation = one_group ? VS_IDENTITY : poses->directions[group].rotation;
        rotation = vs_rotation_then(&rotation, &grid->neighbours->per_bin);
        for (size_t k = 0; k < 3; k++)
            grid->table.at[3 * group + k] = to_float4(rotation.row[k], 0);
    }
    size_t order[VS_MAX_SITES] = {0};
    order_atoms(poses, order);
    for (uint32_t s = 0; s < layout->spin_conformers; s++) {
        vec3 rotated[VS_MAX_SITES];
        if (one_group) vs_pose_offsets(poses, s, rotated);
        const vec3 *at = one_group ? rotated : poses->spin_conformer_atoms + s * atoms;
        for (size_t i = 0; i < atoms; i++)
            grid->table.at[first_site + i * layout->spin_conformers + s] =
                to_float4(at[order[i]], poses->body.sites[order[i]].radius);
    }
    grid->table.count = first_neighbour;
    return vs_list_extend(&grid->table, &grid->neighbours->list);
}

/* In bins. Whole cells are added, so that no atom's coordinate is negative. */
static float first_brick_centre(const vs_hardbody_grid *grid, int axis) {
    const mat3 *per_bin = &grid->neighbours->per_bin;
    double bins = grid->neighbours->bins[axis];
    vec3 column = vec(per_bin->row[0].at[axis], per_bin->row[1].at[axis], per_bin->row[2].at[axis]);
    double distance = 1.1 * grid->layout.poses->body.max_radius * vec_length(column);
    return (float)(bins * (ceil(distance / bins) + 1.5 / grid->layout.shape[axis]));
}

/* The kernel's parameters are scalars, so that each can become a constant. */
#define ALONG_AXIS(a, k)                                                                           \
    .a##x = (float)step[k].x, .a##y = (float)step[k].y, .a##z = (float)step[k].z,                  \
    .bins_##a = bins[k], .bin_##a = (float)n[k] / (float)bins[k],                                  \
    .step_##a = (float)bins[k] / (float)n[k], .first_##a = first_brick_centre(grid, k)

static void set_parameters(vs_hardbody_grid *grid) {
    const vs_layout *layout = &grid->layout;
    const vec3 *step = layout->step.row;
    const int *bins = grid->neighbours->bins, *n = layout->shape;
    size_t atoms = layout->poses->body.count;
    grid->parameters = (hardbody_grid){
        .atoms = (int)atoms,
        .spin_conformers = (int)layout->spin_conformers,
        .bricks_a = layout->bricks[0],
        .bricks_b = layout->bricks[1],
        .first_site = (int)(3 * layout->direction_groups),
        .first_neighbour = (int)(3 * layout->direction_groups + atoms * layout->spin_conformers),
        ALONG_AXIS(a, 0),
        ALONG_AXIS(b, 1),
        ALONG_AXIS(c, 2),
        .clear_power = grid->parameters.clear_power,
    };
}

static_assert(sizeof(vs_row) == 2 * sizeof(int), "the kernel reads a row as two ints");
typedef VS_LIST(vs_row) row_list;

typedef struct {
    const vs_hardbody_grid *grid;
    vs_float4 core, on_axis[VS_MAX_SITES];
    size_t on_axis_count;
    row_list *of_tasks;
    const vs_clearance *field;
    size_t first_free[VS_BRICK_SHAPES]; /* from 1 */
} row_search;

double vs_clearance_of_free_brick(const vs_body *body, const mat3 *step, double clear_gap) {
    double largest = 0;
    for (size_t i = 0; i < body->count; i++) largest = fmax(largest, body->sites[i].radius);
    return body->max_radius + largest + 1.5 * vs_longest_diagonal(step) + clear_gap;
}

static vs_status find_free_bricks(void *context, size_t task, vs_error *err) {
    (void)err;
    const row_search *s = context;
    const vs_layout *layout = &s->grid->layout;
    /* With this gap even a site of no size has the power that makes it clear. */
    const double gap = sqrt((double)s->grid->parameters.clear_power) + 0.01,
                 needed = vs_clearance_of_free_brick(&layout->poses->body, &layout->step, gap);
    const size_t end = VS_MIN((task + 1) * BRICKS_IN_TASK, layout->brick_count);
    vs_ball known = {.radius = -INFINITY}; /* the clearance changes no faster than the position */
    for (size_t brick = task * BRICKS_IN_TASK; brick < end; brick++) {
        const vec3 corner = int3_vec(vs_brick_corner(layout, (uint32_t)brick)),
                   middle = vec_times(vec_add(corner, vec(1.5, 1.5, 1.5)), &layout->step);
        if (known.radius == -INFINITY ||
            fabs(known.radius - needed) <= vec_distance(middle, known.centre))
            known = (vs_ball){middle, vs_clearance_at(s->field, middle)};
        s->grid->is_free[brick] = known.radius > needed;
    }
    return VS_OK;
}

static bool shares_rows(const row_search *s, size_t brick) {
    const vs_layout *layout = &s->grid->layout;
    return layout->is_free && layout->is_free[brick] &&
           s->first_free[vs_brick_shape(layout, vs_brick_corner(layout, (uint32_t)brick))] !=
               brick + 1;
}

static vs_status mark_free_bricks(row_search *s, vs_hardbody_grid *grid, vs_pool *pool,
                                  size_t tasks, vs_error *err) {
    vs_layout *layout = &grid->layout;
    if (!(layout->is_free = grid->is_free = vs_new_array(bool, layout->brick_count)))
        return vs_no_memory(err);
    VS_TRY(vs_pool_run(pool, tasks, find_free_bricks, s, err));
    for (size_t brick = layout->brick_count; brick-- > 0;)
        if (layout->is_free[brick])
            s->first_free[vs_brick_shape(layout, vs_brick_corner(layout, (uint32_t)brick))] =
                brick + 1;
    return VS_OK;
}

/* These atoms are in one place throughout a row, so one test of them can rule the row out. */
static void find_atoms_on_axis(row_search *s) {
    const hardbody_grid *p = &s->grid->parameters;
    for (int i = 0; i < p->atoms; i++) {
        const vs_float4 *atom = s->grid->table.at + p->first_site + (size_t)i * p->spin_conformers;
        bool still = true;
        for (const vs_float4 *at = atom + 1; at < atom + p->spin_conformers && still; at++)
            still = vec_square(vec(at->x - atom->x, at->y - atom->y, at->z - atom->z)) < 1e-12;
        if (still) s->on_axis[s->on_axis_count++] = *atom;
    }
}

static vs_status find_rows(void *context, size_t task, vs_error *err) {
    const row_search *s = context;
    const vs_hardbody_grid *grid = s->grid;
    size_t end = VS_MIN((task + 1) * BRICKS_IN_TASK, grid->layout.brick_count);
    for (size_t brick = task * BRICKS_IN_TASK; brick < end; brick++) {
        vs_row row = {(uint32_t)brick, 0};
        if (shares_rows(s, brick)) continue;
        if (s->core.w > -grid->neighbours->smallest && !vs_atoms_may_fit(grid, row, &s->core, 1))
            continue;
        for (; row.direction_group < grid->layout.direction_groups; row.direction_group++)
            if (vs_atoms_may_fit(grid, row, s->on_axis, s->on_axis_count) &&
                !vs_list_push(&s->of_tasks[task], row))
                return vs_no_memory(err);
    }
    return VS_OK;
}

static vs_status list_rows(vs_hardbody_grid *grid, const vs_clearance *field, vs_work work,
                           vs_error *err) {
    size_t tasks = vs_ceil_div(grid->layout.brick_count, BRICKS_IN_TASK), rows = 0;
    row_search s = {.grid = grid,
                    .core.w = (float)core_radius(grid->layout.poses, grid->neighbours->smallest),
                    .of_tasks = vs_new_array(row_list, tasks),
                    .field = field};
    if (!s.of_tasks) return vs_no_memory(err);
    find_atoms_on_axis(&s);
    vs_status status = field ? mark_free_bricks(&s, grid, work.pool, tasks, err) : VS_OK;
    if (!status) status = vs_work_run(work, tasks, find_rows, &s, err);
    for (size_t i = 0; i < tasks; i++) rows += s.of_tasks[i].count;
    grid->layout.row_count = VS_MAX(rows, 1);
    size_t first = grid->neighbours->bin_count + 1, count = first + 2 * grid->layout.row_count;
    if (!status && (count > INT_MAX / 2 || !(grid->indices = vs_new_array(int, count))))
        status = vs_no_memory(err);
    for (size_t i = 0, at = first; i < tasks; at += 2 * s.of_tasks[i++].count) {
        if (!status && s.of_tasks[i].count)
            memcpy(grid->indices + at, s.of_tasks[i].at, s.of_tasks[i].count * sizeof(vs_row));
        free(s.of_tasks[i].at);
    }
    free(s.of_tasks);
    if (status) return status;
    memcpy(grid->indices, grid->neighbours->starts, first * sizeof(int));
    grid->layout.rows = (const vs_row *)(grid->indices + first);
    grid->task.inputs[1] = (vs_bytes){grid->indices, count * sizeof(int)};
    return VS_OK;
}

static void specialise(vs_hardbody_grid *grid) {
    const hardbody_grid *p = &grid->parameters;
    vs_text *text = &grid->constants;
    VS_SPECIALISE(text, hardbody_grid, p, HARDBODY_PARAMETERS);
    for (int i = 0; i < p->atoms; i++) {
        char name[24];
        snprintf(name, sizeof name, "radius_%d", i);
        vs_define_float(text, name, grid->table.at[p->first_site + i * p->spin_conformers].w);
    }
    vs_text_add(text, "#define ATOM_RADIUS(index, atom) (");
    for (int i = p->atoms - 1; i > 0; i--)
        vs_text_add(text, "index == %d ? CONSTANT_radius_%d : ", i, i);
    vs_text_add(text, "CONSTANT_radius_0)\n");
}

/* A small crystal on which a device must show that it computes the grid as the host does. */
typedef struct {
    vs_hardbody_grid grid; /* first, so that the task's address is the self-test's */
    vs_framework framework;
    vs_poses poses;
    vs_neighbour_list neighbours;
} self_test;

static vs_status self_test_init(self_test *t, const vs_structure *structure, vs_work work,
                                vs_error *err) {
    static const int shape[3] = {9, 7, 10};
    vs_radii radii = {0};
    vs_probe probe = {0};
    vs_radii_built_in("ccdc", radii.of);
    vs_probe_built_in("butane", &probe);
    for (size_t i = 0; i < probe.site_count; i++) probe.sites[i].radius = 0.2 + 0.1 * (double)i;
    VS_TRY(vs_framework_init(&t->framework, structure, &radii, err));
    VS_TRY(vs_poses_init(&t->poses, &probe, 1, 30, err));
    VS_TRY(vs_neighbour_list_init(&t->neighbours, &t->framework, &t->poses.body, shape,
                                  VS_KERNEL_CULLED, work, err));
    vs_layout layout = vs_layout_of(&t->framework.reduced, &t->poses, shape);
    VS_TRY(vs_hardbody_grid_init(&t->grid, &layout, &t->neighbours, NULL, work, err));
    t->grid.task.layers = VS_MIN(t->grid.task.layers, 11);
    return VS_OK;
}

static void self_test_free(vs_tiled_kernel *task) {
    self_test *t = (self_test *)task;
    vs_hardbody_grid_free(&t->grid);
    vs_neighbour_list_free(&t->neighbours);
    vs_poses_free(&t->poses);
    vs_framework_free(&t->framework);
    free(t);
}

static vs_status self_test_new(vs_tiled_kernel **out, vs_error *err) {
    /* Skewed, and no multiple of a brick. */
    static const double cell[6] = {8, 6.5, 7, 78, 99, 107};
    static const char *const elements[] = {"Si", "O", "H"};
    static const double positions[] = {0.95, 0.83, 0.86, 0.11, 0.07, 0.52, 0.57, 0.29, 0.77};
    vs_structure *structure = NULL;
    vs_pool *pool = NULL;
    self_test *t = calloc(1, sizeof *t);
    *out = NULL;
    if (!t) return vs_no_memory(err);
    vs_status status = vs_pool_new(1, &pool, err);
    if (!status)
        status =
            vs_plain_structure_new(cell, VS_COUNT(elements), elements, positions, &structure, err);
    if (!status) status = self_test_init(t, structure, (vs_work){.pool = pool}, err);
    vs_structure_free(structure);
    vs_pool_free(pool);
    if (status) self_test_free(&t->grid.task);
    if (!status) *out = &t->grid.task;
    return status;
}

vs_status vs_hardbody_grid_init(vs_hardbody_grid *grid, const vs_layout *without_rows,
                                const vs_neighbour_list *neighbours, const vs_clearance *field,
                                vs_work work, vs_error *err) {
    *grid = (vs_hardbody_grid){.layout = *without_rows, .neighbours = neighbours};
    vs_layout *layout = &grid->layout;
    VS_TRY(set_clear_power(grid, err));
    if (layout->brick_count > INT_MAX || !fill_table(grid)) return vs_no_memory(err);
    set_parameters(grid);
    VS_TRY(list_rows(grid, field, work, err));
    size_t max_rows = VS_MAX_MASKS_IN_LAYER / layout->spin_conformers;
    layout->rows_in_layer = VS_MAX(VS_MIN(max_rows, layout->row_count / LAYERS_WANTED), 1);
    grid->parameters.rows_in_layer = (int)layout->rows_in_layer;
    grid->parameters.row_count = (int)layout->row_count;
    specialise(grid);
    size_t masks = layout->rows_in_layer * layout->spin_conformers;
    grid->task = (vs_tiled_kernel){
        .source = vs_embedded_hardbody_grid,
        .generic_defines = "",
        .specialised_defines = grid->constants.at,
        .inputs = {{grid->table.at, grid->table.count * sizeof *grid->table.at},
                   grid->task.inputs[1]},
        .parameters = {&grid->parameters, sizeof grid->parameters},
        .tiles_in_row = (int)vs_ceil_div(masks, HARDBODY_TILE_MASKS),
        .rows = 1,
        .layers = (int)vs_ceil_div(layout->row_count, layout->rows_in_layer),
        .layer_bytes = masks * sizeof(vs_brick_mask),
        .layer_operations = OPERATIONS_PER_ATOM * (double)masks * grid->parameters.atoms,
        .on_host = vs_hardbody_layers,
        .new_self_test = self_test_new,
        .free_self_test = self_test_free,
    };
    return grid->constants.failed ? vs_no_memory(err) : VS_OK;
}

void vs_hardbody_grid_free(vs_hardbody_grid *grid) {
    free(grid->table.at);
    free(grid->indices);
    free(grid->is_free);
    free(grid->constants.at);
}
