/* Resuming the results files in tests/data/release-1.0.0, which that release wrote. */
#include "support/batch_support.h"

/* Puts a fresh copy of the data in the scratch folder, and returns the command that wrote it. */
static const char *restore(const char *name) {
    cr_assert_eq(shell("cp -R tests/data/release-1.0.0/. '%s'", scratch_path("")).exit_code, 0);
    const char *words = run_there(0, text("sed -n 's/^%s //p' commands.txt", name)).out;
    cr_assert(*words, "there is no command for %s", name);
    return text("voidscope batch %.*s --out %s.jsonl", (int)strcspn(words, "\n"), words, name);
}

static const char *stored(const char *name) {
    return run_there(0, text("cat %s.jsonl; cat %s/* 2>/dev/null; true", name, name)).out;
}

static void expect_to_stand(const char *name, const char *command, int exit_code) {
    const char *before = stored(name);
    outcome run = run_there(exit_code, text("%s --csv table.csv", command));
    size_t rows = row_count(text("%s.jsonl", name));
    cr_expect(strstr(run.out, text(" %zu from earlier", rows)), "%s: %s", name, run.out);
    cr_expect_str_eq(stored(name), before, "%s has changed", name);
    cr_expect_eq(strtoul(run_there(0, "wc -l <table.csv").out, NULL, 10), rows + 1);
}

static void expect_to_stop(const char *name, const char *command, const char *options) {
    const char *before = stored(name), *said = run_there(1, text("%s --csv no.csv", command)).err;
    cr_expect(strstr(said, text("to continue it, give %s, or", options)), "%s: %s", name, said);
    cr_expect_str_eq(stored(name), before, "%s has changed", name);
    cr_expect_null(contents_of(scratch_path("no.csv")));
}

Test(batch_upgrade, the_same_command_resumes_what_no_changed_default_touches) {
    expect_to_stand("geometry", restore("geometry"), 4);
    static const char *const names[] = {"own_files", "mof_methane", "folder_xenon", "charged_co2"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        expect_to_stand(names[i], restore(names[i]), 0);
    json_t *rows = rows_of("charged_co2.jsonl");
    const char *table = contents_of(scratch_path("table.csv"));
    cr_expect(strstr(table, text(",%.9g,", number_at(rows, "0.adsorption.henry"))), "%s", table);
    cr_expect(strstr(table, ",uff,") && strstr(table, ",structure,,,,,,,,,,,,,,,,,,\n") &&
                  strstr(table, text_at(rows, "0.settings.molecule.model")),
              "%s", table);
    json_decref(rows);
}

Test(batch_upgrade, a_changed_default_stops_the_run_and_names_the_option_that_continues_it) {
    static const char *const cases[][2] = {
        {"gas_blocks", "--cost hard"},       {"silica_methane", "--forcefield uff"},
        {"uncharged_co2", "--charges none"}, {"ddec_co2", "--charges none"},
        {"silica_co2", "--charges file"},    {"mixed_co2", "--charges file,forcefield,none"},
        {"mof_h2", "--quantum none"},        {"disordered", "--disorder all"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *name = cases[i][0], *command = restore(name);
        expect_to_stop(name, command, cases[i][1]);
        expect_to_stand(name, text("%s %s", command, cases[i][1]), 0);
    }
    expect_to_stop("folder_methane", restore("folder_methane"),
                   "--probe built-in:methane (in place of methane)");
    expect_to_stand("folder_methane",
                    "voidscope batch mof.cif --cost energy --probe built-in:methane "
                    "--forcefield folder --out folder_methane.jsonl",
                    0);
}

Test(batch_upgrade, new_rows_join_the_old_and_both_are_resumed) {
    const char *command = text("%s charged_mof.cif", restore("mof_methane"));
    const char *before = stored("mof_methane");
    cr_expect(strstr(run_there(0, command).out, "3 of 3: 0 failed"));
    cr_expect_eq(strncmp(stored("mof_methane"), before, strlen(before)), 0);
    expect_to_stand("mof_methane", command, 0);
    cr_expect(strstr(run_there(1, text("%s --temperature 300", command)).err, "other settings"));
}

Test(batch_upgrade, rows_of_files_that_were_misread_are_done_again) {
    const char *command = restore("misread");
    outcome run = run_there(4, command);
    cr_expect(strstr(run.err, "redoing 3 rows of release 1.0.0"), "%s", run.err);
    cr_expect(strstr(run.out, "5 of 5: 1 failed") && strstr(run.out, " 2 from earlier"), "%s",
              run.out);
    run_there(0, "grep -q '\"O\":40' misread.jsonl && grep -q '\"C\":2,' misread.jsonl && "
                 "! grep -q '\"W\":' misread.jsonl && "
                 "voidscope analyze labels.cif --block - | cmp - misread/labels.block");
    expect_to_stand("misread", command, 4);
}

Test(batch_upgrade, rows_with_pairs_or_with_charges_that_went_unread_are_done_again) {
    cr_expect(strstr(run_there(0, restore("pairs")).err, "redoing 1 row of release 1.0.0"));
    cr_expect_eq(row_count("pairs.jsonl"), 1);
    run_there(0, text("%s --charges file", restore("ddec_co2")));
    json_t *rows = rows_of("ddec_co2.jsonl");
    cr_expect_eq(json_array_size(rows), 1);
    cr_expect_str_eq(text_at(rows, "0.settings.charges"), "structure");
    json_decref(rows);
}

Test(batch_upgrade, the_error_row_of_a_quoted_path_gives_way_to_its_result) {
    run_there(0, restore("quoted"));
    cr_expect_eq(row_count("quoted.jsonl"), 1);
}
