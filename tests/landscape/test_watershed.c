/* The kernels' basins and saddles against a plain search over every configuration, on each
 * device. */
#include "landscape/self_test.h"
#include "support/grid_support.h"
#include "support/sample_landscape.h"

typedef struct {
    const vs_basin_graph *graph;
    size_t points;
    vs_level *levels;
    uint32_t *basins;
    bool *reached; /* saddles that some step is as low as */
    size_t wrong;
} plain_search;

static size_t index_of(const plain_search *p, vs_grid_config config) {
    return config.pose * p->points + config.point;
}

/* Every step between two basins must have a saddle that is no higher. */
static void check_step(plain_search *p, vs_grid_config from, vs_grid_config to, int3 image) {
    size_t a = index_of(p, from), b = index_of(p, to);
    vs_level level = VS_MAX(p->levels[a], p->levels[b]);
    if (level == VS_CLOSED ||
        (p->basins[a] == p->basins[b] && !(image.at[0] | image.at[1] | image.at[2])))
        return;
    size_t found = 0;
    for (uint32_t i = p->graph->exit_starts[p->basins[a]];
         i < p->graph->exit_starts[p->basins[a] + 1]; i++) {
        const uint32_t edge = p->graph->exits.at[i].edge;
        int3 reached = vs_edge_image(p->graph, edge);
        if (vs_edge_target(p->graph, edge) != p->basins[b] ||
            memcmp(&reached, &image, sizeof image) != 0)
            continue;
        found += p->graph->saddles.at[edge / 2].level <= level;
        p->reached[edge / 2] |= p->graph->saddles.at[edge / 2].level == level;
    }
    p->wrong += found != 1;
}

static void label_by_descent(plain_search *p, size_t count) {
    const vs_basin_graph *graph = p->graph;
    double *weights = calloc(graph->basins.count, sizeof *weights);
    vs_grid_configs steps = {0};
    for (uint32_t i = 0; i < graph->basins.count; i++)
        p->basins[index_of(p, graph->basins.at[i].minimum)] = i + 1;
    uint32_t *labels = calloc(count, sizeof *labels);
    for (size_t i = 0; i < count; i++) {
        vs_grid_config config = {(uint32_t)(i % p->points), (uint32_t)(i / p->points)};
        p->levels[i] = vs_level_at(graph->land, vs_config_point(graph->land, config), config.pose);
        if (p->levels[i] == VS_CLOSED) continue;
        steps.count = 0;
        cr_assert(vs_descend(graph->land, config, &steps));
        uint32_t basin = p->basins[index_of(p, steps.at[steps.count - 1])];
        if (!basin) cr_assert_fail("a descent ends at no basin's minimum");
        labels[i] = basin - 1;
        weights[labels[i]] +=
            exp(vs_kt_of(graph->basins.at[labels[i]].level) - vs_kt_of(p->levels[i]));
    }
    /* A float's exponential is good to a few parts in 10⁷. */
    for (uint32_t i = 0; i < graph->basins.count; i++)
        p->wrong += !(fabs((graph->basins.at[i].open.weight + graph->basins.at[i].closed.weight) /
                               weights[i] -
                           1) < 2e-6);
    memcpy(p->basins, labels, count * sizeof *labels);
    free(labels);
    free(steps.at);
    free(weights);
}

static void expect_plain_search(const vs_basin_graph *graph, const char *what) {
    const vs_landscape *land = graph->land;
    size_t points = vs_grid_points(land->layout.shape), count = points * land->layout.poses->count;
    plain_search p = {graph,
                      points,
                      calloc(count, sizeof(vs_level)),
                      calloc(count, sizeof(uint32_t)),
                      calloc(graph->saddles.count, sizeof(bool)),
                      0};
    label_by_descent(&p, count);
    cr_expect_eq(p.wrong, 0, "%s: the sums of %zu basins", what, p.wrong);
    for (size_t i = 0; i < count; i++) {
        vs_grid_config from = {(uint32_t)(i % points), (uint32_t)(i / points)};
        for (int k = 0; k < 3; k++) {
            int3 point = vs_config_point(land, from), image = {{0}};
            image.at[k] = ++point.at[k] / land->layout.shape[k];
            point.at[k] %= land->layout.shape[k];
            check_step(&p, from, vs_config_at(land, point, from.pose), image);
        }
        for (uint32_t n = land->neighbours[from.pose]; n < land->neighbours[from.pose + 1]; n++)
            check_step(&p, from, (vs_grid_config){from.point, land->neighbours[n]}, (int3){{0}});
    }
    for (size_t i = 0; i < graph->saddles.count; i++) p.wrong += !p.reached[i];
    cr_expect(!p.wrong && graph->saddles.count > 100, "%s: %zu faults in %zu saddles", what,
              p.wrong, graph->saddles.count);
    free(p.levels);
    free(p.basins);
    free(p.reached);
}

