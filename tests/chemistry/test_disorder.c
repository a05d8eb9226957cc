/* The ordered arrangement that is taken of a disordered crystal. */
#include "support/chemistry_support.h"

#define MIRRORS "-x,y,z\nx,-y,z\n-x,-y,z\nx,y,-z\n-x,y,-z\nx,-y,-z\n-x,-y,-z"

/* Also checks that the rows' order does not matter, and that nothing impossible is left. */
static const vs_structure *ordered(const char *operators, const char *rows) {
    const vs_structure *structure =
        prepared(cube_cif(operators, rows), VS_DISORDER_MAJOR, VS_SOLVENT_KEEP);
    const char *lines[128];
    size_t count = 0;
    for (const char *row = rows; *row; row += strcspn(row, "\n") + 1)
        lines[count++] = text("%.*s\n", (int)strcspn(row, "\n"), row);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        const char *shuffled = "";
        uint64_t state = seed;
        for (size_t left = count; left; left--) {
            const size_t pick = (size_t)(next_random(&state) * (double)left);
            const char *line = lines[pick];
            lines[pick] = lines[left - 1];
            lines[left - 1] = line;
            shuffled = text("%s%s", shuffled, line);
        }
        expect_same_atoms(
            prepared(cube_cif(operators, shuffled), VS_DISORDER_MAJOR, VS_SOLVENT_KEEP), structure,
            1e-3);
    }
    cr_expect(!warning_of(structure, "unmarked_disorder") && !warning_of(structure, "overlap"),
              "%s", rows);
    return structure;
}

static const vs_structure *on_scaffold(const char *operators, const char *rows) {
    return ordered(operators, text("%s%s", scaffold(), rows));
}

static size_t labelled(const vs_structure *structure, const char *label) {
    size_t count = 0;
    for (size_t i = 0; i < structure->atoms.count; i++)
        count += strcmp(structure->atoms.at[i].label, label) == 0;
    return count;
}

Test(disorder, the_major_group_of_each_assembly_is_taken) {
    const char *rows =
        "Br1A 5 0 2 0.3 A 1\nBr1B 5 2 0 0.7 A 2\nCl1A 0 5 2 0.5 B 1\nCl1B 2 5 0 0.5 B 2\n";
    const vs_structure *structure = on_scaffold("", rows);
    cr_expect(labelled(structure, "Br1B") && labelled(structure, "Cl1A"));
    expect_read(structure, "B34 Br1 Cl1", "dropped are Br1 Cl1 at Br1A, Cl1B");
    cr_expect_str_eq(structure->info.chemistry->dropped, "Br1 Cl1");
    expect_read(
        prepared(cube_cif("", text("%s%s", scaffold(), rows)), VS_DISORDER_ALL, VS_SOLVENT_KEEP),
        "B34 Br2 Cl2", "they count as whole atoms");
}

Test(disorder, shelx_parts_pair_up_without_assemblies_or_occupancies) {
    const vs_structure *structure = on_scaffold(
        "", "Br1A 5 0 2 0.3 . 1\nBr1B 5 2 0 0.7 . 2\nCl1A 0 5 2 0.6 . 1\nCl1B 2 5 0 0.4 . 2\n"
            "F1A 1.4 0 5 0.55 . 3\nF1B 0 1.4 5 0.45 . 4\n");
    cr_expect(labelled(structure, "Br1B") && labelled(structure, "Cl1A") &&
              labelled(structure, "F1A"));
    cr_expect_str_eq(structure->formula, "B34 Br1 Cl1 F1");
    cr_expect_str_eq(on_scaffold("", "Br1A 5 0 2 1 A 1\nCl1B 5 2 0 1 A 2\n")->formula, "B34 Br1");
    cr_expect_str_eq(on_scaffold("", "Br1 5 0 2\nCl1? 5 2 0\n")->formula, "B34 Br1");
}

