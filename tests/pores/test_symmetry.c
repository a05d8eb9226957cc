/* A file's symmetry saves work, and must change no result. */
#include "math/random.h"
#include "pores/framework.h"
#include "support/crystals.h"

#define SIZE_ERROR 1e-5 /* as a share of the cell's volume, for areas too */

static size_t order_of(const vs_structure *structure) {
    vs_radii radii = {0};
    vs_radii_built_in("ccdc", radii.of);
    vs_framework framework;
    MUST(vs_framework_init(&framework, structure, &radii, &err));
    const size_t order = framework.symmetry.group.count;
    vs_framework_free(&framework);
    return order;
}

static void expect_as_without_symmetry(vs_structure *structure, double probe) {
    vs_result *with = analyse_on(1, structure, with_probe(probe));
    const size_t count = structure->operators.count;
    structure->operators.count = 0;
    vs_result *without = analyse_on(1, structure, with_probe(probe));
    structure->operators.count = count;
    const vs_summary *got = vs_result_summary(with), *wanted = vs_result_summary(without);
    cr_expect(got->channel_count == wanted->channel_count &&
                  got->pocket_count == wanted->pocket_count,
              "%s, probe %g", structure->name, probe);
    const double slack = SIZE_ERROR * structure->info.volume;
    EXPECT_NEAR(got->included, wanted->included, DIAMETER_ERROR);
    for (int k = 0; k < 3; k++)
        EXPECT_NEAR(got->free_along[k], wanted->free_along[k], DIAMETER_ERROR);
    EXPECT_NEAR(got->volume.accessible, wanted->volume.accessible, slack);
    EXPECT_NEAR(got->volume.inaccessible, wanted->volume.inaccessible, slack);
    EXPECT_NEAR(got->surface.accessible, wanted->surface.accessible, slack);
    EXPECT_NEAR(got->surface.inaccessible, wanted->surface.inaccessible, slack);
    vs_result_free(with);
    vs_result_free(without);
}

Test(symmetry, real_crystals_give_the_same_with_and_without_it) {
    static const struct {
        const char *name;
        size_t order;
    } cases[] = {{"EDI", 8}, {"HEU", 8}, {"LTA", 48}, {"MFI", 8}, {"HKUST-1", 192}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        vs_structure *structure;
        MUST(vs_structure_read(text("structures/%s.cif", cases[i].name), NULL, &structure, &err));
        cr_expect_eq(order_of(structure), cases[i].order, "%s", cases[i].name);
        expect_as_without_symmetry(structure, 0.7);
        expect_as_without_symmetry(structure, 1.825);
        vs_structure_free(structure);
    }
}

/* Screw axes, glide planes, centring and skewed axes, with some atoms on special positions. */
static vs_structure *random_in_group(uint64_t seed) {
    static const char *const groups[][2] = {{"P 21 21 21", "7 8 9 90 90 90"},
                                            {"C 1 2/c 1", "12 7 9 90 111 90"},
                                            {"P 61", "8 8 11 90 90 120"},
                                            {"I -4 2 d", "11 11 9 90 90 90"},
                                            {"P a -3", "11 11 11 90 90 90"}};
    const char *const *group = groups[seed % VS_COUNT(groups)];
    const char *sites = seed % 2 ? "K 0 0 0\n" : "";
    for (int i = 0; i < 3; i++) {
        const double x = vs_next_random(&seed), y = vs_next_random(&seed);
        sites = text("%s%c %.4f %.4f %.4f\n", sites, "CHS"[i], x, y, vs_next_random(&seed));
    }
    const char *cif = text("data_random\nloop_ _cell_length_a _cell_length_b _cell_length_c "
                           "_cell_angle_alpha _cell_angle_beta _cell_angle_gamma\n%s\n"
                           "_symmetry_space_group_name_H-M '%s'\nloop_ _atom_site_type_symbol "
                           "_atom_site_fract_x _atom_site_fract_y _atom_site_fract_z\n%s",
                           group[1], group[0], sites);
    vs_structure *structure;
    MUST(vs_structure_read(scratch_file("random.cif", cif), NULL, &structure, &err));
    return structure;
}

Test(symmetry, so_do_random_crystals) {
    uint64_t symmetric = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        vs_structure *structure = random_in_group(seed);
        symmetric += order_of(structure) > 0;
        expect_as_without_symmetry(structure, 0.2 + 0.15 * (double)(seed % 7));
        vs_structure_free(structure);
    }
    /* Atoms that fall close together are merged, which breaks the symmetry. */
    cr_expect_gt(2 * symmetric, seed_count());
}

Test(symmetry, operators_that_do_not_hold_exactly_are_not_used) {
    vs_structure *structure;
    MUST(vs_structure_read("structures/MFI.cif", NULL, &structure, &err));
    structure->atoms.at[100].position.x += 1e-7;
    cr_expect_eq(order_of(structure), 0);
    vs_structure_free(structure);
}

/* The two kinds of atom are 7.05 Å apart, which is the grown atoms' diameter. */
Test(symmetry, balls_that_just_touch_keep_their_whole_surface) {
    const double radius = 1.7 + 1.825;
    const char *cif = "data_touching\n_cell_length_a 14.1 _cell_length_b 14.1 _cell_length_c 14.1\n"
                      "_cell_angle_alpha 90 _cell_angle_beta 90 _cell_angle_gamma 90\n"
                      "_symmetry_space_group_name_H-M 'F m -3 m'\nloop_ _atom_site_type_symbol "
                      "_atom_site_fract_x _atom_site_fract_y _atom_site_fract_z\n"
                      "C 0 0 0\nC 0.5 0.5 0.5\n";
    vs_structure *structure;
    MUST(vs_structure_read(scratch_file("touching.cif", cif), NULL, &structure, &err));
    cr_expect_eq(order_of(structure), 192);
    vs_result *result = analyse_on(1, structure, with_probe(1.825));
    const vs_summary *got = vs_result_summary(result);
    const double slack = SIZE_ERROR * structure->info.volume;
    EXPECT_NEAR(got->surface.accessible, 8 * 4 * M_PI * radius * radius, slack);
    EXPECT_NEAR(got->volume.accessible, pow(14.1, 3) - 8 * 4 * M_PI / 3 * pow(radius, 3), slack);
    vs_result_free(result);
    vs_structure_free(structure);
}
