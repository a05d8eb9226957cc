#include "api/diffusion.h"

#include "api/analyze.h"
#include "api/simulation_options.h"

#define SHORTEST_THERMOSTAT_TIME 0.05 /* ps */
#define LONGEST_THERMOSTAT_TIME 1000.0

vs_status vs_take_diffusion_options(const vs_options *given, const vs_simulation_options *asked,
                                    vs_options *options, vs_simulation_options *s, vs_error *err) {
    VS_TRY(vs_take_simulation_options(given, asked, options, s, err));
    if (s->precision == 0) s->precision = VS_DIFFUSION_PRECISION;
    if (s->thermostat_time == 0) s->thermostat_time = VS_THERMOSTAT_TIME;
    if (s->pressure_count || s->release_pressure != 0 || s->release_temperature != 0 ||
        s->pockets != VS_POCKETS_BLOCKED)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "diffusion is at infinite dilution and in the channels, so it takes no "
                       "pressures, release or open pockets");
    if (!(s->thermostat_time >= SHORTEST_THERMOSTAT_TIME &&
          s->thermostat_time <= LONGEST_THERMOSTAT_TIME))
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the thermostat's time is %g, but must be from %g to %g ps",
                       s->thermostat_time, SHORTEST_THERMOSTAT_TIME, LONGEST_THERMOSTAT_TIME);
    for (size_t gas = 0; gas < vs_gas_count(s); gas++)
        VS_TRY(vs_check_rigid_guest(vs_options_of_gas(*options, s, gas).probe, err));
    return vs_check_temperatures(vs_options_of_gas(*options, s, 0), s->temperatures,
                                 s->temperature_count, err);
}

/* Not known unless the second gas moves. */
static void set_selectivities(const vs_diffusivity *first, vs_diffusivity *d) {
    if (d == first || d->coefficient == 0) return;
    const double of_first = first->coefficient > 0 ? first->error / first->coefficient : 0;
    const double relative = hypot(of_first, d->error / d->coefficient);
    d->diffusion_selectivity = first->coefficient / d->coefficient;
    d->diffusion_selectivity_error = relative * d->diffusion_selectivity;
    d->membrane_selectivity = first->permeability / d->permeability;
    d->membrane_selectivity_error = relative * d->membrane_selectivity;
}

/* By least squares in ln D against 1/RT. All have the same precision, and so count alike. */
static vs_activation fit_arrhenius(const vs_diffusivity *runs, size_t count) {
    double mean_x = 0, mean_y = 0, squares = 0, products = 0, variance = 0;
    bool converged = true;
    for (size_t i = 0; i < count; i++) {
        if (!(runs[i].coefficient > 0)) return (vs_activation){NAN, NAN, NAN, false};
        mean_x += 1000 / (VS_GAS_CONSTANT * runs[i].temperature) / (double)count;
        mean_y += log(runs[i].coefficient) / (double)count;
        converged = converged && runs[i].converged;
    }
    for (size_t i = 0; i < count; i++) {
        const double x = 1000 / (VS_GAS_CONSTANT * runs[i].temperature) - mean_x;
        squares += x * x;
        products += x * log(runs[i].coefficient);
        variance += pow(x * runs[i].error / runs[i].coefficient, 2);
    }
    const double energy = -products / squares;
    return (vs_activation){energy, sqrt(variance) / squares, exp(mean_y + energy * mean_x),
                           converged};
}

typedef struct {
    const vs_options *options;
    size_t done, count;
} progress_of_runs;

static int report_run(double share, void *context) {
    const progress_of_runs *p = context;
    return p->options->progress(((double)p->done + share) / (double)p->count,
                                p->options->progress_user);
}

static vs_status fill(vs_diffusion *d, vs_engine *engine, const vs_structure *structure,
                      const vs_options *options, const vs_simulation_options *s, vs_error *err) {
    const size_t gases = vs_gas_count(s), temperatures = VS_MAX(s->temperature_count, 1);
    progress_of_runs progress = {options, 0, gases * temperatures};
    d->runs = vs_new_array(vs_diffusion_run, progress.count);
    d->figures = vs_new_array(vs_diffusivity, progress.count);
    if (!d->runs || !d->figures) return vs_no_memory(err);
    d->seed = s->seed;
    d->summary = (vs_diffusion_summary){gases,        temperatures,
                                        d->figures,   temperatures > 1 ? d->activations : NULL,
                                        s->precision, s->thermostat_time};
    for (size_t i = 0; i < progress.count; progress.done = ++i) {
        vs_options own = vs_options_of_gas(*options, s, i / temperatures);
        if (s->temperature_count) own.temperature = s->temperatures[i % temperatures];
        own.measures = i ? 0 : VS_MEASURE_VOLUME | (own.measures & VS_MEASURE_DESCRIPTORS);
        own.keep = i ? 0 : own.keep;
        own.progress = own.progress ? report_run : NULL;
        own.progress_user = &progress;
        VS_TRY(vs_run_diffusion(engine, structure, own, s, &d->runs[i], &d->figures[i], err));
        if (i) VS_TRY(vs_add_analysis(d->runs->analysis, d->runs[i].analysis, err));
        set_selectivities(&d->figures[i % temperatures], &d->figures[i]);
    }
    for (size_t gas = 0; gas < gases && temperatures > 1; gas++)
        d->activations[gas] = fit_arrhenius(&d->figures[gas * temperatures], temperatures);
    vs_result_finish(d->runs->analysis);
    return VS_OK;
}

vs_status vs_simulate_diffusion(vs_engine *engine, const vs_structure *structure,
                                const vs_options *given, const vs_simulation_options *asked,
                                vs_diffusion **out, vs_error *err) {
    vs_options options;
    vs_simulation_options simulation;
    *out = NULL;
    VS_TRY(vs_take_diffusion_options(given, asked, &options, &simulation, err));
    vs_diffusion *d = calloc(1, sizeof *d);
    const vs_status status =
        d ? fill(d, engine, structure, &options, &simulation, err) : vs_no_memory(err);
    if (status)
        vs_diffusion_free(d);
    else
        *out = d;
    return status;
}

static size_t run_count(const vs_diffusion *d) {
    return d->summary.gas_count * d->summary.temperature_count;
}

void vs_diffusion_free(vs_diffusion *d) {
    if (!d) return;
    for (size_t i = 0; i < run_count(d); i++) vs_diffusion_run_free(&d->runs[i]);
    free(d->runs);
    free(d->figures);
    free(d);
}

const vs_diffusion_summary *vs_diffusion_describe(const vs_diffusion *d) { return &d->summary; }

const vs_result *vs_diffusion_analysis(const vs_diffusion *d, size_t index) {
    return index < run_count(d) ? d->runs[index].analysis : NULL;
}
