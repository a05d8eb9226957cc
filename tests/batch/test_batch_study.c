/* A batch as a whole study: its condition, time limit, temperatures and table. */
#include <math.h>

#include "base/list.h"
#include "batch/condition.h"
#include "support/batch_support.h"

#define QUICK "--spacing 0.4 --cutoff 7 --device host --out r.jsonl --table t.csv"
#define BY_ENERGY "voidscope batch *.cif --cost energy " QUICK

/* LTA's free sphere is 3.8 Å wide, EDI's 3.04 and HEU's 3.27. */
static void copy_zeolites(void) {
    shell("cp structures/LTA.cif structures/EDI.cif structures/HEU.cif '%s'", scratch_path(""));
}

/* Lines count from 1, after the headings. Quoted cells, which may have commas, are left empty. */
static const char *cell(int line, const char *column) {
    const char *found = shell("awk -F, -v c='%s' '{gsub(/\"[^\"]*\"/, \"\")} NR == 1 {for (i = 1; "
                              "i <= NF; i++) if ($i == c) k = i} "
                              "NR == %d + 1 {printf \"%%s\", k ? $k : \"no such column\"}' '%s'",
                              column, line, scratch_path("t.csv"))
                            .out;
    cr_expect_str_neq(found, "no such column", "%s", column);
    return found;
}

static double number(int line, const char *column) {
    return *cell(line, column) ? strtod(cell(line, column), NULL) : NAN;
}

static bool holds(const char *condition) {
    json_t *row = json_loads(
        "{\"diameters\": {\"free\": 4.0, \"included\": 9.5}, \"pockets\": [{}, {}]}", 0, NULL);
    bool answer;
    MUST(vs_check_condition(condition, VS_MEASURE_DEFAULT, &err));
    MUST(vs_judge_condition(condition, row, &answer, &err));
    json_decref(row);
    return answer;
}

Test(batch_study, conditions_are_read_as_people_write_them) {
    static const char *const met[] = {"free>3.3",
                                      " 3 < free <= 4 ",
                                      "Free = 4 AND pockets == 2",
                                      "included>free",
                                      "free > 5 and pockets > 0 or included ≥ 9.5",
                                      "not (free > 5 | pockets != 2)",
                                      "free>-1e3&&included<1e1"};
    static const char *const unmet[] = {"free>4", "3 < free < 3.5",
                                        "free > 5 and (pockets > 0 or included > 1)",
                                        "not free > 3", "density > 0"};
    for (size_t i = 0; i < VS_COUNT(met); i++) cr_expect(holds(met[i]), "%s", met[i]);
    for (size_t i = 0; i < VS_COUNT(unmet); i++) cr_expect_not(holds(unmet[i]), "%s", unmet[i]);
    static const char *const wrong[][2] = {{"free", "one of <"},
                                           {"free > 3,3", "at ',3'"},
                                           {"free >", "at its end"},
                                           {"(free > 3", "bracket"},
                                           {"pld > 3", "'pld'"},
                                           {"henry > 0", "only: atoms"},
                                           {"occupiable_accessible > 0", "these measures"},
                                           {"free > 3 free < 5", "'and' or 'or'"},
                                           {"", "a name or a number"}};
    for (size_t i = 0; i < VS_COUNT(wrong); i++)
        MUST_FAIL(vs_check_condition(wrong[i][0], VS_MEASURE_DEFAULT, &err), VS_ERR_ARGUMENT,
                  wrong[i][1]);
    char deep[100000] = {0};
    MUST_FAIL(vs_check_condition(memset(deep, '(', sizeof deep - 1), 0, &err), VS_ERR_ARGUMENT,
              "fewer brackets");
}

Test(batch_study, skipped_rows_say_so_and_a_wider_condition_fills_them_in) {
    copy_zeolites();
    const char *command = BY_ENERGY " --block-dir blocks --where";
    cr_expect(strstr(run_there(0, text("%s 'free>3.3'", command)).out, "0 failed, 2 skipped"));
    cr_expect(!strcmp(cell(1, "status"), "skipped") && !strcmp(cell(3, "status"), "ok"));
    cr_expect(isnan(number(1, "methane_henry")) && number(3, "methane_henry") > 0);
    json_t *alone = shell_json("voidscope analyze structures/EDI.cif --json"),
           *rows = rows_of("r.jsonl"), *row;
    EXPECT_NEAR(number(1, "free"), number_at(alone, "diameters.free"), 0);
    size_t i;
    json_array_foreach(rows, i, row) {
        cr_expect_eq(json_at(row, "skipped") != NULL, number_at(row, "diameters.free") <= 3.3);
        cr_expect_eq(json_at(row, "skipped") != NULL, !json_at(row, "adsorption"));
    }
    cr_expect_str_eq(run_there(0, "ls blocks").out, "LTA.block\n");
    cr_expect(
        strstr(run_there(0, text("%s 'free>3.3'", command)).out, "2 skipped, 3 from earlier"));
    const outcome wider = run_there(0, text("%s 'free>3.2'", command));
    cr_expect(strstr(wider.out, "1 skipped") && strstr(wider.out, "1 from earlier"), "%s",
              wider.out);
    cr_expect_eq(row_count("r.jsonl"), 3);
    cr_expect_gt(number(2, "methane_henry_unblocked"), 0);
    json_decref(alone);
    json_decref(rows);
}

