#include "landscape/deepest_well.h"

#include "landscape/descent.h"
#include "landscape/minima.h"
#include "landscape/path_barrier.h"

/* Saddles that are alike but for the noise of a structure's coordinates open within this of each
 * other, and count as opening together. */
#define TIE 0.2
#define ALIKE 0.02 /* wells that differ by less are searched from together */
/* Of the components that the graph has joining late, so many are looked at. Those that it has no
 * deeper than the best in time are mostly slopes, and have the lower limit. */
#define MAX_WELLS 1024
#define MAX_SHALLOW_WELLS 64
#define MAX_GROUPS 64   /* of alike wells, whose ways are refined */
#define MAX_SEARCHES 24 /* for alternative saddles, for all wells together */
#define MAX_LISTINGS 3  /* of the wells, which are listed anew if the graph was wrong */

typedef struct {
    vs_path_set *set;
    vs_escapes *escapes;
    double in_time; /* a well that joins under this counts with its whole depth */
    vs_level level_in_time;
    uint32_t on_cycle;        /* the deepest basin of the lowest cycle */
    double best;              /* what the best well so far counts as */
    vs_level deepest_in_time; /* on the grid */
    bool is_list_wrong;       /* the well that stood for all in time has turned out late */
    int searches;
} well_search;

/* Wells of much the same energy. */
typedef struct {
    double energy;
    uint32_t basins[MAX_WELLS + 1];
    size_t count;
} well_group;

static bool is_in_time(const well_search *w, uint32_t basin) {
    return w->escapes->levels[basin] < w->level_in_time;
}

/* The height under which a well of this energy has to join, to count as deeper than the best. */
static double height_of_use(const well_search *w, double energy) {
    return w->in_time + w->best - energy;
}

/* Queues, from the deepest up, the basins that may count as deeper than all that are in time. */
static bool queue_deep_basins(well_search *w, vs_heap *queue) {
    const vs_basin_graph *graph = w->set->graph;
    const vs_basin *basins = graph->basins.at;
    vs_level level = basins[w->on_cycle].level;
    for (uint32_t i = 0; i < graph->basins.count; i++)
        if (is_in_time(w, i)) level = VS_MIN(level, basins[i].level);
    w->deepest_in_time = level;
    const vs_level under = vs_rivals_under(graph->land, level);
    for (uint32_t i = 0; i < graph->basins.count; i++)
        if (basins[i].level < under &&
            (is_in_time(w, i) ||
             vs_kt_of(w->escapes->levels[i]) <
                 vs_likely_highest(w->set, w->in_time + vs_kt_of(under - basins[i].level))) &&
            !vs_heap_push(queue, (float)basins[i].level, i))
            return false;
    return true;
}

/* Takes from the queue the rivals for the lowest of each component. The first component stands for
 * all that is in time, and the others are sets of `below`. */
static bool take_rivals(const well_search *w, vs_heap *queue, vs_union_find *below,
                        vs_minima *wells) {
    uint32_t roots[MAX_WELLS + 1];
    vs_rivals rivals[MAX_WELLS + 1] = {0};
    for (uint32_t count = 1, shallow = 0; queue->count;) {
        const uint32_t basin = vs_heap_pop(queue).item, root = vs_find_root(below, basin).id;
        const vs_level level = w->set->graph->basins.at[basin].level;
        uint32_t number = !is_in_time(w, basin);
        while (number && number < count && roots[number] != root) number++;
        if (number == count) {
            if (count > MAX_WELLS ||
                (level >= w->deepest_in_time && shallow++ >= MAX_SHALLOW_WELLS))
                continue;
            roots[count++] = root;
        }
        if (!vs_add_rival(wells, rivals, basin, number)) return false;
    }
    return true;
}

/* Finds the lowest minimum of each component that may hold the best well. */
static vs_status find_wells(well_search *w, vs_minima *wells, vs_error *err) {
    const vs_basin_graph *graph = w->set->graph;
    vs_heap queue = {0};
    vs_union_find below;
    vs_status status = vs_join_basins_under(graph, w->level_in_time, &below, err);
    if (!status && !(queue_deep_basins(w, &queue) && take_rivals(w, &queue, &below, wells)))
        status = vs_no_memory(err);
    free(queue.at);
    vs_union_find_free(&below);
    return status ? status : vs_refine_minima(wells, w->set->work.pool, err);
}

/* The graph's lowest way from a well to the lowest cycle, or to its own image if that is lower. */
static vs_graph_path way_from(const well_search *w, uint32_t well) {
    vs_graph_search *search = &w->set->search;
    vs_search_reset(search, VS_MAX(w->escapes->levels[well], w->level_in_time - 1));
    search->by_level = true;
    vs_search_from(search, w->on_cycle);
    vs_search_run(search, well);
    return vs_has_seen(search, well) ? vs_path_to_source(search, well)
                                     : vs_find_cycle(search, well, w->escapes->levels[well], -1);
}

