/* Nets, molecules, open metal sites and faults, from the bonds. */
#include "support/chemistry_support.h"

static const vs_chemistry *chemistry_of(const char *rows) {
    return prepared(cube_cif("", rows), VS_DISORDER_MAJOR, VS_SOLVENT_KEEP)->info.chemistry;
}

Test(bonds, known_crystals_are_one_sound_net) {
    static const struct {
        const char *name;
        size_t bonds, open_sites;
    } cases[] = {
        {"LTA", 4 * 24, 0}, {"MFI", 4 * 96, 0}, {"ZIF-8", 24 * 13, 0}, {"HKUST-1", 32 * 24, 48}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const vs_structure *structure = read_file(text("structures/%s.cif", cases[i].name), 0);
        const vs_chemistry *c = structure->info.chemistry;
        cr_expect(c->framework_count == 1 && c->interpenetration == 1 && !c->molecule_count, "%s",
                  cases[i].name);
        cr_expect_str_eq(c->frameworks->formula, structure->formula);
        cr_expect_eq(c->open_metal_site_count, cases[i].open_sites, "%s", cases[i].name);
        cr_expect_eq(structure->info.warning_count, 0, "%s", cases[i].name);
        vs_bonded_pair *pairs;
        size_t count;
        MUST(vs_structure_bonds(structure, &pairs, &count, &err));
        cr_expect_eq(count, cases[i].bonds, "%s has %zu", cases[i].name, count);
        for (const vs_bonded_pair *p = pairs; p < pairs + count; p++) {
            const vec3 far = vec_add(structure->atoms.at[p->second].position,
                                     vec(p->image[0], p->image[1], p->image[2]));
            const vec3 way = vec_sub(far, structure->atoms.at[p->first].position);
            EXPECT_NEAR(vec_length(vec_times(way, &structure->cell.vectors)), p->length, 1e-6);
        }
        free(pairs);
    }
}

/* In LaH10 the long reach of lanthanum meets more atoms than in any porous crystal. */
Test(bonds, a_dense_hydride_loses_no_bonds_at_any_origin) {
    for (double origin = 0; origin < 0.5; origin += 0.125) {
        const char *elements[44];
        vec3 positions[44];
        size_t count = 0;
        for (int centring = 0; centring < 4; centring++) {
            const vec3 corner = vec(origin + 0.5 * (centring & 1), origin + 0.5 * (centring >> 1),
                                    origin + 0.5 * (centring == 1 || centring == 2));
            positions[count++] = vec_add(corner, vec(0.5, 0.5, 0.5));
            positions[count++] = vec_add(corner, vec(0.25, 0.25, 0.25));
            positions[count++] = vec_sub(corner, vec(0.25, 0.25, 0.25));
            for (int i = 0; i < 8; i++)
                positions[count++] =
                    vec_step(corner, vec(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1), 0.12);
        }
        for (size_t i = 0; i < count; i++) elements[i] = i % 11 ? "H" : "La";
        vs_structure *structure;
        MUST(vs_structure_new("LaH10", (double[]){5.1, 5.1, 5.1, 90, 90, 90}, count, elements,
                              positions->at, &structure, &err));
        cr_expect_eq(structure->info.chemistry->molecule_count, 0, "at %g", origin);
        vs_structure_free(structure);
    }
}

Test(bonds, an_atom_bonded_to_its_own_images_makes_a_chain_a_layer_or_a_net) {
    for (int dimensionality = 0; dimensionality <= 3; dimensionality++) {
        double cell[] = {5, 5, 5, 90, 90, 90};
        for (int k = 0; k < dimensionality; k++) cell[k] = 1.5;
        vs_structure *structure;
        MUST(vs_structure_new("one", cell, 1, (const char *[]){"C"}, (double[]){0.3, 0.9, 0.5},
                              &structure, &err));
        const vs_chemistry *c = structure->info.chemistry;
        cr_assert_eq(c->framework_count, dimensionality > 0);
        cr_expect_eq(dimensionality ? c->frameworks->dimensionality : 1 - (int)c->molecule_count,
                     dimensionality);
        vs_structure_free(structure);
    }
}

/* Two cubic nets, one through the other's centres. In the body-centred lattice's primitive cell
 * they are one piece. */
Test(bonds, interpenetration_is_the_same_in_the_primitive_cell) {
    const char *shifted = "";
    for (int i = 0; i < 36; i++) {
        double at[3] = {10, 10, 10};
        at[i / 12] += 20.0 * (i % 12) / 12;
        if (i % 12 || !i) shifted = text("%sB %f %f %f\n", shifted, at[0], at[1], at[2]);
    }
    const vs_chemistry *c = chemistry_of(text("%s%s", scaffold(), shifted));
    cr_expect(c->framework_count == 2 && c->interpenetration == 2 && c->frameworks->nets == 1);
    c = read_text("primitive.xyz",
                  text("34\nLattice=\"-10 10 10 10 -10 10 10 10 -10\"\n%s", scaffold()))
            ->info.chemistry;
    cr_expect(c->framework_count == 1 && c->interpenetration == 2 && c->frameworks->nets == 2);
}

