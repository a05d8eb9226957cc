/* Structures from arrays, and probes and force fields from texts, against their files. */
#include "model/forcefield.h"
#include "support/read_support.h"

static const char *const elements[] = {"Si", "8", "O"};
static const double positions[] = {0.1, 0.2, 0.3, 1.5, 0.5, -0.5, 0.8, 0.1, 0.1};

static vs_atom_arrays three_atoms(void) {
    return (vs_atom_arrays){.size = sizeof(vs_atom_arrays),
                            .name = "three",
                            .vectors = {{0, 10, 0}, {10, 0, 0}, {0, 0, 10}},
                            .atom_count = 3,
                            .elements = elements,
                            .positions = positions};
}

static const char *warning_of(const vs_structure *structure, const char *code) {
    for (size_t i = 0; i < structure->info.warning_count; i++)
        if (strcmp(structure->info.warning_codes[i], code) == 0) return structure->info.warnings[i];
    return "";
}

Test(arrays_and_texts, arrays_give_what_extended_xyz_gives) {
    vs_atom_arrays atoms = three_atoms();
    atoms.charges = (const double[]){1.5, -0.75, -0.75};
    atoms.occupancies = (const double[]){1, 1.2, 0.5};
    atoms.is_open[2] = 1;
    vs_read_options options = VS_READ_OPTIONS_INIT;
    options.disorder = VS_DISORDER_ALL;
    vs_structure *made;
    MUST(vs_structure_from_arrays(&atoms, &options, &made, &err));
    const vs_structure *read =
        read_text("three.xyz", "3\nLattice=\"0 10 0 10 0 0 0 0 10\" pbc=\"T T F\" "
                               "Properties=species:S:1:pos:R:3:charge:R:1:occupancy:R:1\n"
                               "Si 2 1 3 1.5 1\nO 5 15 -5 -0.75 1.2\nO 1 8 1 -0.75 0.5\n");
    expect_same_atoms(made, read, 1e-9);
    cr_expect(vs_cell_is_left_handed(&made->cell));
    cr_expect_eq(vs_structure_charge(made, 0), 1.5);
    cr_assert_eq(made->info.warning_count, read->info.warning_count);
    for (size_t i = 0; i < made->info.warning_count; i++)
        cr_expect_str_eq(made->info.warning_codes[i], read->info.warning_codes[i]);
    cr_expect_str_eq(text("line 2: %s", warning_of(made, "not_periodic")),
                     warning_of(read, "not_periodic"));
    cr_expect(strstr(warning_of(made, "partial_occupancy"), "O (index 2)"));
    cr_expect_str_eq(made->info.path, "");
    vs_structure_free(made);
}

Test(arrays_and_texts, arrays_are_prepared_as_the_options_say) {
    vs_atom_arrays atoms = three_atoms();
    atoms.elements = (const char *const[]){"T", "O", "O"};
    atoms.occupancies = (const double[]){1, 1, 0.6};
    vs_read_options options = VS_READ_OPTIONS_INIT;
    options.elements = "T=Al";
    options.min_occupancy = 0.7;
    vs_structure *made;
    MUST(vs_structure_from_arrays(&atoms, &options, &made, &err));
    cr_expect_str_eq(made->info.formula, "Al1 O1");
    cr_expect_str_eq(warning_of(made, "not_periodic"), "");
    cr_expect(isnan(vs_structure_charge(made, 0)));
    vs_structure_free(made);
}

#define REFUSED(field, value, status, words)                                                       \
    do {                                                                                           \
        vs_atom_arrays atoms = three_atoms();                                                      \
        vs_structure *made;                                                                        \
        atoms.field = value;                                                                       \
        MUST_FAIL(vs_structure_from_arrays(&atoms, NULL, &made, &err), status, words);             \
        cr_expect_null(made);                                                                      \
    } while (0)

