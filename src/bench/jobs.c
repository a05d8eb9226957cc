#include "bench/jobs.h"

#include "api/engine.h"
#include "base/system.h"
#include "embedded.h"

#define SECONDS_PER_REPEAT 0.1
#define LIMITS_FOR_WARM_UP 5

typedef struct {
    const char *name;
    uint64_t flag, measures;
    vs_cost cost;
    const char *probe, *forcefield; /* NULL: the default */
} job_kind;

static const job_kind kinds[] = {
    {"sphere", VS_BENCH_JOB_SPHERE, VS_MEASURE_DEFAULT, VS_COST_HARD, NULL, NULL},
    {"measures", VS_BENCH_JOB_MEASURES, VS_MEASURE_ALL, VS_COST_HARD, NULL, NULL},
    {"hard-co2", VS_BENCH_JOB_HARD_CO2, VS_MEASURE_DEFAULT, VS_COST_HARD, "co2", NULL},
    {"methane", VS_BENCH_JOB_METHANE, VS_MEASURE_DEFAULT, VS_COST_ENERGY, "methane", "uff"},
    {"co2", VS_BENCH_JOB_CO2, VS_MEASURE_DEFAULT, VS_COST_ENERGY, "co2", NULL},
};

typedef struct {
    vs_session *session;
    const vs_device *device;
    vs_engine *engine;
    const job_kind *kind;
    vs_options options;
    double too_large; /* the least volume of a cell that has been too slow for this job */
    json_t **figures;
} job;

/* Each thread analyses the structure once, and then again and again until a time. */
typedef struct {
    const job *job;
    const vs_structure *structure;
    double repeat_until, cancel_at; /* as vs_now() counts */
    atomic_bool ran_out_of_time;
    atomic_size_t analyses;
    size_t channels, pockets; /* from the first analysis to end */
} series;

static int earlier_first(const void *a, const void *b) {
    double of_a = ((const vs_trace_span *)a)->began, of_b = ((const vs_trace_span *)b)->began;
    return VS_COMPARE(of_a, of_b);
}

double vs_busy_time(vs_trace *timeline, double from, double to) {
    vs_list_sort(&timeline->spans, earlier_first);
    double busy = 0, counted_until = from;
    for (size_t i = 0; i < timeline->spans.count; i++) {
        const vs_trace_span *span = &timeline->spans.at[i];
        double end = fmin(span->began + span->duration, to);
        busy += fmax(end - fmax(span->began, counted_until), 0);
        counted_until = fmax(counted_until, end);
    }
    return busy;
}

static int should_stop(double share, void *context) {
    (void)share;
    series *s = context;
    if (vs_work_advance(s->job->session->work, 0, NULL) != VS_OK) return 1;
    if (vs_now() < s->cancel_at) return 0;
    s->ran_out_of_time = true;
    return 1;
}

static vs_status analyse_once(series *s, vs_error *err) {
    vs_options options = s->job->options;
    options.progress = should_stop;
    options.progress_user = s;
    vs_structure *structure = NULL;
    vs_result *result = NULL;
    /* A copy is another structure, so no analysis takes over the work of an earlier one. */
    vs_status status = vs_structure_copy(s->structure, &structure, err);
    if (!status) status = vs_analyze(s->job->engine, structure, &options, &result, err);
    if (!status && s->analyses++ == 0) {
        s->channels = vs_result_summary(result)->channel_count;
        s->pockets = vs_result_summary(result)->pocket_count;
    }
    vs_result_free(result);
    vs_structure_free(structure);
    return status;
}

static vs_status analyse_on_thread(void *context, size_t thread, vs_error *err) {
    (void)thread;
    series *s = context;
    do VS_TRY(analyse_once(s, err));
    while (vs_now() < s->repeat_until);
    return VS_OK;
}

static vs_status run_series(series *s, vs_error *err) {
    vs_pool *pool = s->job->engine->pool;
    return vs_pool_run(pool, vs_pool_threads(pool), analyse_on_thread, s, err);
}

/* The engine has it once an analysis has run. */
static vs_device_context *context_of(const job *j) {
    const vs_engine_device *load = j->engine->devices.at;
    while (load->open->device != j->device) load++;
    return load->open;
}

static json_t *series_json(const series *s, double seconds, double busy) {
    const vs_structure_info *info = &s->structure->info;
    size_t analyses = s->analyses;
    return json_pack("{ss so sI sI sI sf sf sf sI sI}", "job", s->job->kind->name, "structure",
                     vs_json_text(info->name), "atoms", (json_int_t)info->atom_count, "threads",
                     (json_int_t)vs_pool_threads(s->job->engine->pool), "analyses",
                     (json_int_t)analyses, "wall_time", seconds, "structures_per_second",
                     (double)analyses / seconds, "busy_share", busy / seconds, "channels",
                     (json_int_t)s->channels, "pockets", (json_int_t)s->pockets);
}

