/* The list of Voronoi nodes, against lattices whose holes are known and against itself. */
#include "support/crystals.h"

typedef struct {
    vs_voronoi_node *at;
    size_t count, accessible;
} node_list;

static node_list nodes_of(const crystal *c, double probe) {
    vs_engine_options how = VS_ENGINE_OPTIONS_INIT;
    how.devices = "host";
    vs_engine *engine;
    MUST(vs_engine_new(&how, &engine, &err));
    vs_result *result = analyse(c, with_probe(probe));
    node_list nodes = {0};
    MUST(vs_result_voronoi_nodes(engine, result, &nodes.at, &nodes.count, &err));
    for (size_t i = 0; i < nodes.count; i++) nodes.accessible += nodes.at[i].accessible != 0;
    cr_expect_eq(nodes.accessible > 0, vs_result_summary(result)->channel_count > 0);
    vs_result_free(result);
    vs_engine_free(engine);
    return nodes;
}

Test(node_list, close_packing_has_four_octahedral_and_eight_tetrahedral_holes) {
    crystal c = box_crystal(8, 8, 8, 2);
    add_atom(&c, 0, 0, 0, 0);
    for (int k = 0; k < 3; k++) add_atom(&c, 0, 0.5 * (k != 0), 0.5 * (k != 1), 0.5 * (k != 2));
    const double window = 8 / sqrt(6) - 2;
    for (int open = 0; open < 2; open++) {
        node_list nodes = nodes_of(&c, open ? window - 0.01 : window + 0.01);
        cr_assert_eq(nodes.count, 12);
        cr_expect_eq(nodes.accessible, open ? 12 : 0);
        for (size_t i = 0; i < nodes.count; i++) {
            EXPECT_NEAR(nodes.at[i].radius, (i < 4 ? 4 : 2 * sqrt(3)) - 2, DIAMETER_ERROR);
            for (int k = 0; k < 3; k++)
                EXPECT_NEAR(fabs(remainder(nodes.at[i].position[k], 0.5)), i < 4 ? 0 : 0.25,
                            DIAMETER_ERROR);
        }
        free(nodes.at);
    }
}

Test(node_list, atoms_that_fill_the_cell_leave_none) {
    crystal c = box_crystal(3, 3, 3, 2.7);
    add_atom(&c, 0, 0, 0, 0);
    node_list nodes = nodes_of(&c, 0);
    cr_expect_eq(nodes.count, 0);
    free(nodes.at);
}

Test(node_list, a_double_cell_has_each_node_twice) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        double probe;
        crystal c = random_crystal(seed, &probe);
        crystal twice = in_other_cell(&c, (const int[3][3]){{1, 1, 0}, {-1, 1, 0}, {0, 0, 1}});
        node_list one = nodes_of(&c, probe), two = nodes_of(&twice, probe);
        cr_assert(two.count == 2 * one.count && two.accessible == 2 * one.accessible,
                  "seed %zu: %zu nodes for %zu", (size_t)seed, two.count, one.count);
        /* Radii within 0.0001 Å may be in either order. */
        for (size_t i = 0; i < two.count; i++)
            EXPECT_NEAR(two.at[i].radius, one.at[i / 2].radius, 1e-4);
        free(one.at);
        free(two.at);
    }
}
