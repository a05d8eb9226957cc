#include "landscape/graph_path.h"

#include <assert.h>

#define NO_EDGE UINT32_MAX

vs_status vs_search_init(vs_graph_search *search, const vs_basin_graph *graph, vs_error *err) {
    *search = (vs_graph_search){graph, .visits = vs_new_array(vs_basin_visit, graph->basins.count)};
    return search->visits ? VS_OK : vs_no_memory(err);
}

void vs_search_free(vs_graph_search *search) {
    free(search->visits);
    free(search->seen.at);
    free(search->queue.at);
}

void vs_search_reset(vs_graph_search *search, vs_level limit) {
    while (search->seen.count) search->visits[search->seen.at[--search->seen.count]].seen = false;
    search->queue.count = search->sources = search->settled_sources = 0;
    search->limit = limit;
    search->escapes = NULL;
    search->by_level = false;
}

static bool would_improve(const vs_basin_visit *known, float cost) {
    return !known->seen || (!known->settled && cost < known->cost);
}

static void reach(vs_graph_search *search, uint32_t basin, vs_periodic_node source, uint32_t edge,
                  float cost) {
    vs_basin_visit *known = &search->visits[basin];
    if (!would_improve(known, cost)) return;
    search->failed |= (!known->seen && !vs_list_push(&search->seen, basin)) ||
                      !vs_heap_push(&search->queue, cost, basin);
    __builtin_prefetch(&search->graph->exits[search->graph->exit_starts[basin]]);
    *known = (vs_basin_visit){source, edge, cost, .seen = true};
}

void vs_search_from(vs_graph_search *search, uint32_t source) {
    assert(search->failed || search->sources == search->seen.count);
    if (search->visits[source].seen) return;
    search->failed |= !vs_list_push(&search->seen, source);
    search->sources = search->seen.count;
    search->visits[source] =
        (vs_basin_visit){{.id = source}, NO_EDGE, search->by_level ? -INFINITY : 0, .seen = true};
}

/* From its end 0 or 1. */
static bool may_cross(const vs_graph_search *search, const vs_link *link, uint32_t end) {
    if (!search->escapes) return link->level <= search->limit;
    const double limit = search->escapes[link->ends[!end]].escape;
    return link->level <= limit && search->escapes[link->ends[end]].escape <= limit &&
           (limit <= search->limit || search->limit == VS_CLOSED);
}

/* A large graph does not fit in the processor's caches, so what the next basin needs is asked for
 * ahead. */
static void fetch_links(const vs_basin_graph *graph, uint32_t basin) {
    const uint32_t *first = graph->exits + graph->exit_starts[basin],
                   *last = graph->exits + graph->exit_starts[basin + 1] - 1;
    __builtin_prefetch(&graph->links.at[*first / 2]);
    __builtin_prefetch(&graph->links.at[first[(last - first) / 2] / 2]);
    __builtin_prefetch(&graph->links.at[*last / 2]);
}

/* The sources come first, and need no place in the queue. False if no basin is left. */
static bool take_cheapest(vs_graph_search *search, uint32_t *basin) {
    if (search->settled_sources < search->sources) {
        *basin = search->seen.at[search->settled_sources++];
        return true;
    }
    do {
        if (!search->queue.count) return false;
        *basin = vs_heap_pop(&search->queue).item;
    } while (search->visits[*basin].settled);
    if (search->queue.count) fetch_links(search->graph, search->queue.at->item);
    return true;
}

/* False if there is no basin left to settle. */
static bool settle_next(vs_graph_search *search, uint32_t *basin) {
    const vs_basin_graph *graph = search->graph;
    if (search->failed || !take_cheapest(search, basin)) return false;
    vs_basin_visit *visit = &search->visits[*basin];
    visit->settled = true;
    for (uint32_t i = graph->exit_starts[*basin]; i < graph->exit_starts[*basin + 1]; i++) {
        const vs_link *link = &graph->links.at[graph->exits[i] / 2];
        const uint32_t end = graph->exits[i] % 2, to = link->ends[!end];
        if (!would_improve(&search->visits[to], visit->cost) || !may_cross(search, link, end))
            continue;
        float cost =
            search->by_level ? VS_MAX(visit->cost, (float)link->level) : visit->cost + link->length;
        int3 image = int3_add(visit->source.image, vs_image_beyond(link->axis, end));
        reach(search, to, (vs_periodic_node){visit->source.id, image}, 2 * link->saddle + end,
              cost);
    }
    return true;
}

void vs_search_run(vs_graph_search *search, uint32_t goal) {
    for (uint32_t basin; settle_next(search, &basin) && basin != goal;) continue;
}

static void extend_to_source(vs_graph_search *search, uint32_t from, vs_graph_path *path) {
    assert(search->failed || search->visits[from].seen);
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

vs_graph_path vs_find_cycle(vs_graph_search *search, uint32_t saddle, int axis) {
    const vs_basin_graph *graph = search->graph;
    vs_search_reset(search, graph->saddles.at[saddle].level);
    vs_search_from(search, graph->saddles.at[saddle].ends[0]);
    for (uint32_t basin; settle_next(search, &basin);)
        for (uint32_t i = graph->exit_starts[basin]; i < graph->exit_starts[basin + 1]; i++) {
            const vs_link *link = &graph->links.at[graph->exits[i] / 2];
            const uint32_t end = graph->exits[i] % 2, edge = 2 * link->saddle + end;
            const vs_basin_visit *far = &search->visits[link->ends[!end]];
            if (!far->seen || !far->settled || !may_cross(search, link, end)) continue;
            const int3 image = int3_sub(
                int3_add(search->visits[basin].source.image, vs_image_beyond(link->axis, end)),
                far->source.image);
            if (!(axis < 0 ? image.at[0] | image.at[1] | image.at[2] : image.at[axis])) continue;
            bool backward = axis >= 0 && image.at[axis] < 0;
            return started_at_deepest(graph, vs_path_across(search, edge ^ backward));
        }
    assert(search->failed);
    return (vs_graph_path){0};
}
