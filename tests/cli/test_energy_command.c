/* Force fields' files, and the energy as the commands give it. */
#include <math.h>

#include "base/list.h"
#include "support/support.h"

/* Between one calculation given in two ways, which single precision alone parts. */
#define SAME_SUM 1e-6
#define COARSE "--cost energy --spacing 0.4 --cutoff 8"
#define QUICK COARSE " --device host"
#define LTA "structures/LTA.cif " QUICK

static const char rules[] = "# shifted or truncated\n%s\n# tails\n%s\n# count\n7\n# type\n"
                            "O_ lennard-jones 1 1\nO_   Lennard-Jones 53.0 3.30 // later rows win\n"
                            "Si_ lennard-jones 22.0 2.30\nS_ lennard-jones 999 3\n"
                            "CH4 lennard-jones 148 3.73\nN_n2 lennard-jones 36 3.31\nN_com none\n"
                            "# mixing\nLorentz-Berthelot\n";
static const char pseudo_atoms[] = "#number\n5\n#type\n"
                                   "O yes O O 0 16 -0.75 0 1 0.5 2 0 relative 0\n"
                                   "Si yes Si Si 0 28 1.5 0 1 1.2 4 0 relative 0\n"
                                   "CH4 yes C C 0 16 0 0 1 1 0 0 relative 0\n"
                                   "N_n2 yes N N 0 14 -0.482 0 1 1 0 0 relative 0\n"
                                   "N_com no N - 0 0 0.964 0 1 1 0 0 relative 0\n";
static const char nitrogen[] =
    "# critical\n126.2\n3395800.0\n0.0372\n# atoms\n3\n# groups\n1\n#\n%s\n"
    "#\n3\n#\n0 N_n2 0 0 0.55\n1 N_com 0 0 0\n2 N_n2 0 0 -0.55\n#\n0 2 0\n";

static const char *folder(const char *truncation, const char *tails) {
    scratch_file("force_field_mixing_rules.def", text(rules, truncation, tails));
    scratch_file("pseudo_atoms.def", pseudo_atoms);
    return scratch_path("");
}

static double figure(const char *key, const char *options) {
    json_t *document = shell_json(text("voidscope analyze " LTA " --json %s", options));
    double number = number_at(document, key);
    json_decref(document);
    return number;
}

Test(energy_command, raspa_s_files_give_what_the_built_in_ones_do) {
    const char *files = folder("truncated", "no"),
               *def = scratch_file("N2.def", text(nitrogen, "rigid"));
    double wanted =
        figure("adsorption.henry", "--forcefield trappe-zeo --probe n2 --angle-step 40");
    const char *options = text("--forcefield %s --probe %s --angle-step 40", files, def);
    EXPECT_NEAR(figure("adsorption.henry", options) / wanted, 1, SAME_SUM);
    /* As an editor on Windows saves them, and with more comments. */
    shell("cd %s && sed -i '1s/^/\\xef\\xbb\\xbf# ours\\n\\n/; s/  */\\t/g; s/$/\\r/' *.def",
          files);
    EXPECT_NEAR(figure("adsorption.henry", options) / wanted, 1, SAME_SUM);
}

Test(energy_command, a_truncation_overrides_the_force_field_and_its_pairs) {
    static const char *const cases[][3] = {
        {"plain", "truncated", "no"}, {"shifted", "shifted", "no"}, {"tail", "truncated", "yes"}};
    const char *probe = scratch_file("guest.def", "190\n4599200\n0.01\n1\n1\nrigid\n1\n0 CH4\n");
    const char *const keys[] = {"adsorption.henry", "adsorption.void_fraction"};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const char *command = text("voidscope analyze " LTA " --json --forcefield %s --probe %s",
                                   folder(cases[i][1], cases[i][2]), probe);
        scratch_file("force_field.def", "0\n0\n0\n");
        json_t *stated = shell_json(command);
        folder("shifted", "yes");
        scratch_file("force_field.def", "1\nO_ CH4 shifted yes\n0\n0\n");
        json_t *asked[] = {
            shell_json(text("%s --truncation %s", command, cases[i][0])),
            shell_json(text("voidscope analyze " LTA " --json --truncation %s", cases[i][0]))};
        for (size_t n = 0; n < VS_COUNT(asked); n++) {
            for (size_t k = 0; k < VS_COUNT(keys); k++)
                EXPECT_NEAR(number_at(asked[n], keys[k]) / number_at(stated, keys[k]), 1, SAME_SUM);
            cr_expect_str_eq(json_string_value(json_at(asked[n], "settings.truncation")),
                             cases[i][0]);
            cr_expect_eq(json_is_true(json_at(asked[n], "settings.shifted")), i == 1);
            cr_expect_eq(json_is_true(json_at(asked[n], "settings.tail_corrections")), i == 2);
            json_decref(asked[n]);
        }
        json_decref(stated);
    }
    cr_expect(strstr(shell("voidscope analyze structures/LTA.cif --truncation tail").err,
                     "--truncation needs --cost energy"));
}

