/* There are far more windows than can be refined, and most lead nowhere. So the search is lazy
 * (Bohlin and Kavraki 2000): it takes every border to be open that is not known to be closed, finds
 * the lowest way to the goal, and tries only the windows on that way, or on a few such ways. It
 * ends when all of a way is open, or when none is left. */
#include "landscape/alternatives.h"

#include "landscape/borders.h"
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

typedef enum { OPEN, UNDECIDED, CLOSED } border_state;

/* A border as an edge between components, which are numbered from 0 here. */
typedef struct {
    uint32_t ends[2];
    int3 image;
    border_state state;
    bool is_on_way;
} link;

typedef struct {
    uint32_t root;
    uint32_t degree, links; /* of the way; the second is the exclusive or of their numbers */
} node;

typedef struct {
    uint32_t border;
    size_t windows_before;
} border_on_way;

typedef struct {
    vs_path_set *set;
    vs_path_goal goal;
    vs_borders borders;
    double limit; /* the level up to which windows are tried for now */
    link *links;
    VS_LIST(node) nodes;
    uint32_t terminals;       /* the first so many nodes hold the goal's pair or its wells */
    size_t first_new;         /* of the candidates */
    VS_LIST(uint32_t) owners; /* each candidate's border */
    VS_LIST(border_on_way) on_ways;
} lazy_search;

/* `numbers` has each root's node, from 1. */
static uint32_t node_of(lazy_search *s, uint32_t *numbers, uint32_t root) {
    if (numbers[root]) return numbers[root] - 1;
    s->nodes.at[s->nodes.count] = (node){.root = root};
    return (numbers[root] = (uint32_t)++s->nodes.count) - 1;
}

static bool link_components(lazy_search *s) {
    const size_t count = s->borders.list.count;
    uint32_t *numbers = vs_new_array(uint32_t, s->set->graph->basins.count);
    s->links = vs_new_array(link, count);
    bool done =
        numbers && s->links && vs_list_reserve(&s->nodes, 2 * count + 2 + s->goal.well_count);
    const uint32_t *ends = s->goal.pair ? s->goal.pair : s->goal.wells;
    for (size_t k = 0; k < (s->goal.pair ? 2 : s->goal.well_count) && done; k++)
        node_of(s, numbers, vs_find_root(&s->borders.below, ends[k]).id);
    s->terminals = (uint32_t)s->nodes.count;
    for (size_t i = 0; i < count && done; i++) {
        const vs_border_crossing *crossing = s->borders.list.at[i].crossings;
        uint32_t from = node_of(s, numbers, crossing->from);
        s->links[i] = (link){
            {from, node_of(s, numbers, crossing->to.id)}, crossing->to.image, UNDECIDED, false};
    }
    free(numbers);
    return done;
}

static bool has_wanted_cycle(const vs_cycle_basis *cycles, int axis) {
    return axis < 0 ? cycles->count > 0 : vs_spans_axis(cycles, axis);
}

static bool is_one_set(vs_union_find *sets, const uint32_t pair[2]) {
    return vs_find_root(sets, pair[0]).id == vs_find_root(sets, pair[1]).id;
}

static void mark_link(lazy_search *s, uint32_t number, bool is_on_way) {
    s->links[number].is_on_way = is_on_way;
    for (int k = 0; k < 2; k++) {
        node *end = &s->nodes.at[s->links[number].ends[k]];
        end->degree += is_on_way ? 1 : -1u;
        end->links ^= number;
    }
}

static bool has_reached_goal(const lazy_search *s, vs_union_find *sets, uint32_t root) {
    if (s->goal.pair) return is_one_set(sets, (uint32_t[]){0, 1});
    if (!has_wanted_cycle(&sets->cycles[root], s->goal.axis)) return false;
    for (uint32_t i = 0; i < s->terminals; i++)
        if (vs_find_root(sets, i).id == root) return true;
    return !s->terminals;
}

/* A well gains nothing from a link whose ends are both in channels already. */
static bool is_of_use(const lazy_search *s, vs_union_find *sets, const link *l) {
    return vs_would_unite(sets, l->ends[0], l->ends[1], l->image) &&
           !(s->goal.wells && sets->dimensions[vs_find_root(sets, l->ends[0]).id] &&
             sets->dimensions[vs_find_root(sets, l->ends[1]).id]);
}

/* Whether a link within one set leads to an image that the goal wants. */
static bool closes_way(const lazy_search *s, vs_union_find *sets, const link *l) {
    const vs_periodic_node a = vs_find_root(sets, l->ends[0]), b = vs_find_root(sets, l->ends[1]);
    vs_cycle_basis cycle = {0};
    return a.id == b.id && vs_add_cycle(&cycle, int3_add(l->image, int3_sub(a.image, b.image))) &&
           has_wanted_cycle(&cycle, s->goal.axis);
}

typedef enum { NO_WAY, UNTRIED_WAYS, OPEN_WAY } outlook;

/* Grows a forest from the open links, and then from the lowest undecided ones, until it reaches the
 * goal. The more windows have been tried in vain, the more ways it then goes on to collect, so that
 * threads can try them together. */