/* A linker along x, whose ring is turned by an angle either way from the plane z = 10. */
static const char *linker(double degrees, double occupancy) {
    const double y = cos(degrees * M_PI / 180), z = sin(degrees * M_PI / 180);
    return text("F1 2.75 10 10\nC1 1.39 10 10 1\nC2 0.695 %f %f %g\nH2 1.17 %f %f %g\n",
                10 + 1.2 * y, 10 + 1.2 * z, occupancy, 10 + 2.02 * y, 10 + 2.02 * z, occupancy);
}

Test(disorder, a_ring_about_a_mirror_becomes_one_flat_ring) {
    for (int degrees = 8; degrees <= 45; degrees += 6) {
        const vs_structure *structure = on_scaffold(MIRRORS, linker(degrees, 0.5));
        cr_assert_str_eq(structure->formula, "B34 C6 F2 H4", "%d°: %s", degrees,
                         structure->formula);
        double sense = 0;
        for (size_t i = 0; i < structure->atoms.count; i++) {
            const vs_atom *atom = &structure->atoms.at[i];
            if (atom->label[1] == '2' && atom->element != VS_BORON)
                sense += copysign(1, (atom->position.y - 0.5) * (atom->position.z - 0.5));
        }
        cr_expect_eq(fabs(sense), 8, "%d°", degrees);
    }
}

Test(disorder, a_substituent_on_four_places_goes_once_on_each_ring) {
    const char *rows = "";
    for (int ring = 0; ring < 3; ring++) {
        const int z = 4 + 5 * ring;
        rows = text("%sF1 2.75 10 %d\nC1 1.39 10 %d\nC2 0.695 11.2 %d\nH2 1.17 12.02 %d 0.75\nCl2 "
                    "1.56 12.7 %d 0.25\n",
                    rows, z, z, z, z, z);
    }
    const vs_chemistry *c = on_scaffold("-x,y,z\nx,-y,z\n-x,-y,z", rows)->info.chemistry;
    cr_assert_eq(c->molecule_count, 1);
    cr_expect_str_eq(c->molecules->formula, "C6 Cl1 F2 H3");
}

Test(disorder, a_rotor_keeps_one_staggered_set) {
    static const char *const ends[] = {"H", "F"};
    for (int i = 0; i < 2; i++) {
        const char *rows = "C1 10 0 1.6\n";
        const double length = i ? 1.33 : 0.98;
        for (int k = 0; k < 6; k++)
            rows =
                text("%s%s1 %f %f %f 0.5\n", rows, ends[i], 10 + 0.94 * length * cos(k * M_PI / 3),
                     0.94 * length * sin(k * M_PI / 3), 1.6 + length / 3);
        cr_expect_str_eq(on_scaffold("", rows)->formula, text("B34 C1 %s3", ends[i]));
    }
}

Test(disorder, guests_and_ions_are_as_many_as_their_occupancies_give) {
    static const char *const cases[][2] = {{"O1 5 5 5 0.5\n", "B34 O4"},
                                           {"O1 5 5 5 0.75\n", "B34 O6"},
                                           {"O1 5 5 5 0.2\n", "B34"},
                                           {"Na1 5 5 5 0.125\n", "B34 Na1"},
                                           {"O1 9.6 9.6 5 0.24\n", "B34 O2"},
                                           {"Na1 9.2 9.2 5 0.25\n", "B34 Na2"},
                                           {"C1 5 5 5 0.5\nO1 6.4 5 5 0.5\n", "B34 C4 O4"}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const vs_structure *structure = on_scaffold(MIRRORS, cases[i][0]);
        cr_expect_str_eq(structure->formula, cases[i][1], "%zu: %s", i, structure->formula);
        cr_expect_leq(structure->info.chemistry->molecule_count, 1);
    }
}

Test(disorder, a_molecule_about_a_centre_stays_whole_with_or_without_occupancies) {
    static const char *const occupancies[] = {"0.5", "1"};
    for (size_t i = 0; i < VS_COUNT(occupancies); i++) {
        const char *o = occupancies[i];
        const char *cif = cube_cif(
            "-x,-y,-z", text("%sC1 8.9 10.3 10 %s\nC2 10.36 10.3 10 %s\nN1 11.5 10.3 10 %s\n",
                             scaffold(), o, o, o));
        cr_expect_str_eq(prepared(cif, VS_DISORDER_MAJOR, VS_SOLVENT_FREE)->info.chemistry->removed,
                         "C2 N1", "%s", o);
    }
}

