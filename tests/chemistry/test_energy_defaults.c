/* The force field, guest model and charges that a job gets when it names none. */
#include <math.h>

#include "chemistry/model_selection.h"
#include "chemistry/zeolite.h"
#include "potential/interactions.h"
#include "support/read_support.h"

static const char *string_at(json_t *document, const char *path) {
    const char *value = json_string_value(json_at(document, path));
    return value ? value : "(absent)";
}

static vs_structure *bundled(const char *name) {
    vs_structure *structure;
    MUST(vs_structure_read(text("structures/%s.cif", name), NULL, &structure, &err));
    return structure;
}

/* LTA with every n-th silicon replaced, and with some more atoms in the middle of its large
 * cage. */
static vs_structure *substituted_lta(const char *element, size_t every, const char *const *guests) {
    vs_structure *silica = bundled("LTA"), *made;
    const char *elements[80];
    double positions[80][3];
    size_t count = 0, silicons = 0;
    for (; (elements[count] = vs_structure_atom(silica, count, positions[count])); count++)
        if (strcmp(elements[count], "Si") == 0 && silicons++ % every == 0)
            elements[count] = element;
    for (size_t i = 0; guests && guests[i]; i++, count++) {
        elements[count] = guests[i];
        positions[count][0] = positions[count][1] = 0.5;
        positions[count][2] = 0.4 + 0.12 * (double)i;
    }
    MUST(vs_structure_new("made", silica->info.cell, count, elements, *positions, &made, &err));
    vs_structure_free(silica);
    return made;
}

/* Frees the structure. */
static vs_zeolite_kind kind_of(vs_structure *structure) {
    vs_zeolite_kind kind;
    MUST(vs_classify_zeolite(structure, &kind, &err));
    vs_structure_free(structure);
    return kind;
}

Test(energy_defaults, zeolites_are_told_from_mofs_by_their_bonds) {
    cr_expect_eq(kind_of(bundled("MFI")), VS_PURE_SILICA);
    cr_expect_eq(kind_of(bundled("ZIF-8")), VS_NOT_A_ZEOLITE);
    cr_expect_eq(kind_of(substituted_lta("Al", 2, (const char *[]){"Na", NULL})), VS_OTHER_ZEOLITE);
    cr_expect_eq(kind_of(substituted_lta("Ge", 1, NULL)), VS_OTHER_ZEOLITE);
    /* A template's carbon does not make a MOF, and aluminium does not make a zeolite. */
    cr_expect_eq(kind_of(substituted_lta("P", 2, (const char *[]){"C", "N", "C", NULL})),
                 VS_OTHER_ZEOLITE);
    vs_structure *carboxylate = bundled("HKUST-1");
    for (size_t i = 0; i < carboxylate->atoms.count; i++)
        if (carboxylate->atoms.at[i].element == 29) carboxylate->atoms.at[i].element = 13;
    carboxylate->element_counts[13] = carboxylate->element_counts[29];
    carboxylate->element_counts[29] = 0;
    cr_expect_eq(kind_of(carboxylate), VS_NOT_A_ZEOLITE);
}

/* Sodalite, whose twelve T sites are the `rows` of a label, a position, a type and an occupancy. */
static vs_zeolite_kind kind_of_sodalite(const char *formula, const char *rows) {
    const char *cif = cif_text(
        "8.965 8.965 8.965 90 90 90",
        text("_space_group_IT_number 229\n_chemical_formula_sum '%s'", formula),
        text("_atom_site_type_symbol\n_atom_site_occupancy\nO1 0 .3535 .3535 O 1\n%s", rows));
    vs_zeolite_kind kind;
    MUST(vs_classify_zeolite(read_text("x.cif", cif), &kind, &err));
    return kind;
}

Test(energy_defaults, aluminium_that_no_atom_shows_still_makes_an_aluminosilicate) {
    cr_expect_eq(kind_of_sodalite("?", "T1 .25 .5 0 Si 1"), VS_PURE_SILICA);
    cr_expect_eq(kind_of_sodalite("C4 H12 N O24 Si12", "T1 .25 .5 0 ? 1"), VS_PURE_SILICA);
    cr_expect_eq(kind_of_sodalite("?", "T1 .25 .5 0 Si .5\nT2 .25 .5 0 Al .5"), VS_OTHER_ZEOLITE);
    cr_expect_eq(kind_of_sodalite("?", "T1 .25 .5 0 '0.8Si + 0.2Al' 1"), VS_OTHER_ZEOLITE);
    cr_expect_eq(kind_of_sodalite("Al P O4", "T1 .25 .5 0 ? 1"), VS_OTHER_ZEOLITE);
    cr_expect_eq(kind_of_sodalite("Al Si O4", "Si1 .25 .5 0 Si 1"), VS_OTHER_ZEOLITE);
}