Test(energy_command, tails_and_pairs_are_honoured) {
    const double epsilons[] = {sqrt(148.0 * 53), sqrt(148.0 * 22)}, sigmas[] = {3.515, 3.015};
    double tail = 0;
    for (int i = 0; i < 2; i++) {
        double within = (i ? 24 : 48) / pow(11.919, 3) * 4 * M_PI / 3 * pow(8, 3);
        double sixth = pow(sigmas[i] / 8, 6);
        tail += within * 4 * epsilons[i] * (sixth * sixth / 3 - sixth) / 298;
    }
    const char *key = "adsorption.henry",
               *options = text("--forcefield %s", folder("truncated", "no"));
    double plain = figure(key, options);
    folder("truncated", "yes");
    /* The tail is the same everywhere, and energies are rounded to 1/1024 kT. */
    EXPECT_NEAR(log(figure(key, options) / plain), -tail, 1.0 / 1024);

    folder("truncated", "no");
    options = text("%s --probe %s", options,
                   scratch_file("methane.def", "190\n4599200\n0.01\n1\n1\nflexible\n1\n0 CH4\n"));
    EXPECT_NEAR(figure(key, options) / plain, 1, SAME_SUM);
    scratch_file("force_field.def", "#\n0\n#\n1\n#\nCH4 Si_ none\n#\n0\n");
    double without_silicon = figure(key, options);
    shell("cd %s && rm force_field.def && sed -i 's/^Si_.*/Si_ none/' force*", scratch_path(""));
    EXPECT_NEAR(figure(key, options) / without_silicon, 1, SAME_SUM);
    cr_expect_lt(without_silicon, 0.9 * plain);
}

/* The reference is the radial integral around a lone oxygen, and the bound is the manual's 0.01
 * %. */
Test(energy_command, a_shifted_potential_is_zero_at_the_cutoff) {
    double volume = pow(10.5, 3), mass = 15.9994e-3 / 6.02214076e23, mean = 1;
    double depth = 4 * sqrt(148.0 * 53) / 298, at_cutoff = pow(3.515 / 5, 12) - pow(3.515 / 5, 6);
    for (int step = 0; step < 5000; step++) {
        double r = (step + 0.5) / 1000, sixth = pow(3.515 / r, 6);
        double energy = depth * (sixth * sixth - sixth - at_cutoff);
        mean += 4 * M_PI * r * r / 1000 / volume * (exp(-energy) - 1);
    }
    const char *path =
        scratch_file("O.xyz", "1\nLattice=\"10.5 0 0 0 10.5 0 0 0 10.5\"\nO 1 2 3\n");
    json_t *document =
        shell_json(text("voidscope analyze %s --cost energy --cutoff 5 --device host "
                        "--forcefield %s --json",
                        path, folder("shifted", "no")));
    EXPECT_NEAR(number_at(document, "adsorption.henry") * 8.314462618 * 298 * mass /
                    (1e-30 * volume),
                mean, 1e-4);
    json_decref(document);
}

Test(energy_command, a_label_picks_the_type_and_the_file_the_charge) {
    const char *files = folder("truncated", "no");
    shell("cd %s && sed -i 's/^N_com none/Oa lennard-jones 77 3/' force*", files);
    const char *path = scratch_file(
        "two.cif", "data_x\n_cell_length_a 9\n_cell_length_b 9\n_cell_length_c 9\n"
                   "_cell_angle_alpha 90\n_cell_angle_beta 90\n_cell_angle_gamma 90\n"
                   "_symmetry_space_group_name_H-M 'P 1'\nloop_\n_atom_site_label\n"
                   "_atom_site_type_symbol\n_atom_site_fract_x\n_atom_site_fract_y\n"
                   "_atom_site_fract_z\n_atom_site_charge\nO1 O 0 0 0 0.3\nOa O .5 0 0 -0.1\n");
    json_t *document = shell_json(text("voidscope analyze %s " QUICK
                                       " --forcefield %s --probe built-in:n2 --charges file --json",
                                       path, files));
    cr_expect_eq(number_at(document, "settings.atom_types.0.epsilon"), 53);
    cr_expect_eq(number_at(document, "settings.atom_types.1.epsilon"), 77);
    cr_expect_str_eq(json_string_value(json_at(document, "settings.charges")), "structure");
    EXPECT_NEAR(number_at(document, "energy.net_charge"), 0.2, 1e-9);
    cr_expect(strstr(json_string_value(json_at(document, "warnings.0")), "not neutral"));
    json_decref(document);
}

