/* The histograms of fixed length, and the grid of the free energy. */
#include "model/probe.h"
#include "support/crystals.h"

#define HISTOGRAM_ERROR 0.003 /* four standard errors of a difference between two samples */

static vs_result *by_energy(const crystal *c, const char *gas) {
    vs_options options = VS_OPTIONS_INIT;
    vs_probe *probe;
    vs_forcefield *uff;
    MUST(vs_probe_load(gas, NULL, &probe, &err));
    MUST(vs_forcefield_load("uff", &uff, &err));
    options.cost = VS_COST_ENERGY;
    options.probe = probe;
    options.forcefield = uff;
    options.charges = "none";
    options.cutoff = 7;
    options.measures = VS_MEASURE_DESCRIPTORS;
    options.keep = VS_KEEP_GRIDS;
    vs_structure *structure = structure_of(c);
    vs_result *result = analyse_on(2, structure, options);
    vs_structure_free(structure);
    vs_forcefield_free(uff);
    vs_probe_free(probe);
    return result;
}

/* Tubes along a, which are about as wide as carbon dioxide. */
static crystal tubes(void) {
    crystal c = box_crystal(2, 6, 6.5, 1);
    for (int i = 0; i < 6; i++) add_atom(&c, 0, 0, i < 3 ? i / 3.0 : 0, i < 3 ? 0 : (i - 2) / 4.0);
    return c;
}

static const int other_setting[3][3] = {{2, 0, 0}, {1, 1, 0}, {0, -1, 1}};

/* The histogram's Boltzmann sum lies between those with each bin's weight at its two edges. */
Test(descriptors, energies_fit_the_henry_coefficient_in_any_setting) {
    const crystal first = tubes(), second = in_other_cell(&first, other_setting);
    vs_result *a = by_energy(&first, "co2"), *b = by_energy(&second, "co2");
    const vs_summary *s = vs_result_summary(a);
    const double kt = VS_GAS_CONSTANT * 0.298;
    double all = 0, weight = 0;
    for (int i = 0; i < VS_DESCRIPTOR_BINS; i++) {
        EXPECT_NEAR(s->energy_histogram[i], vs_result_summary(b)->energy_histogram[i],
                    HISTOGRAM_ERROR);
        all += s->energy_histogram[i];
        weight += s->energy_histogram[i] * exp((61 - 2 * i) / kt);
    }
    EXPECT_NEAR(all, 1, 1e-12);
    EXPECT_NEAR(
        log(weight / (s->energy->henry_unblocked * 1e6 * kt * vs_result_structure(a)->density)), 0,
        1 / kt);
    cr_expect_null(s->pore_size_histogram);
    vs_result_free(a);
    vs_result_free(b);
}

Test(descriptors, pore_sizes_add_up_to_the_occupiable_volume_in_any_setting) {
    const crystal first = tubes(), second = in_other_cell(&first, other_setting);
    vs_options options = with_probe(1.2);
    options.measures = VS_MEASURE_DESCRIPTORS | VS_MEASURE_OCCUPIABLE;
    vs_result *a = analyse(&first, options), *b = analyse(&second, options);
    const vs_summary *s = vs_result_summary(a);
    const double whole = s->occupiable.accessible /
                         (vs_result_structure(a)->volume * vs_result_structure(a)->density);
    double all = 0;
    for (int i = 0; i < VS_DESCRIPTOR_BINS; i++) {
        EXPECT_NEAR(s->pore_size_histogram[i], vs_result_summary(b)->pore_size_histogram[i],
                    3 * PORE_SIZE_ERROR * whole);
        cr_expect(i <= s->included || s->pore_size_histogram[i] == 0);
        all += s->pore_size_histogram[i];
    }
    EXPECT_NEAR(all / whole, 1, 1e-9);
    vs_result_free(a);
    vs_result_free(b);
}

static double mean_boltzmann_factor(const vs_result *result, vs_grid_kind kind) {
    vs_grid_options options = VS_GRID_OPTIONS_INIT;
    vs_engine *engine;
    options.kind = kind;
    const size_t count = vs_grid_points(vs_result_summary(result)->shape);
    float *values = calloc(count, sizeof *values);
    MUST(vs_engine_new(NULL, &engine, &err));
    MUST(vs_result_fill_grid(engine, result, &options, values, count, &err));
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += exp(-values[i] / (VS_GAS_CONSTANT * 0.298)) / (double)count;
    free(values);
    vs_engine_free(engine);
    return mean;
}

/* The Henry coefficient is refined off the grid, by a few per cent for a molecule. */
Test(descriptors, the_free_energy_gives_the_henry_coefficient_and_the_best_pose_does_not) {
    const crystal c = tubes();
    vs_result *result = by_energy(&c, "co2");
    const double wanted = vs_result_summary(result)->energy->henry_unblocked * VS_GAS_CONSTANT *
                          298 * 1000 * vs_result_structure(result)->density;
    EXPECT_NEAR(mean_boltzmann_factor(result, VS_GRID_FREE_ENERGY) / wanted, 1, 0.05);
    cr_expect_gt(mean_boltzmann_factor(result, VS_GRID_ENERGY) / wanted, 3);
    vs_result_free(result);
}
