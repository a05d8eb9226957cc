/* Regions and adsorption by energy, against closed forms and RASPA2. */
#include "api/analyze.h"
#include "api/energy_setup.h"
#include "bench/energy.h"
#include "support/crystals.h"
#include "support/energy_support.h"
#include "support/molecule_support.h"

/* In trappe-zeo. */
static vs_result *in_zeolite(const char *name, const char *probe, vs_options options) {
    vs_forcefield *forcefield;
    vs_probe *loaded = probe_of(probe);
    MUST(vs_forcefield_load("trappe-zeo", &forcefield, &err));
    options.forcefield = forcefield;
    options.probe = loaded;
    vs_result *result = analyse_bundled(name, options);
    vs_probe_free(loaded);
    vs_forcefield_free(forcefield);
    return result;
}

/* The mean of Boltzmann's factor, and of it times the energy in kT, around a lone carbon with the
 * parameters of UFF (Rappé et al. 1992). */
static void integrate(double epsilon, double sigma, double volume, double means[2]) {
    epsilon = sqrt(epsilon * 52.838) / 298;
    sigma = (sigma + 3.4309) / 2;
    means[0] = 1;
    means[1] = 0;
    for (int step = 0; step < 8000; step++) {
        double r = (step + 0.5) / 1000, shell = 4 * M_PI * r * r / 1000 / volume;
        double sixth = pow(sigma / r, 6), energy = 4 * epsilon * sixth * (sixth - 1);
        means[0] += shell * (exp(-energy) - 1);
        means[1] += shell * exp(-energy) * energy;
    }
}

Test(energy_regions, one_atom_adsorbs_as_the_radial_integral_says) {
    vs_structure *structure = carbon_lattice(16.5);
    vs_options options = by_energy(0);
    options.measures = VS_MEASURE_VOLUME;
    vs_result *result = analyse_on(2, structure, options);
    const vs_energetics *e = energy_of(result);
    double methane[2], helium[2], volume = pow(16.5, 3), mass = 12.0107e-3 / 6.02214076e23;
    integrate(148, 3.73, volume, methane);
    integrate(10.9, 2.64, volume, helium);
    EXPECT_NEAR(e->henry * 1000 * KT * mass / (1e-30 * volume), methane[0], SUM_ERROR);
    EXPECT_NEAR(e->heat, KT * (1 - methane[1] / methane[0]), SUM_ERROR * KT);
    EXPECT_NEAR(e->void_fraction, helium[0], SUM_ERROR);
    EXPECT_NEAR(e->lowest, -sqrt(148 * 52.838) * VS_GAS_CONSTANT / 1000, PRINTED_ENERGY);
    EXPECT_NEAR(e->percolation, 0, PRINTED_ENERGY);
    cr_expect_eq(vs_result_channel(result, 0)->dimensionality, 3);
    cr_expect_eq(vs_result_summary(result)->pocket_count, 0);
    vs_result_free(result);
    vs_structure_free(structure);
}

Test(energy_regions, methane_in_ddr_has_three_sheets_and_nine_pockets) {
    for (int barrier = 5; barrier <= 30; barrier += 25) {
        vs_options options = by_energy(0);
        options.barrier = barrier;
        options.cutoff = 12;
        vs_result *result = in_zeolite("DDR", "methane", options);
        const vs_summary *s = vs_result_summary(result);
        cr_assert(s->channel_count == 3 && s->pocket_count == 9 && s->sphere_count == 9);
        for (size_t i = 0; i < 3; i++)
            cr_expect_eq(vs_result_channel(result, i)->dimensionality, 2);
        for (size_t i = 0; i < 9; i++)
            cr_expect_gt(vs_result_pocket(result, i)->escape_energy, 5000);
        /* RASPA2's with these spheres, and its own error (docs/energy.md, Accuracy). */
        EXPECT_NEAR(s->energy->henry / 4.058e-6, 1, 0.005);
        cr_expect_gt(s->energy->henry_unblocked, 2 * s->energy->henry);
        cr_expect_eq(s->warning_count, 0);
        vs_result_free(result);
    }
}