static outlook grow_forest(lazy_search *s, vs_union_find *sets) {
    const size_t wanted = s->terminals ? 1 : 1 + s->set->list.count / TRIED_FOR_EACH_WAY;
    size_t ways = 0;
    for (border_state state = OPEN; state != CLOSED; state++)
        for (uint32_t i = 0; i < s->borders.list.count && ways < wanted; i++) {
            const link *l = &s->links[i];
            if (l->state != state) continue;
            const bool is_further_way = ways && closes_way(s, sets, l);
            if (!is_further_way && !is_of_use(s, sets, l)) continue;
            mark_link(s, i, true);
            const uint32_t root = vs_unite(sets, l->ends[0], l->ends[1], l->image);
            ways += ways ? is_further_way : has_reached_goal(s, sets, root);
            if (ways && state == OPEN) return OPEN_WAY;
        }
    return ways ? UNTRIED_WAYS : NO_WAY;
}

static bool is_dead_end(const lazy_search *s, uint32_t at) {
    return at >= s->terminals && s->nodes.at[at].degree == 1 &&
           !(s->goal.wells && s->borders.below.dimensions[s->nodes.at[at].root]);
}

/* Takes the dead ends off the forest, and the channels that reach no well. That leaves the ways. */
static void prune_forest(lazy_search *s, vs_union_find *sets) {
    for (uint32_t i = 0; s->goal.wells && i < s->borders.list.count; i++)
        if (s->links[i].is_on_way &&
            !has_reached_goal(s, sets, vs_find_root(sets, s->links[i].ends[0]).id))
            mark_link(s, i, false);
    for (uint32_t first = 0; first < s->nodes.count; first++)
        for (uint32_t at = first; is_dead_end(s, at);) {
            const uint32_t number = s->nodes.at[at].links;
            mark_link(s, number, false);
            at ^= s->links[number].ends[0] ^ s->links[number].ends[1];
        }
}

static vs_status find_ways(lazy_search *s, outlook *found, vs_error *err) {
    vs_union_find sets;
    vs_status status = vs_union_find_init(&sets, s->nodes.count, err);
    for (size_t i = 0; i < s->nodes.count && !status; i++) {
        s->nodes.at[i].degree = s->nodes.at[i].links = 0;
        vs_give_cycles(&sets, (uint32_t)i, &s->borders.below.cycles[s->nodes.at[i].root]);
    }
    for (size_t i = 0; i < s->borders.list.count; i++) s->links[i].is_on_way = false;
    *found = status ? NO_WAY : grow_forest(s, &sets);
    if (*found == UNTRIED_WAYS) prune_forest(s, &sets);
    vs_union_find_free(&sets);
    return status;
}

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
    if (border->windows == picked.windows_before) s->links[picked.border].state = CLOSED;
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
    for (uint32_t i = 0; i < s->borders.list.count; i++)
        if (s->links[i].is_on_way && s->links[i].state == UNDECIDED &&
            !vs_list_push(&s->on_ways, (border_on_way){i, s->borders.list.at[i].windows}))
            return vs_no_memory(err);
    VS_TRY(vs_pool_run(set->work.pool, s->on_ways.count, pick_windows, s, err));
    for (size_t i = 0; i < s->on_ways.count; i++) add_windows(s, s->on_ways.at[i]);
    if (set->search.failed) return vs_no_memory(err);
    VS_TRY(vs_work_run(set->work, set->list.count - s->first_new, try_candidate, s, err));
    for (size_t i = s->first_new; i < set->list.count; i++)
        if (set->list.at[i].barrier < set->low_enough) s->links[s->owners.at[i]].state = OPEN;
    return VS_OK;
}

/* The grid may have a way under the height all by itself. */
static bool is_at_goal(lazy_search *s) {
    if (s->goal.pair) return is_one_set(&s->borders.below, s->goal.pair);
    for (uint32_t i = 0; i < s->terminals; i++)
        if (s->borders.below.dimensions[s->nodes.at[i].root]) return true;
    for (size_t i = 0; !s->terminals && i < s->set->graph->basins.count; i++)
        if (s->borders.below.dimensions[i] &&
            has_wanted_cycle(&s->borders.below.cycles[i], s->goal.axis))
            return true;
    return false;
}

static void set_limit(lazy_search *s, double limit) {
    s->limit = limit;
    for (size_t i = 0; i < s->borders.list.count; i++) {
        const vs_border *border = &s->borders.list.at[i];
        bool has_more =
            border->next < border->count && border->crossings[border->next].cost <= limit;
        if (s->links[i].state != OPEN) s->links[i].state = has_more ? UNDECIDED : CLOSED;
    }
}

static vs_status search_lazily(lazy_search *s, vs_border_heights heights, bool *found,
                               vs_error *err) {
    if (!link_components(s)) return vs_no_memory(err);
    const size_t most =
        s->set->graph->land->grid.sites == 1 ? MAX_TRIED_FOR_ONE_SITE : MAX_TRIED_FOR_MOLECULE;
    *found = is_at_goal(s);
    for (int stage = 1; stage <= STAGES; stage++) {
        set_limit(s, VS_LEVELS_IN_KT *
                         (heights.height + (heights.highest - heights.height) * stage / STAGES));
        for (outlook ways = UNTRIED_WAYS; !*found && ways != NO_WAY;) {
            VS_TRY(find_ways(s, &ways, err));
            *found = ways == OPEN_WAY;
            if (s->set->list.count >= most) return VS_OK;
            if (ways == UNTRIED_WAYS) VS_TRY(try_ways(s, err));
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
    lazy_search s = {.set = set, .goal = goal};
    *found = false;
    vs_keep_candidates(set, 0);
    vs_status status = vs_find_borders(&s.borders, &set->search, heights, set->work.pool, err);
    if (!status) status = search_lazily(&s, heights, found, err);
    vs_borders_free(&s.borders);
    free(s.on_ways.at);
    free(s.owners.at);
    free(s.nodes.at);
    free(s.links);
    return status;
}
