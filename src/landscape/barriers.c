#include "landscape/barriers.h"

#include <assert.h>

#include "landscape/deepest_well.h"
#include "landscape/minima.h"

/* Each of these searches serves the pockets of one escape energy. */
#define MAX_ESCAPE_SEARCHES 12
/* A way out that seems more than this above the threshold gets no alternatives. That is 1 kT over
 * the manual's limit, so that one just under the limit is tried though it first seems higher. */
#define MAX_ESCAPE_TRIED 101.0

typedef struct {
    vs_basin_graph *graph;
    vs_molecule_flood *flood;
    vs_barriers *barriers;
    double threshold;
    vs_escapes escapes;
    vs_path_set candidates;
    bool joined;                /* components have been joined since they were last gathered */
    bool escapes_outdated;      /* saddles have been lowered notably since they were found */
    double *cycle_barriers;     /* of the basins at which a way out may end */
    vs_graph_path lowest_cycle; /* of all rounds */
    vs_minima minima;
} barrier_search;

/* NULL unless the basin is open. */
static vs_component_energies *energies_of(const barrier_search *s, uint32_t basin) {
    uint32_t i;
    return vs_component_of(s->graph, s->flood, basin, &i) ? &s->barriers->of_components[i] : NULL;
}

static bool is_in_channel(const barrier_search *s, uint32_t basin) {
    uint32_t i;
    return vs_component_of(s->graph, s->flood, basin, &i) &&
           s->flood->components.at[i].cycles.count;
}

/* If a refined path is under the threshold, joins the open basins along it in the flood fill. */
static void join_if_open(barrier_search *s, const vs_candidate_path *c) {
    if (c->barrier >= s->threshold) return;
    vs_lower_saddles_of(s->graph, c, s->graph->land->grid.threshold - 1);
    vs_union_find *sets = &s->flood->sets;
    uint32_t last = s->graph->basins.at[c->path.start].label;
    int3 image = {{0}}; /* of the current basin, seen from the last open one */
    for (size_t i = 0; i < c->path.edges.count; i++) {
        uint32_t edge = c->path.edges.at[i];
        image = int3_add(image, vs_edge_image(s->graph, edge));
        uint32_t label = s->graph->basins.at[vs_edge_target(s->graph, edge)].label;
        if (!label) continue;
        if (last) {
            s->joined |= vs_would_unite(sets, last - 1, label - 1, image);
            vs_unite(sets, last - 1, label - 1, image);
        }
        last = label;
        image = (int3){{0}};
    }
}

/* Tells the flood fill and the graph of the refined candidates, and drops them. */
static vs_status apply_candidates(barrier_search *s, vs_error *err) {
    for (size_t i = 0; i < s->candidates.list.count; i++)
        join_if_open(s, &s->candidates.list.at[i]);
    return vs_lower_saddles(&s->candidates, err);
}

/* Does nothing unless components have been joined, or it is the first time. */
static vs_status gather_components(barrier_search *s, vs_error *err) {
    if (!s->joined && s->barriers->of_components) return VS_OK;
    if (s->joined) VS_TRY(vs_gather_components(s->flood, err));
    s->joined = false;
    free(s->barriers->of_components);
    s->barriers->of_components = vs_find_deepest_basins(s->graph, s->flood);
    return s->barriers->of_components ? VS_OK : vs_no_memory(err);
}

static void add_exit(barrier_search *s, uint32_t basin, double barrier) {
    vs_search_from(&s->candidates.search, basin);
    s->cycle_barriers[basin] = barrier;
}

/* Of the pockets, on the grid. */
static vs_level highest_escape(const barrier_search *s) {
    vs_level highest = s->graph->land->grid.threshold;
    for (size_t i = 0; i < s->flood->components.count && s->graph->basins.count; i++)
        if (!s->flood->components.at[i].cycles.count)
            highest = VS_MAX(highest, s->escapes.levels[s->barriers->of_components[i].deepest]);
    return highest;
}

/* Refines a cycle of each channel that opens, of which the lowest gives the percolation energy.
 * Also gives the search its sources for refine_escapes(): a way out of a pocket ends in an open
 * channel, or on a cycle that opens higher up. */
