/* Grand-canonical Monte Carlo in made-up potentials, against closed forms and published values. A
 * bound of 4 standard errors is missed once in a thousand seeds. */
#include "gcmc/simulation.h"

#include "compute/devices.h"
#include "gcmc/guest_pairs.h"
#include "support/grid_support.h"

#define KELVIN 300.0

static double flat(vec3 position) { return 0 * position.x; }

/* A cube with these gases, all of which see one potential. */
static vs_gcmc_model model_of(double edge, double cutoff, int points, potential *energy,
                              const vs_site *sites, size_t site_count, int gases,
                              vs_truncation truncation) {
    spline_layout layout;
    float *values = made_up_spline(points, energy, &layout);
    vs_cell cell;
    vs_gcmc_model model;
    MUST(vs_cell_from_parameters((const double[]){edge, edge, edge, 90, 90, 90}, &cell, &err));
    MUST(vs_gcmc_model_init(&model, &cell, cutoff, KELVIN, &err));
    const vs_adsorbate gas = {sites,
                              site_count,
                              layout,
                              values,
                              (const float[]){MIN_SCALE},
                              (const size_t[VS_MAX_SITES]){0},
                              .mean_weight = INFINITY};
    for (int i = 0; i < gases; i++) MUST(vs_gcmc_add_gas(&model, &gas, &err));
    MUST(vs_gcmc_model_finish(&model, &(vs_forcefield){0}, truncation, VS_QUANTUM_AUTO, &err));
    free(values);
    return model;
}

static vs_gcmc_outcome run_on(const vs_device *device, const vs_gcmc_model *model,
                              vs_gcmc_condition condition, double precision, uint64_t seed) {
    vs_device_context *open = open_for_test(device, "");
    vs_queue *queue;
    vs_gcmc_outcome outcome;
    condition.filling_factor = fmax(condition.filling_factor, 3);
    MUST(vs_pass_gcmc_self_test(open, &err));
    MUST(vs_queue_open(open, NULL, &queue, &err));
    MUST(vs_run_gcmc(&(vs_gcmc_job){model, &condition, 1, precision, seed, .outcomes = &outcome},
                     queue, &err));
    vs_queue_close(queue);
    vs_device_context_free(open);
    return outcome;
}

static vs_estimates run(const vs_gcmc_model *model, vs_gcmc_condition condition, double precision) {
    const vs_gcmc_outcome outcome = run_on(vs_host_device(), model, condition, precision, 0);
    cr_expect(outcome.converged);
    return outcome.estimates;
}

#define EXPECT_WITHIN_ERROR(measured, wanted)                                                      \
    EXPECT_NEAR((measured).value, wanted, 4 * (measured).error + 1e-5 * fabs(wanted))

static const vs_site ideal = {0};

Test(gcmc, ideal_gases_have_activity_times_volume_guests) {
    vs_gcmc_model model = model_of(10, 5, 4, flat, &ideal, 1, 4, VS_TRUNCATION_PLAIN);
    const vs_gcmc_condition condition = {.activities = {0.02, 0.004, 1e-4, 1e-12}};
    const vs_estimates e = run(&model, condition, 0.01);
    for (int gas = 0; gas < 4; gas++) {
        EXPECT_WITHIN_ERROR(e.counts[gas], 1000 * condition.activities[gas]);
        cr_expect(e.counts[gas].error > 0 && e.counts[gas].error <= 0.01 * e.counts[gas].value);
    }
    EXPECT_WITHIN_ERROR(e.ratios[0], 0.02 / 0.0041);
    vs_gcmc_model_free(&model);
}

/* A cube of 4 points on each edge in a wall; the guests are far wider, so it holds one at most. */
static double one_well(vec3 p) { return p.x < 0.12 && p.y < 0.12 && p.z < 0.12 ? -1500 : 1e9; }

