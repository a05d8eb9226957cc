/* Regions, barriers and adsorption by energy, against closed forms and RASPA2. */
#include "api/analyze.h"
#include "api/energy_setup.h"
#include "bench/energy.h"
#include "support/crystals.h"
#include "support/molecule_support.h"

#define KT (VS_GAS_CONSTANT * 0.298)

/* The manual's claims for the default spacing (docs/energy.md, Accuracy): a share of methane's
 * Boltzmann sums, and kJ/mol for barriers up to about 100 kJ/mol. */
#define SUM_ERROR 1e-4
#define BARRIER_ERROR 0.1
#define ORIGIN_ERROR 0.2   /* kJ/mol, by which a molecule's may move with the origin */
#define SAMPLE_ERROR 0.002 /* the standard error of a molecule's sums, at most */
/* At half the default spacing the splines misplace a saddle too little to matter. The string method
 * may stop with 5 sweeps of 0.002 kT to go, and each atom that crosses the cutoff makes a step of
 * 0.002 kJ/mol. Together they are under 0.05 kJ/mol. */
#define FINE_SPACING 0.1
#define FINE_BARRIER_ERROR 0.05
#define PRINTED_ENERGY 0.01 /* kJ/mol, the table's last digit, to which a minimum is held */
#define HALF_IMAGE_GAP 0.06 /* Å, by which a route's frames may miss a point of it */

static vs_options by_energy(double spacing) {
    vs_options options = VS_OPTIONS_INIT;
    options.cost = VS_COST_ENERGY;
    options.spacing = spacing;
    options.cutoff = 8;
    options.measures = 0;
    return options;
}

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

static const vs_energetics *energy_of(const vs_result *result) {
    return vs_result_summary(result)->energy;
}