static vs_status refine_cycles(barrier_search *s, vs_error *err) {
    const vs_basin_graph *graph = s->graph;
    vs_path_set *set = &s->candidates;
    const vs_percolation_event *events = s->escapes.tree.events.at;
    for (size_t i = 0; i < s->escapes.tree.events.count; i++)
        if (events[i].first)
            vs_add_candidate(set, vs_cycle_of_event(&set->search, &events[i], -1), INFINITY);
    VS_TRY(vs_refine_candidates(set, -INFINITY, err));
    vs_search_reset(&set->search, highest_escape(s));
    set->search.escapes = s->escapes.levels;
    for (uint32_t i = 0; i < graph->basins.count; i++)
        if (s->escapes.levels[i] < graph->land->grid.threshold && is_in_channel(s, i))
            add_exit(s, i, -INFINITY);
    for (size_t i = 0, next = 0; i < s->escapes.tree.events.count; i++) {
        if (!events[i].first) continue;
        vs_candidate_path *cycle = &set->list.at[next++];
        VS_TRY(vs_note_low_saddles(set, cycle, err));
        if (cycle->barrier < s->barriers->percolation) {
            s->barriers->percolation = cycle->barrier;
            vs_note_overstatement(set, &cycle->path, cycle->barrier);
            s->lowest_cycle.start = cycle->path.start;
            s->lowest_cycle.edges.count = 0;
            if (!vs_list_extend(&s->lowest_cycle.edges, &cycle->path.edges))
                return vs_no_memory(err);
        }
        if (events[i].height < graph->land->grid.threshold && is_in_channel(s, cycle->path.start))
            continue;
        for (size_t k = 0; k < cycle->path.edges.count; k++) {
            uint32_t basin = vs_edge_origin(graph, cycle->path.edges.at[k]);
            if (!k || vs_kt_of(graph->basins.at[basin].level) <= cycle->barrier)
                add_exit(s, basin, cycle->barrier);
        }
        join_if_open(s, cycle);
    }
    vs_keep_candidates(set, 0);
    return VS_OK;
}

static vs_status refine_escapes(barrier_search *s, vs_error *err) {
    vs_path_set *set = &s->candidates;
    for (size_t i = 0; i < s->flood->components.count; i++) {
        uint32_t deepest = s->barriers->of_components[i].deepest;
        if (s->flood->components.at[i].cycles.count) continue;
        if (!vs_has_seen(&set->search, deepest) || !set->search.visits[deepest].settled)
            vs_search_run(&set->search, deepest);
        if (vs_has_seen(&set->search, deepest))
            vs_add_candidate(set, vs_path_to_source(&set->search, deepest), INFINITY);
    }
    VS_TRY(vs_refine_candidates(set, s->threshold, err));
    for (size_t i = 0; i < set->list.count; i++) {
        const vs_candidate_path *c = &set->list.at[i];
        double beyond = s->cycle_barriers[set->search.visits[c->path.start].source.id];
        vs_component_energies *pocket = energies_of(s, c->path.start);
        if (c->barrier >= s->threshold) VS_TRY(vs_note_low_saddles(set, c, err));
        if (pocket)
            pocket->escape = fmin(pocket->escape, fmax(fmax(c->barrier, beyond), s->threshold));
        join_if_open(s, c);
    }
    vs_keep_candidates(set, 0);
    return VS_OK;
}

static vs_status refine_lowest_cycles(barrier_search *s, vs_error *err) {
    VS_TRY(gather_components(s, err));
    VS_TRY(vs_update_escapes(&s->escapes, s->graph, err));
    return refine_cycles(s, err);
}

/* Step 2, which is done again for as long as it joins components. */
static vs_status refine_lowest_paths(barrier_search *s, vs_error *err) {
    for (int round = 0; round < VS_MAX_ROUNDS && (s->joined || !round); round++) {
        VS_TRY(refine_lowest_cycles(s, err));
        if (!s->joined || round + 1 == VS_MAX_ROUNDS) VS_TRY(refine_escapes(s, err));
    }
    return VS_OK;
}

/* -INFINITY unless the basin is in a pocket whose way out is low enough to be of use, and can be
 * lower. It cannot be lower than the first channel. */
static double escape_from(const barrier_search *s, uint32_t basin) {
    const vs_component_energies *pocket = energies_of(s, basin);
    return pocket && pocket->escape < s->threshold + MAX_ESCAPE_TRIED &&
                   pocket->escape > s->barriers->percolation + VS_NOTABLE_GAIN
               ? pocket->escape
               : -INFINITY;
}

static uint32_t end_of(const barrier_search *s, const vs_graph_path *path) {
    assert(path->edges.count);
    return vs_edge_target(s->graph, path->edges.at[path->edges.count - 1]);
}

static double escape_at_ends(const barrier_search *s, const vs_graph_path *path) {
    return fmax(escape_from(s, path->start), escape_from(s, end_of(s, path)));
}