/* Refines the way of the well that the graph has joining first. A way that is in time there is
 * refined too: a string that lowered its saddles may have passed its basins by. */
static vs_status try_lowest_way(well_search *w, const well_group *group, vs_error *err) {
    VS_TRY(vs_update_escapes(w->escapes, w->set->graph, err));
    uint32_t well = group->basins[0];
    for (size_t i = 1; i < group->count; i++)
        if (w->escapes->levels[group->basins[i]] < w->escapes->levels[well])
            well = group->basins[i];
    vs_graph_path way = way_from(w, well);
    const vs_barrier_range range = {w->in_time, height_of_use(w, group->energy)};
    double barrier;
    const bool done =
        !w->set->search.failed && vs_refine_saddle(w->set->graph, &way, range, &barrier);
    vs_status status = done ? VS_OK : vs_no_memory(err);
    if (done && barrier >= w->in_time)
        status = vs_note_low_saddles(
            w->set, &(vs_candidate_path){way, fmin(barrier, range.too_high), INFINITY}, err);
    free(way.edges.at);
    VS_TRY(status);
    w->is_list_wrong |= is_in_time(w, well) && barrier >= w->in_time && w->set->too_low.count;
    w->best = fmin(w->best, group->energy + fmax(barrier - w->in_time, 0));
    return VS_OK;
}

/* Looks for ways that the grid has too high, for as long as one is found. */
static vs_status try_other_ways(well_search *w, const well_group *group, vs_error *err) {
    const vs_path_goal goal = {.axis = -1, .wells = group->basins, .well_count = group->count};
    w->set->sought = INFINITY;
    for (int round = 0; round < VS_MAX_ROUNDS && group->energy < w->best - VS_NOTABLE_GAIN &&
                        w->searches++ < MAX_SEARCHES;
         round++) {
        bool found;
        VS_TRY(vs_refine_alternatives(w->set, height_of_use(w, group->energy), goal, &found, err));
        VS_TRY(vs_lower_saddles(w->set, err));
        if (!found) break;
        VS_TRY(try_lowest_way(w, group, err));
    }
    return VS_OK;
}

static int by_energy(const void *first, const void *second) {
    const vs_tried_basin *a = first, *b = second;
    return a->minimum.energy != b->minimum.energy ? VS_COMPARE(a->minimum.energy, b->minimum.energy)
                                                  : VS_COMPARE(a->basin, b->basin);
}

/* The graph's own ways come first, since they are quick and rule out most wells. */
static vs_status try_wells(well_search *w, vs_minima *wells, vs_error *err) {
    vs_list_sort(&wells->list, by_energy);
    const vs_tried_basin *end = wells->list.at + wells->list.count;
    for (int pass = 0; pass < 2; pass++) {
        const vs_tried_basin *next = wells->list.at;
        for (int groups = 0;
             groups < MAX_GROUPS && next < end && next->minimum.energy < w->best - VS_SLIGHT_ERROR;
             groups++) {
            well_group group = {.energy = next->minimum.energy};
            for (; next < end && next->minimum.energy < group.energy + ALIKE; next++)
                group.basins[group.count++] = next->basin;
            VS_TRY(pass ? try_other_ways(w, &group, err) : try_lowest_way(w, &group, err));
        }
    }
    return VS_OK;
}

static vs_status search_wells(well_search *w, vs_minima *wells, vs_error *err) {
    for (int listings = 0; !listings || (w->is_list_wrong && listings < MAX_LISTINGS); listings++) {
        w->is_list_wrong = false;
        wells->list.count = 0;
        if (listings) vs_raise_low_saddles(w->set);
        VS_TRY(vs_update_escapes(w->escapes, w->set->graph, err));
        VS_TRY(find_wells(w, wells, err));
        VS_TRY(try_wells(w, wells, err));
    }
    return VS_OK;
}

vs_status vs_find_deepest_well(vs_path_set *set, vs_escapes *escapes,
                               const vs_candidate_path *cycle, double lowest_of_all, double *energy,
                               vs_error *err) {
    vs_basin_graph *graph = set->graph;
    vs_string_image own = vs_true_minimum(graph, cycle->path.start);
    vs_settle_minimum(graph->land, &own);
    *energy = own.energy;
    if (*energy < lowest_of_all + VS_SLIGHT_ERROR) return VS_OK;
    vs_lower_saddles_of(graph, cycle, INT32_MIN);
    well_search w = {set,
                     escapes,
                     cycle->barrier + TIE,
                     vs_level_of(graph->land, cycle->barrier + TIE),
                     .on_cycle = cycle->path.start,
                     .best = own.energy};
    vs_minima wells = {graph,
                       .ridge = cycle->barrier - vs_spline_error(graph->land, cycle->barrier)};
    const vs_status status = search_wells(&w, &wells, err);
    *energy = w.best;
    free(wells.list.at);
    return status;
}
