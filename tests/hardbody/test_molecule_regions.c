/* What must hold of any molecule's channels, pockets and blocking spheres. */
#include "math/random.h"
#include "math/rotation.h"
#include "support/crystals.h"
#include "support/molecule_support.h"

static vs_options with_molecule(const vs_probe *probe, double spacing) {
    vs_options options = VS_OPTIONS_INIT;
    options.probe = probe;
    options.spacing = spacing;
    return options;
}

static vs_probe *probe_with(size_t count, const vs_ball *atoms, const char *joints) {
    const char *list = "";
    for (const vs_ball *at = atoms; at < atoms + count; at++)
        list = text("%s{\"position\": [%.12f, %.12f, %.12f], \"radius\": %.12f},", list,
                    at->centre.x, at->centre.y, at->centre.z, at->radius);
    return probe_of(text("{\"atoms\": [%s], \"joints\": [%s]}", list, joints));
}

static int dimensionality_of(vs_result *result) {
    int most = 0;
    for (size_t i = 0; vs_result_channel(result, i); i++)
        most = VS_MAX(most, vs_result_channel(result, i)->dimensionality);
    vs_result_free(result);
    return most;
}

static double volume_of(const vs_result *result) {
    return vs_result_summary(result)->volume.accessible +
           vs_result_summary(result)->volume.inaccessible;
}

/* Four standard deviations of a sphere's volume if it is counted on a grid. Each of the S / h²
 * cells on its surface is off by h³ / √12. The sphere's own surface and volume are closed forms. */
static double counting_error(const vs_result *sphere, double spacing) {
    const vs_split *surface = &vs_result_summary(sphere)->surface;
    return 4 * spacing * spacing * sqrt((surface->accessible + surface->inaccessible) / 12);
}

Test(molecules, one_atom_agrees_with_the_sphere) {
    for (uint64_t seed = 0; seed < seed_count() / 4; seed++) {
        double radius;
        crystal c = random_crystal(seed, &radius);
        vs_probe *atom = probe_with(1, &(vs_ball){vec(1, 2, 3), radius}, "");
        vs_result *sphere = analyse(&c, with_probe(radius)),
                  *molecule = analyse(&c, with_molecule(atom, 0.2));
        const vs_summary *wanted = vs_result_summary(sphere), *got = vs_result_summary(molecule);
        cr_expect(got->molecule && got->channel_count == wanted->channel_count &&
                      got->pocket_count == wanted->pocket_count,
                  "seed %lu: %zu channels and %zu pockets, not %zu and %zu", seed,
                  got->channel_count, got->pocket_count, wanted->channel_count,
                  wanted->pocket_count);
        EXPECT_NEAR(got->volume.accessible, wanted->volume.accessible, counting_error(sphere, 0.2));
        EXPECT_NEAR(volume_of(molecule), volume_of(sphere), counting_error(sphere, 0.2));
        cr_expect_eq(dimensionality_of(molecule), dimensionality_of(sphere), "seed %lu", seed);
        vs_probe_free(atom);
    }
}

/* Four atoms on a square make each window, so its radius is known. Windows lie on the grid's lines
 * here, so a step through an atom would show. The manual calls a channel certain, so the smallest
 * excess must close it. On the other side the margin is half the 0.01 Å of the manual's table. */
Test(molecules, a_window_tells_a_hair_too_large_from_a_hair_smaller) {
    crystal c = box_crystal(4.5, 4.5, 4.5, 1.7);
    add_atom(&c, 0, 0.5, 0.5, 0.5);
    double window = 4.5 / sqrt(2) - 1.7;
    for (int side = -1; side <= 1; side += 2) {
        double radius = window + side * (side > 0 ? 0.0005 : 0.005);
        vs_probe *pair =
            probe_with(2, (vs_ball[]){{vec(0, 0, 0), radius}, {vec(0.7, 0, 0), radius}}, "");
        cr_expect_eq(dimensionality_of(analyse(&c, with_molecule(pair, 0.3))), side > 0 ? 0 : 3);
        vs_probe_free(pair);
    }
}

