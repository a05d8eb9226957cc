#include "api/diffusion_run.h"

#include "api/analyze.h"
#include "api/run_analysis.h"
#include "api/simulation_options.h"
#include "base/hash.h"
#include "base/system.h"
#include "diffusion/dynamics.h"

#define SQUARE_METRES_PER_SECOND 1e-8 /* in one Å²/ps */
#define BARRER 3.3464e-16             /* mol/(m s Pa) */
/* In kT. Guests cross at energies up to the first above the lowest way through, so the channels
 * must hold those. Past the second activation energy, a coefficient is far under 1e-20 m²/s. */
#define ROOM_ABOVE_PERCOLATION 5.0
#define HIGHEST_ACTIVATION 40.0
#define SQUEEZING_ACTIVATION 10.0
#define OPERATIONS_PER_SITE 4e10 /* for the choice of a device, at the usual precision */
#define SHARE_OF_ANALYSIS 0.2    /* of the progress */

typedef struct {
    const vs_simulation_options *simulation;
    vs_diffusion_run *run;
    vs_options options; /* the caller's */
    bool may_raise;
    double raised_barrier; /* with which the analysis must be made again; or 0 */
    double share_done;
} job;

static int report(job *j, double share) {
    j->share_done = fmax(j->share_done, share);
    return j->options.progress(j->share_done, j->options.progress_user);
}

static int report_analysis(double share, void *j) { return report(j, SHARE_OF_ANALYSIS * share); }

static int report_simulation(double share, void *j) {
    return report(j, SHARE_OF_ANALYSIS + (1 - SHARE_OF_ANALYSIS) * share);
}

static void forget_measurement(vs_diffusion_run *run) {
    vs_site_network_free(&run->measured.network);
    vs_free_energy_profiles_free(&run->profiles);
    run->measured = (vs_measured_diffusion){0};
}

