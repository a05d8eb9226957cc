#include "route/fast_marching.h"

#define NODES_BETWEEN_REPORTS 65536

vs_status vs_march_init(vs_march *march, const vs_marching_grid *grid, vs_error *err) {
    *march = (vs_march){.grid = grid,
                        .horizon = INFINITY,
                        .arrivals = vs_new_array(vs_arrival, vs_node_count(grid))};
    return march->arrivals && vs_node_count(grid) < UINT32_MAX ? VS_OK : vs_no_memory(err);
}

void vs_march_free(vs_march *march) {
    free(march->arrivals);
    free(march->front.at);
    free(march->reached.at);
}

vs_status vs_march_from(vs_march *march, uint32_t source, int front, vs_error *err) {
    assert(front == 0 || front == 1);
    march->arrivals[source] = (vs_arrival){.parent = source, .front = front, .state = VS_ON_FRONT};
    bool ok = vs_list_push(&march->reached, source) && vs_heap_push(&march->front, 0, source);
    return ok ? VS_OK : vs_no_memory(err);
}

void vs_march_forget(vs_march *march) {
    for (size_t i = 0; i < march->reached.count; i++)
        march->arrivals[march->reached.at[i]].state = VS_UNREACHED;
    march->reached.count = march->front.count = 0;
    march->has_left_corridor = false;
}

/* The upwind update: solves sum of weight × (T - time)² = 1 with one more neighbour. Of two
 * opposite neighbours the first to be settled is upwind, so running sums are enough. */
static float upwind_time(vs_arrival *arrival, int pair, float weight, float time) {
    if (weight == 0 || arrival->pairs >> pair & 1) return INFINITY;
    arrival->pairs |= 1U << pair;
    arrival->weight += weight;
    float departure = time - arrival->mean;
    arrival->mean =
        arrival->weight == weight ? time : arrival->mean + departure * weight / arrival->weight;
    arrival->scatter += weight * departure * (time - arrival->mean);
    float discriminant = 1 - arrival->scatter;
    return discriminant > 0 ? VS_MAX(time, arrival->mean + sqrtf(discriminant / arrival->weight))
                            : INFINITY;
}

/* Passes the front on from a node just settled, by one of the stencil's moves or, if `move` is -1,
 * by an off-grid edge. */
static inline __attribute__((always_inline)) bool
reach(vs_march *march, vs_periodic_node from, vs_periodic_node to, float length, int move) {
    const vs_arrival *settled = &march->arrivals[from.id];
    vs_arrival *next = &march->arrivals[to.id];
    int3 image = int3_add(from.image, to.image),
         apart = int3_sub(image, vs_reached_image(march, to.id).image);
    bool known = next->state != VS_UNREACHED,
         same_front = known & (next->front == settled->front) & vs_is_no_shift(apart);
    float direct = settled->time + length;
    if (next->state == VS_SETTLED) {
        if (same_front || !march->on_collision) return true;
        vs_front_collision collision = {from.id, {to.id, apart}, direct + next->time, move < 0};
        return march->on_collision(march->context, &collision);
    }
    if (!same_front) {
        if (known && direct >= next->time) return true;
        if (!known && !vs_list_push(&march->reached, to.id)) return false;
        *next = (vs_arrival){.time = INFINITY, .front = settled->front, .state = VS_ON_FRONT};
        for (int k = 0; k < 3; k++) next->image[k] = (int16_t)image.at[k];
    }
    if (direct < next->time) {
        next->parent = from.id;
        next->off_grid = move < 0;
    }
    float weight = move < 0 ? 0 : march->grid->stencil.moves[move].weight;
    float solved = upwind_time(next, move / 2, weight, settled->time),
          time = VS_MIN(direct, solved);
    if (time >= next->time) return true;
    next->time = time;
    return vs_heap_push(&march->front, time, to.id);
}

