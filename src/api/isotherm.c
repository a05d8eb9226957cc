#include "api/isotherm.h"

#include "adsorption/bet.h"
#include "api/analyze.h"
#include "api/simulation_options.h"

/* The default pressures begin where the Henry coefficient gives this loading, in mol/kg, and end at
 * the highest of them or at the dew point. */
#define FIRST_LOADING 0.02
#define HIGHEST_DEFAULT 1e7
#define DECADES_IN_DETAIL 6 /* lower ones get one pressure each */
#define LEAST_DECADES 2
#define BET_RANGE_FROM 1e-4 /* of the saturation pressure */
#define BET_RANGE_TO 0.1

vs_status vs_take_isotherm_options(const vs_options *given, const vs_simulation_options *asked,
                                   vs_options *options, vs_simulation_options *s, vs_error *err) {
    VS_TRY(vs_take_simulation_options(given, asked, options, s, err));
    VS_TRY(vs_check_mixture(s, err));
    if (s->precision == 0) s->precision = VS_ISOTHERM_PRECISION;
    double highest = s->pressure_count ? 0 : INFINITY;
    for (size_t i = 0; i < s->pressure_count; i++) highest = fmax(highest, s->pressures[i]);
    if (s->release_pressure > (1 + VS_SAME_PRESSURE) * highest &&
        s->release_temperature <= options->temperature)
        return vs_fail(
            err, VS_ERR_ARGUMENT,
            "the release pressure, %g Pa, is above every pressure, so no gas would be released",
            s->release_pressure);
    for (size_t gas = 0; gas < vs_gas_count(s); gas++)
        VS_TRY(vs_check_rigid_guest(vs_options_of_gas(*options, s, gas).probe, err));
    return VS_OK;
}

static double bet_cross_section(const vs_adsorption_run *run) {
    return run->gases.count == 1 && run->gases.probes[0]->critical.temperature > 0
               ? vs_bet_cross_section(run->gases.probes[0], run->options.temperature)
               : 0;
}

/* Round numbers, 1, 2 and 5 in each decade, and twice as many where a BET area is fitted. */
static size_t choose_pressures(const vs_adsorption_run *run, double pressures[VS_MAX_PRESSURES]) {
    static const double steps[] = {1, 1.5, 2, 3, 5, 7};
    const double dew = vs_dew_pressure(&run->gases, run->options.temperature);
    const double highest = fmax(fmin(HIGHEST_DEFAULT, dew), 1e4 * VS_LOWEST_PRESSURE);
    double henry = 0;
    for (size_t gas = 0; gas < run->gases.count; gas++)
        henry += run->gases.fractions[gas] * vs_henry_of_gas(run, gas);
    const int last = (int)floor(log10(highest));
    const double lowest = fmax(fmin(FIRST_LOADING / henry, highest), VS_LOWEST_PRESSURE);
    size_t count = 0;
    for (int decade = VS_MIN((int)floor(log10(lowest)), last - LEAST_DECADES); decade <= last;
         decade++)
        for (size_t i = 0; i < VS_COUNT(steps); i++) {
            const double pressure =
                decade < 0 ? steps[i] / pow(10, -decade) : steps[i] * pow(10, decade);
            const bool is_for_bet = bet_cross_section(run) > 0 && pressure > BET_RANGE_FROM * dew &&
                                    pressure < BET_RANGE_TO * dew;
            if (pressure <= highest &&
                (!i || is_for_bet || (i % 2 == 0 && decade > last - DECADES_IN_DETAIL)))
                pressures[count++] = pressure;
        }
    return count;
}

static vs_status warn_of_convergence(const vs_isotherm_point *points, size_t count,
                                     vs_warnings *warnings, vs_error *err) {
    vs_text apart = {0}, unfinished = {0};
    for (const vs_isotherm_point *p = points; p < points + count; p++) {
        vs_text *list = p->starts_agree ? &unfinished : &apart;
        if (!p->converged) vs_text_add(list, "%s%g", list->count ? ", " : "", p->pressure);
    }
    vs_status status = apart.failed || unfinished.failed ? vs_no_memory(err) : VS_OK;
    if (!status && apart.count)
        status =
            vs_warn(warnings, "hysteresis", err,
                    "at %s Pa and %g K the empty and the full starts disagree, as on a step or "
                    "in a hysteresis loop; the loading is no equilibrium value",
                    apart.at, points->temperature);
    if (!status && unfinished.count)
        status =
            vs_warn(warnings, "not_converged", err,
                    "at %s Pa and %g K the simulation did not converge to the precision within "
                    "its limit; the loading is no equilibrium value",
                    unfinished.at, points->temperature);
    free(apart.at);
    free(unfinished.at);
    return status;
}

static vs_status simulate(vs_adsorption_run *run, const double *pressures, size_t count,
                          vs_error *err) {
    double chosen[VS_MAX_PRESSURES];
    VS_TRY(vs_analyze_gases(run, err));
    if (!count) {
        count = choose_pressures(run, chosen);
        pressures = chosen;
    }
    VS_TRY(vs_simulate_points(run, pressures, count, err));
    vs_warnings *warnings = &run->analyses[0]->warnings;
    VS_TRY(vs_warn_of_condensation(&run->gases, run->options.temperature, pressures, count,
                                   warnings, err));
    return warn_of_convergence(run->points, count, warnings, err);
}

