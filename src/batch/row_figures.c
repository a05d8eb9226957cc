#include "batch/row_figures.h"

#include "api/analyze.h"
#include "base/system.h"
#include "batch/condition.h"
#include "model/probe.h"

#define SLOW_ROW 30.0 /* s, or a quarter of the timeout */

/* An analysis reports its progress from one thread at a time. */
typedef struct {
    const vs_frame_work *frame;
    const vs_batch_probe *probe;
    double began, next_report;
    bool has_run_out;
} row_clock;

static void tell_of_row(const row_clock *c, double seconds) {
    const vs_structure_info *info = vs_structure_describe(c->frame->structure);
    vs_text what = {0};
    vs_text_add(&what, "%s", info->path);
    if (info->frame_count > 1) vs_text_add(&what, ", frame %zu", info->frame);
    if (c->probe->molecule && c->frame->settings->probe_count > 1)
        vs_text_add(&what, ", with %s", c->probe->molecule->name);
    if (!what.failed) c->frame->still_working(c->frame->user, what.at, seconds);
    free(what.at);
}

static int watch_clock(double share, void *context) {
    (void)share;
    row_clock *c = context;
    const double seconds = vs_now() - c->began;
    if (seconds > c->next_report) {
        tell_of_row(c, seconds);
        c->next_report = 2 * seconds;
    }
    c->has_run_out = seconds > c->frame->settings->options.timeout;
    return c->has_run_out || vs_check_cancelled(c->frame->settings, NULL) != VS_OK;
}

static vs_status name_timeout(const row_clock *c, vs_status status, vs_error *err) {
    if (status != VS_ERR_CANCELLED || !c->has_run_out) return status;
    return vs_fail(err, VS_ERR_CANCELLED, "%s: took over %g s; a longer timeout tries it again",
                   vs_structure_describe(c->frame->structure)->path,
                   c->frame->settings->options.timeout);
}

/* A failure is kept, for the structure's other rows. */
static vs_status find_geometry(vs_frame_work *f, vs_options options, vs_error *err) {
    vs_error *failure = &f->geometry_failure;
    if (f->geometry) return VS_OK;
    options.cost = VS_COST_HARD;
    options.probe = NULL;
    options.probe_radius = vs_geometry_radius(f->settings);
    options.spacing = options.angle_step = 0;
    if (!failure->status)
        failure->status = name_timeout(
            options.progress_user,
            vs_analyze(f->engine, f->structure, &options, &f->sphere, failure), failure);
    if (failure->status) return vs_fail(err, failure->status, "%s", failure->message);
    return (f->geometry = vs_json_of_result(f->sphere)) ? VS_OK : vs_no_memory(err);
}

static void copy_keys(json_t **to, const json_t *from, const char *const *keys) {
    for (json_t *value; *keys; keys++)
        if ((value = json_object_get(from, *keys))) vs_json_put(to, *keys, json_incref(value));
}

/* What the row's probe may have of its own stands apart, under "geometry". Of the regions, that
 * keeps only what the tables count. */
static void add_geometry(json_t **document, const vs_frame_work *f, bool is_alone) {
    const vs_summary *s = vs_result_summary(f->sphere);
    json_t *own = json_pack("{sf}", "probe", s->probe_radius), *channels = json_array(),
           *pockets = json_array();
    for (size_t i = 0; i < s->channel_count; i++) {
        const vs_region *channel = vs_result_channel(f->sphere, i);
        vs_json_append(&channels, json_pack("{si sf sf}", "dimensionality", channel->dimensionality,
                                            "included", channel->included, "free", channel->free));
    }
    for (size_t i = 0; i < s->pocket_count; i++)
        vs_json_append(&pockets,
                       json_pack("{sf}", "diameter", vs_result_pocket(f->sphere, i)->included));
    vs_json_put(&own, "channels", channels);
    vs_json_put(&own, "pockets", pockets);
    copy_keys(&own, f->geometry, (const char *const[]){"volume", NULL});
    copy_keys(document, f->geometry, (const char *const[]){"diameters", NULL});
    copy_keys(is_alone ? document : &own, f->geometry,
              (const char *const[]){"surface", "occupiable", "psd", "pore_size_histogram", NULL});
    vs_json_put(document, "geometry", own);
}

/* It has the structure's warnings, but not those about the geometry's sphere. */
static json_t *skipped_document(const vs_frame_work *f) {
    json_t *document = json_object();
    copy_keys(&document, f->geometry,
              (const char *const[]){"schema", "structure", "chemistry", NULL});
    vs_json_put(&document, "skipped", vs_json_text(f->settings->options.where));
    vs_json_put_warnings(&document, &f->structure->warnings);
    return document;
}

static vs_status run_task(const vs_frame_work *f, const vs_options *options, vs_row_figures *out,
                          vs_error *err) {
    const vs_simulation_options *simulation = &f->settings->simulation;
    switch (f->settings->options.task) {
    case VS_TASK_ANALYZE:
        VS_TRY(vs_analyze(f->engine, f->structure, options, &out->analysis, err));
        out->document = vs_json_of_result(out->result = out->analysis);
        break;
    case VS_TASK_ISOTHERM:
        VS_TRY(vs_simulate_isotherm(f->engine, f->structure, options, simulation, &out->isotherm,
                                    err));
        out->result = vs_isotherm_analysis(out->isotherm, 0);
        out->document = vs_json_of_isotherm(out->isotherm);
        break;
    case VS_TASK_DIFFUSION:
        VS_TRY(vs_simulate_diffusion(f->engine, f->structure, options, simulation, &out->diffusion,
                                     err));
        out->result = vs_diffusion_analysis(out->diffusion, 0);
        out->document = vs_json_of_diffusion(out->diffusion);
    }
    return VS_OK;
}

vs_status vs_compute_row(vs_frame_work *f, const vs_batch_probe *probe, vs_row_figures *out,
                         vs_error *err) {
    const vs_batch_options *batch = &f->settings->options;
    row_clock clock = {f, probe, vs_now(), .next_report = fmin(SLOW_ROW, batch->timeout / 4)};
    vs_options options = f->settings->analysis;
    options.probe_radius = probe->radius;
    options.probe = probe->molecule;
    if (probe->temperature > 0) options.temperature = probe->temperature;
    options.progress = watch_clock;
    options.progress_user = &clock;
    *out = (vs_row_figures){0};
    const bool by_energy = vs_cost_for(options.cost, options.probe) == VS_COST_ENERGY;
    const bool has_geometry = batch->where || (by_energy && options.measures);
    bool holds = true;
    if (has_geometry) VS_TRY(find_geometry(f, options, err));
    if (batch->where) VS_TRY(vs_judge_condition(batch->where, f->geometry, &holds, err));
    if (by_energy) options.measures &= VS_MEASURE_VOLUME | VS_MEASURE_DESCRIPTORS;
    if (holds)
        VS_TRY(name_timeout(&clock, run_task(f, &options, out, err), err));
    else
        *out = (vs_row_figures){skipped_document(f), f->sphere, .skipped = true};
    if (has_geometry)
        add_geometry(&out->document, f,
                     probe->molecule || by_energy ||
                         (!holds && probe->radius == vs_geometry_radius(f->settings)));
    return out->document ? VS_OK : vs_no_memory(err);
}

void vs_frame_work_free(vs_frame_work *f) {
    json_decref(f->geometry);
    vs_result_free(f->sphere);
}

void vs_row_figures_free(vs_row_figures *figures) {
    json_decref(figures->document);
    vs_result_free(figures->analysis);
    vs_isotherm_free(figures->isotherm);
    vs_diffusion_free(figures->diffusion);
}
