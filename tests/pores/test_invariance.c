/* What must not depend on how a crystal is given or how the work is shared. */
#include "support/crystals.h"

static int least_dimensionality(const vs_result *result) {
    int least = 4;
    for (size_t i = 0; vs_result_channel(result, i); i++)
        least = VS_MIN(least, vs_result_channel(result, i)->dimensionality);
    return least;
}

static void expect_alike(const vs_result *first, const vs_result *second, size_t copies,
                         uint64_t seed) {
    const vs_summary *a = vs_result_summary(first), *b = vs_result_summary(second);
    /* Each of the two results may err as the manual allows, with up to 40 atoms in a cell. */
    double rounding = 2 * 8 * ROUNDING_ERROR;
    cr_assert_eq(b->pocket_count, copies * a->pocket_count, "seed %d", (int)seed);
    cr_expect_eq(least_dimensionality(first), least_dimensionality(second), "seed %d", (int)seed);
    cr_expect(b->channel_count >= a->channel_count &&
              b->channel_count <= copies * a->channel_count);
    EXPECT_NEAR(b->included, a->included, 2 * DIAMETER_ERROR);
    EXPECT_NEAR(b->free, a->free, 2 * DIAMETER_ERROR);
    EXPECT_NEAR(b->included_along_free, a->included_along_free, 2 * DIAMETER_ERROR);
    EXPECT_NEAR(b->surface.accessible / (double)copies, a->surface.accessible, rounding);
    EXPECT_NEAR(b->surface.inaccessible / (double)copies, a->surface.inaccessible, rounding);
    EXPECT_NEAR(b->volume.accessible / (double)copies, a->volume.accessible, rounding);
    EXPECT_NEAR(b->volume.inaccessible / (double)copies, a->volume.inaccessible, rounding);
    /* Pockets are sorted by radii rounded to 1e-4 Å, so those that close may change places. */
    for (size_t i = 0; i < b->pocket_count; i++)
        EXPECT_NEAR(vs_result_pocket(second, i)->included,
                    vs_result_pocket(first, i / copies)->included, 2e-4 + 2 * DIAMETER_ERROR);
}

typedef void change(crystal *c, vs_options *options, uint64_t *seed);

static void try_on_random_crystals(change *apply) {
    size_t with_both = 0, dimensionalities = 0;
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        vs_options options = with_probe(0);
        crystal c = random_crystal(seed, &options.probe_radius);
        size_t atoms = c.count;
        vs_result *before = analyse(&c, options);
        apply(&c, &options, &(uint64_t){seed});
        vs_result *after = analyse(&c, options);
        expect_alike(before, after, c.count / atoms, seed);
        with_both += vs_result_channel(before, 0) && vs_result_pocket(before, 0);
        dimensionalities |= 1U << least_dimensionality(before);
        vs_result_free(before);
        vs_result_free(after);
    }
    cr_expect(with_both > 10 && dimensionalities == 0x1e, "the crystals are too much alike");
}

static void change_spacing(crystal *c, vs_options *options, uint64_t *seed) {
    (void)c;
    options->spacing = (const double[]){0.1, 0.3, 2, 50}[*seed % 4];
}
Test(invariance, spacing) { try_on_random_crystals(change_spacing); }

static void shift_origin(crystal *c, vs_options *options, uint64_t *seed) {
    (void)options;
    for (int k = 0; k < 3; k++) {
        double shift = 6 * next_random(seed) - 3;
        for (size_t i = 0; i < c->count; i++) c->positions[i].at[k] += shift;
    }
}
Test(invariance, origin) { try_on_random_crystals(shift_origin); }

static void change_setting(crystal *c, vs_options *options, uint64_t *seed) {
    (void)options;
    static const int settings[][3][3] = {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}},
                                         {{1, 1, 0}, {0, 1, 0}, {-1, 2, 1}},
                                         {{2, 1, 1}, {3, 2, 1}, {1, 1, 1}},
                                         {{1, 0, 0}, {7, 1, 0}, {0, -3, 1}}};
    *c = in_other_cell(c, settings[*seed % 4]);
}
Test(invariance, setting) { try_on_random_crystals(change_setting); }

static void make_supercell(crystal *c, vs_options *options, uint64_t *seed) {
    (void)options;
    static const int supercells[][3][3] = {{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}},
                                           {{1, 0, 0}, {0, 3, 0}, {0, 0, 1}},
                                           {{1, 1, 0}, {-1, 1, 0}, {0, 1, 2}}};
    *c = in_other_cell(c, supercells[*seed % 3]);
}
Test(invariance, supercell) { try_on_random_crystals(make_supercell); }

Test(invariance, atoms_given_twice_or_hidden_in_others) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        vs_options options = with_probe(0);
        crystal c = random_crystal(seed, &options.probe_radius);
        c.radii[2] = 0.3;
        vs_result *before = analyse(&c, options);
        for (size_t i = 0, count = c.count; i < count; i++) {
            vec3 at = c.positions[i];
            add_atom(&c, i % 2 ? c.kinds[i] : 2, at.x + (c.kinds[i] == 0 && i % 2 == 0 ? 0.02 : 0),
                     at.y, at.z);
        }
        vs_result *after = analyse(&c, options);
        expect_alike(before, after, 1, seed);
        vs_result_free(before);
        vs_result_free(after);
    }
}

/* All of a result but what tells how it was computed. */
static json_t *findings(const char *before, const char *options) {
    json_t *document = shell_json(
        text("%s voidscope analyze structures/DDR.cif --probe 1.4 --spacing 0.15 --json %s", before,
             options));
    cr_assert(json_at(document, "channels.2") && json_at(document, "pockets.8"));
    json_object_del(document, "settings");
    json_object_del(document, "devices");
    json_object_del(document, "timings");
    return document;
}

Test(invariance, threads_slabs_and_instruction_sets_change_no_digit) {
    static const char *const ways[][2] = {{"", "--threads 2"},
                                          {"", "--threads 7"},
                                          {"", "--threads 3 --memory 11M --device host"},
                                          {"VOIDSCOPE_SIMD=avx2", ""},
                                          {"VOIDSCOPE_SIMD=portable", ""}};
    json_t *first = findings("", "--threads 1");
    for (size_t i = 0; i < VS_COUNT(ways); i++) {
        json_t *other = findings(ways[i][0], ways[i][1]);
        cr_expect(json_equal(first, other), "%s %s", ways[i][0], ways[i][1]);
        json_decref(other);
    }
    json_decref(first);
}