Test(energy_command, what_cannot_be_done_is_refused_by_name) {
    const char *files = folder("truncated", "no"),
               *def = scratch_file("N2.def", text(nitrogen, "rigid"));
    const struct {
        const char *options, *words;
        int exit_code;
    } cases[] = {
        {LTA " --probe butane", "flexible", 2},
        {LTA " --probe 1.5", "a bare radius", 2},
        {LTA " --temperature 1", "the temperature is 1,", 2},
        {"structures/LTA.cif --cost energy --cutoff 500", "the cutoff is 500", 2},
        {LTA " --barrier -1", "the barrier is -1", 2},
        {LTA " --segment fmm", "hard sphere", 2},
        {LTA " --forcefield amber", "uff, dreiding, trappe-zeo", 2},
        {LTA " --forcefield ./nowhere", "nowhere/force_field_mixing_rules.def", 1},
        {"structures/LTA.cif --cost energy --spacing 0.1 --probe co2 --memory 200M", "would fit",
         3},
        {"structures/LTA.cif --temperature 77", "--temperature needs --cost energy", 2},
        {"structures/ZIF-8.cif --cost energy --forcefield trappe-zeo", "atom type '", 1},
        {text(LTA " --probe %s", def), "atom type 'N_n2'", 1},
        {text("structures/LTA.cif --probe %s", def), "--cost energy", 2},
        {text(LTA " --probe %s", scratch_file("bent.def", text(nitrogen, "flexible"))), "flexible",
         1},
        {text(LTA " --probe %s",
              scratch_file("p.json", "{\"atoms\": [{\"position\": [0, 0, 0], \"radius\": 1}]}")),
         "\"epsilon\" and \"sigma\"", 1},
        {text(LTA " --forcefield %s --block %spseudo_atoms.def", files, files), "pseudo_atoms.def",
         1},
    };
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        outcome run = shell("voidscope analyze %s", cases[i].options);
        cr_expect(run.exit_code == cases[i].exit_code && strstr(run.err, cases[i].words),
                  "%s: %d, %s", cases[i].options, run.exit_code, run.err);
    }
}

Test(energy_command, faults_in_a_force_field_name_their_line) {
    static const char *const cases[][2] = {
        {"s/^7/8/", "line 16: 8 interactions are announced, but 7 follow"},
        {"s/^7/6/", "line 14: 'lorentz-berthelot' or 'jorgensen'"},
        {"s/53.0/53,0/", "line 9: epsilon, in K, is '53,0'"},
        {"s/53.0 3.30/3.30 53.0/", "line 9: sigma, which follows epsilon, is 53"},
        {"s/^Si_ lennard-jones/Si_ buckingham/", "a potential other than Lennard-Jones"},
        {"s/^Si_/Al_/", "no Lennard-Jones parameters for the framework's atom type"},
        {"s/^5$/6/", "6 pseudo atoms are announced"}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const char *files = folder("truncated", "no");
        outcome run = shell("sed -i '%s' %s*.def && voidscope analyze " LTA " --forcefield %s",
                            cases[i][0], files, files);
        cr_expect(run.exit_code == 1 && strstr(run.err, cases[i][1]), "%s: %s", cases[i][0],
                  run.err);
    }
}

Test(energy_command, the_tables) {
    outcome run = shell("voidscope analyze " LTA " --probe n2 --angle-step 40");
    cr_expect(strstr(run.out, "escape barrier") && strstr(run.out, "activation barrier") &&
              strstr(run.out, "mol/kg/Pa") && strstr(run.out, "void fraction"));
    cr_expect(
        strstr(run.out, "force field trappe-zeo; guest TraPPE; charges from the force field"));
    const char *out = scratch_path("route.xyz");
    run = shell("voidscope path " LTA " --probe n2 --angle-step 45 --along c --out %s", out);
    cr_expect(strstr(run.out, "Barrier") && strstr(run.out, "####"), "%s", run.out);
    cr_expect(strstr(contents_of(out), "energy_kj_per_mol=-"));
}

