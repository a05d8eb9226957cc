#include "landscape/deepest_well.h"

#include "landscape/descent.h"
#include "landscape/minima.h"
#include "landscape/string_method.h"

/* Saddles that are alike but for the noise of a structure's coordinates open within this of each
 * other, and count as opening together. */
#define TIE 0.2
#define MAX_WELLS_TRIED 64 /* for a way into the channel that opens first */

typedef enum { UNTRIED, JOINS, STAYS_APART } verdict;

typedef struct {
    vs_graph_search *search; /* from the cycles that are open at the height */
    double height;
    vs_union_find below; /* the basins that the grid joins under the height */
    uint8_t *verdicts;   /* on each of those sets */
    int tried;
} well_search;

static bool joins_channel(well_search *w, uint32_t basin) {
    uint8_t *known = &w->verdicts[vs_find_root(&w->below, basin).id];
    if (*known == UNTRIED && w->tried++ < MAX_WELLS_TRIED) {
        vs_graph_path path = vs_path_to_source(w->search, basin);
        double barrier = INFINITY;
        w->search->failed |= !vs_try_under(w->search->graph, &path, w->height, &barrier);
        *known = barrier < w->height ? JOINS : STAYS_APART;
        free(path.edges.at);
    }
    return *known == JOINS;
}

static void search_from_cycles(well_search *w, const vs_refined_cycles *cycles, double highest) {
    vs_search_reset(w->search, vs_level_of(w->search->graph->land, highest));
    w->search->by_level = true;
    for (const vs_refined_cycle *c = cycles->at; c < cycles->at + cycles->count; c++) {
        if (c->barrier >= w->height) continue;
        vs_search_from(w->search, c->basin);
        w->verdicts[vs_find_root(&w->below, c->basin).id] = JOINS;
    }
    vs_search_run(w->search, VS_NO_GOAL);
}

/* Lists the wells that join and may be the deepest, of those under `level` on the grid. */
static void list_wells(well_search *w, vs_level level, vs_minima *wells) {
    const vs_basin *basins = w->search->graph->basins.at;
    vs_heap queue = {0};
    for (size_t i = 0; i < w->search->seen.count; i++) {
        uint32_t basin = w->search->seen.at[i];
        if (basins[basin].level < level)
            w->search->failed |= !vs_heap_push(&queue, (float)basins[basin].level, basin);
    }
    while (queue.count && wells->list.count < VS_MAX_MINIMA) {
        uint32_t basin = vs_heap_pop(&queue).item;
        if (basins[basin].level >= level) break;
        if (!joins_channel(w, basin)) continue;
        if (!wells->list.count) level = VS_MIN(level, vs_rivals_under(basins[basin].level));
        w->search->failed |= !vs_list_push(&wells->list, (vs_tried_basin){.basin = basin});
    }
    free(queue.at);
}

vs_status vs_find_deepest_well(vs_path_set *set, const vs_refined_cycles *cycles,
                               double lowest_of_all, double *energy, vs_error *err) {
    const vs_basin_graph *graph = set->graph;
    const vs_refined_cycle *first = cycles->at;
    for (const vs_refined_cycle *c = cycles->at; c < cycles->at + cycles->count; c++)
        if (c->barrier < first->barrier) first = c;
    vs_string_image own = vs_true_minimum(graph, first->basin);
    vs_settle_minimum(graph->land, &own);
    *energy = own.energy;
    if (*energy < lowest_of_all + VS_NOTABLE_GAIN / 4) return VS_OK;
    well_search w = {&set->search, first->barrier + TIE,
                     .verdicts = vs_new_array(uint8_t, graph->basins.count)};
    if (!w.verdicts) return vs_no_memory(err);
    vs_minima wells = {.graph = graph};
    vs_status status =
        vs_join_basins_under(graph, vs_level_of(graph->land, w.height), &w.below, err);
    if (!status) {
        search_from_cycles(&w, cycles, vs_likely_highest(set, w.height));
        list_wells(&w, vs_rivals_under(graph->basins.at[first->basin].level), &wells);
        status = vs_refine_minima(&wells, set->work.pool, err);
    }
    if (!status && wells.list.count) *energy = fmin(*energy, wells.list.at->minimum.energy);
    free(wells.list.at);
    vs_union_find_free(&w.below);
    free(w.verdicts);
    return set->search.failed ? vs_no_memory(err) : status;
}
