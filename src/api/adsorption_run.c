#include "api/adsorption_run.h"

#include "api/kernel_stage.h"
#include "api/run_analysis.h"
#include "api/simulation_options.h"
#include "base/hash.h"
#include "base/system.h"
#include "gcmc/guest_pairs.h"
#include "gcmc/simulation.h"

#define BOLTZMANN 1.380649e7   /* Pa Å³ per K */
#define MOLAR_VOLUME 22.413969 /* cm³ per mmol, at 273.15 K and 101 325 Pa */
#define SHARE_OF_ANALYSES 0.2  /* of the progress */
/* The full replicas start at a higher fugacity. Well under the critical temperature a pore can hold
 * a vapour and a liquid at one pressure, so there it must be high enough to condense the vapour. */
#define LEAST_FILLING 5.0
#define MOST_FILLING 1000.0
#define SUPERSATURATION 30.0
#define FURTHER_FILLING 100.0     /* times as high again, if the vapour withstands that */
#define CONDENSING_SHARE 0.9      /* of the critical temperature */
#define COHESION_AT_CRITICAL 7.0  /* k times the critical temperature */
#define CRITICAL_PER_EPSILON 1.32 /* of a Lennard-Jones fluid */
/* With fewer guests than this in the box, a loading must be the Henry coefficient's. */
#define HENRY_COUNT 1e-3
#define HENRY_TOLERANCE 0.05
/* For the choice of a device: the host's operations for a point at 1 %, for each pair of sites and
 * each Å³ of the box. */
#define OPERATIONS_PER_VOLUME 6e5
#define SLOWER_ON_GPU 6.0 /* one chain, than on a core */

static bool blocks_pockets(const vs_adsorption_run *run) {
    return run->simulation.pockets == VS_POCKETS_BLOCKED;
}

double vs_henry_of_gas(const vs_adsorption_run *run, size_t gas) {
    const vs_energetics *e = &run->analyses[gas]->energetics;
    return blocks_pockets(run) ? e->henry : e->henry_unblocked;
}

static vs_status take_potentials(void *context, const vs_energy_setup *setup,
                                 const vs_adsorption_sums *sums, vs_error *err) {
    vs_adsorption_run *run = context;
    const vs_result *result = setup->pipeline.result;
    VS_TRY(vs_check_rigid_guest(result->molecule, err));
    if (!run->gases.count)
        VS_TRY(vs_gcmc_model_init(&run->model, &run->structure->cell, setup->model.cutoff,
                                  run->options.temperature, err));
    const vs_result *regions = run->with_regions ? run->with_regions[run->gases.count] : result;
    double weight = sums->of_cell.weight;
    if (blocks_pockets(run) && sums->of_channels.weight > 0) weight = sums->of_channels.weight;
    if (blocks_pockets(run) && !regions->summary.channel_count) weight = 0;
    const vs_adsorbate gas = {setup->poses.body.sites,
                              setup->poses.body.count,
                              setup->fields.layout,
                              setup->fields.values,
                              setup->fields.scales,
                              setup->model.kind_of_site,
                              regions->spheres.at,
                              blocks_pockets(run) ? regions->spheres.count : 0,
                              weight / (double)result->summary.points};
    VS_TRY(vs_gcmc_add_gas(&run->model, &gas, err));
    run->corrections[run->gases.count] = sums->correction;
    if (run->gases.count + 1 < vs_gas_count(&run->simulation)) return VS_OK;
    return vs_gcmc_model_finish(&run->model, setup->selection.forcefield, run->options.truncation,
                                run->options.quantum, err);
}

static int report_analysis(double share, void *context) {
    const vs_adsorption_run *run = context;
    share = ((double)run->gases.count + share) / (double)vs_gas_count(&run->simulation);
    return run->options.progress(SHARE_OF_ANALYSES * share, run->options.progress_user);
}

static int report_simulation(double share, void *context) {
    const vs_adsorption_run *run = context;
    return run->options.progress(SHARE_OF_ANALYSES + (1 - SHARE_OF_ANALYSES) * share,
                                 run->options.progress_user);
}

vs_status vs_analyze_gases(vs_adsorption_run *run, vs_error *err) {
    for (size_t gas = 0; gas < vs_gas_count(&run->simulation); gas++) {
        vs_options options = vs_options_of_gas(run->options, &run->simulation, gas);
        options.measures =
            gas ? 0 : VS_MEASURE_VOLUME | (options.measures & VS_MEASURE_DESCRIPTORS);
        options.progress = options.progress ? report_analysis : NULL;
        options.progress_user = run;
        VS_TRY(vs_analyze_for(run->engine, run->structure, &options,
                              &(vs_potential_user){.take = take_potentials, .context = run},
                              &run->analyses[gas], err));
        run->gases.probes[gas] = run->analyses[gas]->molecule;
        run->gases.fractions[run->gases.count++] = vs_fraction_of_gas(&run->simulation, gas);
        if (gas) VS_TRY(vs_add_analysis(run->analyses[0], run->analyses[gas], err));
        if (run->simulation.gas_count > 1 && run->model.mean_weights[gas] == 0)
            VS_TRY(vs_warn(&run->analyses[0]->warnings, "no_channel", err,
                           "%s cannot enter, so its loading is 0", run->gases.probes[gas]->name));
    }
    return VS_OK;
}

