#include "landscape/links.h"

#include "base/sort.h"

#define LINKS_AHEAD 8 /* whose ends a merge tree fetches from memory before it needs them */

static int by_saddle(const void *saddle, const void *link) {
    return VS_COMPARE(*(const uint32_t *)saddle, ((const vs_link *)link)->saddle);
}

/* NULL unless searches follow the half-edge. */
static vs_exit *find_exit(const vs_basin_graph *graph, uint32_t edge) {
    const uint32_t basin = vs_edge_origin(graph, edge);
    for (uint32_t i = graph->exit_starts[basin]; i < graph->exit_starts[basin + 1]; i++)
        if (graph->exits.at[i].edge == edge) return &graph->exits.at[i];
    return NULL;
}

static int by_number(const void *a, const void *b) {
    return VS_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* A new exit, and the basin that it leaves. */
typedef struct {
    uint32_t basin;
    vs_exit exit;
} new_exit;

static int by_place(const void *first, const void *second) {
    const new_exit *a = first, *b = second;
    return a->basin != b->basin ? VS_COMPARE(a->basin, b->basin)
                                : VS_COMPARE(a->exit.edge, b->exit.edge);
}

/* There are few of them, so the old ones are moved apart in long runs, from the last back. */
static void insert_exits(vs_basin_graph *graph, new_exit *added, size_t count) {
    uint32_t *starts = graph->exit_starts;
    vs_exit *exits = graph->exits.at;
    size_t unmoved = graph->exits.count;
    graph->exits.count += count;
    qsort(added, count, sizeof *added, by_place);
    for (size_t i = count; i-- > 0;) {
        const uint32_t basin = added[i].basin;
        size_t place = VS_MIN(starts[basin + 1], unmoved);
        while (place > starts[basin] && exits[place - 1].edge > added[i].exit.edge) place--;
        memmove(exits + place + i + 1, exits + place, (unmoved - place) * sizeof *exits);
        exits[place + i] = added[i].exit;
        unmoved = place;
    }
    for (uint32_t basin = 0, before = 0; basin < graph->basins.count; basin++) {
        while (before < count && added[before].basin == basin) before++;
        starts[basin + 1] += before;
    }
}

bool vs_follow_saddles(vs_basin_graph *graph, uint32_t *saddles, size_t count) {
    size_t added = 0, old = graph->links.count;
    if (count) qsort(saddles, count, sizeof *saddles, by_number);
    for (size_t i = 0; i < count; i++)
        if (!(added && saddles[i] == saddles[added - 1]) && !find_exit(graph, 2 * saddles[i]))
            saddles[added++] = saddles[i];
    if (!added) return true;
    new_exit *exits = vs_new_array(new_exit, 2 * added);
    const bool has_room = exits && vs_list_reserve(&graph->links, old + added) &&
                          vs_list_reserve(&graph->exits, 2 * (old + added));
    if (has_room) {
        vs_link *links = graph->links.at;
        for (size_t left = added; left-- > 0;) {
            for (; old && links[old - 1].saddle > saddles[left]; old--)
                links[old + left] = links[old - 1];
            const vs_link *link = &links[old + left];
            links[old + left] = vs_link_over(graph, saddles[left]);
            for (uint32_t end = 0; end < 2; end++)
                exits[2 * left + end] = (new_exit){link->ends[end], vs_exit_over(link, end)};
        }
        graph->links.count += added;
        insert_exits(graph, exits, 2 * added);
        graph->changes++;
    }
    free(exits);
    return has_room;
}

void vs_set_saddle_level(vs_basin_graph *graph, uint32_t saddle, vs_level level) {
    vs_exit *forward = find_exit(graph, 2 * saddle);
    graph->saddles.at[saddle].level = level;
    if (!forward) return;
    vs_link *link = bsearch(&saddle, graph->links.at, graph->links.count, sizeof *link, by_saddle);
    link->level = forward->level = find_exit(graph, 2 * saddle + 1)->level = level;
    graph->changes++;
}

vs_status vs_join_basins_under(const vs_basin_graph *graph, vs_level height, vs_union_find *below,
                               vs_error *err) {
    VS_TRY(vs_union_find_init(below, graph->basins.count, err));
    for (const vs_link *link = graph->links.at; link < graph->links.at + graph->links.count; link++)
        if (link->level < height)
            vs_unite(below, link->ends[0], link->ends[1], vs_image_beyond(link->axis, 0));
    return VS_OK;
}

static bool add_link(vs_merge_tree *tree, const vs_link *link, double height) {
    const vs_periodic_node to = {link->ends[1], vs_image_beyond(link->axis, 0)};
    return vs_merge_tree_add(tree, &(vs_periodic_edge){link->saddle, link->ends[0], to, height});
}

/* The links up to `floor` go in as they lie, which is close to each other in memory. It stops
 * if they make a channel, since then their order matters. False without memory. */
static bool add_links(vs_merge_tree *tree, const vs_basin_graph *graph, vs_level floor,
                      const uint32_t pair[2], vs_level *joined_at) {
    const vs_link *links = graph->links.at;
    uint64_t *keys = reallocarray(NULL, graph->links.count + 1, 2 * sizeof *keys);
    bool done = keys;
    size_t count = 0;
    for (size_t i = 0; i < graph->links.count && done && !tree->events.count; i++)
        if (links[i].level <= floor)
            done = add_link(tree, &links[i], floor);
        else
            keys[count++] = (uint64_t)((int64_t)links[i].level - INT32_MIN) << 32 | i;
    if (tree->events.count) count = 0;
    const uint64_t *sorted = done ? vs_sort_upper_halves(keys, keys + count, count) : NULL;
    for (size_t i = 0; i < count && done; i++) {
        __builtin_prefetch(&links[(uint32_t)sorted[VS_MIN(i + 2 * LINKS_AHEAD, count - 1)]]);
        for (int k = 0; k < 2; k++)
            vs_merge_tree_prefetch(
                tree, links[(uint32_t)sorted[VS_MIN(i + LINKS_AHEAD, count - 1)]].ends[k]);
        const vs_link *link = &links[(uint32_t)sorted[i]];
        done = add_link(tree, link, link->level);
        if (pair && vs_find_root(&tree->sets, pair[0]).id == vs_find_root(&tree->sets, pair[1]).id)
            *joined_at = VS_MIN(*joined_at, link->level);
    }
    free(keys);
    return done;
}

vs_status vs_basin_merge_tree(vs_merge_tree *tree, const vs_basin_graph *graph,
                              const uint32_t pair[2], vs_level *joined_at, vs_error *err) {
    if (pair) *joined_at = VS_CLOSED;
    for (vs_level floor = pair ? INT32_MIN : graph->floor;; floor = INT32_MIN) {
        VS_TRY(vs_merge_tree_init(tree, graph->basins.count, NULL, 0, err));
        if (!add_links(tree, graph, floor, pair, joined_at)) return vs_no_memory(err);
        if (!tree->events.count || tree->events.at->height > floor) break;
        vs_merge_tree_free(tree);
    }
    vs_merge_tree_finish(tree);
    return VS_OK;
}