Test(disorder, without_groups_the_more_occupied_place_is_taken_everywhere) {
    const vs_structure *structure = on_scaffold(
        MIRRORS, "Cl1A 5 1.3 1.3 0.31\nCl1B 5.5 1.2 1.2 0.19\nO1A 5 5 5 0.6\nO1B 5.8 5 5 0.4\n");
    cr_expect(labelled(structure, "O1A") == 8 && !labelled(structure, "O1B"));
    cr_expect(labelled(structure, "Cl1A") == 4 && !labelled(structure, "Cl1B"));
}

Test(disorder, a_linker_that_is_mostly_there_is_kept_everywhere) {
    const vs_structure *structure =
        ordered(MIRRORS, "Zn1 3 5 5\nZn2 8 5 5\nN1 4.93 5 5 0.8\nC1 6.07 5 5 0.8\n");
    cr_expect_str_eq(structure->formula, "C8 N8 Zn16");
    cr_expect(strstr(warning_of(structure, "disorder"), "more than the occupancies give"));
}

Test(disorder, occupancies_that_are_weights_mean_full_sites) {
    const char *rows = "Zn1 0 0 0 0.125\nO1 2 0 0 0.25\nO2 0 2 0 0.25\nO3 0 0 2 0.25\nC1 5 5 5 1\n";
    const vs_structure *structure =
        prepared(cube_cif(MIRRORS, rows), VS_DISORDER_MAJOR, VS_SOLVENT_KEEP);
    cr_expect_str_eq(structure->formula, "C8 O6 Zn1");
    cr_expect(warning_of(structure, "occupancy_weighted") && !warning_of(structure, "disorder"));
}

Test(disorder, a_file_with_no_whole_atom_left_is_refused) {
    expect_refused("rare.cif", cube_cif("", "O1 5 5 5 0.1\n"), "--disorder all");
}

Test(disorder, a_whole_carbon_keeps_all_the_hydrogens_of_its_major_part) {
    const char *rows = "C1 10 0 1.6\n";
    for (int k = 0; k < 6; k++)
        rows = text("%sH1 %f %f 1.93 %s\n", rows, 10 + 0.92 * cos(k * M_PI / 3),
                    0.92 * sin(k * M_PI / 3), k % 2 ? "0.5 . 2" : "0.5 . 1");
    cr_expect_str_eq(on_scaffold("", rows)->formula, "B34 C1 H3");
}

Test(disorder, partly_occupied_ions_and_complexes_stay_whole) {
    static const char *const cases[][2] = {
        {"N1 5 5 5 0.667\nO1 6.25 5 5 0.333\nO2 4.375 6.08 5 0.333\nO3 4.375 3.92 5 0.333\n",
         "N1 O3"},
        {"Ni1 5 5 5 0.55\nO1 7.05 5 5 0.55\nO2 2.95 5 5 0.55\nO3 5 7.05 5 0.55\nO4 5 5 7.05 0.55\n",
         "Ni1 O4"},
        {"O1 5 5 5 0.9\nO2 6.2 5 5 0.9\n", "O2"}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const vs_chemistry *c = on_scaffold(MIRRORS, cases[i][0])->info.chemistry;
        cr_assert_eq(c->molecule_count, 1, "%zu", i);
        cr_expect_str_eq(c->molecules->formula, cases[i][1]);
    }
}

Test(disorder, a_part_far_from_any_rival_goes_by_its_occupancy) {
    const char *rows = "Br1A 5 0 2 0.5 . 1\nBr1B 5 2 0 0.5 . 2\nI1 7 7 7 0.5 . 2\nO1 0 7 4 0.5\nO2 "
                       "7 0 7 0.5\nO3 7 7 0 0.5\n";
    cr_expect_eq(labelled(on_scaffold(MIRRORS, rows), "I1"), 4);
}