Test(bonds, a_metal_is_open_where_a_ligand_is_missing) {
    static const struct {
        const char *ligands;
        size_t open;
    } cases[] = {{"F 1.1 1.1 1.1\nF 1.1 -1.1 -1.1\nF -1.1 1.1 -1.1\nF -1.1 -1.1 1.1\n", 0},
                 {"F 1.1 1.1 1.1\nF 1.1 -1.1 -1.1\nF -1.1 1.1 -1.1\n", 1},
                 {"F 2 0 0\nF -2 0 0\nF 0 2 0\nF 0 -2 0\n", 1},
                 {"F 2 0 -0.2\nF -2 0 -0.2\nF 0 2 -0.2\nF 0 -2 -0.2\nF 0 0 -2.3\n", 1},
                 {"F 0 0 2\nF 0 0 -2\nF 2 0 0\nF -1 1.73 0\nF -1 -1.73 0\n", 0},
                 {"F 2 0 0\nF -2 0 0\nF 0 2 0\nF 0 -2 0\nF 0 0 2\nF 0 0 -2\n", 0}};
    for (size_t i = 0; i < VS_COUNT(cases); i++)
        cr_expect_eq(chemistry_of(text("Zn 0 0 0\n%s", cases[i].ligands))->open_metal_site_count,
                     cases[i].open, "%zu", i);
}

Test(bonds, a_chelating_carboxylates_carbon_is_no_ligand) {
    const vs_chemistry *c =
        chemistry_of("La 0 0 0\nO 2.3 1.1 0\nO 2.3 -1.1 0\nC 2.9 0 0\nH 3.9 0 0\n");
    cr_assert_eq(c->open_metal_site_count, 1);
    cr_expect_eq(c->open_metal_sites->coordination, 2);
}

Test(faults, each_kind_has_its_code) {
    const char *zif = "voidscope info structures/ZIF-8.cif --write '%s' && grep -v '^H[0-9]' '%s'";
    const char *bare = shell(zif, scratch_path("z.cif"), scratch_path("z.cif")).out;
    const vs_structure *structure = read_text("bare.cif", strstr(bare, "data_"));
    cr_expect(strstr(warning_of(structure, "hydrogens_missing"), "72 of the atoms"));
    static const char *const cases[][2] = {
        {"H 10 10 10\n", "coordination"},
        {"Zn 10 10 10\n", "coordination"},
        /* A methyl group on the scaffold, in both of its orientations. */
        {"C 10 0 1.6\nH 10.92 0 1.93\nH 10.46 0.8 1.93\nH 9.54 0.8 1.93\nH 9.08 0 1.93\n"
         "H 9.54 -0.8 1.93\nH 10.46 -0.8 1.93\n",
         "unmarked_disorder"}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        structure = prepared(cube_cif("", text("%s%s", scaffold(), cases[i][0])), VS_DISORDER_MAJOR,
                             VS_SOLVENT_KEEP);
        cr_expect(warning_of(structure, cases[i][1]) && structure->info.warning_count == 1, "%zu",
                  i);
    }
}

Test(bonds, network_writes_them_as_zeopp_does) {
    const char *nets = scratch_path("h.strinfo"), *metals = scratch_path("h.oms");
    cr_assert_eq(
        shell("voidscope network -strinfo '%s' -oms '%s' structures/HKUST-1.cif", nets, metals)
            .exit_code,
        0);
    cr_expect_str_eq(contents_of(metals), text("%s #OMS=  48\n", metals));
    cr_expect(strstr(contents_of(nets),
                     "   1 segments: 1 framework(s) (1D/2D/3D 0 0 1 ) and  0  molecule(s). "
                     "Identified dimensionality of framework(s): 3 \n"));
    const char *wet = scratch_file("wet.cif", cube_cif("", text("%sO 10 10 10\n", scaffold())));
    shell("voidscope network -strinfo '%s' '%s'", nets, wet);
    cr_expect(strstr(contents_of(nets),
                     "   B34O1   2 segments: 1 framework(s) (1D/2D/3D 0 0 1 ) and  1  mol"));
    shell("voidscope network --solvent free -strinfo '%s' '%s'", nets, wet);
    cr_expect(strstr(contents_of(nets), "   B34   1 segments"));
}
