/* Answers Zeo++'s flags with one analysis for each radius that they name. No file is written until
 * all outputs have been checked and all analyses have succeeded. */
#include "network.h"

#include <stdlib.h>

#define MAX_RADII_OF_JOB 3 /* the probe's, the channel's and 0 */

typedef struct {
    double radius;
    uint64_t measures;
    bool chosen; /* the user named this radius, and so is shown its warnings */
    vs_result *result;
} analysis;

typedef struct {
    const network_request *request;
    vs_radii *radii;
    vs_structure *structure;
    double density;
    vs_engine *engine;
    analysis *analyses;
    size_t analysis_count;
    network_extras *extras; /* one for each job */
} session;

static bool has_probe(const network_job *job) { return *job->flag->numbers; }

/* A channel radius below the probe's means the probe's. */
static bool has_two_radii(const network_job *job) {
    return job->channel_radius > job->probe_radius;
}

static analysis *analysis_for(const session *s, double radius) {
    for (size_t i = 0; i < s->analysis_count; i++)
        if (s->analyses[i].radius == radius) return &s->analyses[i];
    return NULL;
}

static void plan(session *s, double radius, uint64_t measures, bool chosen) {
    analysis *a = analysis_for(s, radius);
    if (!a) a = &s->analyses[s->analysis_count++];
    *a = (analysis){radius, a->measures | measures, a->chosen || chosen, NULL};
}

/* Diameters and grids are the same for any probe, so they come from whichever analysis is first. */
static void plan_analyses(session *s) {
    const network_job *first = s->request->jobs, *end = first + s->request->job_count;
    bool any_will_do = false;
    for (const network_job *job = first; job < end; job++) {
        uint64_t measures = job->flag->measures;
        if (has_probe(job)) plan(s, job->probe_radius, measures, !has_two_radii(job));
        if (has_two_radii(job)) plan(s, job->channel_radius, 0, true);
        if (measures & VS_MEASURE_OCCUPIABLE) plan(s, 0, VS_MEASURE_VOLUME, false);
        any_will_do |=
            job->flag->content != NETWORK_STRUCTURE && job->flag->content != NETWORK_BONDS;
    }
    if (any_will_do && !s->analysis_count) plan(s, 0, 0, false);
}

static vs_status analyze(session *s, analysis *a, vs_error *err) {
    const vs_engine_options machine = VS_ENGINE_OPTIONS_INIT;
    if (!s->engine && vs_engine_new(&machine, &s->engine, err)) return err->status;
    cli_progress bar;
    vs_options options = VS_OPTIONS_INIT;
    options.probe_radius = a->radius;
    options.measures = a->measures | VS_MEASURE_DIAMETERS;
    options.radii = s->radii;
    options.jit = VS_JIT_AUTO;
    options.progress = cli_progress_begin(&bar);
    options.progress_user = &bar;
    vs_status status = vs_analyze(s->engine, s->structure, &options, &a->result, err);
    cli_progress_end(&bar);
    if (status || !a->chosen) return status;
    const vs_summary *summary = vs_result_summary(a->result);
    size_t already_printed = vs_structure_describe(s->structure)->warning_count;
    cli_warn(summary->warnings + already_printed, summary->warning_count - already_printed);
    return VS_OK;
}

/* Zeo++ decides what is accessible with one radius and measures it with another. Here the probe's
 * regions are measured whole, which is the same unless the probe travels where the larger radius
 * cannot. The space would then have to be cut at an arbitrary place, so that is refused. */
static vs_status check_radii_agree(const session *s, const network_job *job, vs_error *err) {
    const vs_result *large = analysis_for(s, job->channel_radius)->result,
                    *small = analysis_for(s, job->probe_radius)->result;
    if (!vs_result_channel(large, 0)) return VS_OK;
    double window = 0;
    const vs_region *pore;
    for (size_t i = 0; (pore = vs_result_pocket(large, i)); i++)
        if (pore->escape_diameter > window) window = pore->escape_diameter;
    for (size_t i = 0; (pore = vs_result_channel(small, i)); i++)
        if (pore->free <= 2 * job->channel_radius && pore->free > window) window = pore->free;
    if (window <= 2 * job->probe_radius) return VS_OK;
    snprintf(err->message, sizeof err->message,
             "%s: %s: the probe (radius %g Å) passes a window %.3f Å across into pores that are "
             "closed to the channel radius (%g Å); give the same radius twice",
             s->request->input, job->flag->name, job->probe_radius, window, job->channel_radius);
    return err->status = VS_ERR_ARGUMENT;
}

static vs_grid_options grid_of(const network_job *job) {
    vs_grid_options options = VS_GRID_OPTIONS_INIT;
    options.format = job->flag->format;
    return options;
}

static vs_status check_output(const session *s, const network_job *job, vs_error *err) {
    const network_request *request = s->request;
    if (vs_check_output(job->path, request->input, err) ||
        vs_check_output(job->path, request->radii, err) ||
        vs_check_output(job->path, request->masses, err))
        return err->status;
    network_content content = job->flag->content;
    vs_output_kind kind = content == NETWORK_SPHERES ? VS_OUTPUT_BLOCK : VS_OUTPUT_OTHER;
    if (content != NETWORK_STRUCTURE && vs_check_output_kind(job->path, kind, err))
        return err->status;
    for (const network_job *earlier = request->jobs; earlier < job; earlier++) {
        if (strcmp(earlier->path, job->path) != 0 || strncmp(job->path, "/dev/", 5) == 0) continue;
        char warning[sizeof err->message];
        snprintf(warning, sizeof warning, "%s: %s writes over the output of an earlier %s",
                 job->path, job->flag->name, earlier->flag->name);
        cli_warn(&(const char *){warning}, 1);
    }
    vs_grid_options grid = grid_of(job);
    return job->flag->content == NETWORK_GRID
               ? vs_check_grid_output(job->path, s->structure, &grid, err)
               : VS_OK;
}

