/* The short cuts that a graph's links take, against the plain ways. */
#include "landscape/links.h"
#include "math/random.h"
#include "support/sample_landscape.h"
#include "support/support.h"

/* With links for the spanning forest only. */
static vs_basin_graph forest_of(const sample_landscape *s) {
    const vs_watershed_plan plan = {&s->setup.land, s->setup.queue, VS_CLOSED,
                                    .memory = UINT64_MAX};
    vs_pool *pool = s->engine->pool;
    vs_watershed watershed;
    vs_saddle_selection selection;
    vs_basin_graph graph;
    MUST(vs_watershed_init(&watershed, &plan, (vs_work){.pool = pool}, &err));
    MUST(vs_select_saddles(&s->setup.land, &watershed, 1, pool, &selection, &err));
    MUST(vs_basin_graph_init(&graph, &s->setup.land, &watershed, selection, pool, &err));
    free(selection.in_forest);
    return graph;
}

/* Returns the level at which the first channel opens. */
static double expect_tree_as_without_floor(const vs_basin_graph *graph) {
    vs_basin_graph plain = *graph;
    plain.floor = INT32_MIN;
    vs_merge_tree got, wanted;
    MUST(vs_basin_merge_tree(&got, graph, NULL, NULL, &err));
    MUST(vs_basin_merge_tree(&wanted, &plain, NULL, NULL, &err));
    cr_expect_arr_eq(got.escapes, wanted.escapes, graph->basins.count * sizeof *got.escapes);
    cr_assert(wanted.events.count && got.events.count == wanted.events.count);
    for (size_t i = 0; i < got.events.count; i++)
        cr_expect(got.events.at[i].edge == wanted.events.at[i].edge &&
                  got.events.at[i].first == wanted.events.at[i].first);
    const double level = wanted.events.at->height;
    vs_merge_tree_free(&got);
    vs_merge_tree_free(&wanted);
    return level;
}

Test(links, the_floor_changes_no_merge_tree_even_if_a_channel_sinks_under_it) {
    sample_landscape s = {0};
    set_up_bundled_sample(&s, "LTA", "co2");
    vs_basin_graph graph = forest_of(&s);
    size_t under = 0;
    for (size_t i = 0; i < graph.links.count; i++) under += graph.links.at[i].level <= graph.floor;
    cr_expect_gt(under, 10);
    cr_expect_gt(expect_tree_as_without_floor(&graph), graph.floor);
    for (size_t i = 0; i < graph.links.count; i++)
        vs_set_saddle_level(&graph, graph.links.at[i].saddle,
                            graph.links.at[i].level - VS_LEVELS_IN_KT);
    cr_expect_leq(expect_tree_as_without_floor(&graph), graph.floor);
    vs_basin_graph_free(&graph);
    release_sample(&s);
}

/* Each link must be among the exits of both its ends, and all must be in order. */
static size_t count_faults(const vs_basin_graph *graph) {
    size_t faults = graph->exits.count != 2 * graph->links.count ||
                    graph->exit_starts[graph->basins.count] != graph->exits.count;
    uint32_t *met = calloc(graph->basins.count, sizeof *met);
    for (uint32_t i = 0; i < 2 * graph->links.count; i++) {
        const vs_link *link = &graph->links.at[i / 2];
        const uint32_t basin = link->ends[i % 2], place = graph->exit_starts[basin] + met[basin]++;
        const vs_exit wanted = vs_exit_over(link, i % 2), *got = &graph->exits.at[place];
        faults += i > 1 && link[-1].saddle >= link->saddle;
        faults += place >= graph->exit_starts[basin + 1] || got->edge != wanted.edge ||
                  got->to != wanted.to || got->level != wanted.level;
    }
    free(met);
    return faults;
}

Test(links, saddles_that_are_admitted_later_take_their_places) {
    sample_landscape s = {0};
    set_up_bundled_sample(&s, "LTA", "co2");
    vs_basin_graph graph = forest_of(&s);
    cr_assert_lt(graph.links.count, graph.saddles.count);
    uint32_t *saddles = calloc(graph.saddles.count, sizeof *saddles);
    uint64_t random = 3;
    for (size_t count = 1; count < graph.saddles.count; count *= 3) {
        for (size_t i = 0; i < count; i++)
            saddles[i] = (uint32_t)vs_random_index(&random, graph.saddles.count);
        cr_assert(vs_follow_saddles(&graph, saddles, count));
        cr_expect_eq(count_faults(&graph), 0, "after %zu", count);
    }
    for (uint32_t i = 0; i < graph.saddles.count; i++) saddles[i] = i;
    cr_assert(vs_follow_saddles(&graph, saddles, graph.saddles.count));
    cr_expect(graph.links.count == graph.saddles.count && !count_faults(&graph));
    free(saddles);
    vs_basin_graph_free(&graph);
    release_sample(&s);
}
