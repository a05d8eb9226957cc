#include "landscape/ways.h"

/* `numbers` has each root's node, from 1. */
static uint32_t node_of(vs_ways *w, uint32_t *numbers, uint32_t root) {
    if (numbers[root]) return numbers[root] - 1;
    w->nodes.at[w->nodes.count] =
        (vs_way_node){root, .is_channel = w->borders->below.dimensions[root]};
    return (numbers[root] = (uint32_t)++w->nodes.count) - 1;
}

bool vs_ways_init(vs_ways *w, vs_borders *borders, size_t basins, vs_path_goal goal) {
    const size_t count = borders->list.count, end_count = goal.pair ? 2 : goal.well_count;
    const uint32_t *ends = goal.pair ? goal.pair : goal.wells;
    *w = (vs_ways){goal, borders, vs_new_array(vs_way_link, count),
                   .states = vs_new_array(uint8_t, count)};
    uint32_t *numbers = vs_new_array(uint32_t, basins);
    const bool done = numbers && w->links && w->states &&
                      vs_list_reserve(&w->nodes, 2 * count + end_count + 1) &&
                      vs_list_reserve(&w->forest, count + 1);
    for (size_t k = 0; k < end_count && done; k++)
        node_of(w, numbers, vs_find_root(&borders->below, ends[k]).id);
    w->terminals = (uint32_t)w->nodes.count;
    for (size_t i = 0; i < count && done; i++) {
        const vs_border_crossing *crossing = borders->list.at[i].crossings;
        const uint32_t from = node_of(w, numbers, crossing->from);
        w->links[i] =
            (vs_way_link){{from, node_of(w, numbers, crossing->to.id)}, crossing->to.image, false};
        w->states[i] = VS_BORDER_UNDECIDED;
    }
    free(numbers);
    return done;
}

void vs_ways_free(vs_ways *w) {
    free(w->links);
    free(w->states);
    free(w->nodes.at);
    free(w->forest.at);
}

static bool has_wanted_cycle(const vs_cycle_basis *cycles, int axis) {
    return axis < 0 ? cycles->count > 0 : vs_spans_axis(cycles, axis);
}

bool vs_is_at_goal(const vs_ways *w, size_t basins) {
    const vs_union_find *below = &w->borders->below;
    if (w->goal.pair) return w->terminals == 1;
    for (uint32_t i = 0; i < w->terminals && !w->goal.every_well; i++)
        if (w->nodes.at[i].is_channel) return true;
    for (size_t i = 0; !w->terminals && i < basins; i++)
        if (below->dimensions[i] && has_wanted_cycle(&below->cycles[i], w->goal.axis)) return true;
    return false;
}

static void mark_link(vs_ways *w, uint32_t number, bool is_on_way) {
    w->links[number].is_on_way = is_on_way;
    for (int k = 0; k < 2; k++) {
        vs_way_node *end = &w->nodes.at[w->links[number].ends[k]];
        end->degree += is_on_way ? 1 : -1u;
        end->links ^= number;
    }
}

typedef enum { OF_NO_USE, GROWS_FOREST, ENDS_WAY } link_effect;

/* A link with the roots of its ends, and the cycle that it makes if those are the same. */
typedef struct {
    vs_periodic_node a, b;
    int3 image, cycle;
} rooted_link;

/* For a pair or a cycle. Once there is a way, each link that closes a wanted cycle makes another.
 */
static link_effect add_for_path(const vs_ways *w, vs_union_find *sets, const rooted_link *l,
                                bool has_way) {
    vs_cycle_basis cycle = {0};
    if (l->a.id == l->b.id) {
        if (!vs_add_cycle(&cycle, l->cycle)) return OF_NO_USE;
        if (has_way && has_wanted_cycle(&cycle, w->goal.axis)) return ENDS_WAY;
        if (!vs_is_new_cycle(&sets->cycles[l->a.id], l->cycle)) return OF_NO_USE;
    }
    const uint32_t root = vs_unite_roots(sets, l->a, l->b, l->image);
    const bool is_at_goal = w->goal.pair ? vs_find_root(sets, 0).id == vs_find_root(sets, 1).id
                                         : sets->dimensions[root] &&
                                               has_wanted_cycle(&sets->cycles[root], w->goal.axis);
    return is_at_goal && !has_way ? ENDS_WAY : GROWS_FOREST;
}