/* Lets each pocket out through its refined windows, by the ways out of its neighbours. If that
 * leaves one that might still get out lower, the paths have to be chosen anew. */
static void escape_through_windows(barrier_search *s) {
    const vs_candidate_path *first = s->candidates.list.at, *end = first + s->candidates.list.count;
    for (const vs_candidate_path *c = first; c < end; c++) {
        vs_component_energies *from = energies_of(s, c->path.start),
                              *to = energies_of(s, end_of(s, &c->path));
        if (!from || !to || isinf(from->escape) || isinf(to->escape)) continue;
        const double through = fmax(c->barrier, fmin(from->escape, to->escape));
        from->escape = fmin(from->escape, through);
        to->escape = fmin(to->escape, through);
    }
    for (const vs_candidate_path *c = first; c < end; c++)
        s->escapes_outdated |= isfinite(c->barrier) && isfinite(escape_at_ends(s, &c->path));
}

/* Step 3 for the windows between open components. They are refined to their true height, so once is
 * enough. */
static vs_status try_other_escapes(barrier_search *s, vs_error *err) {
    double highest = -INFINITY;
    for (size_t i = 0; i < s->flood->components.count; i++)
        highest = fmax(highest, escape_from(s, s->barriers->of_components[i].deepest));
    if (isinf(highest)) return VS_OK;
    VS_TRY(vs_add_windows_under(&s->candidates, highest, err));
    vs_candidate_path *all = s->candidates.list.at;
    size_t kept = 0;
    for (size_t i = 0; i < s->candidates.list.count; i++) {
        vs_candidate_path next = all[i];
        next.too_high = escape_at_ends(s, &next.path) - VS_NOTABLE_GAIN;
        if (next.barrier > vs_highest_on_grid(s->graph->land, next.too_high)) continue;
        next.too_high = fmax(next.too_high, s->threshold);
        all[i] = all[kept];
        all[kept++] = next;
    }
    vs_keep_candidates(&s->candidates, kept);
    VS_TRY(vs_refine_candidates(&s->candidates, s->threshold, err));
    escape_through_windows(s);
    return apply_candidates(s, err);
}

/* Step 3 for percolation. Other cycles are refined only until they are notably lower than the best,
 * and may have further to go. */
static vs_status lower_percolation(barrier_search *s, vs_error *err) {
    for (int round = 0; round < VS_MAX_ROUNDS && isfinite(s->barriers->percolation); round++) {
        bool found;
        VS_TRY(vs_refine_alternatives(&s->candidates, s->barriers->percolation,
                                      (vs_path_goal){.axis = -1}, &found, err));
        VS_TRY(apply_candidates(s, err));
        if (!found) break;
        VS_TRY(refine_lowest_cycles(s, err));
        s->escapes_outdated = true;
    }
    return VS_OK;
}

static bool has_pockets(const vs_molecule_flood *flood) {
    for (size_t i = 0; i < flood->components.count; i++)
        if (!flood->components.at[i].cycles.count) return true;
    return false;
}

/* Step 2 again, if step 3 has changed anything that it rests on. */
static vs_status renew_paths(barrier_search *s, vs_error *err) {
    const bool is_needed = s->joined || (s->escapes_outdated && has_pockets(s->flood));
    s->escapes_outdated = false;
    return is_needed ? refine_lowest_paths(s, err) : VS_OK;
}

/* Lists the pockets that get out at much the same energy as the lowest that is still to be searched
 * from, by their deepest basins. Returns that energy, or INFINITY if none is left. */
static double take_alike_pockets(barrier_search *s, uint32_t *wells, size_t *count) {
    vs_component_energies *first = s->barriers->of_components,
                          *end = first + s->flood->components.count;
    double lowest = INFINITY;
    for (const vs_component_energies *p = first; p < end; p++)
        if (isfinite(escape_from(s, p->deepest)) && p->escape < p->searched - VS_NOTABLE_GAIN / 2)
            lowest = fmin(lowest, p->escape);
    *count = 0;
    for (vs_component_energies *p = first; p < end; p++) {
        if (!(p->escape >= lowest && p->escape < lowest + VS_NOTABLE_GAIN / 2)) continue;
        p->searched = p->escape;
        wells[(*count)++] = p->deepest;
    }
    return lowest;
}

/* The rest of step 3. A way out can also lead through wells that are not open, and then it has more
 * windows than those between components. Each search for such ways takes in the whole graph, so
 * only a few are made.
 */