/* Of the gas that condenses most readily. */
static double critical_temperature(const vs_mixture_of_gases *gases) {
    double highest = 0;
    for (size_t gas = 0; gas < gases->count; gas++) {
        const vs_probe *probe = gases->probes[gas];
        highest =
            fmax(highest, probe->critical.temperature > 0 ? probe->critical.temperature
                          : probe->site_count > 1         ? INFINITY
                                                  : CRITICAL_PER_EPSILON * probe->sites->epsilon);
    }
    return highest;
}

static double cohesion_of(const vs_adsorption_run *run) {
    const double ratio = critical_temperature(&run->gases) / run->options.temperature;
    return CONDENSING_SHARE * ratio > 1 ? COHESION_AT_CRITICAL * ratio : 0;
}

static double filling_factor(const vs_adsorption_run *run, double pressure) {
    const double temperature = run->options.temperature;
    if (cohesion_of(run) == 0) return LEAST_FILLING;
    const double to_condense =
        SUPERSATURATION * vs_dew_pressure(&run->gases, temperature) / pressure;
    return fmin(fmax(to_condense, LEAST_FILLING), MOST_FILLING);
}

/* The splines' small error is taken out of the activities, as it is of the Henry coefficient. */
static vs_gcmc_condition condition_at(const vs_adsorption_run *run, double pressure) {
    const vs_gas_phase phase = vs_gas_phase_at(&run->gases, run->options.temperature, pressure);
    vs_gcmc_condition c = {.filling_factor = filling_factor(run, pressure),
                           .name = vs_hash_bytes(&pressure, sizeof pressure, 0)};
    if (cohesion_of(run) > 0) c.most_filling = FURTHER_FILLING * c.filling_factor;
    for (size_t gas = 0; gas < run->gases.count; gas++)
        c.activities[gas] = phase.fugacities[gas] / (BOLTZMANN * run->options.temperature) *
                            exp(run->corrections[gas].log_factor);
    return c;
}

/* Wells that the insertions never find would leave a loading too low, with a small error. In the
 * Henry regime that shows. */
static bool misses_henry(const vs_adsorption_run *run, const vs_uptake *uptakes, double per_guest) {
    double all = 0;
    bool misses = false;
    for (size_t gas = 0; gas < run->gases.count; gas++) {
        const vs_uptake *u = &uptakes[gas];
        const double expected = vs_henry_of_gas(run, gas) * u->fugacity;
        all += expected / per_guest;
        misses |= u->loading + 4 * u->error < (1 - HENRY_TOLERANCE) * expected;
    }
    return misses && all < HENRY_COUNT;
}

static void fill_point(vs_adsorption_run *run, size_t index, double pressure,
                       const vs_gcmc_outcome *outcome) {
    const vs_structure_info *crystal = &run->structure->info;
    const vs_energetics *first = &run->analyses[0]->energetics;
    const vs_estimates *e = &outcome->estimates;
    const double temperature = run->options.temperature, kt = VS_GAS_CONSTANT * temperature / 1000;
    const vs_gas_phase phase = vs_gas_phase_at(&run->gases, temperature, pressure);
    const double cells = run->model.volume / run->structure->cell.volume;
    /* mol/kg for one guest in the box, and m³ of pores in a kg. */
    const double per_guest =
        BOLTZMANN / (VS_GAS_CONSTANT * 1000 * crystal->density * run->model.volume);
    const double pores =
        (blocks_pockets(run) ? first->void_fraction_accessible : first->void_fraction) /
        (1000 * crystal->density);
    vs_uptake *uptakes = &run->uptakes[index * run->gases.count];
    for (size_t gas = 0; gas < run->gases.count; gas++) {
        const vs_measured count = e->counts[gas];
        const double fraction = run->gases.fractions[gas], odds = (1 - fraction) / fraction;
        const double in_pores =
            vs_henry_of_gas(run, gas) > 0 ? pores * phase.density * fraction : 0;
        const bool has_ratio = run->gases.count > 1 && isfinite(e->ratios[gas].value);
        uptakes[gas] = (vs_uptake){
            .probe = run->gases.probes[gas]->name,
            .fraction = fraction,
            .fugacity = phase.fugacities[gas],
            .loading = per_guest * count.value,
            .error = per_guest * count.error,
            .excess = per_guest * count.value - in_pores,
            .per_cell = count.value / cells,
            .per_cell_error = count.error / cells,
            .volumetric = MOLAR_VOLUME * crystal->density * per_guest * count.value,
            .volumetric_error = MOLAR_VOLUME * crystal->density * per_guest * count.error,
            .heat = kt * (1 - e->energies[gas].value - run->corrections[gas].rise),
            .heat_error = kt * e->energies[gas].error,
            .selectivity = has_ratio ? odds * e->ratios[gas].value : NAN,
            .selectivity_error = has_ratio ? odds * e->ratios[gas].error : NAN,
            .from_empty = per_guest * e->from_empty[gas],
            .from_full = per_guest * e->from_full[gas]};
    }
    run->points[index] =
        (vs_isotherm_point){pressure,
                            temperature,
                            outcome->converged && !misses_henry(run, uptakes, per_guest),
                            e->starts_agree,
                            phase.is_condensed,
                            outcome->steps,
                            uptakes};
}

