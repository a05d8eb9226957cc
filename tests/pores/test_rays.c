/* Rays against brute force and closed forms. Sampled figures get four standard deviations. */
#include "pores/rays.h"

#include "math/random.h"
#include "support/crystals.h"

#define BINS 4000

typedef struct {
    uint64_t counts[BINS];
    double total;
} histogram;

static vs_engine *engine_with(size_t threads) {
    vs_engine_options how = VS_ENGINE_OPTIONS_INIT;
    how.devices = "host";
    how.threads = threads;
    vs_engine *engine;
    MUST(vs_engine_new(&how, &engine, &err));
    return engine;
}

static histogram rays_of(const vs_result *result, uint64_t samples, size_t bins, size_t threads) {
    vs_engine *engine = engine_with(threads);
    vs_ray_options options = VS_RAY_OPTIONS_INIT;
    options.samples = samples;
    histogram h = {0};
    MUST(vs_result_ray_histogram(engine, result, &options, h.counts, bins, &err));
    for (size_t i = 0; i < bins; i++) h.total += (double)h.counts[i];
    vs_engine_free(engine);
    return h;
}

static void expect_count(double count, double samples, double share) {
    EXPECT_NEAR(count, samples * share, 4 * sqrt(samples * share * (1 - share)));
}

static double path_by_brute_force(const vs_framework *framework, vec3 from, vec3 direction,
                                  double reach) {
    vs_images images = {0};
    MUST(vs_cell_list_gather(&framework->bins, vs_cube(from, reach + framework->largest), &images,
                             &err));
    for (size_t i = 0; i < images.count; i++) {
        vec3 apart = vec_sub(images.at[i].centre, from);
        double along = vec_dot(apart, direction),
               radius = framework->atoms[images.at[i].ball].radius;
        double discriminant = along * along - vec_square(apart) + radius * radius;
        if (discriminant > 0 && along > 0) reach = fmin(reach, along - sqrt(discriminant));
    }
    free(images.at);
    return reach;
}

Test(rays, paths_are_those_of_brute_force) {
    vs_pool *pool;
    MUST(vs_pool_new(1, &pool, &err));
    size_t hits = 0, misses = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        crystal c = random_crystal(seed, &(double){0});
        vs_structure *structure = structure_of(&c);
        vs_radii radii = radii_of(&c);
        vs_framework framework;
        vs_clearance field;
        MUST(vs_framework_init(&framework, structure, &radii, &err));
        MUST(vs_clearance_init(&field, &framework, (vs_work){.pool = pool}, &err));
        uint64_t random = seed;
        for (int i = 0; i < 200; i++) {
            vec3 from = vec_scale(vs_random_direction(&random), 30);
            vec3 direction = i % 10 ? vs_random_direction(&random) : vec(0, -1, 0);
            if (vs_clearance_at(&field, from) <= 0) continue;
            double wanted = path_by_brute_force(&framework, from, direction, 15);
            EXPECT_NEAR(vs_free_path(&field, from, direction, 15), wanted, 1e-9);
            ++*(wanted < 15 ? &hits : &misses);
        }
        vs_clearance_free(&field);
        vs_framework_free(&framework);
        vs_structure_free(structure);
    }
    cr_expect(hits && misses);
    vs_pool_free(pool);
}

/* The mean chord of any space is 4V/S (Cauchy). A random point picks a chord in proportion to its
 * length, so the mean of the rays' reciprocals is S/4V. */
