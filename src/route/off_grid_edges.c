#include "route/off_grid_edges.h"

#include "pores/ascent.h"
#include "pores/voronoi_network.h"
#include "pores/windows.h"
#include "route/line.h"

#define MIN_SADDLE_OFFSET 1e-6
#define NEIGHBOURING (4 * VS_SAME_VERTEX)

typedef struct {
    vs_marching_grid *grid;
    vs_obstacles obstacles;
    vs_ascent ascent;
    double diagonal;                  /* a voxel's longest */
    double wide;                      /* a clearance at which all corners of the voxel are clear */
    VS_LIST(vs_ball) critical_points; /* windows and vertices; many ascents may find one */
    VS_LIST(uint32_t) critical_nodes;
} builder;

static vs_status join_if_free(builder *b, uint32_t from, vs_periodic_node to, vs_error *err) {
    bool free;
    VS_TRY(vs_in_sight(&b->obstacles, vs_node_position(b->grid, from),
                       vs_image_position(b->grid, to), &free, err));
    return !free || vs_add_off_grid_edge(b->grid, from, to) ? VS_OK : vs_no_memory(err);
}

/* Adds a point, with edges to those corners of its voxel that are clear and in sight. */
static vs_status add_point(builder *b, vec3 at, uint32_t *node, vs_error *err) {
    vs_marching_grid *grid = b->grid;
    *node = (uint32_t)vs_node_count(grid);
    if (!vs_list_push(&grid->off_grid_points, at)) return vs_no_memory(err);
    VS_TRY(vs_obstacles_around(&b->obstacles, at, b->diagonal, err));
    vec3 fractional = vs_fractional(&b->obstacles.framework->reduced, at);
    for (int corner = 0; corner < 8; corner++) {
        int3 point;
        for (int k = 0; k < 3; k++)
            point.at[k] = floor_int(fractional.at[k] * grid->shape[k]) + (corner >> k & 1);
        vs_periodic_node place = vs_node_at(grid, point);
        if (grid->flags[place.id] & VS_CLEAR &&
            vs_misses_near(&b->obstacles, at, vs_image_position(grid, place)) &&
            !vs_add_off_grid_edge(grid, *node, place))
            return vs_no_memory(err);
    }
    return VS_OK;
}

static vs_status add_critical_point(builder *b, uint32_t node, vs_error *err) {
    vs_ball point = {.centre = vs_node_position(b->grid, node)};
    bool ok = vs_list_push(&b->critical_points, point) && vs_list_push(&b->critical_nodes, node);
    return ok ? VS_OK : vs_no_memory(err);
}

static vs_status extend_chain(builder *b, uint32_t *end, vec3 to, vs_error *err) {
    uint32_t from = *end;
    VS_TRY(add_point(b, to, end, err));
    return join_if_free(b, from, (vs_periodic_node){.id = *end}, err);
}

/* Continues the chain along the ascent, which is in sight of its end. Short steps are merged. */
static vs_status add_ascent(builder *b, uint32_t end, vs_error *err) {
    vs_ascent *ascent = &b->ascent;
    while (!ascent->on_vertex && ascent->at.radius < b->wide) {
        vec3 before = ascent->at.centre, last = vs_node_position(b->grid, end);
        VS_TRY(vs_ascent_step(ascent, err));
        bool skip = vec_distance(before, last) < b->diagonal;
        if (skip) VS_TRY(vs_in_sight(&b->obstacles, last, ascent->at.centre, &skip, err));
        if (!skip) VS_TRY(extend_chain(b, &end, before, err));
    }
    VS_TRY(extend_chain(b, &end, ascent->at.centre, err));
    return ascent->on_vertex ? add_critical_point(b, end, err) : VS_OK;
}

/* Ascends from one side of a window. If a fourth atom stands just behind it, the first step may
 * overshoot a vertex, so shorter steps are tried too. */
static vs_status add_side(builder *b, const vs_window *window, int side, uint32_t node,
                          vs_error *err) {
    bool overshot = true;
    for (double step = VS_SADDLE_OFFSET; overshot && step > MIN_SADDLE_OFFSET; step /= 8) {
        VS_TRY(vs_ascent_begin(&b->ascent,
                               vec_step(window->ball.centre, window->normal, side * step), err));
        overshot = b->ascent.at.radius < window->ball.radius;
        if (b->ascent.at.radius > b->obstacles.probe) VS_TRY(add_ascent(b, node, err));
    }
    return VS_OK;
}

