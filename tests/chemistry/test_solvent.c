/* What counts as solvent, and what a result says of it. */
#include "support/chemistry_support.h"

#define WATER "O 10 10 10\nH 10.96 10 10\nH 9.76 10.93 10\n"
#define CAGE                                                                                       \
    "C 3 5 5\nC 4.4 5 5\nC 5.8 5 5\nC 7.2 5 5\nC 8.6 5 5\nC 10 5 5\nC 11.4 5 5\nC 12.8 5 5\n"      \
    "C 14.2 5 5\nC 15.6 5 5\nC 17 5 5\n"

static const char *removed(const char *rows, vs_solvent which) {
    return prepared(cube_cif("", rows), VS_DISORDER_MAJOR, which)->info.chemistry->removed;
}

Test(solvent, neutral_molecules_go_and_ions_stay) {
    static const char *const cases[][2] = {
        {WATER, "H2 O1"},
        {"O 10 10 10\n", "O1"},
        {"C 10 10 10\nO 11.43 10 10\n", "C1 O1"},
        {"C 10 10 10\nC 11.46 10 10\nN 12.6 10 10\n", "C2 N1"},
        {"I 10 10 10\nI 12.7 10 10\n", "I2"},
        {"O 10 10 10\nH 10.96 10 10\n", ""},
        {"Cl 10 10 10\n", ""},
        {"C 10 10 10\nO 11.16 10 10\nO 8.84 10 10\n", "C1 O2"},
        {"C 10 10 10\nC 8.5 10 10\nO 10.6 11.1 10\nO 10.6 8.9 10\n", ""},
        {"Na 10 10 10\n", ""},
        {"N 10 10 10\nO 11.25 10 10\nO 9.375 11.08 10\nO 9.375 8.92 10\n", ""},
        {"S 10 10 10\nO 10.85 10.85 10.85\nO 10.85 9.15 9.15\nO 9.15 10.85 9.15\nO 9.15 9.15 "
         "10.85\n",
         ""},
        {"N 10 10 10\nH 10.55 10.55 10.55\nH 10.55 9.45 9.45\nH 9.45 10.55 9.45\nH 9.45 9.45 "
         "10.55\n",
         ""},
        {"N 10 10 10\nC 11.25 10.8 10\nC 8.75 10.8 10\n", ""}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const char *rows = text("%s%s", scaffold(), cases[i][0]);
        cr_expect_str_eq(removed(rows, VS_SOLVENT_FREE), cases[i][1], "%zu", i);
        cr_expect_str_eq(removed(rows, VS_SOLVENT_KEEP), "");
    }
}

Test(solvent, ligands_that_are_solvent_go_only_with_all) {
    static const char *const cases[][3] = {
        {"Cu", "O 10 0 4.4\nH 10.77 0 5\nH 9.23 0 5\n", "H2 O1"},
        {"Cu", "O 10 0 4.4\n", "O1"},
        {"Cu", "N 10 0 4.2\nC 10 0 5.34\nC 10 0 6.8\n", "C2 N1"},
        {"Cu", "O 10 0 4.15\nH 10.8 0 4.7\n", ""},
        {"V", "O 10 0 3.8\n", ""},
        {"Cu", "Cl 10 0 4.4\n", ""},
        {"Cu", "O 10 0 4.2\nC 10.9 0 5.1\nO 12.1 0 4.8\nH 10.6 0 6.1\n", ""},
        {"Cu", "O 11.67 0 3.3\nCu 13.33 0 2.2\n", ""}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const char *rows = text("%s%s 10 0 2.2\n%s", scaffold(), cases[i][0], cases[i][1]);
        cr_expect_str_eq(removed(rows, VS_SOLVENT_ALL), cases[i][2], "%zu", i);
        cr_expect_str_eq(removed(rows, VS_SOLVENT_FREE), "", "%zu", i);
    }
}

Test(solvent, a_molecular_crystal_keeps_its_molecules) {
    cr_expect_str_eq(removed(CAGE WATER, VS_SOLVENT_ALL), "H2 O1");
    cr_expect_str_eq(removed(text("%sCo 10 10 7.9\n" WATER, scaffold()), VS_SOLVENT_ALL), "");
    cr_expect_str_eq(removed(WATER, VS_SOLVENT_ALL), "");
    cr_expect_str_eq(removed("H 5 5 5\n", VS_SOLVENT_ALL), "");
    cr_expect_str_eq(removed(text("%s" CAGE, scaffold()), VS_SOLVENT_FREE), "C11");
}

static const char *wet_zeolite(void) {
    const char *path = scratch_path("wet.cif");
    shell("voidscope info structures/LTA.cif --write '%s'; printf 'O91 O 0 0.5 0.5\\nO92 O 0.5 0 "
          "0.5\\n"
          "O93 O 0.5 0.5 0\\n' >>'%s'",
          path, path);
    return path;
}

Test(solvent, a_result_that_it_closes_names_it_as_the_cause) {
    const char *path = wet_zeolite();
    static const char *const commands[] = {"analyze", "path --along a",
                                           "analyze --probe n2 --spacing 0.6"};
    for (size_t i = 0; i < VS_COUNT(commands); i++) {
        const char *said = shell("voidscope %s '%s'", commands[i], path).err;
        cr_expect(strstr(said, "solvent (3 × O1)") && strstr(said, "from 3.814 Å to 1.400 Å") &&
                      strstr(said, "--solvent free"),
                  "%s", said);
    }
    json_t *dry = shell_json(text("voidscope analyze '%s' --solvent free --json", path));
    EXPECT_NEAR(number_at(dry, "diameters.free"), 3.814, 0.001);
    cr_expect_eq(number_at(dry, "chemistry.removed.O"), 3);
    cr_expect_null(strstr(shell("voidscope analyze '%s' --solvent free", path).err, "solvent"));
    json_decref(dry);
}

Test(solvent, a_batch_removes_it_and_does_not_mix_the_two) {
    const char *batch = text("voidscope batch '%s' --out '%s' --csv '%s'", wet_zeolite(),
                             scratch_path("r.jsonl"), scratch_path("r.csv"));
    cr_assert_eq(shell("%s --solvent free", batch).exit_code, 0);
    cr_expect(strstr(contents_of(scratch_path("r.csv")), ",3,1,0,0,\n"));
    cr_expect(strstr(shell("%s", batch).err, "other settings"));
}
