/* Rays and Voronoi nodes for a finished analysis. Like its grids, they come from the hard sphere's
 * regions, which are found again from the atoms. */
#include "output/grid_sampler.h"
#include "pores/node_list.h"
#include "pores/rays.h"

static vs_status check_is_hard_sphere(const vs_result *result, const char *what, vs_error *err) {
    if (vs_is_hard_sphere(result)) return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT,
                   "%s need the analysis of a hard sphere, not of a molecule or by energy", what);
}

/* Close the sampler after a failure too. */
static vs_status open_regions(vs_sampler *sampler, vs_error *err) {
    VS_TRY(vs_sampler_open(sampler, 0, err));
    vs_work work = {sampler->engine->pool, &sampler->progress, 0, NULL, "regions"};
    return vs_exact_regions_init(&sampler->exact, &sampler->field,
                                 sampler->result->summary.probe_radius, work, err);
}

static vs_status check_rays(const vs_ray_options *options, size_t bin_count, vs_error *err) {
    if (options->samples < 1 || options->samples > VS_MAX_RAY_SAMPLES)
        return vs_fail(err, VS_ERR_ARGUMENT, "rays take from 1 to %d samples, not %.0f",
                       VS_MAX_RAY_SAMPLES, (double)options->samples);
    double reach = options->bin_width * (double)bin_count;
    if (reach > 0 && reach <= VS_MAX_RAY_LENGTH) return VS_OK;
    return vs_fail(
        err, VS_ERR_ARGUMENT,
        "there are %zu bins of %g Å, but together they must span above 0 and at most %g Å",
        bin_count, options->bin_width, VS_MAX_RAY_LENGTH);
}

vs_status vs_result_ray_histogram(vs_engine *engine, const vs_result *result,
                                  const vs_ray_options *given, uint64_t *counts, size_t bin_count,
                                  vs_error *err) {
    vs_ray_options options = VS_RAY_OPTIONS_INIT;
    VS_TRY(vs_take_options(given, &options, sizeof options, err));
    VS_TRY(check_rays(&options, bin_count, err));
    VS_TRY(check_is_hard_sphere(result, "rays", err));
    memset(counts, 0, bin_count * sizeof *counts);
    if (!result->summary.channel_count) return VS_OK;
    vs_sampler sampler = {
        .engine = engine,
        .result = result,
        .progress = {.report = options.progress, .user = options.progress_user, .total = 1}};
    vs_status status = open_regions(&sampler, err);
    if (!status)
        status = vs_trace_rays(&sampler.exact.regions, options.samples,
                               (vs_ray_bins){options.bin_width, bin_count, counts},
                               (vs_work){engine->pool, &sampler.progress, 1, NULL, "rays"}, err);
    vs_sampler_close(&sampler);
    return status;
}

vs_status vs_result_voronoi_nodes(vs_engine *engine, const vs_result *result, vs_voronoi_node **out,
                                  size_t *count, vs_error *err) {
    *out = NULL;
    *count = 0;
    VS_TRY(check_is_hard_sphere(result, "Voronoi nodes", err));
    vs_sampler sampler = {.engine = engine, .result = result, .progress.total = 1};
    vs_node_list nodes = {0};
    vs_status status = open_regions(&sampler, err);
    if (!status) status = vs_list_nodes(&sampler.exact.regions, &nodes, err);
    vs_sampler_close(&sampler);
    if (status) {
        free(nodes.at);
        return status;
    }
    *out = nodes.at;
    *count = nodes.count;
    return VS_OK;
}