/* The same window, of which the warning must know within 0.1 Å on either side, and no farther. */
Test(molecules, warn_near_a_threshold) {
    crystal c = box_crystal(4.5, 4.5, 4.5, 1.7);
    add_atom(&c, 0, 0.5, 0.5, 0.5);
    for (int step = -3; step <= 3; step += 2) {
        double radius = 4.5 / sqrt(2) - 1.7 + 0.05 * step;
        vs_probe *pair =
            probe_with(2, (vs_ball[]){{vec(0, 0, 0), radius}, {vec(0.7, 0, 0), radius}}, "");
        vs_result *result = analyse(&c, with_molecule(pair, 0.3));
        cr_expect_eq(warns(result, "larger in radius would close"), step == -1, "step %d", step);
        cr_expect_eq(warns(result, "smaller in radius would open"), step == 1, "step %d", step);
        vs_result_free(result);
        vs_probe_free(pair);
    }
}

/* A rod of like atoms passes a flat window wherever one of them does. With the 0.0005 Å of the
 * manual to spare, no configuration of a grid lies in the window, wherever the grid falls. */
Test(molecules, a_tight_window_is_found_from_any_origin) {
    const double radius = 5 / sqrt(2) - 1.7 - 0.0005;
    vs_probe *rod = probe_with(
        3, (vs_ball[]){{vec(-0.4, 0, 0), radius}, {vec(0, 0, 0), radius}, {vec(0.4, 0, 0), radius}},
        "");
    for (uint64_t seed = 0; seed < 8; seed++) {
        uint64_t random = seed;
        double x = vs_next_random(&random), y = vs_next_random(&random),
               z = vs_next_random(&random);
        crystal c = box_crystal(5, 5, 5, 1.7);
        add_atom(&c, 0, x, y, z);
        vs_result *result = analyse(&c, with_molecule(rod, 0.3));
        cr_expect_eq(vs_result_summary(result)->pocket_count, 0, "seed %lu", seed);
        cr_expect_eq(dimensionality_of(result), 3, "seed %lu", seed);
    }
    vs_probe_free(rod);
}

Test(molecules, pass_where_their_enclosing_sphere_does_and_not_where_their_largest_atom_cannot) {
    size_t bounded[2] = {0};
    for (uint64_t seed = 100; seed < 100 + seed_count() / 4; seed++) {
        double radius;
        crystal c = random_crystal(seed, &radius);
        vs_ball atoms[3] = {{vec(0, 0, 0), radius},
                            {vec(0.6 * radius, 0, 0), 0.6 * radius},
                            {vec(0, 0.4 * radius, 0), 0.8 * radius}};
        vs_probe *probe = probe_with(2 + seed % 2, atoms, "");
        vs_options options = with_molecule(probe, 0.35);
        options.angle_step = 45;
        vs_result *molecule = analyse(&c, options), *inner = analyse(&c, with_probe(radius));
        vs_result *outer = analyse(&c, with_probe(probe->info.radius));
        cr_expect(volume_of(molecule) <= volume_of(inner) + counting_error(inner, 0.35) &&
                  volume_of(molecule) >= volume_of(outer) - counting_error(outer, 0.35));
        int got = dimensionality_of(molecule), most = dimensionality_of(inner),
            least = dimensionality_of(outer);
        cr_expect(least <= got && got <= most, "seed %lu: %d is not from %d to %d", seed, got,
                  least, most);
        bounded[0] += least > 0;
        bounded[1] += most < 3;
        vs_probe_free(probe);
    }
    cr_expect(bounded[0] && bounded[1]);
}