static vs_status time_series(const job *j, const vs_structure *structure, vs_error *err) {
    vs_trace *timeline = vs_trace_new();
    if (!timeline) return vs_no_memory(err);
    vs_status status = vs_record_timeline(context_of(j), timeline, err);
    double began = vs_now(), at_least = SECONDS_PER_REPEAT * (double)j->session->options.repeats;
    series timed = {j, structure, .repeat_until = began + at_least, .cancel_at = INFINITY};
    if (!status) status = run_series(&timed, err);
    double ended = vs_now();
    vs_record_timeline(context_of(j), NULL, NULL);
    if (!status && timeline->incomplete) status = vs_no_memory(err);
    if (!status)
        vs_json_append(j->figures,
                       series_json(&timed, ended - began, vs_busy_time(timeline, began, ended)));
    vs_trace_free(timeline);
    return status;
}

static vs_status leave_out(const job *j, const vs_structure *structure, const char *why,
                           vs_error *err) {
    return vs_add_message(&j->session->notes, err, "%s: %s: the job %s is left out: %s",
                          j->device->id, structure->info.name, j->kind->name, why);
}

/* The warm-up fills the device's store of buffers, and shows whether the job is quick enough. */
static vs_status time_structure(job *j, const vs_structure *structure, vs_error *err) {
    if (structure->cell.volume >= j->too_large)
        return leave_out(j, structure, "it was too slow for a cell no larger", err);
    series warm_up = {j, structure,
                      .cancel_at = vs_now() + LIMITS_FOR_WARM_UP * j->session->options.limit};
    vs_error failure;
    vs_status status = run_series(&warm_up, &failure);
    if (!status) return time_series(j, structure, err);
    if (status == VS_ERR_CANCELLED && warm_up.ran_out_of_time) {
        j->too_large = structure->cell.volume;
        return leave_out(j, structure, "it takes over five times the limit", err);
    }
    if (status == VS_ERR_DEVICE || status == VS_ERR_CANCELLED)
        return vs_fail(err, status, "%s", failure.message);
    return leave_out(j, structure, failure.message, err);
}

/* A small crystal starts the device and compiles the kernels, which no time limit should count. */
static vs_status compile_kernels(const job *j, vs_error *err) {
    vs_structure *small;
    VS_TRY(vs_structure_read_text("EDI.cif", vs_embedded_EDI, strlen(vs_embedded_EDI), NULL, &small,
                                  err));
    /* The user's radii need not cover its elements. */
    job with_default_radii = *j;
    with_default_radii.options.radii = NULL;
    vs_status status =
        analyse_once(&(series){&with_default_radii, small, .cancel_at = INFINITY}, err);
    vs_structure_free(small);
    return status;
}

static vs_status time_structures(job *j, double share, vs_error *err) {
    const vs_session *session = j->session;
    VS_TRY(compile_kernels(j, err));
    for (size_t i = 0; i < session->subjects.count; i++) {
        VS_TRY(time_structure(j, session->subjects.at[i].structure, err));
        VS_TRY(vs_work_advance(session->work, share / (double)session->subjects.count, err));
    }
    return VS_OK;
}

static vs_status time_job(job j, double share, vs_error *err) {
    const job_kind *kind = j.kind;
    vs_probe *probe = NULL;
    vs_forcefield *forcefield = NULL;
    vs_status status = kind->probe ? vs_probe_load(kind->probe, NULL, &probe, err) : VS_OK;
    if (!status && kind->forcefield)
        status = vs_forcefield_load(kind->forcefield, &forcefield, err);
    j.options.measures = kind->measures;
    j.options.cost = kind->cost;
    j.options.probe = probe;
    j.options.forcefield = forcefield;
    if (!status) status = time_structures(&j, share, err);
    vs_forcefield_free(forcefield);
    vs_probe_free(probe);
    return status;
}

vs_status vs_bench_jobs(vs_session *session, const vs_device *device, json_t **jobs,
                        vs_error *err) {
    uint64_t chosen = session->options.parts & VS_BENCH_JOBS;
    if (!chosen) return VS_OK;
    vs_engine_options machine = session->machine;
    machine.devices = device->id;
    machine.keep_no_grids = 1;
    job j = {session, device, .options = VS_OPTIONS_INIT, .too_large = INFINITY, .figures = jobs};
    j.options.radii = session->options.radii;
    /* A batch of different cells runs the generic kernels, but would specialise for a repeated
     * one. */
    j.options.jit = VS_JIT_NEVER;
    VS_TRY(vs_engine_new(&machine, &j.engine, err));
    vs_status status = vs_engine_begin_screening(j.engine, err);
    for (j.kind = kinds; j.kind < kinds + VS_COUNT(kinds) && !status; j.kind++)
        if (chosen & j.kind->flag) status = time_job(j, 1.0 / __builtin_popcountll(chosen), err);
    vs_engine_free(j.engine);
    return status;
}
