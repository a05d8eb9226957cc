/* The well from which the activation energy counts, against direct sums. */
#include "api/analyze.h"
#include "landscape/barriers.h"
#include "support/crystals.h"
#include "support/energy_support.h"
#include "support/sample_landscape.h"

/* Square nets of atoms leave a wide gap and a narrow one in turn. The channels run in the wide
 * gaps. The deepest wells are in the narrow ones, behind meshes that open later the smaller they
 * are. By symmetry, the way from a well runs along the axis of a mesh. */
Test(deepest_well, a_well_that_joins_late_counts_as_shallower_by_that_much) {
    const double narrow = 3.8, period = 10.4;
    int late = 0, in_time = 0;
    for (int run = 0; run < 5; run++) {
        const double mesh = 5.4 + 0.05 * run;
        vs_structure *structure;
        MUST(vs_structure_new(
            "nets", (double[]){mesh, period, mesh, 90, 90, 90}, 2, (const char *[]){"Si", "Si"},
            (double[]){0.02, 0.01, 0.03, 0.02, 0.01 + narrow / period, 0.03}, &structure, &err));
        const double well = methane_at(structure, vec(0.5, narrow / 2 / period, 0.5));
        double joins = well;
        for (int step = 0; step < 40; step++)
            joins =
                fmax(joins, methane_at(structure, vec(0.5, (narrow + 0.025 * step) / period, 0.5)));
        vs_options options = by_energy(0);
        options.cutoff = 12;
        vs_result *result = analyse_on(1, structure, options);
        const vs_energetics *energy = energy_of(result);
        const double lateness = joins - energy->percolation - 0.2 * KT;
        EXPECT_NEAR(energy->activation, energy->percolation - well - fmax(lateness, 0),
                    BARRIER_ERROR);
        late += lateness > 5 * BARRIER_ERROR;
        in_time += lateness < 0;
        vs_result_free(result);
        vs_structure_free(structure);
    }
    cr_expect(late >= 3 && in_time, "%d late, %d in time", late, in_time);
}

#define MESH 5.66
#define PERIOD 21.6

/* Two pairs of square nets, with channels in the wide gaps between the pairs. The well between the
 * silicon nets is in time. That between the aluminium nets is deeper, but joins later by more. */
static void set_up_nets(sample_landscape *s, const vs_forcefield *uff) {
    prepare_sample(s, "methane", "host");
    vs_structure_free(s->structure);
    MUST(vs_structure_new(
        "nets", (double[]){MESH, PERIOD, MESH, 90, 90, 90}, 4,
        (const char *[]){"Si", "Si", "Al", "Al"},
        (double[]){0, 0, 0, 0, 3.8 / PERIOD, 0, 0, 10.4 / PERIOD, 0, 0, 15.0 / PERIOD, 0},
        &s->structure, &err));
    s->options = by_energy(0.2);
    s->options.probe = s->probe;
    s->options.cutoff = 12;
    s->options.forcefield = uff;
    MUST(vs_result_init(s->engine, s->structure, &s->options, &s->result, &err));
    MUST(vs_energy_setup_init(&s->setup, s->engine, s->structure, &s->options, s->result,
                              (vs_energy_job){.purpose = VS_FOR_REGIONS}, &err));
}

/* Has the deepest basin join the first channel as that opens, as if the grid had stepped over a
 * ridge on its way. */
static void open_deepest_basin_early(vs_basin_graph *graph) {
    uint32_t deepest = 0;
    while (graph->basins.at[deepest].level != graph->lowest) deepest++;
    vs_merge_tree tree;
    vs_graph_search search;
    MUST(vs_basin_merge_tree(&tree, graph, NULL, NULL, &err));
    MUST(vs_search_init(&search, graph, &err));
    const vs_level opens = (vs_level)tree.events.at->height;
    cr_assert_gt(tree.escapes[deepest], opens + 0.5 * VS_LEVELS_IN_KT);
    vs_search_reset(&search, (vs_level)tree.escapes[deepest]);
    for (uint32_t i = 0; i < graph->basins.count; i++)
        if (tree.escapes[i] == opens) vs_search_from(&search, i);
    vs_search_run(&search, deepest);
    vs_graph_path way = vs_path_to_source(&search, deepest);
    cr_assert(way.edges.count);
    for (size_t i = 0; i < way.edges.count; i++)
        if (graph->saddles.at[way.edges.at[i] / 2].level > opens)
            vs_set_saddle_level(graph, way.edges.at[i] / 2, opens);
    free(way.edges.at);
    vs_search_free(&search);
    vs_merge_tree_free(&tree);
}

Test(deepest_well, a_well_that_only_seems_in_time_does_not_hide_the_next) {
    vs_forcefield *uff;
    MUST(vs_forcefield_load("uff", &uff, &err));
    for (int is_misled = 0; is_misled < 2; is_misled++) {
        sample_landscape s = {0};
        set_up_nets(&s, uff);
        if (is_misled) open_deepest_basin_early(&s.setup.graph);
        vs_barriers barriers;
        MUST(vs_find_barriers(&s.setup.graph, &s.setup.flood, (vs_work){.pool = s.engine->pool},
                              &barriers, &err));
        const double well = methane_at(s.structure, vec(0.5, 1.9 / PERIOD, 0.5));
        cr_expect_lt(barriers.lowest * KT, well - 5 * BARRIER_ERROR);
        EXPECT_NEAR(barriers.activation * KT, barriers.percolation * KT - well, BARRIER_ERROR);
        free(barriers.of_components);
        release_sample(&s);
    }
    vs_forcefield_free(uff);
}