Test(energy_regions, spheres_hold_the_pockets_and_nothing_of_the_channels) {
    vs_options options = by_energy(0.3);
    options.keep = VS_KEEP_GRIDS;
    vs_result *result = in_zeolite("LTA", "methane", options);
    vs_engine *engine;
    vs_grid_options regions = VS_GRID_OPTIONS_INIT;
    regions.kind = VS_GRID_REGIONS;
    static float grid[40 * 40 * 40];
    MUST(vs_engine_new(NULL, &engine, &err));
    MUST(vs_result_fill_grid(engine, result, &regions, grid, VS_COUNT(grid), &err));
    cr_assert_eq(vs_result_summary(result)->sphere_count, 1);
    const vs_sphere *sphere = vs_result_sphere(result, 0);
    int trapped = 0, wrong = 0;
    for (int i = 0; i < (int)VS_COUNT(grid); i++) {
        double square = 0;
        for (int k = 2, rest = i; k >= 0; k--, rest /= 40)
            square += pow(11.919 * remainder(rest % 40 / 40.0 - sphere->centre[k], 1), 2);
        trapped += grid[i] < 0;
        wrong += grid[i] != 0 && (grid[i] < 0) != (square < sphere->radius * sphere->radius);
    }
    cr_expect(trapped > 500 && !wrong, "%d of %d", wrong, trapped);
    vs_engine_free(engine);
    vs_result_free(result);
}

Test(energy_regions, carbon_dioxide_with_charges_matches_widom_insertion) {
    vs_options options = by_energy(0);
    options.cutoff = 11.8;

    vs_result *result = in_zeolite("LTA", "co2", options);
    const vs_summary *s = vs_result_summary(result);
    cr_expect(s->channel_count == 1 && s->pocket_count == 1 && s->unblocked == 0);
    /* RASPA2's with this sphere, and its own error (docs/energy.md, Accuracy). */
    EXPECT_NEAR(s->energy->henry / 5.680e-6, 1, 0.01);
    cr_expect(isfinite(vs_result_pocket(result, 0)->escape_energy));
    vs_result_free(result);
}

static vs_structure *charged_cell(int copies) {
    static const double of_cell[] = {0.1, 0.2, 0.15, 0.32, 0.3, 0.2, 0.9, 0.05, 0.3};
    const char *elements[6];
    double positions[18];
    vs_structure *structure;
    for (int i = 0; i < 9 * copies; i++) {
        elements[i / 3] = i / 3 % 3 ? "O" : "Si";
        positions[i] = i % 3 == 1 ? (of_cell[i % 9] + (i >= 9)) / copies : of_cell[i % 9];
    }
    MUST(vs_structure_new("cell", (double[]){7.2, 6.9 * copies, 7.5, 81, 97, 105},
                          3 * (size_t)copies, elements, positions, &structure, &err));
    for (int i = 0; i < 3 * copies; i++) structure->atoms.at[i].charge = i % 3 ? -0.5 : 1;
    structure->has_charges = true;
    return structure;
}

/* The open configurations' sums on the grid, before any sample corrects them. */
static vs_boltzmann_sums sums_on_grid(const vs_structure *structure, vs_options options) {
    vs_engine *engine;
    vs_result *result;
    vs_energy_setup setup;
    MUST(vs_engine_new(NULL, &engine, &err));
    MUST(vs_result_init(engine, structure, &options, &result, &err));
    MUST(vs_energy_setup_init(&setup, engine, structure, &options, result,
                              (vs_energy_job){.purpose = VS_FOR_REGIONS}, &err));
    vs_boltzmann_sums sums = {0};
    for (size_t i = 0; i < setup.graph.basins.count; i++) {
        const vs_basin *basin = &setup.graph.basins.at[i];
        sums = vs_sums_added(sums, vs_sums_from_gas(basin->open, vs_kt_of(basin->level)));
    }
    vs_energy_setup_free(&setup);
    vs_result_free(result);
    vs_engine_free(engine);
    return sums;
}

