/* The search for a saddle point, on energies whose saddle points are known. */
#include "landscape/peaks.h"
#include "support/molecule_support.h"
#include "support/sample_landscape.h"

/* A ridge across x, with a hump at y = 0 and a saddle point of energy 0 on either side of it. A rod
 * passes there if it lies along x, and pulls its centre toward +z as it tilts. */
#define SIDE 0.6
#define HUMP 2.0
#define TOLERANCE 0.001 /* kT, twice what the search may leave to be gained */

static double ridge(const vs_landscape *land, const vs_configuration *at, vec3 gradient[2]) {
    const vec3 r = at->position, axis = at->rotation.row[2];
    const double is_rod = vs_body_in(land)->max_radius > 0, well = r.y * r.y / (SIDE * SIDE) - 1;
    const double off = r.z - is_rod * axis.y;
    if (gradient) {
        gradient[0] = vec(-12 * sin(r.x), 4 * HUMP * well * r.y / (SIDE * SIDE), 200 * off);
        const vec3 by_axis = vec(0, 6 * axis.y - 200 * off, 80 * axis.z);
        gradient[1] = vec_scale(vec_cross(axis, by_axis), is_rod);
    }
    return 12 * (cos(r.x) - 1) + HUMP * well * well + 100 * off * off +
           is_rod * (3 * axis.y * axis.y + 40 * axis.z * axis.z);
}

static vs_landscape landscape_for(const char *gas, vs_poses *poses) {
    vs_probe *probe = probe_of(gas);
    MUST(vs_body_init(&poses->body, probe, &err));
    vs_probe_free(probe);
    return (vs_landscape){.evaluate = ridge, .layout.poses = poses};
}

static vs_saddle_point guess_at(vec3 position, vec3 across) {
    const mat3 along_x = vs_rotated(&VS_IDENTITY, vec(0.1, M_PI / 2 - 0.1, 0.15));
    return (vs_saddle_point){{.configuration = {.position = position, .rotation = along_x}},
                             {{across}}};
}

Test(saddle_search, a_site_and_a_rod_find_the_pass_from_all_around_it) {
    uint64_t random = 5;
    for (int run = 0; run < 40; run++) {
        vs_poses poses = {0};
        const vs_landscape land = landscape_for(run % 2 ? "co2" : "methane", &poses);
        vec3 off, across = vec(1, 0, 0);
        for (int k = 0; k < 3; k++) {
            off.at[k] = 0.4 * next_random(&random) - 0.2;
            across.at[k] += 0.6 * next_random(&random) - 0.3;
        }
        vs_saddle_point saddle = guess_at(vec_add(vec(0, SIDE, 0), off), across);
        cr_assert(vs_find_saddle(&land, &saddle, 2), "run %d", run);
        EXPECT_NEAR(saddle.at.energy, 0, TOLERANCE);
        EXPECT_NEAR(saddle.at.configuration.position.y, SIDE, 0.01);
        EXPECT_NEAR(fabs(saddle.across.parts[0].x), 1, 0.001);
    }
}

Test(saddle_search, a_hump_in_a_mirror_plane_is_no_saddle_point) {
    vs_poses poses = {0};
    const vs_landscape land = landscape_for("methane", &poses);
    vs_saddle_point near = guess_at(vec(0, 0, 0), vec(1, 0, 0)), far = near;
    cr_expect_not(vs_find_saddle(&land, &near, SIDE / 2));
    cr_assert(vs_find_saddle(&land, &far, 2 * SIDE));
    EXPECT_NEAR(far.at.energy, 0, TOLERANCE);
}

Test(saddle_search, a_well_has_a_minimum_but_no_ridge) {
    vs_poses poses = {0};
    const vs_landscape land = landscape_for("methane", &poses);
    const vec3 in_well = vec(M_PI - 0.2, 0.5, 0.1);
    vs_saddle_point minimum = guess_at(in_well, vec(0, 0, 0)),
                    none = guess_at(in_well, vec(1, 0, 0));
    cr_expect_not(vs_find_saddle(&land, &none, 10));
    cr_assert(vs_find_saddle(&land, &minimum, 1));
    EXPECT_NEAR(minimum.at.energy, -24, TOLERANCE);
}

Test(saddle_search, an_end_that_has_slid_over_the_ridge_does_not_hide_it) {
    vs_poses poses = {0};
    const vs_landscape land = landscape_for("methane", &poses);
    for (int is_over = 0; is_over < 2; is_over++) {
        vs_string_image images[3];
        for (int i = 0; i < 3; i++) {
            images[i] =
                guess_at(vec((is_over ? 0.05 : -0.05) - i * VS_FINEST_GAP, SIDE, 0), vec(1, 0, 0))
                    .at;
            images[i].energy = vs_energy_of(&land, &images[i].configuration);
        }
        const vs_string string = {images, 3, 3};
        cr_assert_eq(vs_highest_peak(&string), 0);
        EXPECT_NEAR(vs_peak_at(&string, 0) + vs_doubt_of_peak(&string, &land, 0),
                    is_over ? 0 : images[0].energy, TOLERANCE);
    }
}

/* A window that the splines put too far above the best is dropped without a direct sum. */
Test(saddle_search, the_splines_error_at_high_saddles_is_allowed_for) {
    sample_landscape s = {0};
    set_up_bundled_sample(&s, "LTA", "methane");
    const vs_landscape *land = &s.setup.land;
    const vs_landscape summed = vs_summed_landscape(land, -INFINITY);
    const vs_saddle_list *saddles = &s.setup.graph.saddles;
    int high = 0, beyond = 0, beyond_that_of_low_ones = 0;
    for (const vs_saddle *next = saddles->at; next < saddles->at + saddles->count; next++) {
        const vs_configuration at = vs_grid_configuration(land, next->sides[0], (int3){{0}});
        vs_saddle_point saddle = {{.configuration = at}, {{vec(1, 1, 1)}}};
        if (!vs_find_saddle(land, &saddle, 1) || saddle.at.energy < 50 || saddle.at.energy > 2000)
            continue;
        vs_saddle_point by_sums = saddle;
        if (!vs_find_saddle(&summed, &by_sums, VS_SADDLE_REACH)) continue;
        const double error = fabs(by_sums.at.energy - saddle.at.energy);
        high++;
        beyond += error > vs_spline_error(land, saddle.at.energy);
        beyond_that_of_low_ones += error > vs_spline_error(land, 0);
    }
    cr_expect(!beyond && beyond_that_of_low_ones, "%d and %d of %d", beyond,
              beyond_that_of_low_ones, high);
    release_sample(&s);
}