Test(gcmc, independent_sites_follow_langmuir) {
    const vs_site wide = {.epsilon = 100, .sigma = 3.5};
    vs_gcmc_model model = model_of(8, 7, 32, one_well, &wide, 1, 2, VS_TRUNCATION_PLAIN);
    const vs_estimates dilute = run(&model, (vs_gcmc_condition){.activities = {1e-9, 1e-9}}, 0.005);
    const double of_site = dilute.counts[0].value / 1e-9 / 8; /* Å³ */
    const vs_estimates e =
        run(&model, (vs_gcmc_condition){.activities = {2 / of_site, 1 / of_site}}, 0.01);
    EXPECT_NEAR(e.counts[0].value, 8 * 2 / 4.0, 4 * hypot(e.counts[0].error, 0.005));
    EXPECT_NEAR(e.counts[1].value, 8 * 1 / 4.0, 4 * hypot(e.counts[1].error, 0.0025));
    EXPECT_NEAR(e.energies[0].value, dilute.energies[0].value,
                4 * hypot(e.energies[0].error, dilute.energies[0].error));
    vs_gcmc_model_free(&model);
}

/* The residual Helmholtz energy per guest, in ε, of Kolafa and Nezbeda (1994), Fluid Phase Equilib.
 * 100, 1, at a density and a temperature in reduced units. */
static double helmholtz_energy(double density, double t) {
    static const double c[4][5] = {
        {2.01546797, -28.17881636, 28.28313847, -10.42402873, 0},
        {-19.58371655, 75.62340289, -120.70586598, 93.92740328, -27.37737354},
        {29.34470520, -112.35356937, 170.64908980, -123.06669187, 34.42288969},
        {-13.37031968, 65.38059570, -115.09233113, 88.91973082, -25.62099890}};
    static const double powers[4] = {0, -0.5, -1, -2};
    const double diameter = 0.011117524 / t - 0.076383859 / sqrt(t) + 1.080142248 +
                            0.000693129 * sqrt(t) - 0.063920968 * log(t);
    const double virial = -0.58544978 * pow(t, -3.5) + 0.43102052 * pow(t, -3) +
                          0.87361369 * pow(t, -2.5) - 4.13749995 * pow(t, -2) +
                          2.90616279 * pow(t, -1.5) - 7.02181962 / t + 0.02459877;
    const double eta = M_PI / 6 * density * pow(diameter, 3);
    double energy = t * (5.0 / 3 * log(1 - eta) +
                         eta * (34 - 33 * eta + 4 * eta * eta) / (6 * pow(1 - eta, 2))) +
                    exp(-1.92907278 * density * density) * density * t * virial;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 5; j++) energy += c[i][j] * pow(t, powers[i]) * pow(density, j + 2);
    return energy;
}

static double residual_potential(double density, double t) {
    const double step = 1e-5;
    return ((density + step) * helmholtz_energy(density + step, t) -
            (density - step) * helmholtz_energy(density - step, t)) /
           (2 * step * t);
}

/* The equation of state and the size of the box each account for a few tenths of a per cent. */
Test(gcmc, the_lennard_jones_fluid_has_its_published_density) {
    const double t = 2, sigma = 3.4, cube = pow(sigma, 3);
    const vs_site atom = {.epsilon = KELVIN / t, .sigma = sigma};
    vs_gcmc_model model =
        model_of(7 * sigma, 3.5 * sigma, 4, flat, &atom, 1, 1, VS_TRUNCATION_TAIL);
    for (int i = 0; i < 2; i++) {
        const double density = i ? 0.6 : 0.2, potential = residual_potential(density, t);
        const vs_estimates e = run(
            &model, (vs_gcmc_condition){.activities = {density * exp(potential) / cube}}, 0.005);
        EXPECT_NEAR(e.counts[0].value / 343, density,
                    (4 * e.counts[0].error / 343) + 0.005 * density);
        /* ∂U/∂N = ∂(βμ)/∂β, of the residual parts. */
        const double energy =
            -t * (residual_potential(density, t + 1e-3) - residual_potential(density, t - 1e-3)) /
            2e-3;
        EXPECT_NEAR(e.energies[0].value, energy, 4 * e.energies[0].error + 0.01 * fabs(energy));
    }
    vs_gcmc_model_free(&model);
}

