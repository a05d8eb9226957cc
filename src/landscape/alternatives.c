/* There are far more windows than can be refined, and most lead nowhere. So the search is lazy
 * (Bohlin and Kavraki 2000): it takes every border to be open that is not known to be closed, finds
 * the lowest way to the goal, and tries only the windows on that way, or on a few such ways. It
 * ends when all of a way is open, or when none is left. */
#include "landscape/alternatives.h"

#include "landscape/path_barrier.h"

/* The grid overstates a saddle by up to a bound, vs_grid_error(), so a path that looks higher
 * than the best may be lower once refined. A guest that does not turn misses a window in fewer
 * ways, so for percolation and routes its paths are tried only within this share of the bound. */
#define SHARE_FOR_ONE_SITE 0.7
/* A channel can be tight without being deep, and then the bound is too low. So the margin is also
 * at least so many times what the grid has been seen to add to the best path. */
#define TIMES_OVERSTATED 2.5
/* The lowest way often leads through basins that the grid puts above it. So those count as
 * components too, up to this share of the margin. */
#define SHARE_OF_MARGIN 0.12
#define MAX_WINDOWS 12   /* of a border */
#define WINDOW_STEPS 1.5 /* of the grid; crossings that are closer share a window */
#define STAGES 6 /* in which the margin is widened, so that the likeliest windows come first */
/* Windows in all. A molecule's ridges are often flat, and then hundreds fail before a lower one is
 * tried. */
#define MAX_TRIED_FOR_ONE_SITE 250
#define MAX_TRIED_FOR_MOLECULE 1000
/* The more windows have been tried in vain, the more ways threads try together. */
#define TRIED_FOR_EACH_WAY 8

void vs_note_overstatement(vs_path_set *set, const vs_graph_path *path, double barrier) {
    for (size_t i = 0; i < path->edges.count; i++) {
        double on_grid = vs_kt_of(set->graph->saddles.at[path->edges.at[i] / 2].level);
        set->overstated = fmax(set->overstated, on_grid - barrier);
    }
}

double vs_likely_highest(const vs_path_set *set, double height) {
    double bound = vs_grid_error(set->graph->land, height, vs_kt_of(set->graph->lowest));
    if (set->graph->land->grid.sites == 1) bound *= SHARE_FOR_ONE_SITE;
    return height + fmax(bound, TIMES_OVERSTATED * set->overstated);
}

typedef struct {
    uint32_t border;
    size_t windows_before;
} border_on_way;

typedef struct {
    vs_path_set *set;
    vs_borders borders;
    double limit; /* the level up to which windows are tried for now */
    vs_ways ways;
    size_t first_new;         /* of the candidates */
    VS_LIST(uint32_t) owners; /* each candidate's border */
    VS_LIST(border_on_way) on_ways;
} lazy_search;

static vs_status try_candidate(void *context, size_t index, vs_error *err) {
    const lazy_search *s = context;
    vs_candidate_path *c = &s->set->list.at[s->first_new + index];
    return vs_try_under(s->set->graph, &c->path, s->set->low_enough, &c->barrier)
               ? VS_OK
               : vs_no_memory(err);
}

/* Picks as many more of a border's windows as have failed so far. */
static vs_status pick_windows(void *context, size_t index, vs_error *err) {
    (void)err;
    const lazy_search *s = context;
    const vs_basin_graph *graph = s->set->graph;
    vs_border *border = &s->borders.list.at[s->on_ways.at[index].border];
    const double radius = WINDOW_STEPS * vs_longest_move(&graph->land->layout);
    const size_t most = VS_MIN(VS_MAX(2 * border->windows, 1), MAX_WINDOWS);
    while (border->windows < most &&
           vs_next_window(graph, border, radius, s->limit, s->set->low_enough))
        continue;
    return VS_OK;
}

/* Makes candidates of the windows just picked, or closes the border if it had none left. */
static void add_windows(lazy_search *s, border_on_way picked) {
    vs_path_set *set = s->set;
    const vs_border *border = &s->borders.list.at[picked.border];
    if (border->windows == picked.windows_before) s->ways.states[picked.border] = VS_BORDER_CLOSED;
    for (size_t i = picked.windows_before; i < border->windows; i++) {
        vs_add_candidate(set, vs_path_across(&set->search, border->crossings[i].edge), INFINITY);
        set->search.failed |= !vs_list_push(&s->owners, picked.border);
    }
}