Test(energy_defaults, cations_do_not_outvote_a_zeolite_s_framework) {
    /* These positions in the cage stand for 16 and 12 atoms, against the 12 T atoms. */
    const char *const guests[] = {"Zn1 .1 .1 .1 Zn 1", "Al2 .2 0 0 Al .25", "Al2 .2 0 0 Al .5"};
    for (size_t i = 0; i < VS_COUNT(guests); i++)
        cr_expect_eq(kind_of_sodalite("?", text("T1 .25 .5 0 Si 1\n%s", guests[i])),
                     VS_OTHER_ZEOLITE, "%s", guests[i]);
    /* Just under two thirds, and a metal that has a ligand. */
    cr_expect_eq(kind_of_sodalite("?", "T1 .25 .5 0 Si 1\nAl2 .2 0 0 Al .51"), VS_NOT_A_ZEOLITE);
    cr_expect_eq(kind_of_sodalite("?", "T1 .25 .5 0 Si 1\nZn1 .25 0 0 Zn 1\nN1 0 0 0 N 1"),
                 VS_NOT_A_ZEOLITE);
}

/* RASPA2's Widom insertion gives 4.058e-6 ± 0.5 % with TraPPE-zeo; see docs/energy.md. The bound is
 * three times that error. */
Test(energy_defaults, silica_takes_trappe_zeo_and_a_gas_s_blocks_come_from_its_energy) {
    const char *block = scratch_path("DDR.block");
    json_t *result = shell_json(
        text("voidscope analyze structures/DDR.cif --probe methane --block %s --json", block));
    cr_expect_str_eq(string_at(result, "settings.cost"), "energy");
    cr_expect_str_eq(string_at(result, "settings.forcefield"), "trappe-zeo");
    cr_expect_str_eq(string_at(result, "settings.probe_model"), "TraPPE-UA");
    EXPECT_NEAR(number_at(result, "adsorption.henry") / 4.058e-6, 1, 0.015);
    cr_expect_eq(json_array_size(json_at(result, "channels")), 3);
    cr_expect_eq(strtol(contents_of(block), NULL, 10), 9);
    json_decref(result);
    const char *const geometric[] = {"", "--probe 1.825", "--probe methane --cost hard"};
    for (size_t i = 0; i < VS_COUNT(geometric); i++) {
        result = shell_json(
            text("voidscope analyze structures/DDR.cif %s --block %s --json", geometric[i], block));
        cr_expect_str_eq(string_at(result, "settings.cost"), "hard");
        cr_expect_eq(number_at(result, "settings.probe"), 1.825);
        json_decref(result);
    }
}

Test(energy_defaults, a_mof_takes_uff_and_another_zeolite_is_refused) {
    vs_options options = VS_OPTIONS_INIT;
    vs_model_selection s;
    vs_structure *mof = bundled("ZIF-8"), *zeolite = substituted_lta("Al", 2, NULL);
    MUST(vs_select_model(&s, mof, &options, &err));
    cr_expect_str_eq(s.forcefield->source, "uff");
    vs_model_selection_free(&s);
    MUST_FAIL(vs_select_model(&s, zeolite, &options, &err), VS_ERR_INPUT, "--forcefield uff");
    vs_model_selection_free(&s);
    vs_structure_free(mof);
    vs_structure_free(zeolite);
}

/* For CO2 in LTA whose file has these charges: oxygen's charge as selected, or the refusal. */
static const char *charges_for(const char *forcefield, const char *asked, double silicon,
                               double oxygen) {
    vs_structure *structure = bundled("LTA");
    size_t an_oxygen = 0;
    for (size_t i = 0; i < structure->atoms.count; i++) {
        bool is_oxygen = structure->atoms.at[i].element == 8;
        structure->atoms.at[i].charge = is_oxygen ? oxygen : silicon;
        if (is_oxygen) an_oxygen = i;
    }
    structure->has_charges = silicon != 0;
    vs_forcefield *ff;
    vs_probe *co2;
    MUST(vs_forcefield_load(forcefield, &ff, &err));
    MUST(vs_probe_load("co2", NULL, &co2, &err));
    vs_options options = VS_OPTIONS_INIT;
    options.forcefield = ff;
    options.probe = co2;
    options.charges = asked;
    vs_model_selection s;
    vs_error err;
    const char *said =
        vs_select_model(&s, structure, &options, &err) ? text("%s", err.message)
        : !s.charges.of_atoms
            ? "none"
            : text("%s %g", vs_charge_source_name(s.charges.source), s.charges.of_atoms[an_oxygen]);
    vs_model_selection_free(&s);
    vs_probe_free(co2);
    vs_forcefield_free(ff);
    vs_structure_free(structure);
    return said;
}

