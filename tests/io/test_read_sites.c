/* Sites that coincide, overlap or are partly occupied. */
#include "base/text.h"
#include "support/read_support.h"

static const char *plain(const char *atoms) {
    return cif_text(CUBE, "_space_group_IT_number 1", atoms);
}

static const char *occupied(const char *atoms) {
    return plain(text("_atom_site_occupancy\n%s", atoms));
}

Test(read_sites, labels_give_their_elements) {
    const char *const labels[][2] = {{"Zn1", "Zn"}, {"ZN1", "Zn"}, {"zn1", "Zn"}, {"SI2", "Si"},
                                     {"CL1", "Cl"}, {"O1A", "O"},  {"C_R", "C"},  {"Ow", "O"},
                                     {"OH2", "O"},  {"O-H1", "O"}, {"S(1)", "S"}, {"C1'", "C"},
                                     {"NH4", "N"},  {"D2", "H"},   {"1HW", "H"},  {"Ca1", "Ca"}};
    for (size_t i = 0; i < VS_COUNT(labels); i++)
        expect_read(read_text("x.cif", plain(text("%s 0 0 0", labels[i][0]))),
                    text("%s1", labels[i][1]), NULL);
    expect_read(read_sample("label_CA_carbon_Ca_metal.cif"), "C8 Ca2 Cl2 H4 N4 O8", NULL);
}

Test(read_sites, doubtful_labels_are_announced_and_unknown_ones_refused) {
    expect_read(read_sample("label_only_T1.cif"), "O24 Si12", "'T1' is taken as Si");
    expect_read(read_text("x.cif", plain("Wat1 0 0 0")), "O1", "line 15: the atom 'Wat1'");
    expect_refused("x.cif", plain("Carbon 0 0 0"), "'Carbon' may be Ca or C");
    expect_read(read_text("x.cif", plain("CA1 0 0 0\nZN1 .5 0 0")), "Ca1 Zn1", NULL);
    expect_read(read_text("x.cif", plain("POT 0 0 0\nSOD .5 0 0")), "K1 Na1",
                "'POT' is taken as K");
    expect_read(read_text("x.cif", plain("_atom_site_type_symbol\nM1 0 0 0 CA2+\nM2 .5 0 0 CO")),
                "Ca1 Co1", NULL);
    const char *const unknown[] = {"Q1", "X", "Du1", "M1", "7", "?"};
    for (size_t i = 0; i < VS_COUNT(unknown); i++)
        expect_refused("x.cif", plain(text("%s 0 0 0", unknown[i])), "of no known element");
}

Test(read_sites, copies_merge_within_a_tenth_of_an_angstrom) {
    expect_read(read_text("x.cif", plain("O 0.996 0 1\nO 0.005 1 0")), "O1", NULL);
    expect_read(read_text("x.cif", plain("O 0.996 0 1\nO 0.007 1 0")), "O2", "is 0.11 Å from O");
    expect_read(read_sample("dup_special_rounded.cif"), "C18 N2", NULL);
    expect_read(read_sample("cell_very_skewed.cif"), "O24 Si12", NULL);
}

/* The atoms are 0.06 Å apart, but 3.6 cells along a, so rounding finds the wrong image. */
Test(read_sites, copies_merge_in_a_very_skewed_cell) {
    const char *xyz = "2\nLattice=\"1 0 0 300 5 0 0 0 5\"\nH 0 0 0\nH 0 0.06 0\n";
    expect_read(read_text("x.xyz", xyz), "H1", NULL);
}

Test(read_sites, a_site_close_to_two_others_is_merged_with_the_nearer) {
    const char *rows = "Li 0.393 0 0 0.3\nK 0.407 0 0 0.3\nMg %g 0 0 0.6";
    expect_read(read_text("x.cif", occupied(text(rows, 0.399))), "K1 Mg1", "rather than Li");
    expect_read(read_text("x.cif", occupied(text(rows, 0.401))), "Li1 Mg1", "rather than K");
}

Test(read_sites, a_shared_site_keeps_its_main_element) {
    expect_read(read_text("x.cif", occupied("Al 0 0 0 .25\nSi 0 0 .001 .75")), "Si1",
                "Si (line 17) rather than Al (line 16)");
    expect_read(read_text("x.cif", occupied("Al 0 0 0 .5\nSi 0 0 0 .5")), "Al1", "share a site");
}

Test(read_sites, partial_sites_are_kept_unless_dropped) {
    expect_read(read_sample("occ_disorder.cif"), "C12 H4 N4 O8 Zn2", "partial at 8 of the atoms");
    json_t *major =
        shell_json("voidscope info tests/data/occ_disorder.cif --min-occupancy 0.5 --json");
    cr_expect_eq(number_at(major, "structure.elements.C"), 8);
    json_t *full =
        shell_json("voidscope info tests/data/occ_shared_site.cif --min-occupancy 1 --json");
    cr_expect_eq(number_at(full, "structure.elements.Si"), 12);
    json_decref(major);
    json_decref(full);
    outcome none = shell("voidscope info %s --min-occupancy 0.5",
                         scratch_file("x.cif", occupied("O 0 0 0 .4")));
    cr_expect(none.exit_code == 1 && strstr(none.err, "no atom has an occupancy of 0.5"));
    expect_read(read_text("x.cif", occupied("O 0 0 0 0\nO .5 0 0 0")), "O2", NULL);
    expect_refused("x.cif", occupied("O 0 0 0 -1"), "line 16: the occupancy -1");
}

Test(read_sites, overlaps_draw_a_warning_but_bonds_and_disorder_do_not) {
    expect_read(read_text("x.cif", plain("C 0.97 0 0\nO 0.03 0 0")), "C1 O1",
                "C (line 15) is 0.60 Å from O (line 16)");
    expect_read(read_text("x.cif", plain("H 0 0 0\nH 0.074 0 0\nN .5 0 0\nN .61 0 0")), "H2 N2",
                NULL);
    const vs_structure *split = read_text("x.cif", occupied("C 0 0 0 .6\nC .04 0 0 .4"));
    expect_read(split, "C2", "partial");
    cr_expect_eq(split->warnings.texts.count, 1);
}

Test(read_sites, charges_go_with_each_copy) {
    const vs_structure *read =
        read_text("x.cif", cif_text(CUBE, "_space_group_IT_number 2",
                                    "_atom_site_charge\nO .2 0 0 -0.6\nSi 0 0 0 1.2"));
    cr_assert(read->has_charges && read->atoms.count == 3);
    for (size_t i = 0; i < 3; i++) cr_expect_eq(read->atoms.at[i].charge, i < 2 ? -0.6 : 1.2);
    cr_expect_not(read_sample("fmt_plain.cssr")->has_charges);
}

static const char *lattice_of_atoms(int side, double step, double cell) {
    vs_text made = {0};
    vs_text_add(&made, "Unit_cell: %g %g %g 90 90 90\n", cell, cell, cell);
    for (int a = 0; a < side; a++)
        for (int b = 0; b < side; b++)
            for (int c = 0; c < side; c++)
                vs_text_add(&made, "Ar %.6f %.6f %.6f\n", a * step / cell, b * step / cell,
                            c * step / cell);
    const char *whole = text("%s", made.at);
    free(made.at);
    return whole;
}

Test(read_sites, a_large_cell_is_read_and_a_crowd_refused) {
    expect_read(read_text("x.cuc", lattice_of_atoms(47, 3, 141)), "Ar103823", NULL);
    expect_refused("x.cuc", lattice_of_atoms(14, 0.12, 50), "over 1000 atoms overlap");
}