Test(rays, the_mean_chord_in_a_lattice_of_spheres_is_4v_over_s) {
    crystal c = box_crystal(5, 6, 7, 1.8);
    add_atom(&c, 0, 0.1, 0.2, 0.3);
    vs_result *result = analyse(&c, with_probe(0));
    const double area = 4 * M_PI * 1.8 * 1.8, volume = 210 - area * 1.8 / 3;
    histogram h = rays_of(result, 200000, BINS, 2);
    expect_count(h.total, 200000, volume / 210);
    double mean = 0, square = 0;
    for (size_t i = 0; i < BINS; i++) {
        double length = 0.1 * ((double)i + 0.5), share = (double)h.counts[i] / h.total;
        mean += share / length;
        square += share / (length * length);
        if (i < 14) cr_expect_eq(h.counts[i], 0); /* the spheres are 1.4 Å apart or more */
    }
    EXPECT_NEAR(mean, area / (4 * volume), 4 * sqrt((square - mean * mean) / h.total));
    vs_result_free(result);
}

Test(rays, they_start_in_channels_alone_and_do_not_depend_on_threads) {
    vs_result *result = analyse_bundled("DDR", with_probe(1.2));
    const vs_split volume = vs_result_summary(result)->volume;
    const double cell = vs_result_structure(result)->volume, samples = 400001;
    cr_assert(samples * volume.inaccessible / cell > 8 * sqrt(samples * volume.accessible / cell));
    histogram one = rays_of(result, 400001, 1000, 1), three = rays_of(result, 400001, 1000, 3);
    expect_count(one.total, samples, volume.accessible / cell);
    cr_expect_arr_eq(one.counts, three.counts, sizeof one.counts);
    /* With fewer bins, the last takes the rest. */
    histogram few = rays_of(result, 400001, 80, 2);
    cr_expect_arr_eq(one.counts, few.counts, 79 * sizeof *few.counts);
    cr_expect_eq(few.total, one.total);
    vs_result_free(result);
}

Test(rays, none_ends_on_a_point_atom) {
    crystal c = box_crystal(3, 4, 5, 0);
    add_atom(&c, 0, 0, 0, 0);
    vs_result *result = analyse(&c, with_probe(0));
    cr_expect_eq(rays_of(result, 2500, 1000, 2).counts[999], 2500);
    vs_result_free(result);
}

static int cancel(double share, void *user) {
    (void)user;
    return share > 0;
}

Test(rays, bad_requests_are_refused) {
    vs_engine *engine = engine_with(2);
    vs_result *result = analyse_bundled("EDI", with_probe(1));
    const struct {
        uint64_t samples;
        double width;
        size_t bins;
        const char *words;
    } wrong[] = {{0, 0.1, 10, "samples"}, {VS_MAX_RAY_SAMPLES + 1, 0.1, 10, "samples"},
                 {1, 0.1, 0, "0 bins"},   {1, -1, 10, "bins of -1"},
                 {1, NAN, 10, "bins"},    {1, 1001, 10, "at most 10000"}};
    uint64_t counts[10];
    vs_ray_options options = VS_RAY_OPTIONS_INIT;
    options.progress = cancel;
    MUST_FAIL(vs_result_ray_histogram(engine, result, &options, counts, 10, &err), VS_ERR_CANCELLED,
              "");
    for (size_t i = 0; i < VS_COUNT(wrong); i++) {
        options.samples = wrong[i].samples;
        options.bin_width = wrong[i].width;
        MUST_FAIL(vs_result_ray_histogram(engine, result, &options, counts, wrong[i].bins, &err),
                  VS_ERR_ARGUMENT, wrong[i].words);
    }
    vs_result_free(result);

    vs_probe *methane;
    MUST(vs_probe_load("ch4", NULL, &methane, &err));
    vs_options by_energy = VS_OPTIONS_INIT;
    by_energy.probe = methane;
    by_energy.cost = VS_COST_ENERGY;
    result = analyse_bundled("EDI", by_energy);
    MUST_FAIL(vs_result_ray_histogram(engine, result, NULL, counts, 10, &err), VS_ERR_ARGUMENT,
              "hard sphere");
    vs_voronoi_node *nodes;
    MUST_FAIL(vs_result_voronoi_nodes(engine, result, &nodes, &(size_t){0}, &err), VS_ERR_ARGUMENT,
              "hard sphere");
    vs_result_free(result);
    vs_probe_free(methane);
    vs_engine_free(engine);
}