Test(energy_defaults, charges_are_the_force_field_s_or_believable_or_asked_for) {
    const struct {
        const char *forcefield, *asked;
        double silicon, oxygen;
        const char *wanted;
    } cases[] = {
        {"auto", NULL, 4, -2, "forcefield -0.75"},
        {"trappe-zeo", "auto", 2.05, -1.025, "forcefield -0.75"},
        {"trappe-zeo", "file", 4, -2, "structure -2"},
        {"trappe-zeo", "none", 4, -2, "none"},
        {"uff", NULL, 2.05, -1.025, "structure -1.025"},
        {"uff", NULL, 1.5, -0.75, "structure -0.75"},
        {"uff", NULL, 2, -1, "structure -1"},
        {"uff", NULL, 0.002, -0.001, "all but zero"},
        {"uff", NULL, 0, 0, "--charges none"},
        {"uff", NULL, 4, -2, "formal"},
        {"uff", NULL, 4.6, -2.3, "not plausible, with Si at +4.60 e"},
        {"uff", NULL, 2.05, -0.9, "far from neutral, at +6 e"},
        {"uff", "file", 0, 0, "file has none"},
        {"uff", "forcefield", 2.05, -1.025, "force field uff has none"},
        {"uff", "file,forcefield,none", 0, 0, "none"},
        {"trappe-zeo", "file,forcefield,none", 0, 0, "forcefield -0.75"},
        {"uff", "eqeq", 0, 0, "not 'eqeq'"},
    };
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const char *got =
            charges_for(cases[i].forcefield, cases[i].asked, cases[i].silicon, cases[i].oxygen);
        bool is_refusal = strlen(got) > 30;
        cr_expect(is_refusal ? strstr(got, cases[i].wanted) && strcmp(cases[i].wanted, "none") != 0
                             : strcmp(got, cases[i].wanted) == 0,
                  "case %zu: %s", i, got);
    }
}

Test(energy_defaults, formal_charges_are_passed_over_though_some_are_fractions) {
    /* ZIF-8 is Zn(C4H5N2)2, and each set is neutral. */
    const struct {
        double zinc, nitrogen, carbon, hydrogen;
        bool is_formal;
    } cases[] = {{2, -0.5, 0, 0, true},         {1.3, -0.325, 0, 0, true},
                 {2, -0.2, -0.15, 0, true},     {2, -1.0 / 6, -1.0 / 6, 0, true},
                 {1, -0.5, 0, 0.1, false},      {2, -0.6, -0.1, 0.12, false},
                 {0.7, -0.3, -0.1, 0.13, false}};
    vs_structure *zif = bundled("ZIF-8");
    vs_probe *co2;
    MUST(vs_probe_load("co2", NULL, &co2, &err));
    vs_options options = VS_OPTIONS_INIT;
    options.probe = co2;
    zif->has_charges = true;
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        for (vs_atom *atom = zif->atoms.at; atom < zif->atoms.at + zif->atoms.count; atom++)
            atom->charge = atom->element == VS_HYDROGEN   ? cases[i].hydrogen
                           : atom->element == VS_CARBON   ? cases[i].carbon
                           : atom->element == VS_NITROGEN ? cases[i].nitrogen
                                                          : cases[i].zinc;
        vs_model_selection s;
        MUST(vs_select_model(&s, zif, &options, &err));
        cr_expect_eq(s.charges.source, cases[i].is_formal ? VS_CHARGES_PREDICTED : VS_CHARGES_FILE,
                     "case %zu", i);
        cr_expect(!cases[i].is_formal || strstr(*s.warnings.texts.at, "look formal"), "case %zu",
                  i);
        vs_model_selection_free(&s);
    }
    vs_probe_free(co2);
    vs_structure_free(zif);
}

/* The reference is an analysis of classical helium, with barriers refined off the grid. The bound
 * is the 0.1 % of a Henry coefficient that the manual treats as negligible. Returns the share that
 * is sealed. */