/* All that a result says of the crystal. */
static json_t *findings_of(vs_result *result) {
    char *whole;
    MUST(vs_result_json(result, 0, &whole, &err));
    json_t *document = json_loads(whole, 0, NULL);
    for (const char *const *key = (const char *[]){"settings", "devices", "timings", NULL}; *key;
         key++)
        json_object_del(document, *key);
    free(whole);
    vs_result_free(result);
    return document;
}

Test(molecules, turning_the_probe_in_its_file_changes_nothing) {
    crystal c = box_crystal(4.2, 4.4, 4.9, 1.7);
    add_atom(&c, 0, 0.1, 0.2, 0.3);
    vs_ball atoms[4] = {
        {vec(-0.3, 0.6, 0), 1.1}, {vec(0, 0, 0), 1.3}, {vec(0.8, 0, 0), 1.2}, {vec(1, 0, 0.6), 1}};
    mat3 rotation = vs_rotation_about(vec_unit(vec(1, -2, 3)), 2.1);
    for (size_t count = 2; count <= 4; count++) {
        json_t *findings[2];
        for (int turned = 0; turned < 2; turned++) {
            vs_probe *probe = probe_with(
                count, atoms, count < 4 ? "" : "{\"kind\": \"torsion\", \"atoms\": [0, 1, 2, 3]}");
            vs_options options = with_molecule(probe, 0.4);
            options.angle_step = 40;
            findings[turned] = findings_of(analyse(&c, options));
            for (size_t i = 0; i < 4; i++)
                atoms[i].centre = vec_add(vec_times(atoms[i].centre, &rotation), vec(3, 1, 2));
            vs_probe_free(probe);
        }
        cr_expect(number_at(*findings, "grid.open_points") > 0 &&
                      json_equal(findings[0], findings[1]),
                  "%zu atoms", count);
        json_decref(findings[0]);
        json_decref(findings[1]);
    }
}

Test(molecules, threads_slabs_and_culling_change_nothing) {
    vs_probe *probe = probe_of("n2");
    vs_structure *structure;
    MUST(vs_structure_read("structures/LTA.cif", NULL, &structure, &err));
    vs_options options = with_molecule(probe, 0.4);
    json_t *alone = findings_of(analyse_on(1, structure, options));
    options.kernel = VS_KERNEL_ALL_ATOMS;
    json_t *shared = findings_of(analyse_on(5, structure, options));
    cr_expect(json_at(alone, "channels.0") && json_at(alone, "blocking_spheres.0") &&
              json_equal(alone, shared));
    json_decref(alone);
    json_decref(shared);
    vs_structure_free(structure);
    vs_probe_free(probe);
}

static void expect_in_tube(const char *tube, const char *probe, size_t channels, size_t pockets) {
    json_t *result =
        shell_json(text("voidscope analyze tests/data/%s.cif --probe tests/data/%s.json "
                        "--device host --spacing 0.6 --angle-step 15 --json",
                        tube, probe));
    cr_expect(json_array_size(json_at(result, "channels")) == channels &&
                  json_array_size(json_at(result, "pockets")) == pockets,
              "%s in %s", probe, tube);
    if (channels) EXPECT_NEAR(number_at(result, "channels.0.dimensionality"), 1, 0);
    json_decref(result);
}

Test(molecules, a_rod_sticks_in_the_zigzag_and_a_hinged_probe_gets_round) {
    expect_in_tube("straight", "ell", 0, 0);
    expect_in_tube("zigzag", "hinge", 1, 0);
    json_t *rod = shell_json(
        "voidscope analyze tests/data/zigzag.cif --probe tests/data/rod.json --device host --json");
    cr_expect(!json_at(rod, "channels.0") && json_array_size(json_at(rod, "pockets")) == 4);
    json_decref(rod);
}

static int stop_halfway(double share, void *most) {
    return (*(double *)most = fmax(*(double *)most, share)) > 0.5;
}