static vs_structure *carbon_lattice(double edge) {
    vs_structure *structure;
    MUST(vs_structure_new("lattice", (double[]){edge, edge, edge, 90, 90, 90}, 1,
                          (const char *[]){"C"}, (double[]){0.013, 0.27, 0.61}, &structure, &err));
    return structure;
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

/* The direct sum over atoms, in kJ/mol, at a fractional offset from the atom. */
static double methane_at(const vs_structure *structure, vec3 offset) {
    vs_forcefield *uff;
    vs_probe *methane = probe_of("methane");
    vs_interactions model;
    MUST(vs_forcefield_load("uff", &uff, &err));
    MUST(vs_interactions_init(
        &model,
        &(vs_interactions_plan){
            .structure = structure, .forcefield = uff, .probe = methane, .cutoff = 12},
        NULL, &err));
    double energy = vs_direct_energy(&model, 0, vec_add(structure->atoms.at->position, offset));
    vs_interactions_free(&model);
    vs_forcefield_free(uff);
    vs_probe_free(methane);
    return energy * VS_GAS_CONSTANT / 1000;
}

/* The window is the middle of a face, which no grid point hits. */
Test(energy_regions, a_cage_opens_at_its_window_s_energy_and_not_the_grid_s) {
    vs_structure *structure = carbon_lattice(4.1);
    double window = methane_at(structure, vec(0.5, 0.5, 0));
    double minimum = methane_at(structure, vec(0.5, 0.5, 0.5));
    for (int run = 0; run < 4; run++) {
        int open = run % 2, fine = run / 2;
        double bound = fine ? FINE_BARRIER_ERROR : BARRIER_ERROR;
        vs_options options = by_energy(fine ? FINE_SPACING : 0);
        options.cutoff = 12;
        options.barrier = (window + (open ? bound : -bound)) / KT;
        vs_result *result = analyse_on(1, structure, options);
        const vs_summary *s = vs_result_summary(result);
        EXPECT_NEAR(s->energy->percolation, window, bound);
        EXPECT_NEAR(s->energy->activation, window - minimum, bound);
        cr_assert(s->channel_count == (size_t)open && s->pocket_count == (size_t)!open);
        if (open) cr_expect_eq(vs_result_channel(result, 0)->dimensionality, 3);
        if (!open) EXPECT_NEAR(vs_result_pocket(result, 0)->escape_energy, window, bound);
        cr_expect(warns(result, open ? "would be others" : "first opens at a barrier of"));
        EXPECT_NEAR(s->energy->henry / s->energy->henry_unblocked, open, SUM_ERROR);
        cr_expect_eq(isnan(s->energy->heat) != 0, !open);
        vs_result_free(result);
    }
    vs_structure_free(structure);
}

/* The tighter a window is, the worse both the splines and a string's few images follow it. */
Test(energy_regions, a_tight_window_has_its_energy_wherever_the_grid_falls) {
    uint64_t random = 11;
    for (int run = 0; run < 24; run++) {
        vs_structure *structure = carbon_lattice(3.1 + 0.04 * run);
        for (int k = 0; k < 3; k++) structure->atoms.at->position.at[k] = next_random(&random);
        vs_options options = by_energy(0);
        options.cutoff = 12;
        vs_result *result = analyse_on(1, structure, options);
        EXPECT_NEAR(energy_of(result)->percolation, methane_at(structure, vec(0.5, 0.5, 0)),
                    BARRIER_ERROR);
        vs_result_free(result);
        vs_structure_free(structure);
    }
}

/* The grid overstates the wider of two windows by more than they differ. The third axis is the
 * diagonal of a rectangle, so that either window leads along a. The scale, which the spacing
 * shares, puts the wider window at 77 kJ/mol, well within the range of the manual's claim. */
#define SCALE 1.02
static vs_structure *two_windows(double *wider) {
    vs_structure *structure;
    MUST(vs_structure_new("lattice",
                          (double[]){4 * SCALE, 4.19 * SCALE, 5.628641 * SCALE, 90, 44.712084, 90},
                          1, (const char *[]){"C"}, (double[]){0.5 / 14, 0, 0}, &structure, &err));
    *wider = methane_at(structure, vec(0.5, 0.5, 0));
    cr_assert_gt(methane_at(structure, vec(-0.5, 0.5, 0.5)), *wider + 5);
    return structure;
}

Test(energy_regions, the_lower_of_two_windows_wins_though_the_grid_has_it_higher) {
    double wider;
    vs_structure *structure = two_windows(&wider);
    const double barriers[] = {15, wider / KT + 0.5, 1.2 * wider / KT};
    for (int open = 0; open < 3; open++) {
        vs_options options = by_energy(0.2 * SCALE);
        options.cutoff = 12;
        options.barrier = barriers[open];
        vs_result *result = analyse_on(1, structure, options);
        EXPECT_NEAR(energy_of(result)->percolation, wider, BARRIER_ERROR);
        cr_assert_eq(vs_result_summary(result)->channel_count, open > 0);
        if (open) cr_expect_eq(vs_result_channel(result, 0)->dimensionality, open);
        if (!open) EXPECT_NEAR(vs_result_pocket(result, 0)->escape_energy, wider, BARRIER_ERROR);
        vs_result_free(result);
    }
    vs_structure_free(structure);
}

Test(energy_regions, a_route_takes_the_lower_of_two_windows) {
    double wider;
    vs_structure *structure = two_windows(&wider);
    vs_options options = by_energy(0.2 * SCALE);
    options.cutoff = 12;
    vs_engine *engine;
    vs_route *route;
    MUST(vs_engine_new(NULL, &engine, &err));
    MUST(vs_find_route(engine, structure, &options, NULL, &route, &err));
    double highest = vs_route_describe(route)->highest, aside = HALF_IMAGE_GAP / (3.96 * SCALE);
    cr_expect_lt(highest, wider + BARRIER_ERROR);
    cr_expect_gt(highest, methane_at(structure, vec(0.5 - aside, 0.5, aside)) - BARRIER_ERROR);
    cr_expect_arr_eq(vs_route_describe(route)->step, ((int[]){1, 0, -1}), 3 * sizeof(int));
    vs_route_free(route);
    vs_engine_free(engine);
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

Test(energy_regions, a_route_crosses_the_window_at_its_energy) {
    vs_structure *structure = carbon_lattice(4.3);
    double window = methane_at(structure, vec(0.5, 0.5, 0));
    double beside = methane_at(structure, vec(0.5, 0.5, HALF_IMAGE_GAP / 4.3));
    vs_options options = by_energy(FINE_SPACING);
    options.cutoff = 12;
    vs_engine *engine;
    MUST(vs_engine_new(NULL, &engine, &err));
    for (vs_route_kind kind = VS_ALONG_A; kind <= VS_BETWEEN; kind++) {
        vs_route_options where = {sizeof where, kind, {0.513, 0.77, 1.11}, {0.513, 0.77, 0.6}};
        vs_route *route;
        MUST(vs_find_route(engine, structure, &options, &where, &route, &err));
        const vs_route_summary *s = vs_route_describe(route);
        cr_assert_eq(s->outcome, VS_ROUTE_FOUND);
        cr_expect_lt(s->highest, window + FINE_BARRIER_ERROR);
        cr_expect_gt(s->highest, beside - FINE_BARRIER_ERROR);
        EXPECT_NEAR(s->length, kind == VS_BETWEEN ? 0.5 * 4.3 : 4.3, HALF_IMAGE_GAP);
        if (kind != VS_BETWEEN) cr_expect_eq(s->step[kind], 1);
        for (size_t i = 0; i < s->frame_count; i += 5) {
            const double *at = vs_route_frame(route, i);
            vec3 offset = vec_sub(vec(at[0], at[1], at[2]), structure->atoms.at->position);
            EXPECT_NEAR(s->energies[i], methane_at(structure, offset), FINE_BARRIER_ERROR);
        }
        vs_route_free(route);
    }
    vs_route_options into_atom = {sizeof into_atom, VS_BETWEEN, {0.5, 0.8, 0.1}, {0, 0.27, 0.6}};
    vs_route *route;
    MUST(vs_find_route(engine, structure, &options, &into_atom, &route, &err));
    cr_expect_eq(vs_route_describe(route)->outcome, VS_END_CLOSED);
    vs_route_free(route);
    vs_engine_free(engine);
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

/* Moves every atom by the same random step. */
static void shift_origin(vs_structure *structure, uint64_t *random) {
    vec3 step = vec(next_random(random), next_random(random), next_random(random));
    for (vs_atom *atom = structure->atoms.at; atom < structure->atoms.at + structure->atoms.count;
         atom++)
        for (int k = 0; k < 3; k++)
            atom->position.at[k] = fmod(atom->position.at[k] + step.at[k], 1);
}

Test(energy_regions, a_molecule_s_barriers_do_not_move_with_the_origin) {
    static const char *const files[] = {"structures/EDI.cif", "structures/HEU.cif"};
    vs_probe *probe = probe_of("co2");
    vs_options options = by_energy(0);
    options.probe = probe;
    uint64_t random = 8;
    for (size_t i = 0; i < VS_COUNT(files); i++) {
        vs_structure *structure;
        MUST(vs_structure_read(files[i], NULL, &structure, &err));
        vs_result *first = analyse_on(2, structure, options);
        for (int turn = 0; turn < 3; turn++) {
            shift_origin(structure, &random);
            vs_result *moved = analyse_on(2, structure, options);
            EXPECT_NEAR(energy_of(moved)->percolation, energy_of(first)->percolation, ORIGIN_ERROR);
            EXPECT_NEAR(energy_of(moved)->activation, energy_of(first)->activation, ORIGIN_ERROR);
            vs_result_free(moved);
        }
        vs_result_free(first);
        vs_structure_free(structure);
    }
    vs_probe_free(probe);
}

/* CO2 fits this MOF so tightly that its wells are 34 kT deep, and at the file's origin the grid
 * puts the lowest window over 5 kT too high. The sites and charges are those of ALUKAU in Nazarian,
 * Camp and Sholl, Chem. Mater. 28, 785 (2016). The barrier is that at a spacing of 0.15 Å. */
Test(energy_regions, the_lowest_window_is_found_between_deep_wells) {
    vs_structure *structure;
    MUST(vs_structure_read("tests/data/deep_wells.xyz", NULL, &structure, &err));
    vs_forcefield *uff;
    MUST(vs_forcefield_load("uff", &uff, &err));
    vs_probe *probe = probe_of("co2");
    vs_options options = by_energy(0);
    options.cutoff = 12;
    options.probe = probe;
    options.forcefield = uff;
    uint64_t random = 8;
    for (int turn = 0; turn < 3; turn++, shift_origin(structure, &random)) {
        vs_result *result = analyse_on(2, structure, options);
        EXPECT_NEAR(energy_of(result)->percolation, -34.13, BARRIER_ERROR);
        vs_result_free(result);
    }
    vs_probe_free(probe);
    vs_forcefield_free(uff);
    vs_structure_free(structure);
}

/* Here the grid misses the channel's floor by more than its barrier is high, and the splines are
 * poor. By symmetry the floor is the axis, with its saddle and its well at the two mirror planes.
 */
Test(energy_regions, a_tight_smooth_channel_has_the_energies_of_its_axis) {
    uint64_t random = 2;
    for (int turn = 0; turn < 6; turn++) {
        vs_structure *structure;
        MUST(vs_structure_new("channel", (double[]){4.5, 4.5, 1.9, 90, 90, 90}, 1,
                              (const char *[]){"C"}, (double[]){0, 0, 0}, &structure, &err));
        shift_origin(structure, &random);
        double in_plane = methane_at(structure, vec(0.5, 0.5, 0));
        double between = methane_at(structure, vec(0.5, 0.5, 0.5));
        vs_options options = by_energy(0.3);
        options.barrier = 40;
        options.cutoff = 12;
        vs_result *result = analyse_on(1, structure, options);
        EXPECT_NEAR(energy_of(result)->percolation, fmax(in_plane, between), BARRIER_ERROR);
        EXPECT_NEAR(energy_of(result)->lowest, fmin(in_plane, between), BARRIER_ERROR);
        vs_result_free(result);
        vs_structure_free(structure);
    }
}

/* At 0.55 Å the splines put this flat well 0.7 kJ/mol up its side. The bound is the manual's. */
Test(energy_regions, a_coarse_grid_gives_the_same_minimum_and_saddle) {
    const char *command = "voidscope analyze structures/HEU.cif --cost energy --probe co2 --cutoff "
                          "7 --measure none --device host --json --spacing";
    json_t *coarse = shell_json(text("%s 0.55", command)),
           *fine = shell_json(text("%s 0.25", command));
    for (const char *const *key = (const char *[]){"energy.lowest", "energy.percolation", NULL};
         *key; key++) {
        cr_expect_lt(json_number_value(json_at(fine, *key)), 0);
        EXPECT_NEAR(json_number_value(json_at(coarse, *key)),
                    json_number_value(json_at(fine, *key)), 0.1);
    }
    json_decref(coarse);
    json_decref(fine);
}