static vs_status run_job(void *job, vs_queue *queue, vs_error *err) {
    return vs_run_gcmc(job, queue, err);
}

/* Only the part of the host's work that a GPU would save counts for it. A GPU wins by running all
 * chains at once, so for one structure it needs many more of them than the host has threads. */
static double operations_to_save(const vs_adsorption_run *run, const vs_gcmc_job *job) {
    const double sites = (double)run->model.system.sites / (double)run->gases.count;
    const double on_host = OPERATIONS_PER_VOLUME * run->model.volume * sites * sites *
                           (double)(job->count * run->gases.count) *
                           fmax(pow(VS_ISOTHERM_PRECISION / job->precision, 2), 0.2);
    const double chains_in_thread =
        (double)(job->count * VS_REPLICAS) / (double)vs_pool_threads(run->engine->pool);
    return run->engine->screening ? on_host
                                  : on_host * fmax(1 - SLOWER_ON_GPU / chains_in_thread, 0.001);
}

static vs_status simulate(vs_adsorption_run *run, vs_gcmc_job *job, vs_error *err) {
    const vs_kernel_job kernels = {operations_to_save(run, job), vs_gcmc_bytes(job),
                                   vs_pass_gcmc_self_test, run_job, job};
    vs_timings *timings = &run->analyses[0]->summary.timings;
    const double began = vs_now();
    double paused;
    VS_TRY(vs_run_kernels(run->engine, &kernels, run->analyses[0], &paused, err));
    timings->simulation = vs_now() - began - paused;
    timings->analysis += timings->simulation;
    return VS_OK;
}

static vs_status simulate_into(vs_adsorption_run *run, const double *pressures,
                               vs_gcmc_condition *conditions, vs_gcmc_outcome *outcomes,
                               vs_error *err) {
    float *densities[VS_MAX_GASES] = {NULL};
    vs_gcmc_job job = {&run->model,
                       conditions,
                       run->point_count,
                       run->simulation.precision,
                       run->simulation.seed,
                       run->options.progress ? report_simulation : NULL,
                       run,
                       outcomes,
                       run->options.keep & VS_KEEP_GRIDS ? densities : NULL,
                       0};
    for (size_t i = 0; i < job.count; i++) {
        conditions[i] = condition_at(run, pressures[i]);
        if (pressures[i] > pressures[job.density_index]) job.density_index = i;
    }
    for (size_t gas = 0; gas < run->gases.count && job.densities; gas++) {
        vs_result *result = run->analyses[gas];
        densities[gas] = result->density_grid =
            vs_new_array(float, vs_grid_points(result->summary.shape));
        if (!densities[gas]) return vs_no_memory(err);
    }
    VS_TRY(simulate(run, &job, err));
    for (size_t i = 0; i < job.count; i++) fill_point(run, i, pressures[i], &outcomes[i]);
    for (size_t gas = 0; gas < VS_MAX_GASES && densities[gas]; gas++) {
        const size_t points = vs_grid_points(run->analyses[gas]->summary.shape);
        const double scale = run->points[job.density_index].gases[gas].per_cell * (double)points /
                             run->structure->cell.volume;
        for (size_t i = 0; i < points; i++) densities[gas][i] *= (float)scale;
        run->analyses[gas]->density_converged = run->points[job.density_index].converged;
    }
    return VS_OK;
}

vs_status vs_simulate_points(vs_adsorption_run *run, const double *pressures, size_t count,
                             vs_error *err) {
    run->point_count = count;
    run->model.cohesion = cohesion_of(run);
    run->points = vs_new_array(vs_isotherm_point, count);
    run->uptakes = vs_new_array(vs_uptake, count * run->gases.count);
    vs_gcmc_condition *conditions = vs_new_array(vs_gcmc_condition, count);
    vs_gcmc_outcome *outcomes = vs_new_array(vs_gcmc_outcome, count);
    const vs_status status = run->points && run->uptakes && conditions && outcomes
                                 ? simulate_into(run, pressures, conditions, outcomes, err)
                                 : vs_no_memory(err);
    free(conditions);
    free(outcomes);
    vs_gcmc_model_free(&run->model);
    return vs_in_context(status, run->structure->path, err);
}

void vs_adsorption_run_free(vs_adsorption_run *run) {
    for (size_t gas = 0; gas < VS_MAX_GASES; gas++) vs_result_free(run->analyses[gas]);
    vs_gcmc_model_free(&run->model);
    free(run->points);
    free(run->uptakes);
}