Test(arrays_and_texts, bad_arrays_are_refused_with_the_atoms_index) {
    const char *const unknown[] = {"Si", "Xx", "O"}, *const missing[] = {"Si", "O", NULL};
    const double not_finite[9] = {0, 0, NAN}, negative[] = {1, -1, 1}, far[9] = {[3] = 1e9};
    REFUSED(elements, unknown, VS_ERR_INPUT, "three: index 1: 'Xx' is no element");
    REFUSED(elements, missing, VS_ERR_INPUT, "index 2: '' is no element");
    REFUSED(positions, not_finite, VS_ERR_INPUT, "index 0: the atom's position");
    REFUSED(positions, far, VS_ERR_INPUT, "index 1: the atom lies further off");
    REFUSED(positions, NULL, VS_ERR_ARGUMENT, "both elements and positions");
    REFUSED(charges, not_finite, VS_ERR_INPUT, "index 2: the atom's charge");
    REFUSED(occupancies, not_finite, VS_ERR_INPUT, "index 2: the atom's occupancy");
    REFUSED(occupancies, negative, VS_ERR_INPUT, "index 1: the occupancy -1 is below 0");
    REFUSED(atom_count, 0, VS_ERR_INPUT, "no atoms");
    REFUSED(atom_count, VS_MAX_ATOMS + 1, VS_ERR_INPUT, "more atoms than the limit");
    REFUSED(vectors[2][2], 0, VS_ERR_INPUT, "cell");
    REFUSED(vectors[2][2], NAN, VS_ERR_INPUT, "cell");
    REFUSED(size, 0, VS_ERR_ARGUMENT, "");
}

Test(arrays_and_texts, a_probes_text_is_read_as_its_file_is) {
    const char *json = "{\"atoms\": [{\"position\": [0, 0, 0], \"element\": \"N\"},"
                       "{\"position\": [0, 0, 1.1], \"epsilon\": 36, \"sigma\": 3.31}]}";
    vs_probe *made, *read;
    MUST(vs_probe_read_text("mine.json", text("%s and more", json), strlen(json), NULL, &made,
                            &err));
    MUST(vs_probe_load(scratch_file("mine.json", json), NULL, &read, &err));
    cr_expect_arr_eq(made->sites, read->sites, sizeof made->sites);
    cr_expect_str_eq(made->info.name, "mine");
    vs_probe_free(made);
    vs_probe_free(read);

    /* A batch identifies only a probe that has a path by its values. */
    MUST(vs_probe_read_text(NULL, json, strlen(json), NULL, &made, &err));
    cr_expect_str_eq(made->info.path, "probe");
    vs_probe_free(made);
    MUST_FAIL(vs_probe_read_text("mine", "{}", 2, NULL, &made, &err), VS_ERR_INPUT,
              "mine: \"atoms\"");
    MUST_FAIL(vs_probe_read_text("mine", NULL, 0, NULL, &made, &err), VS_ERR_INPUT, "empty");
    cr_expect_null(made);
}

Test(arrays_and_texts, a_force_fields_text_has_its_files_rules_and_hash) {
    const char *json = "{\"PseudoAtoms\": [{\"name\": \"O\", \"charge\": -0.75}], \"CutOff\": 9,"
                       "\"SelfInteractions\": [{\"name\": \"O\", \"parameters\": [53, 3.3]}]}";
    vs_forcefield *made, *read, *other;
    MUST(vs_forcefield_read_text("mine", json, strlen(json), &made, &err));
    MUST(vs_forcefield_load(scratch_file("force_field.json", json), &read, &err));
    MUST(vs_forcefield_read_text("mine", replaced(json, "53", "54"), strlen(json), &other, &err));
    vs_typing typing;
    MUST(vs_find_type(made, "", 8, "framework's", &typing, &err));
    cr_expect(typing.rule->well.epsilon == 53 && typing.pseudo_atom->charge == -0.75);
    cr_expect(made->cutoff == 9 && !made->built_in);
    cr_expect_str_eq(made->hash, read->hash);
    cr_expect_str_neq(made->hash, other->hash);
    vs_forcefield_free(made);
    vs_forcefield_free(read);
    vs_forcefield_free(other);

    MUST_FAIL(vs_forcefield_read_text("UFF", json, strlen(json), &made, &err), VS_ERR_ARGUMENT,
              "built-in");
    MUST_FAIL(vs_forcefield_read_text("mine", "{}", 2, &made, &err), VS_ERR_INPUT,
              "mine: a force field");
    cr_expect_null(made);
}
