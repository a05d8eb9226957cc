#include "math/merge_tree.h"

#include <assert.h>

vs_status vs_merge_tree_init(vs_merge_tree *tree, size_t node_count, const double *heights,
                             double tie, vs_error *err) {
    const size_t with_heights = heights ? node_count : 0;
    *tree = (vs_merge_tree){.escapes = vs_new_array(double, node_count),
                            .absorbed = vs_new_array(double, with_heights),
                            .heights = heights,
                            .tie = tie,
                            .deepest = vs_new_array(uint32_t, with_heights),
                            .next = vs_new_array(uint32_t, node_count)};
    if (!tree->escapes || !tree->absorbed || !tree->deepest || !tree->next)
        return vs_no_memory(err);
    for (uint32_t i = 0; i < node_count; i++) {
        tree->escapes[i] = INFINITY;
        tree->next[i] = i;
    }
    for (uint32_t i = 0; i < with_heights; i++) {
        tree->absorbed[i] = INFINITY;
        tree->deepest[i] = i;
    }
    return vs_union_find_init(&tree->sets, node_count, err);
}

void vs_merge_tree_free(vs_merge_tree *tree) {
    vs_union_find_free(&tree->sets);
    free(tree->escapes);
    free(tree->absorbed);
    free(tree->events.at);
    free(tree->deepest);
    free(tree->next);
}

/* Edges that are equal by symmetry open together, so an event's deepest node is chosen only after
 * all that tie with it have been added. */
static void complete_events_below(vs_merge_tree *tree, double height) {
    for (; tree->heights && tree->event_count < tree->events.count; tree->event_count++) {
        vs_percolation_event *event = &tree->events.at[tree->event_count];
        assert(height >= event->height);
        if (height < event->height + tree->tie) break;
        event->deepest = tree->deepest[vs_find_root(&tree->sets, event->deepest).id];
    }
}

/* For all nodes of a component. */
static void set_escape(vs_merge_tree *tree, uint32_t root, double height) {
    uint32_t node = root;
    do tree->escapes[node] = height;
    while ((node = tree->next[node]) != root);
}

static void absorb(vs_merge_tree *tree, uint32_t a, uint32_t b, uint32_t root, double height) {
    const uint32_t of_a = tree->deepest[a], of_b = tree->deepest[b];
    const bool a_is_deeper = tree->heights[of_a] <= tree->heights[of_b];
    tree->deepest[root] = a_is_deeper ? of_a : of_b;
    tree->absorbed[a_is_deeper ? of_b : of_a] = height;
}

bool vs_merge_tree_add(vs_merge_tree *tree, const vs_periodic_edge *edge) {
    vs_union_find *sets = &tree->sets;
    complete_events_below(tree, edge->height);
    const vs_periodic_node from = vs_find_root(sets, edge->from),
                           to = vs_find_root(sets, edge->to.id);
    const uint32_t a = from.id, b = to.id;
    const int of_a = sets->dimensions[a], of_b = sets->dimensions[b], before = VS_MAX(of_a, of_b);
    if (a == b && before == 3) return true;
    const uint32_t root = vs_unite_roots(sets, from, to, edge->to.image);
    const int after = sets->dimensions[root];
    if (after && !of_a) set_escape(tree, a, edge->height);
    if (after && !of_b && a != b) set_escape(tree, b, edge->height);
    const uint32_t after_a = tree->next[a];
    tree->next[a] = tree->next[b]; /* swapping successors splices two rings */
    tree->next[b] = after_a;
    if (tree->heights && a != b) absorb(tree, a, b, root, edge->height);
    return after == before ||
           vs_list_push(&tree->events, (vs_percolation_event){edge->height, edge->id, root, !before,
                                                              sets->cycles[root]});
}

void vs_merge_tree_finish(vs_merge_tree *tree) {
    complete_events_below(tree, INFINITY);
    vs_union_find_free(&tree->sets);
    tree->sets = (vs_union_find){0};
}
