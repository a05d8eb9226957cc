/* `voidscope export`. Our own readers take RASPA's files, so a folder must give its model back. */
#include "base/list.h"
#include "support/support.h"

#define QUICK "--spacing 0.5 --cutoff 8 --json"

static json_t *export(const char *program, const char *folder, const char *words) {
    return shell_json(text("voidscope export %s --for %s --out '%s' " QUICK, words, program,
                           scratch_path(folder)));
}

static const char *file_in(const char *folder, const char *name) {
    return contents_of(scratch_path(text("%s/%s", folder, name)));
}

static void expect_same_model(const char *program, const char *folder, const char *words,
                              const char *molecule) {
    json_t *exported = export(program, folder, words);
    const char *at = scratch_path(folder);
    json_t *again = shell_json(
        text("voidscope analyze '%s/framework.cif' --cost energy --forcefield '%s' --probe "
             "'%s/%s' --charges file,none " QUICK,
             at, at, at, molecule));
    /* Each is good to 1 %, and the sites' order turns the poses. */
    EXPECT_NEAR(number_at(again, "adsorption.henry") /
                    number_at(exported, "export.components.0.henry"),
                1, 0.02);
    cr_expect_eq(json_array_size(json_at(again, "blocking_spheres")),
                 number_at(exported, "export.components.0.blocking_spheres"));
    json_decref(exported);
    json_decref(again);
}

Test(export_folder, holds_the_model_that_was_asked_for) {
    expect_same_model("raspa2", "a", "structures/EDI.cif --probe co2 --truncation shifted",
                      "co2.def");
    expect_same_model("raspa3", "b", "structures/EDI.cif --probe n2 --truncation tail", "n2.json");
    expect_same_model("raspa2", "c", "structures/LTA.cif --probe h2", "h2.def");
    expect_same_model(
        "raspa2", "d",
        "tests/data/release-1.0.0/mof.cif --forcefield tests/data/release-1.0.0/pairs "
        "--probe tests/data/release-1.0.0/folder/methane.def",
        "methane.def");
}

Test(export_folder, has_a_wide_enough_box_and_each_programs_spheres) {
    json_t *result = export("raspa2", "two", "structures/LTA.cif");
    cr_expect(strstr(file_in("two", "simulation.input"), "UnitCells 2 2 2\n") &&
              strstr(file_in("two", "simulation.input"), "BlockPocketsFileName methane\n"));
    cr_expect_eq(*file_in("two", "methane.block"), '1');
    json_decref(result);
    json_decref(export("raspa3", "three", "structures/LTA.cif"));
    json_t *input = json_loads(file_in("three", "simulation.json"), 0, NULL);
    cr_expect_eq(json_array_size(json_at(input, "Components.0.BlockingPockets")), 1);
    json_decref(input);
    json_decref(export("raspa2", "open", "structures/LTA.cif --pockets open"));
    cr_expect(!file_in("open", "methane.block") &&
              !strstr(file_in("open", "simulation.input"), "Block"));
}

Test(export_folder, graspa_gets_one_trial_position_where_there_are_spheres) {
    json_decref(export("graspa", "g",
                       "structures/LTA.cif --mixture methane=90,n2=10 --pressures 1bar,6.5MPa"));
    const char *input = file_in("g/6500000Pa", "simulation.input");
    cr_expect(strstr(input, "NumberOfTrialPositions 1\n") &&
                  strstr(input, "BlockPocketsFilename methane\n") &&
                  !strstr(input, "Translation") && strstr(input, "Component 0 MoleculeName n2\n"),
              "%s", input);
    cr_expect(strstr(file_in("g/100000Pa", "simulation.input"), "MolFraction 0.9\n"));
    json_decref(export("graspa", "open", "structures/LTA.cif --pockets open --pressures 1e5"));
    cr_expect(strstr(file_in("open", "simulation.input"), "NumberOfTrialPositions 10\n"));
}

Test(export_folder, a_probes_name_stays_a_name) {
    const char *probe =
        scratch_file("Pressure 5 $(x).json",
                     "{\"atoms\": [{\"position\": [0,0,0], \"epsilon\": 100, \"sigma\": 3}]}");
    json_decref(export("graspa", "g", text("structures/EDI.cif --probe '%s'", probe)));
    cr_expect(strstr(file_in("g", "simulation.input"), "MoleculeName pressure5x\n") &&
              file_in("g", "pressure5x.def"));
}

Test(export_folder, refuses_what_it_cannot_do_and_writes_nothing) {
    scratch_file("mine.txt", "precious");
    const struct {
        const char *words, *folder, *said;
        int exit_code;
    } cases[] = {{"--for raspa2", "", "is not empty", 1},
                 {"--for raspa3 --probe h2", "new", "Feynman-Hibbs", 2},
                 {"--for raspa2 --probe butane", "new", "butane is flexible", 2},
                 {"--for raspa2 --mixture co2=0.5,n2=0.2", "new", "add up to 0.7", 2},
                 {"--for raspa2 --mixture co2,n2", "new", "mole fractions", 2},
                 {"--for raspa2 --pressures 1e5,1bar", "new", "twice", 2},
                 {"--for raspa2 --pressures 1psi", "new", "--pressures must be", 2},
                 {"", "new", "--for", 2}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const outcome run = shell("voidscope export structures/EDI.cif %s --out '%s' " QUICK,
                                  cases[i].words, scratch_path(cases[i].folder));
        cr_expect(run.exit_code == cases[i].exit_code && strstr(run.err, cases[i].said), "%zu: %s",
                  i, run.err);
    }
    cr_expect_str_eq(shell("ls '%s' | grep -c 'new\\|framework'", scratch_path("")).out, "0\n");
}