Test(molecules, can_be_cancelled) {
    vs_probe *probe = probe_of("n2");
    vs_structure *structure;
    vs_engine *engine;
    vs_result *result;
    double most = 0;
    vs_options options = with_molecule(probe, 0.5);
    options.progress = stop_halfway;
    options.progress_user = &most;
    MUST(vs_structure_read("structures/LTA.cif", NULL, &structure, &err));
    MUST(vs_engine_new(NULL, &engine, &err));
    MUST_FAIL(vs_analyze(engine, structure, &options, &result, &err), VS_ERR_CANCELLED,
              "cancelled");
    /* It must stop in the same pass, the labelling of bricks, which ends at 0.675. */
    cr_expect_lt(most, 0.7);
    vs_engine_free(engine);
    vs_structure_free(structure);
    vs_probe_free(probe);
}

static bool is_blocked(const vs_result *result, const vs_reduced_cell *reduced, const vec3 *sites,
                       size_t count) {
    const vs_sphere *sphere;
    for (size_t s = 0; (sphere = vs_result_sphere(result, s)); s++) {
        for (size_t i = 0; i < count; i++) {
            vec3 apart = vec_sub(vs_fractional(reduced, sites[i]),
                                 vec(sphere->centre[0], sphere->centre[1], sphere->centre[2]));
            apart = vec_sub(apart, int3_vec(int3_nearest(apart)));
            if (vec_length(vec_times(apart, &reduced->cell)) < sphere->radius) return true;
        }
    }
    return false;
}

typedef struct {
    double fitting, trapped, trapped_and_blocked, free_and_blocked; /* Å³ */
} insertions;

/* Three binomial standard deviations of a volume that insertions found. */
static double sampling_error(double volume, const vs_structure *structure, int trials) {
    return 3 * sqrt(volume * (structure->cell.volume - volume) / trials);
}

/* As a Monte Carlo code would, off the grid, within half a cell of the origin. */
static insertions insert(const vs_result *result, const vs_structure *structure,
                         const vs_radii *radii, const vs_probe *probe, int trials,
                         bool (*is_trapped)(const vs_reduced_cell *, const vec3 *sites)) {
    insertions sums = {0};
    vs_framework framework;
    vs_clearance field;
    vs_body body;
    vs_work work = {0};
    MUST(vs_pool_new(1, &work.pool, &err));
    MUST(vs_framework_init(&framework, structure, radii, &err));
    MUST(vs_clearance_init(&field, &framework, work, &err));
    MUST(vs_body_init(&body, probe, &err));
    const vs_reduced_cell *reduced = &framework.reduced;
    for (uint64_t random = 1, trial = 0; trial < (uint64_t)trials; trial++) {
        vs_configuration configuration = vs_random_configuration(&body, &random);
        vec3 at, sites[VS_MAX_SITES];
        for (int k = 0; k < 3; k++) at.at[k] = vs_next_random(&random) - 0.5;
        configuration.position = vec_times(at, &reduced->cell);
        vs_place_atoms(&body, &configuration, sites, NULL);
        size_t fitting = 0;
        while (fitting < body.count &&
               vs_clearance_at(&field, sites[fitting]) > body.sites[fitting].radius)
            fitting++;
        if (fitting < body.count) continue;
        bool blocked = is_blocked(result, reduced, sites, body.count);
        double share = reduced->volume / trials;
        sums.fitting += share;
        if (is_trapped(reduced, sites)) sums.trapped += share;
        if (blocked)
            *(is_trapped(reduced, sites) ? &sums.trapped_and_blocked : &sums.free_and_blocked) +=
                share;
    }
    vs_clearance_free(&field);
    vs_framework_free(&framework);
    vs_pool_free(work.pool);
    return sums;
}

static bool in_sodalite_cage(const vs_reduced_cell *reduced, const vec3 *sites) {
    (void)reduced;
    return vec_length(*sites) < 2.5;
}