static vs_status simulate(void *context, vs_energy_setup *setup, vs_energy_findings found,
                          vs_error *err) {
    job *j = context;
    vs_pipeline *pipeline = &setup->pipeline;
    const double needed = ceil(found.barriers->percolation + ROOM_ABOVE_PERCOLATION);
    forget_measurement(j->run); /* of a device that has failed */
    VS_TRY(vs_check_rigid_guest(pipeline->result->molecule, err));
    j->raised_barrier = j->may_raise && needed > pipeline->options->barrier &&
                                found.barriers->activation < HIGHEST_ACTIVATION
                            ? needed
                            : 0;
    if (j->raised_barrier > 0 || !(found.sums->of_channels.weight > 0)) return VS_OK;

    const double began = vs_now();
    VS_TRY(vs_pass_dynamics_self_test(vs_queue_device(setup->queue), err));
    pipeline->result->summary.timings.compile += vs_now() - began;
    pipeline->clock += vs_now() - began;
    vs_progress progress = {j->options.progress ? report_simulation : NULL, j, 1,
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    const vs_simulation_options *s = j->simulation;
    const uint64_t of_gas = vs_hash_text(pipeline->result->molecule->name, s->seed);
    const vs_diffusivity_plan plan = {&setup->graph,
                                      found.flood,
                                      found.sums,
                                      setup->queue,
                                      {pipeline->engine->pool, &progress, 1, NULL, "diffusion"},
                                      s->thermostat_time,
                                      s->precision,
                                      vs_hash_bytes(&setup->kt, sizeof setup->kt, of_gas),
                                      s->method};
    VS_TRY(vs_measure_diffusion(&plan, &j->run->measured, err));
    if (!(j->options.keep & VS_KEEP_GRIDS)) return VS_OK;
    return vs_profile_channels(&setup->land, found.flood, &j->run->profiles, err);
}

/* Noise can make a principal value negative, where it is not known to be above 0. */
static void set_principal(const vs_measured_diffusion *m, const vs_tensor_blocks *blocks,
                          const mat3 *span, vs_diffusivity *d) {
    mat3 mean = vs_mean_tensor(blocks), ordered = mean;
    mat_add_scaled(&ordered, &VS_IDENTITY, -mat_trace(&mean));
    mat_add_scaled(&ordered, span, mat_trace(&mean)); /* directions without a channel come last */
    const vs_principal_axes p = vs_principal_axes_of(mat_trace(&mean) > 0 ? &ordered : span);
    for (int k = 0; k < 3; k++) {
        vs_principal_diffusivity *to = &d->principal[k];
        const vec3 axis = p.axes.row[k];
        const double sign = copysign(1, axis.at[vec_largest_axis(vec_abs(axis))]);
        for (int i = 0; i < 3; i++) to->axis[i] = sign * axis.at[i] + 0.0;
        to->method = k < m->by_dynamics ? "md" : k < m->network.dimensions ? "tst" : "none";
        if (k >= m->network.dimensions) continue;
        const mat3 along = vs_projection_onto(&p, k, k + 1);
        to->value = fmax(mat_along(&mean, axis), 0);
        to->error = vs_error_of_tensor(blocks, &along);
    }
}

static void set_figures(const vs_diffusion_run *run, vs_diffusivity *d) {
    const vs_result *result = run->analysis;
    const vs_measured_diffusion *m = &run->measured;
    const vs_cell *cell = &result->structure->cell;
    const vs_reduced_cell reduced = vs_reduced_cell_of(cell);
    const mat3 to_input = vs_rotation_then(&reduced.inverse, &cell->input_vectors);
    const mat3 span = mat_transformed(&m->network.span, &to_input);
    vs_tensor_blocks blocks = {0};
    for (int i = 0; i < VS_BLOCKS; i++) {
        const mat3 turned = mat_transformed(&m->estimate.blocks.at[i], &to_input);
        mat_add_scaled(&blocks.at[i], &turned, SQUARE_METRES_PER_SECOND);
    }
    const mat3 mean = vs_mean_tensor(&blocks);
    *d = (vs_diffusivity){.probe = result->molecule->name,
                          .temperature = result->energetics.temperature,
                          .coefficient = fmax(mat_trace(&mean), 0) / 3,
                          .error = vs_error_of_tensor(&blocks, &VS_IDENTITY) / 3,
                          .henry = result->energetics.henry,
                          .converged = m->estimate.converged || !m->network.dimensions,
                          .time_step = m->time_step,
                          .steps = m->steps};
    d->diffusion_selectivity = d->diffusion_selectivity_error = NAN;
    d->membrane_selectivity = d->membrane_selectivity_error = NAN;
    const double to_barrer = d->henry * 1000 * result->structure->info.density / BARRER;
    d->permeability = to_barrer * d->coefficient;
    d->permeability_error = to_barrer * d->error;
    for (int i = 0; i < 9; i++) {
        /* What rounding leaves across a channel is no coefficient. */
        if (fmin(span.row[i / 3].at[i / 3], span.row[i % 3].at[i % 3]) < 1e-12) continue;
        mat3 element = {0};
        element.row[i / 3].at[i % 3] = 1;
        d->tensor[i / 3][i % 3] = mean.row[VS_MIN(i / 3, i % 3)].at[VS_MAX(i / 3, i % 3)];
        d->tensor_error[i / 3][i % 3] = vs_error_of_tensor(&blocks, &element);
    }
    set_principal(m, &blocks, &span, d);
    d->method = d->principal->method;
}

/* A window that repels the guest is smaller than it, and then the framework's own motion, which
 * widens the window now and then, decides the rate. */
static vs_status warn(const vs_diffusion_run *run, const vs_diffusivity *d,
                      vs_diffusion_method asked, vs_error *err) {
    vs_result *result = run->analysis;
    const vs_energetics *e = &result->energetics;
    const double kt = VS_GAS_CONSTANT * d->temperature / 1000;
    if (e->percolation > 0 && isfinite(e->activation) && e->activation > SQUEEZING_ACTIVATION * kt)
        VS_TRY(vs_warn(&result->warnings, "rigid_framework", err,
                       "%s must squeeze through a window, over a barrier of %.0f kJ/mol. A real "
                       "framework gives way there, so a rigid one is the wrong model, and the true "
                       "coefficient may be higher by many powers of ten",
                       d->probe, e->activation));
    if (asked == VS_METHOD_MD && strcmp(d->method, "tst") == 0)
        VS_TRY(vs_warn(&result->warnings, "too_slow_for_md", err,
                       "%s at %g K is too slow for dynamics, so transition-state theory was used",
                       d->probe, d->temperature));
    if (run->measured.rough_direction)
        VS_TRY(vs_warn(&result->warnings, "rough_direction", err,
                       "the slow principal values of %s at %g K did not reach the precision; the "
                       "mean is set by the faster ones",
                       d->probe, d->temperature));
    if (d->converged) return VS_OK;
    return vs_warn(&result->warnings, "not_converged", err,
                   "the diffusion of %s at %g K did not converge to the precision within its limit",
                   d->probe, d->temperature);
}

vs_status vs_run_diffusion(vs_engine *engine, const vs_structure *structure, vs_options options,
                           const vs_simulation_options *simulation, vs_diffusion_run *run,
                           vs_diffusivity *figures, vs_error *err) {
    job j = {simulation, run, options, .may_raise = true};
    const double sites = options.probe ? (double)options.probe->site_count : 1;
    const vs_potential_user user = {NULL, &j, simulate,
                                    OPERATIONS_PER_SITE * sites *
                                        pow(VS_USUAL_PRECISION / simulation->precision, 2)};
    options.progress = options.progress ? report_analysis : NULL;
    options.progress_user = &j;
    VS_TRY(vs_analyze_for(engine, structure, &options, &user, &run->analysis, err));
    if (j.raised_barrier > 0) {
        const vs_timings first = run->analysis->summary.timings;
        vs_result_free(run->analysis);
        options.barrier = j.raised_barrier;
        j.may_raise = false;
        VS_TRY(vs_analyze_for(engine, structure, &options, &user, &run->analysis, err));
        vs_add_timings(&run->analysis->summary.timings, &first);
    }
    set_figures(run, figures);
    if (!(options.keep & VS_KEEP_GRIDS)) {
        vs_site_network_free(&run->measured.network);
        run->measured.network = (vs_site_network){0};
    }
    VS_TRY(warn(run, figures, simulation->method, err));
    vs_result_finish(run->analysis);
    return VS_OK;
}

void vs_diffusion_run_free(vs_diffusion_run *run) {
    forget_measurement(run);
    vs_result_free(run->analysis);
}