/* Tries more windows of each undecided border on the ways. */
static vs_status try_ways(lazy_search *s, vs_error *err) {
    vs_path_set *set = s->set;
    s->first_new = set->list.count;
    s->on_ways.count = 0;
    for (size_t k = 0; k < s->ways.forest.count; k++) {
        const uint32_t i = s->ways.forest.at[k];
        if (s->ways.links[i].is_on_way && s->ways.states[i] == VS_BORDER_UNDECIDED &&
            !vs_list_push(&s->on_ways, (border_on_way){i, s->borders.list.at[i].windows}))
            return vs_no_memory(err);
    }
    VS_TRY(vs_pool_run(set->work.pool, s->on_ways.count, pick_windows, s, err));
    for (size_t i = 0; i < s->on_ways.count; i++) add_windows(s, s->on_ways.at[i]);
    if (set->search.failed) return vs_no_memory(err);
    VS_TRY(vs_work_run(set->work, set->list.count - s->first_new, try_candidate, s, err));
    for (size_t i = s->first_new; i < set->list.count; i++)
        if (set->list.at[i].barrier < set->low_enough)
            s->ways.states[s->owners.at[i]] = VS_BORDER_OPEN;
    return VS_OK;
}

static void set_limit(lazy_search *s, double limit) {
    s->limit = limit;
    for (size_t i = 0; i < s->borders.list.count; i++) {
        const vs_border *border = &s->borders.list.at[i];
        bool has_more =
            border->next < border->count && border->crossings[border->next].cost <= limit;
        if (s->ways.states[i] != VS_BORDER_OPEN)
            s->ways.states[i] = has_more ? VS_BORDER_UNDECIDED : VS_BORDER_CLOSED;
    }
}

static vs_status search_lazily(lazy_search *s, vs_path_goal goal, vs_border_heights heights,
                               bool *found, vs_error *err) {
    const size_t basins = s->set->graph->basins.count;
    if (!vs_ways_init(&s->ways, &s->borders, basins, goal)) return vs_no_memory(err);
    const size_t most =
        s->set->graph->land->grid.sites == 1 ? MAX_TRIED_FOR_ONE_SITE : MAX_TRIED_FOR_MOLECULE;
    *found = vs_is_at_goal(&s->ways, basins);
    for (int stage = 1; stage <= STAGES; stage++) {
        set_limit(s, VS_LEVELS_IN_KT *
                         (heights.height + (heights.highest - heights.height) * stage / STAGES));
        for (vs_outlook ways = VS_UNTRIED_WAYS; !*found && ways != VS_NO_WAY;) {
            VS_TRY(vs_find_ways(&s->ways, 1 + s->set->list.count / TRIED_FOR_EACH_WAY, &ways, err));
            *found = ways == VS_OPEN_WAY;
            if (s->set->list.count >= most) return VS_OK;
            if (ways == VS_UNTRIED_WAYS) VS_TRY(try_ways(s, err));
        }
    }
    return VS_OK;
}

vs_status vs_refine_alternatives(vs_path_set *set, double barrier, vs_path_goal goal, bool *found,
                                 vs_error *err) {
    /* A string can slip under a sharp ridge between two images. If the last search was misled so,
     * it would be again, and would never try the truly lower windows. */
    set->sought = barrier < set->sought + VS_NOTABLE_GAIN / 2 ? barrier - VS_NOTABLE_GAIN
                                                              : set->sought - 2 * VS_NOTABLE_GAIN;
    const double height = set->low_enough = set->sought, highest = vs_likely_highest(set, height);
    vs_border_heights heights = {height, height + SHARE_OF_MARGIN * (highest - height), highest};
    lazy_search s = {.set = set};
    *found = false;
    vs_keep_candidates(set, 0);
    vs_raise_low_saddles(set);
    vs_status status = vs_find_borders(&s.borders, &set->search, heights, set->work.pool, err);
    if (!status) status = search_lazily(&s, goal, heights, found, err);
    *found |= s.ways.has_reached_well;
    vs_borders_free(&s.borders);
    free(s.on_ways.at);
    free(s.owners.at);
    vs_ways_free(&s.ways);
    return status;
}