static network_data data_for(const session *s, const network_job *job) {
    network_data data = {.job = job,
                         .structure = s->structure,
                         .density = s->density,
                         .extras = &s->extras[job - s->request->jobs]};
    if (job->flag->content != NETWORK_STRUCTURE && job->flag->content != NETWORK_BONDS)
        data.result = (has_probe(job) ? analysis_for(s, job->probe_radius) : s->analyses)->result;
    data.sealed =
        has_two_radii(job) && !vs_result_channel(analysis_for(s, job->channel_radius)->result, 0);
    if (job->flag->measures & VS_MEASURE_OCCUPIABLE) {
        vs_split outside = vs_result_summary(analysis_for(s, 0)->result)->volume;
        data.void_volume = outside.accessible + outside.inaccessible;
    }
    return data;
}

static vs_status find_extras(const session *s, const network_job *job, network_extras *extras,
                             vs_error *err) {
    network_data data = data_for(s, job);
    if (job->flag->content == NETWORK_NODES)
        return vs_result_voronoi_nodes(s->engine, data.result, &extras->nodes, &extras->node_count,
                                       err);
    if (job->flag->content != NETWORK_RAYS || data.sealed) return VS_OK;
    cli_progress bar;
    vs_ray_options options = VS_RAY_OPTIONS_INIT;
    options.samples = (uint64_t)job->samples;
    options.bin_width = NETWORK_BIN_WIDTH;
    options.progress = cli_progress_begin(&bar);
    options.progress_user = &bar;
    vs_status status = vs_result_ray_histogram(s->engine, data.result, &options, extras->ray_counts,
                                               NETWORK_BINS, err);
    cli_progress_end(&bar);
    return status;
}

static vs_status write_printed(const network_data *data, vs_error *err) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file) return (*err = CLI_NO_MEMORY).status;
    data->job->flag->print(file, data);
    bool failed = ferror(file);
    vs_status status = fclose(file) != 0 || failed
                           ? (*err = CLI_NO_MEMORY).status
                           : vs_write_output(data->job->path, text, size, err);
    free(text);
    return status;
}

static vs_status write_output(const session *s, const network_job *job, vs_error *err) {
    const network_flag *flag = job->flag;
    network_data data = data_for(s, job);
    if (flag->print) return write_printed(&data, err);
    if (flag->content == NETWORK_STRUCTURE)
        return vs_structure_write(s->structure, job->path, flag->format, err);
    if (flag->content == NETWORK_SPHERES) return vs_result_write_block(data.result, job->path, err);
    cli_progress bar;
    vs_grid_options grid = grid_of(job);
    grid.progress = cli_progress_begin(&bar);
    grid.progress_user = &bar;
    vs_status status = vs_result_write_grid(s->engine, data.result, &grid, job->path, err);
    cli_progress_end(&bar);
    return status;
}

static vs_status read_inputs(session *s, vs_error *err) {
    const network_request *request = s->request;
    if (request->point_atoms ? vs_radii_new(0, NULL, NULL, 0, &s->radii, err)
                             : request->radii && vs_radii_load(request->radii, &s->radii, err))
        return err->status;
    if (vs_structure_read(request->input, &request->reading, &s->structure, err))
        return err->status;
    const vs_structure_info *info = vs_structure_describe(s->structure);
    cli_warn(info->warnings, info->warning_count);
    s->density = info->density;
    return request->masses ? vs_structure_density(s->structure, request->masses, &s->density, err)
                           : VS_OK;
}

static vs_status answer(session *s, vs_error *err) {
    const network_job *first = s->request->jobs, *end = first + s->request->job_count;
    if (read_inputs(s, err)) return err->status;
    if (first == end)
        cli_warn(&(const char *){"no flag asks for an output, so none is written"}, 1);
    for (const network_job *job = first; job < end; job++)
        if (check_output(s, job, err)) return err->status;
    s->analyses = calloc(MAX_RADII_OF_JOB * s->request->job_count + 1, sizeof *s->analyses);
    s->extras = calloc(s->request->job_count + 1, sizeof *s->extras);
    if (!s->analyses || !s->extras) return (*err = CLI_NO_MEMORY).status;
    plan_analyses(s);
    for (size_t i = 0; i < s->analysis_count; i++)
        if (analyze(s, &s->analyses[i], err)) return err->status;
    for (const network_job *job = first; job < end; job++)
        if (has_two_radii(job) && check_radii_agree(s, job, err)) return err->status;
    for (const network_job *job = first; job < end; job++)
        if (find_extras(s, job, &s->extras[job - first], err)) return err->status;
    for (const network_job *job = first; job < end; job++)
        if (write_output(s, job, err)) return err->status;
    return VS_OK;
}

int cli_network(const cli_command *command, int argc, char **argv) {
    network_request request;
    session s = {.request = &request};
    vs_error err;
    int outcome = network_parse(command, argc, argv, &request);
    if (outcome == CLI_PARSED) outcome = answer(&s, &err) ? cli_fail(&err) : EXIT_DONE;
    for (size_t i = 0; i < s.analysis_count; i++) vs_result_free(s.analyses[i].result);
    free(s.analyses);
    for (size_t i = 0; s.extras && i < request.job_count; i++) free(s.extras[i].nodes);
    free(s.extras);
    vs_engine_free(s.engine);
    vs_structure_free(s.structure);
    vs_radii_free(s.radii);
    network_request_free(&request);
    return outcome;
}