static int report_end(double share, void *context) {
    const vs_options *options = context;
    (void)share;
    return options->progress(1, options->progress_user);
}

/* Sets the summary's `release`, by a simulation of its own unless it is one of the points.
 * Guests can leave only the places that they entered, so it keeps the isotherm's pockets. */
static vs_status find_release(vs_isotherm *iso, vs_error *err) {
    const vs_adsorption_run *run = &iso->run;
    const vs_simulation_options *s = &run->simulation;
    const double temperature =
        s->release_temperature > 0 ? s->release_temperature : run->options.temperature;
    double pressure = s->release_pressure > 0 ? s->release_pressure : INFINITY;
    for (size_t i = 0; i < run->point_count && s->release_pressure == 0; i++)
        pressure = fmin(pressure, run->points[i].pressure);
    for (size_t i = 0; i < run->point_count; i++)
        if (fabs(run->points[i].pressure / pressure - 1) < VS_SAME_PRESSURE &&
            run->options.temperature == temperature) {
            iso->summary.release = &run->points[i];
            return VS_OK;
        }
    iso->release = (vs_adsorption_run){run->engine, run->structure, run->options, *s,
                                       .with_regions = run->analyses};
    vs_options *options = &iso->release.options;
    options->temperature = temperature;
    options->keep = 0;
    options->progress = options->progress ? report_end : NULL;
    options->progress_user = &iso->run.options;
    VS_TRY(simulate(&iso->release, &pressure, 1, err));
    iso->summary.release = iso->release.points;
    return vs_add_analysis(run->analyses[0], iso->release.analyses[0], err);
}

static vs_status find_capacities(vs_isotherm *iso, vs_error *err) {
    vs_isotherm_summary *s = &iso->summary;
    s->adsorption = s->points;
    for (size_t i = 0; i < s->point_count; i++)
        if (s->points[i].pressure > s->adsorption->pressure) s->adsorption = &s->points[i];
    VS_TRY(find_release(iso, err));
    if (s->release == s->adsorption) {
        s->release = s->adsorption = NULL;
        return VS_OK;
    }
    for (size_t gas = 0; gas < s->gas_count; gas++) {
        const vs_uptake *full = &s->adsorption->gases[gas], *left = &s->release->gases[gas];
        iso->capacities[gas] =
            (vs_working_capacity){full->loading - left->loading, hypot(full->error, left->error),
                                  full->volumetric - left->volumetric,
                                  hypot(full->volumetric_error, left->volumetric_error)};
    }
    s->capacities = iso->capacities;
    return VS_OK;
}

static vs_status find_bet_area(vs_isotherm *iso, vs_error *err) {
    const vs_adsorption_run *run = &iso->run;
    const double cross_section = bet_cross_section(run);
    if (cross_section == 0 || vs_henry_of_gas(run, 0) == 0) return VS_OK;
    vs_bet_point points[VS_MAX_PRESSURES];
    size_t count = 0;
    for (const vs_isotherm_point *p = run->points; p < run->points + run->point_count; p++)
        if (p->converged)
            points[count++] = (vs_bet_point){p->pressure, p->gases->loading, p->gases->error};
    if (vs_fit_bet(points, count,
                   vs_saturation_pressure(run->gases.probes[0], run->options.temperature),
                   cross_section, &iso->bet)) {
        iso->summary.bet = &iso->bet;
        return VS_OK;
    }
    if (run->simulation.pressure_count) return VS_OK;
    return vs_warn(
        &run->analyses[0]->warnings, "no_bet_range", err,
        "no range of four converged points meets Rouquerol's criteria, so there is no BET "
        "area; more pressures around the knee may give one");
}

static vs_status fill(vs_isotherm *iso, vs_error *err) {
    vs_adsorption_run *run = &iso->run;
    VS_TRY(simulate(run, run->simulation.pressures, run->simulation.pressure_count, err));
    iso->summary = (vs_isotherm_summary){run->gases.count, run->point_count, run->points,
                                         .precision = run->simulation.precision};
    memcpy(iso->summary.unit_cells, run->model.system.cells, sizeof iso->summary.unit_cells);
    VS_TRY(find_capacities(iso, err));
    VS_TRY(find_bet_area(iso, err));
    vs_result_finish(run->analyses[0]);
    return VS_OK;
}

vs_status vs_simulate_isotherm(vs_engine *engine, const vs_structure *structure,
                               const vs_options *given, const vs_simulation_options *asked,
                               vs_isotherm **out, vs_error *err) {
    vs_isotherm *iso = *out = calloc(1, sizeof *iso);
    if (!iso) return vs_no_memory(err);
    iso->run.engine = engine;
    iso->run.structure = structure;
    vs_status status =
        vs_take_isotherm_options(given, asked, &iso->run.options, &iso->run.simulation, err);
    if (!status) status = fill(iso, err);
    if (!status) return VS_OK;
    vs_isotherm_free(iso);
    *out = NULL;
    return status;
}

void vs_isotherm_free(vs_isotherm *iso) {
    if (!iso) return;
    vs_adsorption_run_free(&iso->run);
    vs_adsorption_run_free(&iso->release);
    free(iso);
}

const vs_isotherm_summary *vs_isotherm_describe(const vs_isotherm *iso) { return &iso->summary; }

const vs_result *vs_isotherm_analysis(const vs_isotherm *iso, size_t gas) {
    return gas < iso->run.gases.count ? iso->run.analyses[gas] : NULL;
}