static double ripples(vec3 p) { return 400 * (cos(2 * M_PI * p.x) + cos(2 * M_PI * p.y) - 1); }

/* With 60 seeds, the scatter is known to 9 %, and the mean to 0.13 of a standard error. */
Test(gcmc, stated_errors_match_the_scatter_over_seeds) {
    const int seeds = *SANITIZERS ? 12 : 60;
    const vs_site atom = {.epsilon = 150, .sigma = 3.7};
    vs_gcmc_model model = model_of(8, 7, 12, ripples, &atom, 1, 1, VS_TRUNCATION_SHIFTED);
    const vs_gcmc_condition condition = {.activities = {2e-4}};
    const vs_measured long_run = run(&model, condition, 0.002).counts[0];
    double sum = 0, squares = 0, stated = 0;
    for (int seed = 1; seed <= seeds; seed++) {
        const vs_measured count =
            run_on(vs_host_device(), &model, condition, 0.01, (uint64_t)seed).estimates.counts[0];
        sum += count.value;
        squares += count.value * count.value;
        stated += count.error * count.error / seeds;
    }
    const double scatter = sqrt((squares - sum * sum / seeds) / (seeds - 1));
    EXPECT_NEAR(log(scatter / sqrt(stated)), 0, 3.5 / sqrt(2 * seeds));
    EXPECT_NEAR(sum / seeds, long_run.value, 4 * hypot(scatter / sqrt(seeds), long_run.error));
    vs_gcmc_model_free(&model);
}

/* At 0.7 ε/k and a little over its vapour pressure, the vapour does not nucleate, and the liquid
 * does not boil. */
Test(gcmc, a_vapour_and_a_liquid_at_one_pressure_do_not_pass_for_equilibrium) {
    const double sigma = 3.4;
    const vs_site atom = {.epsilon = KELVIN / 0.7, .sigma = sigma};
    vs_gcmc_model model =
        model_of(5 * sigma, 2.5 * sigma, 4, flat, &atom, 1, 1, VS_TRUNCATION_TAIL);
    const vs_gcmc_condition condition = {{0.003 / pow(sigma, 3)}, .most_filling = 100};
    const vs_gcmc_outcome outcome = run_on(vs_host_device(), &model, condition, 0.2, 0);
    cr_expect(!outcome.converged && !outcome.estimates.starts_agree);
    cr_expect(outcome.estimates.from_empty[0] < 5 && outcome.estimates.from_full[0] > 90);
    vs_gcmc_model_free(&model);
}

Test(gcmc, each_device_agrees_with_the_host_and_repeats_its_digits) {
    const vs_site dipole[] = {{.position.z = -0.5, .epsilon = 80, .sigma = 3, .charge = 0.3},
                              {.position.z = 0.5, .epsilon = 80, .sigma = 3, .charge = -0.3}};
    vs_gcmc_model model = model_of(8, 7, 12, ripples, dipole, 2, 2, VS_TRUNCATION_TAIL);
    const vs_gcmc_condition condition = {.activities = {2e-5, 1e-5}};
    const vs_estimates of_host = run(&model, condition, 0.03);
    const vs_device *device = need_compiling_device();
    for (size_t i = 1; device; device = compiling_device(i++)) {
        const vs_estimates first = run_on(device, &model, condition, 0.03, 7).estimates;
        for (int gas = 0; gas < 2; gas++)
            EXPECT_NEAR(first.counts[gas].value, of_host.counts[gas].value,
                        4 * hypot(first.counts[gas].error, of_host.counts[gas].error));
        if (device->type != VS_GPU) continue;
        cr_expect_eq(run_on(device, &model, condition, 0.03, 7).estimates.energies[1].value,
                     first.energies[1].value);
    }
    vs_gcmc_model_free(&model);
}

Test(gcmc, passes_its_self_test) {
    vs_device_context *open = open_for_test(need_compiling_device(), "");
    MUST(vs_pass_gcmc_self_test(open, &err));
    vs_device_context_free(open);
}