Test(energy_regions, a_supercell_is_its_cell_whatever_the_threads) {
    vs_probe *nitrogen = probe_of("n2");
    vs_options options = by_energy(0.301);
    options.probe = nitrogen;
    options.measures = VS_MEASURE_VOLUME;
    vs_structure *cell = charged_cell(1), *twice = charged_cell(2);
    vs_result *results[] = {analyse_on(1, cell, options), analyse_on(3, cell, options),
                            analyse_on(2, twice, options)};
    const vs_energetics *one = energy_of(results[0]), *two = energy_of(results[2]);
    cr_expect_arr_eq(one, energy_of(results[1]), offsetof(vs_energetics, forcefield));
    /* The two have the same points and poses, so nothing but rounding and the bricks' edges
     * differs, and the bounds are those of a single site on a fine grid. But each corrects its sums
     * by a sample of its own. */
    double open = (double)vs_result_summary(results[0])->open_points;
    EXPECT_NEAR((double)vs_result_summary(results[2])->open_points / open, 2, 2 * SUM_ERROR);
    vs_boltzmann_sums of_one = sums_on_grid(cell, options), of_two = sums_on_grid(twice, options);
    EXPECT_NEAR(of_two.weight / of_one.weight / 2, 1, SUM_ERROR);
    EXPECT_NEAR((1 - of_two.moment / of_two.weight) / (1 - of_one.moment / of_one.weight), 1,
                SUM_ERROR);
    EXPECT_NEAR(two->henry / one->henry, 1, 3 * M_SQRT2 * SAMPLE_ERROR);
    EXPECT_NEAR(two->heat / one->heat, 1, 3 * M_SQRT2 * SAMPLE_ERROR);
    EXPECT_NEAR(two->void_fraction / one->void_fraction, 1, 1e-5); /* as between devices */
    EXPECT_NEAR(two->lowest, one->lowest, PRINTED_ENERGY);
    EXPECT_NEAR(two->percolation, one->percolation, FINE_BARRIER_ERROR);
    for (size_t i = 0; i < VS_COUNT(results); i++) vs_result_free(results[i]);
    vs_structure_free(cell);
    vs_structure_free(twice);
    vs_probe_free(nitrogen);
}

/* Helium's window is a little above or below its 15 kT, which only the refined barrier can tell. */
Test(energy_regions, helium_counts_a_cage_only_if_it_passes_the_window) {
    for (int open = 0; open < 2; open++) {
        /* The four atoms around the window alone give 17.3 and 14.1 kT, and the rest -0.2. */
        vs_structure *structure = carbon_lattice(open ? 3.43 : 3.38);
        vs_options options = by_energy(0);
        options.measures = VS_MEASURE_VOLUME;
        vs_result *result = analyse_on(1, structure, options);
        const vs_energetics *e = energy_of(result);
        EXPECT_NEAR(e->void_fraction_accessible / e->void_fraction, open, SUM_ERROR);
        vs_result_free(result);
        vs_structure_free(structure);
    }
}

/* With two threads, helium's basins are found beside the barriers if there is memory for both. */
Test(energy_regions, helium_gets_the_same_share_in_any_budget_that_holds_one_analysis) {
    vs_structure *structure = carbon_lattice(3.43);
    vs_options options = by_energy(0);
    options.measures = VS_MEASURE_VOLUME;
    vs_result *wanted = analyse_on(1, structure, options);
    vs_engine_options of_engine = VS_ENGINE_OPTIONS_INIT;
    of_engine.devices = "host";
    of_engine.threads = 2;
    vs_engine *engine;
    MUST(vs_engine_new(&of_engine, &engine, &err));
    int analyses = 0;
    vs_result *got;
    for (engine->analyses.size = 1 << 27; !vs_analyze(engine, structure, &options, &got, NULL);
         engine->analyses.size = engine->analyses.size * 2 / 3) {
        cr_expect_eq(energy_of(got)->void_fraction_accessible,
                     energy_of(wanted)->void_fraction_accessible);
        cr_expect_eq(engine->analyses.taken, 0);
        vs_result_free(got);
        analyses++;
    }
    cr_expect_gt(analyses, 3);
    vs_engine_free(engine);
    vs_result_free(wanted);
    vs_structure_free(structure);
}

Test(energy_regions, a_solid_has_no_regions) {
    vs_structure *structure = carbon_lattice(1.4);
    vs_result *result = analyse_on(1, structure, by_energy(0));
    const vs_summary *s = vs_result_summary(result);
    cr_expect(!s->channel_count && !s->pocket_count && s->energy->henry_unblocked == 0);
    cr_expect(isinf(s->energy->percolation) && warns(result, "at any barrier"));
    char *json;
    MUST(vs_result_json(result, 0, &json, &err));
    cr_expect(strstr(json, "\"henry\"") && !strstr(json, "\"heat\""));
    free(json);
    vs_result_free(result);
    vs_structure_free(structure);
}

Test(energy_regions, wells_far_narrower_than_the_steps_get_a_warning) {
    vs_structure *structure = carbon_lattice(3.55);
    vs_options options = by_energy(0.9);
    options.temperature = 30;
    options.barrier = 600;
    vs_result *coarse = analyse_on(1, structure, options);
    options.spacing = 0.05;
    vs_result *fine = analyse_on(2, structure, options);
    cr_expect(warns(coarse, "narrower than the steps") && !warns(fine, "narrower than the steps"));
    vs_result_free(coarse);
    vs_result_free(fine);
    vs_structure_free(structure);
}
