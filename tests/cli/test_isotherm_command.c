/* `voidscope isotherm` and `batch --task isotherm`, on real crystals. */
#include <math.h>

#include "support/batch_support.h"

#define QUICK "--spacing 0.4 --cutoff 7 --device host"

static json_t *isotherm(const char *words) {
    return shell_json(text("voidscope isotherm %s " QUICK " --json", words));
}

static double of_gas(json_t *result, int point, int gas, const char *key) {
    return number_at(result, text("isotherm.points.%d.components.%d.%s", point, gas, key));
}

/* The Henry coefficient is itself good to 1 %. */
static void expect_henry(json_t *result, int gas) {
    const double expected = number_at(result, text("isotherm.gases.%d.henry", gas)) *
                            of_gas(result, 0, gas, "fugacity");
    EXPECT_NEAR(of_gas(result, 0, gas, "loading"), expected,
                4 * hypot(of_gas(result, 0, gas, "error"), 0.004 * expected));
}

Test(isotherm_command, the_slope_at_low_pressure_is_the_henry_coefficient) {
    json_t *mixture =
        isotherm("structures/EDI.cif --mixture co2=1,n2=20,methane=30,h2=49 --pressures 1e-3");
    for (int gas = 0; gas < 4; gas++) expect_henry(mixture, gas);
    EXPECT_NEAR(of_gas(mixture, 0, 0, "heat"), number_at(mixture, "adsorption.heat"),
                4 * of_gas(mixture, 0, 0, "heat_error") + 0.05);
    json_decref(mixture);
}

Test(isotherm_command, pockets_stay_empty_unless_they_are_opened) {
    json_t *blocked = isotherm("structures/LTA.cif --pressures 1"),
           *open = isotherm("structures/LTA.cif --pressures 1 --pockets open");
    expect_henry(blocked, 0);
    expect_henry(open, 0);
    cr_expect_gt(of_gas(open, 0, 0, "loading"), 1.5 * of_gas(blocked, 0, 0, "loading"));
    json_decref(blocked);
    json_decref(open);
}

Test(isotherm_command, units_excess_and_capacity_follow_from_the_loading) {
    json_t *r = isotherm("structures/LTA.cif --pressures 65bar,5.8bar --precision 0.03");
    const double loading = of_gas(r, 0, 0, "loading"), density = number_at(r, "structure.density");
    EXPECT_NEAR(of_gas(r, 0, 0, "volumetric"), 22.414 * density * loading, 0.01);
    EXPECT_NEAR(of_gas(r, 0, 0, "per_cell") / loading, 24 * 60.084 / 1000, 0.001);
    /* Methane has 2923 mol/m³ there (NIST), and Peng and Robinson's equation 2 % more. */
    const double in_pores =
        2923 * number_at(r, "adsorption.void_fraction_accessible") / (1000 * density);
    EXPECT_NEAR(loading - of_gas(r, 0, 0, "excess"), in_pores, 0.03 * in_pores);
    EXPECT_NEAR(number_at(r, "isotherm.working_capacity.components.0.capacity"),
                loading - of_gas(r, 1, 0, "loading"), 1e-7);
    json_t *heated = isotherm("structures/LTA.cif --pressures 65bar --precision 0.03 "
                              "--release-pressure 5.8bar --release-temperature 400");
    json_t *hot =
        isotherm("structures/LTA.cif --pressures 5.8bar --precision 0.03 --temperature 400");
    EXPECT_NEAR(number_at(heated, "isotherm.working_capacity.components.0.capacity"),
                loading - of_gas(hot, 0, 0, "loading"), 1e-7);
    json_decref(r);
    json_decref(heated);
    json_decref(hot);
}

Test(isotherm_command, digits_depend_on_the_seed_but_not_on_threads_or_the_batch) {
    const char *gases = "--mixture methane=0.5,n2=0.5 --precision 0.05";
    json_t *alone = isotherm(text("structures/EDI.cif %s --pressures 1e5 --threads 1", gases));
    json_t *other = isotherm(text("structures/EDI.cif %s --pressures 1e5 --seed 5", gases));
    cr_expect_neq(of_gas(alone, 0, 0, "loading"), of_gas(other, 0, 0, "loading"));
    shell("cp structures/EDI.cif tests/data/bad_no_cell.cif '%s'", scratch_path(""));
    const char *batch = text("voidscope batch EDI.cif bad_no_cell.cif --task isotherm %s --out "
                             "r.jsonl --csv r.csv --threads 3 " QUICK,
                             gases);
    run_there(4, text("%s --pressures 1e3,1e5", batch));
    const char *table = contents_of(scratch_path("r.csv"));
    json_t *rows = rows_of("r.jsonl"),
           *row = json_array_get(rows, json_at(rows, "0.error") ? 1 : 0);
    cr_expect(json_equal(json_at(row, "isotherm.points.1"), json_at(alone, "isotherm.points.0")));
    cr_expect_str_eq(run_there(0, "awk -F, '/^EDI/ {n++} END {print n}' r.csv").out, "4\n");
    cr_expect(
        strstr(run_there(4, text("%s --pressures 1e3,1e5", batch)).out, "2 from earlier runs"));
    cr_expect_str_eq(contents_of(scratch_path("r.csv")), table);
    cr_expect(strstr(run_there(1, text("%s --pressures 1e4", batch)).err, "pressures"));
    json_decref(rows);
    json_decref(alone);
    json_decref(other);
}