Test(batch_study, gases_and_temperatures_multiply_and_stand_side_by_side) {
    copy_zeolites();
    const char *command = BY_ENERGY " --probe kr --probe h2 --temperatures 300,400 --block-dir "
                                    "blocks --rank -krypton_h2_400K_henry_selectivity";
    run_there(0, command);
    cr_expect_eq(row_count("r.jsonl"), 12);
    json_t *alone = shell_json(text("voidscope analyze structures/%s.cif --cost energy --probe h2 "
                                    "--temperature 400 --spacing 0.4 --cutoff 7 --json",
                                    cell(2, "name")));
    EXPECT_NEAR(number(2, "h2_400K_henry"), number_at(alone, "adsorption.henry"), 0);
    EXPECT_NEAR(number(2, "krypton_h2_400K_henry_selectivity") * number(2, "h2_400K_henry") /
                    number(2, "krypton_400K_henry"),
                1, 1e-7);
    cr_expect_leq(number(1, "krypton_h2_400K_henry_selectivity"),
                  number(2, "krypton_h2_400K_henry_selectivity"));
    cr_expect(!strcmp(cell(2, "rank"), "2") && strchr(cell(2, "alpha"), '.'),
              "counts and reals differ");
    cr_expect(contents_of(scratch_path("blocks/LTA@h2@400K.block")));
    const char *first = contents_of(scratch_path("t.csv"));
    run_there(0, "tac r.jsonl | sed 5d > s && mv s r.jsonl && rm -r blocks/EDI*");
    run_there(0, command);
    cr_expect_str_eq(contents_of(scratch_path("t.csv")), first);
    json_decref(alone);
}

Test(batch_study, a_mixture_is_ranked_by_selectivity_times_capacity) {
    copy_zeolites();
    const char *command =
        "voidscope batch *.cif missing.cif --task isotherm --mixture methane=0.5,h2=0.5 "
        "--pressures 1bar --release-pressure 0.1bar --precision 0.1 " QUICK " --rank";
    cr_expect(strstr(run_there(2, text("%s methane_selectivty", command)).err,
                     "no column 'methane_selectivty'"));
    cr_expect_str_eq(cell(1, "name"), "EDI");
    cr_expect(
        strstr(run_there(4, text("%s methane_selectivity,methane_working_capacity", command)).out,
               "4 from earlier"));
    json_t *alone = shell_json(text(
        "voidscope isotherm structures/%s.cif --mixture methane=0.5,h2=0.5 --pressures 1bar "
        "--release-pressure 0.1bar --precision 0.1 --spacing 0.4 --cutoff 7 --device host --json",
        cell(1, "name")));
    EXPECT_NEAR(number(1, "score") /
                    (number_at(alone, "isotherm.points.0.components.0.selectivity") *
                     number_at(alone, "isotherm.working_capacity.components.0.capacity")),
                1, 1e-7);
    EXPECT_NEAR(number(1, "h2_loading"), number_at(alone, "isotherm.points.0.components.1.loading"),
                0);
    cr_expect(!(number(2, "score") > number(1, "score")));
    cr_expect(!strcmp(cell(4, "status"), "failed") && !*cell(4, "rank") &&
              !strcmp(cell(4, "cause"), "input"));

    run_there(0, "sed -i 's/\"converged\":true/\"converged\":false/g' r.jsonl");
    run_there(4, text("%s free", command));
    cr_expect(!strcmp(cell(1, "status"), "not_converged") && !*cell(1, "methane_loading") &&
              !*cell(1, "methane_working_capacity"));
    json_decref(alone);
}

Test(batch_study, diffusion_gives_selectivities_between_rows) {
    copy_zeolites();
    run_there(0, "voidscope batch LTA.cif --task diffusion --probe h2 --probe ar --temperatures "
                 "400,600 --thermostat-time 1 --precision 0.3 " QUICK);
    cr_expect_eq(row_count("r.jsonl"), 2);
    EXPECT_NEAR(number(1, "h2_argon_600K_membrane_selectivity") *
                    number(1, "argon_600K_permeability") / number(1, "h2_600K_permeability"),
                1, 1e-7);
    cr_expect(number(1, "h2_argon_400K_diffusion_selectivity") > 1 &&
              isfinite(number(1, "argon_arrhenius_energy")));
}

