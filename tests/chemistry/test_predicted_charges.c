/* The model of DDEC charges. */
#include "support/chemistry_support.h"

static vs_structure *predicted(const vs_structure *structure) {
    vs_structure *charged;
    MUST(vs_structure_with_charges(structure, "predict", NULL, &charged, &err));
    return charged;
}

/* DDEC gives HKUST-1 about +0.9 on copper, −0.57 on oxygen and +0.13 on hydrogen. */
Test(predicted_charges, are_neutral_equal_on_equivalent_atoms_and_near_ddec) {
    vs_structure *structure = predicted(read_file("structures/HKUST-1.cif", 0));
    double net = 0, of_site[16] = {0};
    for (size_t i = 0; i < structure->atoms.count; i++) {
        const vs_atom *atom = &structure->atoms.at[i];
        const double charge = vs_structure_charge(structure, i);
        cr_assert_lt(atom->site, VS_COUNT(of_site));
        if (of_site[atom->site] != 0) cr_assert_eq(charge, of_site[atom->site]);
        net += of_site[atom->site] = charge;
        if (atom->element != VS_CARBON)
            EXPECT_NEAR(charge,
                        atom->element == VS_HYDROGEN ? 0.13
                        : atom->element == VS_OXYGEN ? -0.57
                                                     : 0.9,
                        0.1);
    }
    EXPECT_NEAR(net, 0, 1e-9);
    cr_expect(isnan(vs_structure_charge(structure, structure->atoms.count)));
    vs_structure_free(structure);
}

static const char *zif_as_xyz(void) {
    cr_assert_eq(
        shell("voidscope info structures/ZIF-8.cif --write '%s'", scratch_path("z.xyz")).exit_code,
        0);
    return contents_of(scratch_path("z.xyz"));
}

Test(predicted_charges, are_refused_far_from_the_data) {
    const char *zif = zif_as_xyz();
    const char *const cases[][2] = {
        {replaced(zif, "\nZn ", "\nPu "), "too few MOFs with Pu"},
        {replaced(zif, "\nN ", "\nB "), "bonded unlike any"},
        {replaced(replaced(zif, "\nH ", "\nHe "), "\nHe ", "\nAr "), "too few MOFs with Ar"},
        {shell("sed '/^H /d; 1s/.*/156/' '%s'", scratch_path("z.xyz")).out, "lacks hydrogens"},
        {text("%sO 0 0 0 O9\n", replaced(zif, "276\n", "277\n")), "--solvent all removes it"}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        vs_structure *charged;
        MUST_FAIL(vs_structure_with_charges(read_text("x.xyz", cases[i][0]), "predict", NULL,
                                            &charged, &err),
                  VS_ERR_INPUT, cases[i][1]);
        cr_expect_null(charged);
    }
}

Test(predicted_charges, are_what_auto_falls_back_on_and_can_be_saved) {
    const char *saved = scratch_path("q.xyz"),
               *options = "--cost energy --probe n2 --spacing 0.6 --measure none --json";
    cr_assert_eq(shell("voidscope info structures/ZIF-8.cif --charges predict --write '%s'", saved)
                     .exit_code,
                 0);
    cr_expect(strstr(contents_of(saved), "initial_charges"));
    json_t *automatic = shell_json(text("voidscope analyze structures/ZIF-8.cif %s", options)),
           *from_file = shell_json(text("voidscope analyze '%s' %s", saved, options));
    cr_expect_str_eq(json_string_value(json_at(automatic, "settings.charges")), "predicted");
    cr_expect_str_eq(json_string_value(json_at(from_file, "settings.charges")), "structure");
    EXPECT_NEAR(number_at(automatic, "adsorption.henry_unblocked") /
                    number_at(from_file, "adsorption.henry_unblocked"),
                1, 0.01);
    json_decref(automatic);
    json_decref(from_file);
}
