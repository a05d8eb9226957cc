/* The merge tree, on graphs small enough to work out by hand. */
#include "math/merge_tree.h"
#include "support/support.h"

static vs_merge_tree tree_of(const double *heights, size_t node_count,
                             const vs_periodic_edge *edges, size_t edge_count, double tie) {
    vs_merge_tree tree;
    MUST(vs_merge_tree_init(&tree, node_count, heights, tie, &err));
    for (size_t i = 0; i < edge_count; i++) cr_assert(vs_merge_tree_add(&tree, &edges[i]));
    vs_merge_tree_finish(&tree);
    return tree;
}

/* Nodes 0 and 1 make a channel along a. Node 2 is a deeper side pocket, and node 3 is sealed. */
Test(merge_tree, pockets_become_channels_and_channels_gain_dimensions) {
    const vs_periodic_edge edges[] = {
        {10, 0, {1, {{0, 0, 0}}}, 1},
        {11, 0, {1, {{0, 0, 0}}}, 2}, /* a ring within one cell opens nothing */
        {12, 1, {0, {{1, 0, 0}}}, 3},
        {13, 2, {0, {{0, 4, 0}}}, 4},
        {14, 0, {0, {{2, 0, 0}}}, 5}, /* nor does a second cycle along a */
        {15, 1, {2, {{0, 0, 0}}}, 6}};
    vs_merge_tree tree = tree_of((double[]){-1, -2, -5, -9}, 4, edges, VS_COUNT(edges), 0);
    const double escapes[] = {3, 3, 4, INFINITY}, absorbed[] = {1, 4, INFINITY, INFINITY};
    for (int i = 0; i < 4; i++)
        cr_expect(tree.escapes[i] == escapes[i] && tree.absorbed[i] == absorbed[i], "node %d", i);
    cr_assert_eq(tree.events.count, 2);
    const vs_percolation_event *line = &tree.events.at[0], *sheet = &tree.events.at[1];
    cr_expect(line->height == 3 && line->edge == 12 && line->first && line->deepest == 1);
    cr_expect(line->cycles.count == 1 && !vs_spans_axis(&line->cycles, 1));
    cr_expect(sheet->height == 6 && sheet->edge == 15 && !sheet->first && sheet->deepest == 2);
    cr_expect(sheet->cycles.count == 2 && vs_spans_axis(&sheet->cycles, 1));
    cr_expect_not(vs_spans_axis(&sheet->cycles, 2));
    vs_merge_tree_free(&tree);
}

Test(merge_tree, crossing_channels_merge_into_a_sheet) {
    const vs_periodic_edge edges[] = {
        {0, 0, {0, {{1, 0, 0}}}, 1}, {1, 1, {1, {{0, 0, 1}}}, 2}, {2, 0, {1, {{0, 0, 0}}}, 3}};
    vs_merge_tree tree = tree_of(NULL, 2, edges, VS_COUNT(edges), 0);
    cr_assert_eq(tree.events.count, 3);
    cr_expect(tree.events.at[0].first && tree.events.at[1].first && !tree.events.at[2].first);
    cr_expect_eq(tree.events.at[2].cycles.count, 2);
    cr_expect(tree.escapes[0] == 1 && tree.escapes[1] == 2);
    vs_merge_tree_free(&tree);
}

Test(merge_tree, a_channel_takes_in_what_opens_with_it_in_a_tie) {
    const vs_periodic_edge edges[] = {{0, 0, {0, {{1, 0, 0}}}, 1}, {1, 0, {1, {{0, 0, 0}}}, 1.01}};
    for (uint32_t ties = 0; ties < 2; ties++) {
        vs_merge_tree tree = tree_of((double[]){0, -1}, 2, edges, 2, ties ? 0.02 : 0.005);
        cr_assert_eq(tree.events.count, 1);
        cr_expect_eq(tree.events.at[0].deepest, ties);
        vs_merge_tree_free(&tree);
    }
}