/* No row can be done in a nanosecond, so no clock decides this test. */
Test(batch_study, a_row_that_runs_out_of_time_is_named_and_only_a_longer_limit_retries_it) {
    make_inputs(2);
    const char *command = "voidscope batch in --out r.jsonl --timeout";
    const outcome first = run_there(4, text("%s 1e-9", command));
    cr_expect(strstr(first.err, "still working on in/s1.cif") &&
                  strstr(first.err, "took over 1e-09 s"),
              "%s", first.err);
    json_t *rows = rows_of("r.jsonl");
    cr_expect_str_eq(text_at(rows, "1.batch.cause"), "timeout");
    json_decref(rows);
    for (const char *const *limit = (const char *const[]){"1e-9", "1e-10", NULL}; *limit; limit++)
        cr_expect(strstr(run_there(4, text("%s %s", command, *limit)).out, "2 from earlier"));
    run_there(0, text("%s none", command));
    cr_expect_eq(row_count("r.jsonl"), 2);
}

Test(batch_study, the_table_replaces_nothing_else_and_names_stay_text) {
    scratch_file("=cmd,1.cif", small_cif(1));
    scratch_file("mine.csv", "my,notes\n");
    const char *command = "voidscope batch ./=cmd,1.cif --probe 1 --probe 1.5 --out r.jsonl";
    for (const char *const *name =
             (const char *const[]){"mine.csv", "./r.jsonl", "./=cmd,1.cif", NULL};
         *name; name++)
        run_there(1, text("%s --table %s", command, *name));
    cr_expect_str_eq(contents_of(scratch_path("mine.csv")), "my,notes\n");
    run_there(2, "voidscope batch ./=cmd,1.cif --out - --table t.csv");
    cr_expect_neq(
        shell("cd '%s' && %s --table t.csv --csv ./t.csv", scratch_path(""), command).exit_code, 0);
    for (int n = 0; n < 2; n++) run_there(0, text("%s --table u.csv", command));
    const char *table = contents_of(scratch_path("u.csv"));
    cr_expect(strstr(table, "\n\"'=cmd,1\",ok,") && strstr(table, ",r1.5_pockets,"), "%s", table);
}

Test(batch_study, one_radius_has_one_geometry_whatever_the_conditions_were) {
    copy_zeolites();
    const char *command = "voidscope batch *.cif --probe 1.2 --out r.jsonl --table t.csv";
    run_there(0, text("%s --where 'channels>0 and free>3.5'", command));
    const double skipped = number(1, "surface_accessible");
    run_there(0, command);
    const char *resumed = contents_of(scratch_path("t.csv"));
    run_there(0, text("rm r.jsonl && %s", command));
    cr_expect_str_eq(contents_of(scratch_path("t.csv")), resumed);
    cr_expect(skipped > 0 && skipped == number(1, "surface_accessible"));
    run_there(2, text("rm r.jsonl && %s --geometry-probe 1.5", command));

    run_there(0, "voidscope batch EDI.cif --probe 1.2 --probe 1.3 --where 'free>9' --out s.jsonl "
                 "--csv c.csv && cp c.csv t.csv");
    cr_expect(number(1, "free") > 3 && isnan(number(1, "surface_inaccessible")));
}

Test(batch_study, the_table_survives_a_move_and_a_tool_that_drops_decimal_points) {
    copy_zeolites();
    const char *command =
        "voidscope batch *.cif --probe 1.2 --probe 1.6 --out r.jsonl --table t.csv";
    run_there(0, command);
    const char *before = contents_of(scratch_path("t.csv"));
    run_there(0, "mkdir moved && mv *.cif moved && sed -E '1d; s/([0-9])\\.0([],}])/\\1\\2/g' "
                 "r.jsonl > moved/r.jsonl");
    run_there(0, text("cd moved && %s && cp t.csv ..", command));
    cr_expect_str_eq(run_there(0, "wc -l < t.csv").out, "4\n");
    cr_expect(number(2, "beta") > 116.1 && strstr(before, cell(2, "beta")));
}

Test(batch_study, a_sieve_ranks_first) {
    copy_zeolites();
    run_there(0, BY_ENERGY " --probe h2 --probe xe --rank h2_xenon_henry_selectivity");
    cr_expect(!strcmp(cell(1, "rank"), "1") &&
              !strcmp(cell(1, "h2_xenon_henry_selectivity"), "inf"));
    run_there(
        0, "rm r.jsonl && voidscope batch EDI.cif LTA.cif --task isotherm --mixture h2=0.5,xe=0.5 "
           "--pressures 1bar --precision 0.2 --rank h2_selectivity --csv c.csv " QUICK);
    cr_expect(!strcmp(cell(1, "name"), "EDI") && isinf(number(1, "h2_selectivity")) &&
              isfinite(number(2, "h2_selectivity")));

    run_there(0, "cp c.csv t.csv");
    cr_expect(number(1, "henry") > 0 && isnan(number(2, "henry")),
              "a gas's line shows no other gas's figures");
    cr_expect(number(2, "free") > 0 && number(2, "void_fraction") > 0);
}