static void expect_on(const char *device) {
    for (int molecule = 0; molecule < 2; molecule++) {
        sample_landscape s = {0};
        prepare_sample(&s, molecule ? "co2" : "methane", device);
        set_up_sample(&s);
        expect_plain_search(&s.setup.graph, device);
        release_sample(&s);
    }
}

Test(watershed, the_host_finds_what_a_plain_search_does) { expect_on("host"); }

Test(watershed, so_does_each_device) {
    need_compiling_device();
    for (size_t i = 0; compiling_device(i); i++) expect_on(compiling_device(i)->id);
}

/* This is small enough for a simulator, which also looks for races. */
Test(watershed, passes_its_self_test) {
    vs_device_context *open = open_for_test(need_compiling_device(), "");
    MUST(vs_pass_landscape_self_test(open, &err));
    vs_device_context_free(open);
}

Test(watershed, lists_that_overflow_are_made_again) {
    sample_landscape s = {0};
    prepare_sample(&s, "co2", "host");
    set_up_sample(&s);
    vs_watershed_plan plan = {&s.setup.land, s.setup.queue, VS_CLOSED, .memory = UINT64_MAX,
                              .room = 0.01};
    vs_watershed watershed;
    vs_basin_graph graph;
    MUST(vs_watershed_init(&watershed, &plan, (vs_work){.pool = s.engine->pool}, &err));
    MUST(vs_basin_graph_init(&graph, &s.setup.land, &watershed, VS_ALL_SADDLES, s.engine->pool,
                             &err));
    expect_plain_search(&graph, "with little room");
    plan.memory = 10000;
    MUST_FAIL(vs_watershed_init(&watershed, &plan, (vs_work){.pool = s.engine->pool}, &err),
              VS_ERR_MEMORY, "more basins");
    vs_basin_graph_free(&graph);
    release_sample(&s);
}

Test(watershed, the_selection_of_saddles_is_the_same_in_any_number_of_parts) {
    sample_landscape s = {0};
    prepare_sample(&s, "co2", "host");
    set_up_sample(&s);
    const vs_watershed_plan plan = {&s.setup.land, s.setup.queue, VS_CLOSED, .memory = UINT64_MAX};
    vs_watershed watershed;
    vs_saddle_selection whole, in_parts;
    MUST(vs_watershed_init(&watershed, &plan, (vs_work){.pool = s.engine->pool}, &err));
    MUST(vs_select_saddles(&s.setup.land, &watershed, 1, s.engine->pool, &whole, &err));
    cr_expect(memchr(whole.in_forest, true, watershed.saddle_count) &&
              memchr(whole.in_forest, false, watershed.saddle_count));
    for (size_t parts = 2; parts < 200; parts *= 3) {
        MUST(vs_select_saddles(&s.setup.land, &watershed, parts, s.engine->pool, &in_parts, &err));
        cr_expect_eq(in_parts.cutoff, whole.cutoff);
        cr_expect_arr_eq(in_parts.in_forest, whole.in_forest, watershed.saddle_count);
        free(in_parts.in_forest);
    }
    free(whole.in_forest);
    release_sample(&s);
}

Test(watershed, a_device_without_room_leaves_the_basins_to_the_host) {
    vs_device small = *need_compiling_device();
    small.largest_buffer = 1 << 18;
    sample_landscape s = {0};
    prepare_sample(&s, "co2", small.id);
    s.engine->choice.devices[0] = &small;
    set_up_sample(&s);
    cr_expect(vs_device_is_host(vs_queue_device(s.setup.queue)->device));
    cr_expect_str_eq(s.result->devices.at[0].id, small.id);
    expect_plain_search(&s.setup.graph, "streamed");
    release_sample(&s);
}