/* An undecided link that would bring a well into a channel is not added, so that others can do the
 * same. */
static link_effect add_for_wells(vs_ways *w, vs_union_find *sets, const rooted_link *l,
                                 bool is_open) {
    vs_way_node *a = &w->nodes.at[l->a.id], *b = &w->nodes.at[l->b.id];
    const bool is_a_channel = sets->dimensions[l->a.id], is_b_channel = sets->dimensions[l->b.id];
    if ((is_a_channel && is_b_channel) ||
        (a == b && !(l->cycle.at[0] | l->cycle.at[1] | l->cycle.at[2])))
        return OF_NO_USE;
    const bool holds_well = a->holds_well || b->holds_well, has_way = a->has_way || b->has_way;
    const bool reaches = holds_well && (is_a_channel || is_b_channel || a == b);
    if (reaches && !(is_open && w->goal.every_well)) {
        a->has_way = b->has_way = true;
        return ENDS_WAY;
    }
    vs_way_node *root = &w->nodes.at[vs_unite_roots(sets, l->a, l->b, l->image)];
    w->has_reached_well |= reaches;
    root->holds_well = holds_well && !reaches;
    root->has_way = has_way;
    return GROWS_FOREST;
}

/* Grows a forest from the open links, and then from the lowest undecided ones. */
static vs_outlook grow_forest(vs_ways *w, vs_union_find *sets, size_t wanted) {
    size_t ways = 0;
    for (vs_border_state state = VS_BORDER_OPEN; state != VS_BORDER_CLOSED; state++)
        for (uint32_t i = 0; i < w->borders->list.count && ways < wanted; i++) {
            if (w->states[i] != state) continue;
            rooted_link l = {vs_find_root(sets, w->links[i].ends[0]),
                             vs_find_root(sets, w->links[i].ends[1]), .image = w->links[i].image};
            l.cycle = int3_add(l.image, int3_sub(l.a.image, l.b.image));
            const link_effect effect = w->goal.wells
                                           ? add_for_wells(w, sets, &l, state == VS_BORDER_OPEN)
                                           : add_for_path(w, sets, &l, ways);
            if (effect == OF_NO_USE) continue;
            mark_link(w, i, true);
            w->forest.at[w->forest.count++] = i;
            ways += effect == ENDS_WAY;
            if (ways && state == VS_BORDER_OPEN) return VS_OPEN_WAY;
        }
    return ways ? VS_UNTRIED_WAYS : VS_NO_WAY;
}

static bool is_dead_end(const vs_ways *w, uint32_t at) {
    return w->nodes.at[at].degree == 1 && at >= w->terminals &&
           !(w->goal.wells && w->nodes.at[at].is_channel);
}

/* Takes the dead ends off the forest, and the channels that reach no well. That leaves the ways. */
static void prune_forest(vs_ways *w, vs_union_find *sets) {
    for (size_t i = 0; w->goal.wells && i < w->forest.count; i++)
        if (!w->nodes.at[vs_find_root(sets, w->links[w->forest.at[i]].ends[0]).id].has_way)
            mark_link(w, w->forest.at[i], false);
    for (uint32_t first = 0; first < w->nodes.count; first++)
        for (uint32_t at = first; is_dead_end(w, at);) {
            const uint32_t number = w->nodes.at[at].links;
            mark_link(w, number, false);
            at ^= w->links[number].ends[0] ^ w->links[number].ends[1];
        }
}

vs_status vs_find_ways(vs_ways *w, size_t wanted, vs_outlook *found, vs_error *err) {
    vs_union_find sets;
    const vs_status status = vs_union_find_init(&sets, w->nodes.count, err);
    for (uint32_t i = 0; i < w->nodes.count && !status; i++) {
        vs_way_node *node = &w->nodes.at[i];
        *node = (vs_way_node){node->root, .is_channel = node->is_channel,
                              .holds_well = i < w->terminals && !node->is_channel};
        if (node->is_channel) vs_give_cycles(&sets, i, &w->borders->below.cycles[node->root]);
    }
    w->forest.count = 0;
    *found = status ? VS_NO_WAY : grow_forest(w, &sets, w->goal.pair ? 1 : wanted);
    if (*found == VS_UNTRIED_WAYS) prune_forest(w, &sets);
    vs_union_find_free(&sets);
    return status;
}