Test(molecules, insertions_find_the_same_volume_and_are_blocked_only_in_the_cage) {
    vs_probe *probe = probe_of("water");
    vs_structure *structure;
    vs_radii *radii;
    MUST(vs_structure_read("structures/LTA.cif", NULL, &structure, &err));
    MUST(vs_radii_load("ccdc", &radii, &err));
    vs_options options = with_molecule(probe, 0.35);
    options.angle_step = 45;
    vs_result *result = analyse_on(2, structure, options);
    insertions sums = insert(result, structure, radii, probe, 150000, in_sodalite_cage);
    EXPECT_NEAR(volume_of(result), sums.fitting, sampling_error(sums.fitting, structure, 150000));
    cr_expect(sums.trapped > 0 && sums.trapped_and_blocked == sums.trapped &&
              sums.free_and_blocked == 0 && vs_result_summary(result)->unblocked == 0);
    vs_result_free(result);
    vs_radii_free(radii);
    vs_structure_free(structure);
    vs_probe_free(probe);
}

static bool straddles_a_side(const vs_reduced_cell *reduced, const vec3 *sites) {
    vec3 first = vs_fractional(reduced, sites[0]), second = vs_fractional(reduced, sites[1]);
    return floor(first.x) != floor(second.x) || floor(first.y) != floor(second.y);
}

/* Cages have wide windows along c, and narrow ones at their sides. A pair of atoms slides along c,
 * or is caught with one atom on each side of a narrow window, where free ones may be too. */
Test(molecules, what_shares_space_with_free_molecules_is_left_and_reported) {
    crystal c = box_crystal(5, 5, 3.6, 1.7);
    add_atom(&c, 0, 0, 0, 0);
    vs_probe *pair = probe_with(2, (vs_ball[]){{vec(0, 0, 0), 1.4}, {vec(3.1, 0, 0), 1.4}}, "");
    vs_structure *structure = structure_of(&c);
    vs_radii radii = radii_of(&c);
    vs_result *result = analyse(&c, with_molecule(pair, 0.15));
    const vs_summary *summary = vs_result_summary(result);
    /* Only one insertion in 6000 is trapped. */
    insertions sums = insert(result, structure, &radii, pair, 2000000, straddles_a_side);
    cr_expect(summary->channel_count == 1 && summary->pocket_count == 2 &&
              warns(result, "not blocked"));
    cr_expect(sums.trapped > 0 && sums.free_and_blocked == 0);
    EXPECT_NEAR(summary->volume.inaccessible, sums.trapped,
                sampling_error(sums.trapped, structure, 2000000));
    /* A share of about 330 insertions has a standard deviation of 0.027 at the most. */
    EXPECT_NEAR(summary->unblocked, 1 - sums.trapped_and_blocked / sums.trapped, 0.05);
    vs_result_free(result);
    vs_structure_free(structure);
    vs_probe_free(pair);
}

/* Most of this cell's bricks are free and share their rows, those cut short by the cell too. A
 * molecule of one atom has the volume of the sphere, and the cage in the corner is a pocket. */
Test(molecules, empty_space_counts_whole_and_joins_what_borders_on_it) {
    crystal c = box_crystal(30.3, 29.5, 31.1, 1.7);
    for (int corner = 0; corner < 8; corner++)
        add_atom(&c, 0, (corner & 1 ? 2 : -2) / 30.3, (corner & 2 ? 2 : -2) / 29.5,
                 (corner & 4 ? 2 : -2) / 31.1);
    vs_probe *atom = probe_with(1, &(vs_ball){vec(0, 0, 0), 1.3}, "");
    vs_result *sphere = analyse(&c, with_probe(1.3)),
              *molecule = analyse(&c, with_molecule(atom, 0.3));
    const vs_summary *got = vs_result_summary(molecule);
    cr_expect(got->channel_count == 1 && got->pocket_count == 1);
    EXPECT_NEAR(got->volume.accessible, vs_result_summary(sphere)->volume.accessible,
                counting_error(sphere, 0.3));
    cr_expect_eq(dimensionality_of(molecule), 3);
    vs_result_free(sphere);
    vs_probe_free(atom);
}
