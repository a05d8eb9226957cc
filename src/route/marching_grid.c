#include "route/marching_grid.h"

#include "math/bits.h"

vs_status vs_marching_grid_init(vs_marching_grid *grid, const mat3 *cell, const int shape[3],
                                vs_error *err) {
    double points = (double)shape[0] * shape[1] * shape[2];
    *grid = (vs_marching_grid){.shape = {shape[0], shape[1], shape[2]}, .cell = *cell};
    if (points > VS_MAX_MARCHED_POINTS)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "fast marching takes at most %g grid points, not %.3g; use a wider spacing",
                       VS_MAX_MARCHED_POINTS, points);
    grid->points = (uint32_t)points;
    for (int k = 0; k < 3; k++) grid->steps.row[k] = vec_scale(cell->row[k], 1.0 / shape[k]);
    grid->stencil = vs_stencil_for(&grid->steps);
    grid->flags = vs_new_array(uint8_t, grid->points);
    grid->open_in_layer = vs_new_array(uint32_t, shape[2]);
    return grid->flags && grid->open_in_layer ? VS_OK : vs_no_memory(err);
}

vs_status vs_marching_grid_take_slab(void *context, size_t slab, int first_layer, int layer_count,
                                     const void *masks, vs_error *err) {
    (void)slab;
    (void)err;
    vs_marching_grid *grid = context;
    const vs_grid_mask *mask = masks;
    size_t points = (size_t)grid->shape[0], rows = (size_t)grid->shape[1];
    uint8_t *row = grid->flags + (size_t)first_layer * rows * points;
    memset(row, 0, (size_t)layer_count * rows * points);
    for (int layer = first_layer; layer < first_layer + layer_count; layer++) {
        uint32_t open = 0;
        for (size_t i = 0; i < rows; i++, row += points) {
            for (size_t base = 0; base < points; base += 32, mask++) {
                open += vs_count_points(mask->open);
                for (uint32_t bits = mask->clear; bits; bits &= bits - 1)
                    row[base + (size_t)__builtin_ctz(bits)] = VS_CLEAR;
            }
        }
        grid->open_in_layer[layer] = open;
    }
    return VS_OK;
}

vec3 vs_node_position(const vs_marching_grid *grid, uint32_t node) {
    return node < grid->points ? vec_times(int3_vec(vs_point_of(grid, node)), &grid->steps)
                               : grid->off_grid_points.at[node - grid->points];
}

vec3 vs_image_position(const vs_marching_grid *grid, vs_periodic_node place) {
    return vec_add(vs_node_position(grid, place.id), vec_times(int3_vec(place.image), &grid->cell));
}

int3 vs_nearest_point(const vs_marching_grid *grid, vec3 position) {
    mat3 inverse = mat_inverse(&grid->steps);
    return int3_nearest(vec_times(position, &inverse));
}

bool vs_add_off_grid_edge(vs_marching_grid *grid, uint32_t from, vs_periodic_node to) {
    float length = (float)vec_distance(vs_node_position(grid, from), vs_image_position(grid, to));
    vs_periodic_node back = {from, int3_sub((int3){{0}}, to.image)};
    return vs_list_push(&grid->edges, (vs_off_grid_edge){from, to, length}) &&
           vs_list_push(&grid->edges, (vs_off_grid_edge){to.id, back, length});
}

static int by_nodes(const void *a, const void *b) {
    const vs_off_grid_edge *first = a, *second = b;
    if (first->from != second->from) return first->from < second->from ? -1 : 1;
    return VS_COMPARE(first->to.id, second->to.id);
}

void vs_marching_grid_finish(vs_marching_grid *grid) {
    vs_list_sort(&grid->edges, by_nodes);
    for (size_t i = 0; i < grid->edges.count; i++)
        if (grid->edges.at[i].from < grid->points)
            grid->flags[grid->edges.at[i].from] |= VS_HAS_OFF_GRID_EDGES;
}

void vs_marching_grid_free(vs_marching_grid *grid) {
    free(grid->flags);
    free(grid->open_in_layer);
    free(grid->off_grid_points.at);
    free(grid->edges.at);
    *grid = (vs_marching_grid){0};
}

int3 vs_next_stair(int3 *offset, bool falling) {
    int3 stair = {{0}};
    for (int i = 0; i < 3; i++) {
        int k = falling ? 2 - i : i;
        if (!offset->at[k]) continue;
        offset->at[k] -= stair.at[k] = offset->at[k] > 0 ? 1 : -1;
        break;
    }
    return stair;
}

bool vs_stairs_are_clear(const vs_marching_grid *grid, int3 point, int3 offset, bool falling) {
    while (!vs_is_no_shift(offset)) {
        point = int3_add(point, vs_next_stair(&offset, falling));
        if (!(grid->flags[vs_node_at(grid, point).id] & VS_CLEAR)) return false;
    }
    return true;
}

size_t vs_first_off_grid_edge(const vs_marching_grid *grid, uint32_t node) {
    size_t low = 0, high = grid->edges.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (grid->edges.at[middle].from < node)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static vs_status emptiest_layer(const vs_marching_grid *grid, int axis, int *layer, vs_error *err) {
    size_t *counts = vs_new_array(size_t, grid->shape[axis]);
    if (!counts) return vs_no_memory(err);
    for (uint32_t node = 0; node < grid->points; node++)
        if (grid->flags[node] & VS_CLEAR) counts[vs_point_of(grid, node).at[axis]]++;
    *layer = 0;
    for (int i = 1; i < grid->shape[axis]; i++)
        if (counts[i] < counts[*layer]) *layer = i;
    free(counts);
    return VS_OK;
}

static bool add_crossing(vs_crossings *found, const vs_marching_grid *grid,
                         const vs_clearance *field, uint32_t node) {
    double clearance = vs_clearance_at(field, vs_node_position(grid, node));
    return vs_list_push(found, (vs_crossing){node, (float)clearance});
}

static int by_falling_clearance(const void *a, const void *b) {
    const vs_crossing *first = a, *second = b;
    if (first->clearance != second->clearance) return first->clearance > second->clearance ? -1 : 1;
    return VS_COMPARE(first->node, second->node);
}

vs_status vs_find_crossings(const vs_marching_grid *grid, const vs_clearance *field, int axis,
                            vs_crossings *found, vs_error *err) {
    int layer;
    VS_TRY(emptiest_layer(grid, axis, &layer, err));
    for (uint32_t node = 0; node < grid->points; node++)
        if (grid->flags[node] & VS_CLEAR && vs_point_of(grid, node).at[axis] == layer &&
            !add_crossing(found, grid, field, node))
            return vs_no_memory(err);
    const vs_reduced_cell *reduced = &field->framework->reduced;
    double cut = (layer + 1e-3) / grid->shape[axis]; /* beside the points, whatever the rounding */
    for (size_t i = 0; i < grid->edges.count; i++) {
        const vs_off_grid_edge *edge = &grid->edges.at[i];
        vec3 from = vs_fractional(reduced, vs_node_position(grid, edge->from)),
             to = vs_fractional(reduced, vs_image_position(grid, edge->to));
        if (floor(from.at[axis] - cut) < floor(to.at[axis] - cut) &&
            !add_crossing(found, grid, field, edge->from))
            return vs_no_memory(err);
    }
    vs_list_sort(found, by_falling_clearance);
    return VS_OK;
}
