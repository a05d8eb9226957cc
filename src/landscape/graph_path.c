#include "landscape/graph_path.h"

#include <assert.h>

#define NO_EDGE UINT32_MAX

vs_status vs_search_init(vs_graph_search *search, const vs_basin_graph *graph, vs_error *err) {
    *search = (vs_graph_search){graph, .costs = vs_new_array(float, graph->basins.count),
                                .visits = vs_new_array(vs_basin_visit, graph->basins.count)};
    if (!search->costs || !search->visits ||
        !vs_list_reserve(&search->seen, graph->basins.count + 1))
        return vs_no_memory(err);
    for (size_t i = 0; i < graph->basins.count; i++) search->costs[i] = INFINITY;
    return VS_OK;
}

void vs_search_free(vs_graph_search *search) {
    free(search->costs);
    free(search->visits);
    free(search->seen.at);
    free(search->queue.at);
}

void vs_search_reset(vs_graph_search *search, vs_level limit) {
    while (search->seen.count) search->costs[search->seen.at[--search->seen.count]] = INFINITY;
    search->queue.count = search->sources = search->settled_sources = 0;
    search->limit = limit;
    search->escapes = NULL;
    search->by_level = false;
}

static void reach(vs_graph_search *search, uint32_t basin, vs_basin_visit visit, float cost) {
    search->seen.at[search->seen.count] = basin;
    search->seen.count += !vs_has_seen(search, basin);
    search->costs[basin] = cost;
    search->visits[basin] = visit;
}

void vs_search_from(vs_graph_search *search, uint32_t source) {
    assert(search->sources == search->seen.count);
    reach(search, source, (vs_basin_visit){{.id = source}, NO_EDGE, false},
          search->by_level ? -INFINITY : 0);
    search->sources = search->seen.count;
}

static bool may_cross(const vs_graph_search *search, uint32_t from, const vs_exit *way) {
    if (!search->escapes) return way->level <= search->limit;
    const vs_level limit = search->escapes[way->to];
    return (way->level <= limit) & (search->escapes[from] <= limit) & (limit <= search->limit);
}

static int3 image_beyond(const vs_graph_search *search, uint32_t from, const vs_exit *way) {
    return int3_add(search->visits[from].source.image,
                    vs_image_beyond((int)way->axis_from_1 - 1, way->edge % 2));
}

/* The sources come first, and need no place in the queue. False if no basin is left. */
static bool take_cheapest(vs_graph_search *search, uint32_t *basin) {
    if (search->settled_sources < search->sources) {
        *basin = search->seen.at[search->settled_sources++];
        return true;
    }
    while (search->queue.count) {
        const vs_queued next = vs_heap_pop(&search->queue);
        *basin = next.item;
        if (next.key == search->costs[next.item])
            return true; /* else it has been reached cheaper */
    }
    return false;
}

/* False if there is no basin left to settle. No cost falls along a path, so a settled basin is
 * never reached again. */
static bool settle_next(vs_graph_search *search, uint32_t *basin) {
    const vs_basin_graph *graph = search->graph;
    if (search->failed || !take_cheapest(search, basin)) return false;
    const uint32_t from = *basin, *starts = graph->exit_starts;
    const float so_far = search->costs[from];
    search->visits[from].settled = true;
    for (const vs_exit *way = graph->exits.at + starts[from];
         way < graph->exits.at + starts[from + 1]; way++) {
        const float cost =
            search->by_level ? VS_MAX(so_far, (float)way->level) : so_far + way->length;
        if (!((cost < search->costs[way->to]) & may_cross(search, from, way))) continue;
        /* A large graph does not fit in the processor's caches. */
        __builtin_prefetch(graph->exits.at + starts[way->to]);
        __builtin_prefetch(graph->exits.at + starts[way->to + 1] - 1);
        const vs_periodic_node source = {search->visits[from].source.id,
                                         image_beyond(search, from, way)};
        reach(search, way->to, (vs_basin_visit){source, way->edge, false}, cost);
        search->failed |= !vs_heap_push(&search->queue, cost, way->to);
    }
    return true;
}

void vs_search_run(vs_graph_search *search, uint32_t goal) {
    for (uint32_t basin; settle_next(search, &basin) && basin != goal;) continue;
}

static void extend_to_source(vs_graph_search *search, uint32_t from, vs_graph_path *path) {
    assert(search->failed || vs_has_seen(search, from));
    for (uint32_t edge; !search->failed && (edge = search->visits[from].last_edge) != NO_EDGE;
         from = vs_edge_origin(search->graph, edge))
        search->failed |= !vs_list_push(&path->edges, edge ^ 1);
}

vs_graph_path vs_path_to_source(vs_graph_search *search, uint32_t from) {
    vs_graph_path path = {.start = from};
    extend_to_source(search, from, &path);
    return path;
}

static void reverse(uint32_t *edges, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        uint32_t edge = edges[i];
        edges[i] = edges[count - 1 - i];
        edges[count - 1 - i] = edge;
    }
}

vs_graph_path vs_path_across(vs_graph_search *search, uint32_t edge) {
    uint32_t origin = vs_edge_origin(search->graph, edge);
    vs_graph_path path = {.start = search->visits[origin].source.id};
    extend_to_source(search, origin, &path);
    reverse(path.edges.at, path.edges.count);
    for (size_t i = 0; i < path.edges.count; i++) path.edges.at[i] ^= 1;
    search->failed |= !vs_list_push(&path.edges, edge);
    extend_to_source(search, vs_edge_target(search->graph, edge), &path);
    return path;
}

static vs_graph_path started_at_deepest(const vs_basin_graph *graph, vs_graph_path cycle) {
    uint32_t *edges = cycle.edges.at;
    size_t first = 0, count = cycle.edges.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t basin = vs_edge_origin(graph, edges[i]);
        if (graph->basins.at[basin].level >= graph->basins.at[cycle.start].level) continue;
        cycle.start = basin;
        first = i;
    }
    if (!first) return cycle;
    reverse(edges, first); /* three reversals make a rotation */
    reverse(edges + first, count - first);
    reverse(edges, count);
    return cycle;
}

vs_graph_path vs_find_cycle(vs_graph_search *search, uint32_t from, vs_level limit, int axis) {
    const vs_basin_graph *graph = search->graph;
    vs_search_reset(search, limit);
    vs_search_from(search, from);
    for (uint32_t basin; settle_next(search, &basin);)
        for (uint32_t i = graph->exit_starts[basin]; i < graph->exit_starts[basin + 1]; i++) {
            const vs_exit *way = &graph->exits.at[i];
            const vs_basin_visit *far = &search->visits[way->to];
            if (!vs_has_seen(search, way->to) || !far->settled || !may_cross(search, basin, way))
                continue;
            const int3 image = int3_sub(image_beyond(search, basin, way), far->source.image);
            if (!(axis < 0 ? image.at[0] | image.at[1] | image.at[2] : image.at[axis])) continue;
            bool backward = axis >= 0 && image.at[axis] < 0;
            return vs_path_across(search, way->edge ^ backward);
        }
    assert(search->failed);
    return (vs_graph_path){0};
}

vs_graph_path vs_cycle_of_event(vs_graph_search *search, const vs_percolation_event *event,
                                int axis) {
    const vs_saddle *saddle = &search->graph->saddles.at[event->edge];
    return started_at_deepest(search->graph,
                              vs_find_cycle(search, saddle->ends[0], saddle->level, axis));
}