Test(energy_command, a_batch_takes_several_gases_and_minds_the_settings) {
    const char *out = scratch_path("out.jsonl"), *csv = scratch_path("out.csv");
    const char *command = text("voidscope batch " LTA " --probe xenon --probe methane --out %s "
                               "--csv %s --json",
                               out, csv);
    json_decref(shell_json(command));
    for (int i = 0; i < 2; i++) {
        const char *gas = i ? "xenon" : "methane";
        double henry = figure("adsorption.henry", text("--probe %s", gas));
        cr_expect(strstr(shell("grep ,%s, %s", gas, csv).out, text(",%.9g,", henry)), "%s",
                  contents_of(csv));
    }
    cr_expect(strstr(contents_of(csv), ",volume_inaccessible_fraction,henry,") &&
              strstr(contents_of(csv), ",skipped,included,free,"));
    cr_expect_eq(shell("%s", command).exit_code, 0);
    outcome run = shell("%s --temperature 300", command);
    cr_expect(run.exit_code && strstr(run.err, "temperature=298"), "%s", run.err);
}

Test(energy_command, every_device_gives_the_host_s_answer) {
    need_opencl();
    double wanted = figure("adsorption.henry", "");
    json_t *list = shell_json("voidscope devices --json"), *device;
    size_t i;
    json_array_foreach(json_object_get(list, "devices"), i, device) {
        json_t *document =
            shell_json(text("voidscope analyze structures/LTA.cif " COARSE " --json --device %s",
                            json_string_value(json_at(device, "id"))));
        /* The manual says about 10⁻⁵, and this is half an order of magnitude more. */
        EXPECT_NEAR(number_at(document, "adsorption.henry") / wanted, 1, 3e-5);
        json_decref(document);
    }
    json_decref(list);
}

Test(energy_command, bench_counts_the_pairs_within_the_cutoff) {
    json_t *bench = shell_json("voidscope bench structures/LTA.cif --device host --kernel energy "
                               "--spacing 0.5 --repeats 1 --limit 100 --json");
    json_t *run = json_at(bench, "devices.0.runs.0");
    EXPECT_NEAR(number_at(run, "pairs_per_second") * number_at(run, "seconds.kernel.median") /
                    pow(24, 3),
                72 / pow(11.919, 3) * 4 * M_PI / 3 * pow(12, 3), 0.1);
    cr_expect_eq(json_array_size(json_at(bench, "faults")), 0);
    json_decref(bench);
}

Test(energy_command, a_guest_s_type_is_not_taken_for_the_element) {
    const char *files = folder("truncated", "no"), *options = text("--forcefield %s", files);
    double wanted = figure("adsorption.henry", options);
    const char *bare = scratch_path("LTA.xyz");
    shell("voidscope info structures/LTA.cif --write %s", bare);
    shell("sed -i 's/^N_com none/O lennard-jones 0.8 6.38/' %sforce*", files);
    json_t *document = shell_json(text("voidscope analyze %s " QUICK " %s --json", bare, options));
    /* The file rounds the positions, which must not cost the manual's 0.01 %. */
    EXPECT_NEAR(number_at(document, "adsorption.henry") / wanted, 1, 1e-4);
    json_decref(document);
}

Test(energy_command, a_framework_that_repels_nothing_is_no_empty_box) {
    const char *files = folder("truncated", "no");
    shell("sed -i 's/^\\(O_\\|Si_\\) .*/\\1 none/' %sforce*", files);
    scratch_file("force_field.def", "0\n1\nCH4 O_ lennard-jones 115 3.47\n0\n");
    outcome run =
        shell("voidscope analyze " LTA " --forcefield %s --probe built-in:methane", files);
    cr_expect(run.exit_code == 1 && strstr(run.err, "repels the probe"), "%s", run.err);
    run = shell("voidscope analyze " LTA " --forcefield %s --probe %s", files,
                scratch_file("methane.def", "190\n4599200\n0.01\n1\n1\nflexible\n1\n0 CH4\n"));
    cr_expect(!run.exit_code && strstr(run.err, "repels helium") && !strstr(run.out, "Helium"));
}

Test(energy_command, a_folder_named_like_a_built_in_and_a_low_barrier_are_pointed_out) {
    const char *files = folder("truncated", "no");
    outcome run =
        shell("cd %s && mkdir UFF && cp *.def UFF && voidscope analyze x.cif --cost energy "
              "--forcefield UFF",
              files);
    cr_expect(run.exit_code == 2 && strstr(run.err, "./UFF"), "%s", run.err);
    run = shell("voidscope analyze " LTA " --forcefield trappe-zeo --probe helium --barrier 0.5");
    cr_expect(strstr(run.err, "the barrier is so low"), "%s", run.err);
}