Test(isotherm_command, files_hold_the_points_and_the_density_adds_up) {
    shell("cp structures/LTA.cif '%s'", scratch_path(""));
    const char *command =
        "voidscope isotherm LTA.cif --pressures 1e5,1e6 --precision 0.05 --json " QUICK;
    json_t *r = json_loads(
        run_there(0, text("%s --csv a.csv --aif a.aif --density a.cube", command)).out, 0, NULL);
    const double loading = of_gas(r, 1, 0, "loading");
    cr_expect(strstr(contents_of(scratch_path("a.csv")),
                     text("LTA,298,1000000,methane,true,true,false,1,")));
    cr_expect(strstr(contents_of(scratch_path("a.aif")), text("\n10 %.6g ", loading)));
    const char *mean =
        run_there(
            0,
            "awk 'NR > 6 + 72 {for (i = 1; i <= NF; i++) {s += $i; n++}} END {print s / n}' a.cube")
            .out;
    EXPECT_NEAR(strtod(mean, NULL) * number_at(r, "structure.volume") / of_gas(r, 1, 0, "per_cell"),
                1, 1e-3);
    scratch_file("measured.aif", "data_raw2aif\n_exptl_temperature 77\n");
    run_there(1, text("%s --aif measured.aif", command));
    run_there(1, text("%s --csv a.aif", command));
    json_decref(r);
}

Test(isotherm_command, a_point_that_has_not_converged_is_marked_in_every_output) {
    if (*SANITIZERS) cr_skip_test("it runs to the limit of steps, which takes the plain build");
    shell("cp structures/ZIF-8.cif '%s'", scratch_path(""));
    const outcome run =
        run_there(0, "voidscope isotherm ZIF-8.cif --probe water --pressures 4000 --precision 0.2 "
                     "--cutoff 7 --spacing 0.5 --device host --csv a.csv --aif a.aif");
    cr_expect(strstr(run.out, "NOT CONVERGED") && strstr(run.out, "(liquid)"), "%s", run.out);
    cr_expect(strstr(run.err, "no equilibrium value"), "%s", run.err);
    cr_expect(strstr(contents_of(scratch_path("a.csv")), ",water,false,"));
    cr_expect(strstr(contents_of(scratch_path("a.aif")), "\n# not converged: 0.04 "));
}

Test(isotherm_command, what_cannot_be_simulated_is_refused_by_name) {
    const char *cases[][2] = {
        {"isotherm structures/EDI.cif --probe butane", "butane"},
        {"isotherm structures/EDI.cif --pressures 1.1bar,110kPa", "twice"},
        {"isotherm structures/EDI.cif --pressures 1bar --release-pressure 2bar", "above every"},
        {"isotherm structures/EDI.cif --precision 1", "0.01 is 1 %"},
        {"isotherm structures/EDI.cif --mixture co2=0.5,n2=0.5 --aif a.aif", "one gas"},
        {"isotherm structures/EDI.cif --release-temperature 1", "temperature"},
        {"batch structures/EDI.cif --pressures 1e5 --out -", "--task isotherm"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const outcome run = shell("voidscope %s", cases[i][0]);
        cr_expect(run.exit_code == 2 && strstr(run.err, cases[i][1]), "%s: %s", cases[i][0],
                  run.err);
    }
}

/* The loading creeps up from 3.6 mol/kg, and is 3.90 at a precision of 0.3 %. */
Test(isotherm_command, a_loading_that_creeps_does_not_pass_for_converged) {
    if (*SANITIZERS) cr_skip_test("it runs to the limit of steps, which takes the plain build");
    json_t *r =
        isotherm("structures/MFI.cif --probe ar --temperature 87 --pressures 5e4 --precision 0.2");
    cr_expect(json_is_false(json_at(r, "isotherm.points.0.converged")) ||
              of_gas(r, 0, 0, "loading") > 0.97 * 3.90);
    json_decref(r);
}

Test(isotherm_command, a_gas_that_is_shut_out_has_no_capacity_though_heat_would_let_it_in) {
    json_t *r = isotherm(
        "structures/EDI.cif --probe xe --pressures 1bar --release-temperature 600 --precision 0.1");
    cr_expect_eq(of_gas(r, 0, 0, "loading"), 0);
    cr_expect_eq(number_at(r, "isotherm.working_capacity.components.0.capacity"), 0);
    json_decref(r);
}
