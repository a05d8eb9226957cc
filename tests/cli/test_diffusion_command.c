/* `voidscope diffusion` and `batch --task diffusion`, on real crystals. */
#include <math.h>

#include "base/list.h"
#include "support/batch_support.h"

#define QUICK "--spacing 0.4 --cutoff 7 --thermostat-time 1 --precision 0.2 --device host"

static json_t *diffusion(const char *words) {
    return shell_json(text("voidscope diffusion %s " QUICK " --json", words));
}

static double of_run(json_t *result, int run, const char *key) {
    return number_at(result, text("diffusion.runs.%d.%s", run, key));
}

Test(diffusion_command, permeability_selectivities_and_activation_follow_from_the_coefficients) {
    json_t *r = diffusion("structures/LTA.cif --probe h2 --probe methane --temperatures 300,500");
    const double barrer = 1e-10 / 22413.969 * 1e-2 / 1e-4 / 1333.224; /* in mol/(m s Pa) */
    EXPECT_NEAR(of_run(r, 0, "permeability") * barrer /
                    (number_at(r, "diffusion.coefficient") * number_at(r, "adsorption.henry") *
                     1000 * number_at(r, "structure.density")),
                1, 1e-4);
    EXPECT_NEAR(of_run(r, 3, "diffusion_selectivity") * of_run(r, 3, "coefficient") /
                    of_run(r, 1, "coefficient"),
                1, 1e-6);
    EXPECT_NEAR(of_run(r, 2, "membrane_selectivity") * of_run(r, 2, "permeability") /
                    of_run(r, 0, "permeability"),
                1, 1e-6);
    cr_expect(json_is_null(json_at(r, "diffusion.runs.1.membrane_selectivity")));
    EXPECT_NEAR(number_at(r, "diffusion.activation.1.energy"),
                0.008314463 * log(of_run(r, 3, "coefficient") / of_run(r, 2, "coefficient")) /
                    (1.0 / 300 - 1.0 / 500),
                1e-4);
    cr_expect_lt(of_run(r, 0, "time_step"), 0.4 * of_run(r, 2, "time_step"), "hydrogen is light");
    EXPECT_NEAR(number_at(r, "diffusion.thermostat_time"), 1, 0);
    json_decref(r);
}

Test(diffusion_command, xenon_in_zif_8_is_named_as_too_tight_for_a_rigid_framework) {
    json_t *r = diffusion("structures/ZIF-8.cif --probe xenon --method md");
    const char *codes = json_dumps(json_at(r, "warning_codes"), 0);
    cr_expect(strstr(codes, "rigid_framework") && strstr(codes, "too_slow_for_md"), "%s", codes);
    cr_expect_str_eq(text_at(r, "diffusion.method"), "tst");
    cr_expect(number_at(r, "diffusion.coefficient") > 0 &&
              number_at(r, "diffusion.coefficient") < 1e-18);
    cr_expect_gt(number_at(r, "settings.barrier"), 15);
    free((void *)codes);
    json_decref(r);
}

Test(diffusion_command, a_seed_gives_its_digits_whatever_the_threads_or_the_batch) {
    shell("cp structures/EDI.cif structures/LTA.cif '%s'", scratch_path(""));
    run_there(0,
              "voidscope batch EDI.cif LTA.cif --task diffusion --out r.jsonl --csv r.csv " QUICK);
    json_t *rows = rows_of("r.jsonl"), *row;
    size_t i;
    json_array_foreach(rows, i, row) {
        const char *name = text_at(row, "structure.path");
        json_t *alone = diffusion(text("structures/%s --threads 3", name)),
               *other = diffusion(text("structures/%s --seed 1", name));
        cr_expect(json_equal(json_at(row, "diffusion"), json_at(alone, "diffusion")), "%s", name);
        cr_expect_neq(number_at(other, "diffusion.coefficient"),
                      number_at(row, "diffusion.coefficient"));
        cr_expect(strstr(contents_of(scratch_path("r.csv")),
                         text(",%.9g,", number_at(row, "diffusion.permeability"))));
        json_decref(alone);
        json_decref(other);
    }
    cr_expect_eq(i, 2);
    json_decref(rows);
    cr_expect(strstr(
        run_there(0, "voidscope batch EDI.cif LTA.cif --task diffusion --out r.jsonl " QUICK).out,
        "2 from earlier runs"));
    run_there(1,
              "voidscope batch EDI.cif LTA.cif --task diffusion --method tst --out r.jsonl " QUICK);
}

Test(diffusion_command, a_table_has_a_line_for_each_run_and_replaces_nothing_else) {
    const char *path = scratch_path("d.csv"),
               *words = text("voidscope diffusion structures/EDI.cif --probe h2 --probe ar " QUICK
                             " --csv '%s'",
                             path);
    for (int n = 0; n < 2; n++) cr_expect(strstr(shell("%s", words).out, "h2 over this"));
    cr_expect(strstr(contents_of(path), "\nEDI,298,h2,md,true,") &&
                  strstr(contents_of(path), "\nEDI,298,argon,"),
              "%s", contents_of(path));
    scratch_file("d.csv", "my,measurements\n");
    cr_expect_eq(shell("%s", words).exit_code, 1);
    cr_expect_str_eq(contents_of(path), "my,measurements\n");
}

Test(diffusion_command, what_cannot_be_simulated_is_refused_by_its_cause) {
    const char *massless = scratch_file(
        "m.json",
        "{\"atoms\": [{\"position\": [0, 0, 0], \"radius\": 1, \"epsilon\": 30, \"sigma\": 2}]}");
    const char *cases[][2] = {
        {"diffusion --probe butane", "flexible"},
        {text("diffusion --probe '%s'", massless), "mass"},
        {"diffusion --probe ar --probe argon", "two gases named"},
        {"diffusion --temperatures 300,300", "twice"},
        {"diffusion --temperatures 300,2", "temperature"},
        {"diffusion --temperatures 300,400 --temperature 350", "either"},
        {"diffusion --thermostat-time 1e-5", "thermostat"},
        {"batch --out - --task diffusion --pressures 1bar", "infinite dilution"},
        {"batch --out - --task isotherm --method md", "only diffusion"}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const outcome run = shell("voidscope %s structures/EDI.cif --spacing 0.4", cases[i][0]);
        cr_expect(run.exit_code == 2 && strstr(run.err, cases[i][1]), "%s: %s", cases[i][0],
                  run.err);
    }
}