static double expect_accessible_helium(const char *structure) {
    const char *command =
        text("voidscope analyze %s --cost energy --spacing 0.3 --device host --json", structure);
    json_t *methane = shell_json(command),
           *helium = shell_json(text("%s --probe helium --quantum none", command));
    double share =
        number_at(helium, "adsorption.henry") / number_at(helium, "adsorption.henry_unblocked");
    EXPECT_NEAR(number_at(methane, "adsorption.void_fraction_accessible") /
                    number_at(methane, "adsorption.void_fraction"),
                share, 1e-3);
    json_decref(methane);
    json_decref(helium);
    return 1 - share;
}

Test(energy_defaults, the_accessible_void_fraction_leaves_out_sealed_pockets) {
    cr_expect_gt(expect_accessible_helium("structures/DDR.cif"), 0.2);
    /* Cubic cages of carbon, whose windows fall from about 22 to 9 kT as the cubes grow. */
    for (int step = 0; step < 7; step++) {
        double edge = 4.7 + 0.04 * step, half = edge / 2 + 0.1;
        const char *cage =
            text("3\nLattice=\"%g 0 0 0 %g 0 0 0 %g\"\nC %g 0.1 0.1\nC 0.1 %g 0.1\nC 0.1 0.1 %g\n",
                 edge, edge, edge, half, half, half);
        double sealed = expect_accessible_helium(scratch_file("cage.xyz", cage));
        if (step % 6 == 0) EXPECT_NEAR(sealed, step == 0, 1e-3);
    }
    outcome run = shell("voidscope analyze structures/DDR.cif --cost energy --spacing 0.3");
    json_t *result =
        shell_json("voidscope analyze structures/DDR.cif --cost energy --spacing 0.3 --json");
    double accessible = number_at(result, "adsorption.void_fraction_accessible");
    cr_expect(strstr(run.out, text("void fraction %.4g;", accessible)), "%s", run.out);
    json_decref(result);
}

/* The values are those of RASPA2's and aiida-lsmo's tables, which differ by 1e-4 in the constant
 * that turns kcal/mol into kelvin. */
Test(energy_defaults, dreiding_has_its_published_wells_and_says_where_it_takes_uff_s) {
    static const struct {
        const char *element;
        double epsilon, sigma;
    } wells[] = {{"H", 7.64893, 2.84642},  {"B", 47.8058, 3.58141},  {"C", 47.8562, 3.47299},
                 {"N", 38.9492, 3.26256},  {"O", 48.1581, 3.03315},  {"F", 36.4834, 3.0932},
                 {"Al", 155.998, 3.91105}, {"Si", 155.998, 3.80414}, {"P", 161.03, 3.69723},
                 {"S", 173.107, 3.59032},  {"Cl", 142.562, 3.51932}, {"Br", 186.191, 3.51905},
                 {"I", 256.668, 3.69723},  {"Ca", 25.1636, 3.0932},  {"Zn", 27.6799, 4.04468},
                 {"Cu", 2.5161, 3.11369},  {"Zr", 34.7221, 2.78317}};
    vs_forcefield *ff;
    MUST(vs_forcefield_load("DREIDING", &ff, &err));
    for (size_t i = 0; i < VS_COUNT(wells); i++) {
        vs_typing typing;
        MUST(vs_find_type(ff, "", vs_element_number(wells[i].element), "", &typing, &err));
        EXPECT_NEAR(typing.rule->well.epsilon / wells[i].epsilon, 1, 2e-4);
        EXPECT_NEAR(typing.rule->well.sigma, wells[i].sigma, 2e-4);
        cr_expect_eq(typing.rule->is_fallback, i >= VS_COUNT(wells) - 2, "%s", wells[i].element);
    }
    vs_forcefield_free(ff);
    json_t *result = shell_json("voidscope analyze structures/HKUST-1.cif --cost energy --json "
                                "--forcefield dreiding --spacing 0.4 --measure none --device host");
    cr_expect_str_eq(string_at(result, "warning_codes.0"), "uff_fallback");
    cr_expect(strstr(string_at(result, "warnings.0"), "for Cu, so"));
    cr_expect_eq(json_array_size(json_at(result, "settings.atom_types")), 4);
    for (int i = 0; i < 4; i++) {
        json_t *type = json_at(result, text("settings.atom_types.%d", i));
        bool is_copper = strcmp(string_at(type, "type"), "Cu") == 0;
        cr_expect_str_eq(string_at(type, "fallback"), is_copper ? "uff" : "(absent)");
    }
    json_decref(result);
}