static bool reach_by_moves(vs_march *march, vs_periodic_node from) {
    const vs_marching_grid *grid = march->grid;
    int3 point = vs_point_of(grid, from.id);
    vs_periodic_node ends[VS_MAX_MOVES];
    for (int i = 0; i < grid->stencil.count; i++) {
        ends[i] = vs_node_at(grid, int3_add(point, grid->stencil.moves[i].offset));
        __builtin_prefetch(&march->arrivals[ends[i].id]);
    }
    for (int i = 0; i < grid->stencil.count; i++) {
        const vs_move *move = &grid->stencil.moves[i];
        const vs_periodic_node to = ends[i];
        bool passable =
            grid->flags[to.id] & VS_CLEAR &&
            (move->along_axis || vs_stairs_are_clear(grid, point, move->offset, false) ||
             vs_stairs_are_clear(grid, point, move->offset, true));
        if (passable && !reach(march, from, to, move->length, i)) return false;
    }
    return true;
}

static bool settle(vs_march *march, uint32_t node) {
    const vs_marching_grid *grid = march->grid;
    vs_periodic_node from = vs_reached_image(march, node);
    march->arrivals[node].state = VS_SETTLED;
    if (march->corridor && !vs_corridor_holds(march->corridor, vs_image_position(grid, from))) {
        march->has_left_corridor = true;
        return true;
    }
    if (node < grid->points) {
        if (!reach_by_moves(march, from)) return false;
        if (!(grid->flags[node] & VS_HAS_OFF_GRID_EDGES)) return true;
    }
    for (size_t i = vs_first_off_grid_edge(grid, node);
         i < grid->edges.count && grid->edges.at[i].from == node; i++)
        if (!reach(march, from, grid->edges.at[i].to, grid->edges.at[i].length, -1)) return false;
    return true;
}

vs_status vs_march_run(vs_march *march, vs_work work, vs_error *err) {
    for (size_t settled = 0; march->front.count && march->front.at->key <= march->horizon;) {
        uint32_t node = vs_heap_pop(&march->front).item;
        if (march->arrivals[node].state == VS_SETTLED) continue;
        if (!settle(march, node)) return vs_no_memory(err);
        if (++settled % NODES_BETWEEN_REPORTS == 0) VS_TRY(vs_work_advance(work, 0, err));
    }
    return VS_OK;
}

static int3 unwrapped_point(const vs_marching_grid *grid, vs_periodic_node place) {
    int3 point = vs_point_of(grid, place.id);
    for (int k = 0; k < 3; k++) point.at[k] += place.image.at[k] * grid->shape[k];
    return point;
}

/* Extends the line, which ends at `from`, by a straight edge or by a staircase of grid steps. */
static bool add_move(const vs_marching_grid *grid, vs_periodic_node from, vs_periodic_node to,
                     bool off_grid, vs_line *line) {
    if (off_grid) return vs_list_push(line, vs_image_position(grid, to));
    int3 point = unwrapped_point(grid, from), offset = int3_sub(unwrapped_point(grid, to), point);
    bool falling = !vs_stairs_are_clear(grid, point, offset, false);
    while (!vs_is_no_shift(offset)) {
        point = int3_add(point, vs_next_stair(&offset, falling));
        if (!vs_list_push(line, vec_times(int3_vec(point), &grid->steps))) return false;
    }
    return true;
}

static vs_periodic_node moved_image(const vs_march *march, vs_periodic_node node) {
    return (vs_periodic_node){node.id,
                              int3_add(vs_reached_image(march, node.id).image, node.image)};
}

/* Extends the line from a node to its source, both moved by the lattice step `from.image`. */
static bool add_backtrace(const vs_march *march, vs_periodic_node from, vs_line *line) {
    while (march->arrivals[from.id].parent != from.id) {
        const vs_arrival *arrival = &march->arrivals[from.id];
        vs_periodic_node parent = {arrival->parent, from.image};
        if (!add_move(march->grid, moved_image(march, from), moved_image(march, parent),
                      arrival->off_grid, line))
            return false;
        from = parent;
    }
    return true;
}

bool vs_backtrace(const vs_march *march, const vs_front_collision *collision, vs_line *line) {
    vs_periodic_node first = vs_reached_image(march, collision->first);
    line->count = 0;
    if (!vs_list_push(line, vs_image_position(march->grid, first)) ||
        !add_backtrace(march, (vs_periodic_node){.id = first.id}, line))
        return false;
    vs_line_reverse(line);
    return add_move(march->grid, first, moved_image(march, collision->second), collision->off_grid,
                    line) &&
           add_backtrace(march, collision->second, line);
}