static vs_status search_other_escapes(barrier_search *s, vs_error *err) {
    uint32_t *wells = vs_new_array(uint32_t, s->flood->components.count);
    vs_status status = wells ? VS_OK : vs_no_memory(err);
    vs_path_goal goal = {.axis = -1, .wells = wells, .every_well = true};
    for (int searches = 0; searches < MAX_ESCAPE_SEARCHES && !status; searches++) {
        const double escape = take_alike_pockets(s, wells, &goal.well_count);
        if (isinf(escape)) break;
        s->candidates.sought = INFINITY;
        status = vs_refine_alternatives(&s->candidates, escape, goal, &s->escapes_outdated, err);
        if (!status) status = apply_candidates(s, err);
        if (!status) status = renew_paths(s, err);
    }
    free(wells);
    return status;
}

/* Steps 2 and 3. */
static vs_status find_lowest_paths(barrier_search *s, vs_error *err) {
    VS_TRY(refine_lowest_paths(s, err));
    VS_TRY(lower_percolation(s, err));
    VS_TRY(renew_paths(s, err));
    VS_TRY(try_other_escapes(s, err));
    VS_TRY(renew_paths(s, err));
    return search_other_escapes(s, err);
}

/* The search for paths leaves most threads idle, and the minima need nothing of it. */
static vs_status paths_or_minima(void *context, size_t which, vs_error *err) {
    barrier_search *s = context;
    return which ? vs_refine_minima(&s->minima, s->candidates.work.pool, err)
                 : find_lowest_paths(s, err);
}

/* Components that were joined after their minima were chosen have several. */
static void take_minima(barrier_search *s) {
    s->barriers->lowest = INFINITY;
    for (size_t i = 0; i < s->flood->components.count; i++)
        s->barriers->of_components[i].lowest = INFINITY;
    for (size_t i = 0; i < s->minima.list.count; i++) {
        const vs_tried_basin *tried = &s->minima.list.at[i];
        vs_component_energies *component = energies_of(s, tried->basin);
        s->barriers->lowest = fmin(s->barriers->lowest, tried->minimum.energy);
        if (!component || tried->minimum.energy >= component->lowest) continue;
        component->lowest = tried->minimum.energy;
        component->minimum = tried->minimum.configuration.position;
    }
}

/* Step 5. */
static vs_status find_activation(barrier_search *s, vs_error *err) {
    vs_barriers *barriers = s->barriers;
    barriers->activation = INFINITY;
    if (!isfinite(barriers->percolation)) return VS_OK;
    const vs_candidate_path cycle = {s->lowest_cycle, barriers->percolation, INFINITY};
    double well;
    VS_TRY(vs_find_deepest_well(&s->candidates, &s->escapes, &cycle, barriers->lowest, &well, err));
    barriers->lowest = fmin(barriers->lowest, well);
    barriers->activation = fmax(barriers->percolation - well, 0);
    return VS_OK;
}

/* Steps 1 to 5, as barriers.h has them. */
static vs_status search_barriers(barrier_search *s, vs_work work, vs_error *err) {
    vs_label_basins(s->graph, s->flood, work.pool);
    VS_TRY(vs_path_set_init(&s->candidates, s->graph, work, err));
    VS_TRY(vs_add_windows_under(&s->candidates, s->threshold, err));
    VS_TRY(vs_refine_candidates(&s->candidates, s->threshold, err));
    VS_TRY(apply_candidates(s, err));
    VS_TRY(gather_components(s, err));
    VS_TRY(vs_choose_minima(&s->minima, s->graph, s->flood, s->barriers->of_components, err));
    VS_TRY(vs_pool_run(work.pool, 2, paths_or_minima, s, err));
    take_minima(s);
    VS_TRY(find_activation(s, err));
    return vs_work_advance(work, 1, err);
}

vs_status vs_find_barriers(vs_basin_graph *graph, vs_molecule_flood *flood, vs_work work,
                           vs_barriers *barriers, vs_error *err) {
    *barriers = (vs_barriers){.percolation = INFINITY};
    barrier_search s = {graph, flood, barriers, .threshold = vs_kt_of(graph->land->grid.threshold),
                        .cycle_barriers = vs_new_array(double, graph->basins.count)};
    vs_status status = s.cycle_barriers ? search_barriers(&s, work, err) : vs_no_memory(err);
    vs_path_set_free(&s.candidates);
    vs_escapes_free(&s.escapes);
    free(s.cycle_barriers);
    free(s.lowest_cycle.edges.at);
    free(s.minima.list.at);
    return status;
}
