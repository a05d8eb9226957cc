#include "landscape/candidates.h"

#include "landscape/borders.h"
#include "landscape/path_barrier.h"

#define MAX_WINDOWS 6     /* of a border between open components */
#define WINDOW_RADIUS 1.5 /* Å */

void vs_add_candidate(vs_path_set *set, vs_graph_path path, double barrier) {
    if (vs_list_push(&set->list, (vs_candidate_path){path, barrier, INFINITY})) return;
    free(path.edges.at);
    set->search.failed = true;
}

void vs_keep_candidates(vs_path_set *set, size_t count) {
    while (set->list.count > count) free(set->list.at[--set->list.count].path.edges.at);
}

vs_status vs_path_set_init(vs_path_set *set, vs_basin_graph *graph, vs_work work, vs_error *err) {
    *set = (vs_path_set){
        .graph = graph, .work = vs_work_share(work, work.name, 0), .sought = INFINITY};
    return vs_search_init(&set->search, graph, err);
}

void vs_path_set_free(vs_path_set *set) {
    vs_keep_candidates(set, 0);
    free(set->list.at);
    free(set->too_low.at);
    vs_search_free(&set->search);
}

static vs_status refine_candidate(void *context, size_t index, vs_error *err) {
    const vs_path_set *set = context;
    vs_candidate_path *c = &set->list.at[index];
    const vs_barrier_range range = {set->low_enough, c->too_high};
    return vs_refine_saddle(set->graph, &c->path, range, &c->barrier) ? VS_OK : vs_no_memory(err);
}

vs_status vs_refine_candidates(vs_path_set *set, double low_enough, vs_error *err) {
    if (set->search.failed) return vs_no_memory(err);
    set->low_enough = low_enough;
    return vs_work_run(set->work, set->list.count, refine_candidate, set, err);
}

void vs_lower_saddles_of(vs_basin_graph *graph, const vs_candidate_path *c, vs_level spared) {
    vs_level barrier = vs_level_of(graph->land, c->barrier);
    for (size_t i = 0; i < c->path.edges.count; i++) {
        const uint32_t saddle = c->path.edges.at[i] / 2;
        if (graph->saddles.at[saddle].level <= VS_MAX(barrier, spared)) continue;
        vs_set_saddle_level(graph, saddle, barrier);
        graph->saddles.at[saddle].is_proved =
            c->path.edges.count == 1 && c->barrier < VS_BROAD_UNDER;
    }
}

vs_status vs_lower_saddles(vs_path_set *set, vs_error *err) {
    vs_basin_graph *graph = set->graph;
    VS_LIST(uint32_t) crossed = {0};
    bool done = true;
    for (const vs_candidate_path *c = set->list.at; c < set->list.at + set->list.count; c++) {
        if (isinf(c->barrier)) continue;
        vs_lower_saddles_of(graph, c, INT32_MIN);
        for (size_t i = 0; i < c->path.edges.count; i++)
            done = done && vs_list_push(&crossed, c->path.edges.at[i] / 2);
    }
    vs_keep_candidates(set, 0);
    done = done && vs_follow_saddles(graph, crossed.at, crossed.count);
    free(crossed.at);
    return done ? VS_OK : vs_no_memory(err);
}

vs_status vs_note_low_saddles(vs_path_set *set, const vs_candidate_path *refined, vs_error *err) {
    const vs_basin_graph *graph = set->graph;
    const vs_graph_path *path = &refined->path;
    const double contradicted = refined->barrier - VS_ABOVE_THE_GRID;
    for (size_t i = 0; i < path->edges.count; i++)
        if (vs_kt_of(graph->saddles.at[path->edges.at[i] / 2].level) >= contradicted) return VS_OK;
    for (size_t i = 0; i < path->edges.count && isfinite(contradicted); i++) {
        const uint32_t edge = path->edges.at[i];
        const vs_graph_path step = {vs_edge_origin(graph, edge),
                                    {.at = path->edges.at + i, .count = 1}};
        double barrier;
        if (!vs_refine_saddle(graph, &step, (vs_barrier_range){contradicted, contradicted},
                              &barrier) ||
            (barrier >= contradicted &&
             !vs_list_push(&set->too_low,
                           (vs_low_saddle){edge / 2, vs_level_of(graph->land, refined->barrier)})))
            return vs_no_memory(err);
    }
    return VS_OK;
}

void vs_raise_low_saddles(vs_path_set *set) {
    for (const vs_low_saddle *low = set->too_low.at; low < set->too_low.at + set->too_low.count;
         low++)
        if (!set->graph->saddles.at[low->saddle].is_proved)
            vs_set_saddle_level(set->graph, low->saddle, low->level);
    set->too_low.count = 0;
}

vs_status vs_add_windows_under(vs_path_set *set, double height, vs_error *err) {
    const vs_landscape *land = set->graph->land;
    const double threshold = vs_kt_of(land->grid.threshold);
    vs_borders borders;
    vs_status status =
        vs_find_borders(&borders, &set->search,
                        (vs_border_heights){threshold, threshold, vs_highest_on_grid(land, height)},
                        set->work.pool, err);
    for (size_t i = 0; i < borders.list.count && !status; i++) {
        vs_border *border = &borders.list.at[i];
        for (const vs_border_crossing *next;
             border->windows < MAX_WINDOWS &&
             (next = vs_next_window(set->graph, border, WINDOW_RADIUS, INFINITY, INFINITY));)
            vs_add_candidate(set, vs_path_across(&set->search, next->edge),
                             next->cost / VS_LEVELS_IN_KT);
    }
    vs_borders_free(&borders);
    return set->search.failed ? vs_no_memory(err) : status;
}