static vs_status add_window(builder *b, const vs_window *window, vs_error *err) {
    if (window->ball.radius <= b->obstacles.probe || window->ball.radius >= b->wide) return VS_OK;
    uint32_t node;
    VS_TRY(add_point(b, window->ball.centre, &node, err));
    VS_TRY(add_critical_point(b, node, err));
    VS_TRY(add_side(b, window, -1, node, err));
    return add_side(b, window, 1, node, err);
}

static vs_status add_windows(builder *b, vs_work work, vs_error *err) {
    const vs_clearance *field = b->ascent.field;
    vs_window_search search = {0};
    vs_status status = VS_OK;
    for (size_t index = 0; index < field->tiling.total && !status; index++) {
        const vs_kd_tree *tree = &field->trees[index];
        for (size_t p = 0; p < tree->leaves.count && !status; p++) {
            const vs_kd_leaf *leaf = &tree->leaves.at[p];
            status = vs_find_windows(&search, leaf->box, vs_leaf_candidates(tree, leaf), err);
            for (size_t i = 0; i < search.found.count && !status; i++)
                status = add_window(b, &search.found.at[i], err);
        }
        if (!status) status = vs_work_advance(work, 1 / (double)field->tiling.total, err);
    }
    vs_window_search_free(&search);
    return status;
}

/* Joins a critical point to the earlier ones beside it, or to just one that coincides with it. */
static vs_status join_critical_point(builder *b, size_t index, const vs_images *near,
                                     vs_error *err) {
    const vs_image *first = near->at, *end = near->at + near->count;
    for (const vs_image *twin = first; twin < end; twin++)
        if (twin->ball < index &&
            vec_distance(twin->centre, b->critical_points.at[index].centre) < VS_TIE) {
            first = twin;
            end = twin + 1;
        }
    for (const vs_image *twin = first; twin < end; twin++) {
        if (twin->ball >= index) continue;
        vec3 moved = vec_sub(twin->centre, b->critical_points.at[twin->ball].centre);
        vs_periodic_node place = {b->critical_nodes.at[twin->ball],
                                  vs_shift_of(&b->obstacles.framework->reduced, moved)};
        VS_TRY(join_if_free(b, b->critical_nodes.at[index], place, err));
    }
    return VS_OK;
}

static vs_status join_critical_points(builder *b, vs_error *err) {
    vs_cell_list cell_list;
    vs_images near = {0};
    vs_status status = vs_cell_list_init(&cell_list, &b->obstacles.framework->reduced,
                                         b->critical_points.at, b->critical_points.count, err);
    for (size_t i = 0; i < b->critical_points.count && !status; i++) {
        status = vs_cell_list_gather(
            &cell_list, vs_cube(b->critical_points.at[i].centre, NEIGHBOURING), &near, err);
        if (!status) status = join_critical_point(b, i, &near, err);
    }
    free(near.at);
    vs_cell_list_free(&cell_list);
    return status;
}

static vs_status add_end(builder *b, vec3 at, uint32_t *node, vs_error *err) {
    VS_TRY(add_point(b, at, node, err));
    VS_TRY(vs_ascent_begin(&b->ascent, at, err));
    return add_ascent(b, *node, err);
}

vs_status vs_build_off_grid_edges(vs_marching_grid *grid, const vs_clearance *field, double probe,
                                  const vec3 *ends, size_t end_count, uint32_t *nodes, vs_work work,
                                  vs_error *err) {
    builder b = {.grid = grid,
                 .obstacles = {.framework = field->framework, .probe = probe},
                 .ascent.field = field};
    b.diagonal = vs_longest_diagonal(&grid->steps);
    b.wide = probe + 1.5 * b.diagonal + 0.1;
    vs_status status = add_windows(&b, work, err);
    for (size_t i = 0; i < end_count && !status; i++) status = add_end(&b, ends[i], &nodes[i], err);
    if (!status) status = join_critical_points(&b, err);
    if (!status) vs_marching_grid_finish(grid);
    free(b.critical_points.at);
    free(b.critical_nodes.at);
    vs_ascent_free(&b.ascent);
    vs_obstacles_free(&b.obstacles);
    return status;
}
