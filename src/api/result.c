#include "api/result.h"

#include "base/file.h"

void vs_result_drop_regions(vs_result *result) {
    for (size_t i = 0; result->regions && i < result->summary.channel_count; i++)
        free((void *)result->regions[i].window);
    free(result->regions);
    result->regions = NULL;
}

void vs_result_free(vs_result *result) {
    if (!result) return;
    vs_structure_free(result->structure);
    vs_result_drop_regions(result);
    free(result->spheres.at);
    free(result->devices.at);
    free(result->pore_sizes);
    free(result->energy_grid);
    free(result->region_grid);
    free(result->density_grid);
    vs_warnings_free(&result->warnings);
    vs_trace_free(result->trace);
    vs_radii_clear(&result->radii);
    vs_probe_free(result->molecule);
    free(result->energy.forcefield);
    vs_messages_free(&result->energy.paths);
    free(result->energy.rules.at);
    free(result->devices_asked);
    free(result);
}

const vs_summary *vs_result_summary(const vs_result *result) { return &result->summary; }

const vs_structure_info *vs_result_structure(const vs_result *result) {
    return &result->structure->info;
}

const vs_region *vs_result_channel(const vs_result *result, size_t index) {
    return index < result->summary.channel_count ? &result->regions[index] : NULL;
}

const vs_region *vs_result_pocket(const vs_result *result, size_t index) {
    const vs_summary *summary = &result->summary;
    return index < summary->pocket_count ? &result->regions[summary->channel_count + index] : NULL;
}

const vs_sphere *vs_result_sphere(const vs_result *result, size_t index) {
    return index < result->spheres.count ? &result->spheres.at[index] : NULL;
}

const vs_device_use *vs_result_device(const vs_result *result, size_t index) {
    return index < result->devices.count ? &result->devices.at[index] : NULL;
}

void vs_add_timings(vs_timings *timings, const vs_timings *more) {
    timings->device_start += more->device_start;
    timings->compile += more->compile;
    timings->simulation += more->simulation;
    timings->analysis += more->analysis;
}

vs_status vs_add_analysis(vs_result *result, const vs_result *other, vs_error *err) {
    vs_add_timings(&result->summary.timings, &other->summary.timings);
    VS_TRY(vs_add_message(&result->energy.paths, err, "%s", other->molecule->path));
    return vs_warnings_merge(&result->warnings, &other->warnings, err);
}

vs_status vs_result_check_output(const vs_result *result, const char *path, vs_error *err) {
    VS_TRY(vs_check_output(path, result->structure->path, err));
    VS_TRY(vs_check_output(path, result->radii.source, err));
    if (result->molecule) VS_TRY(vs_check_output(path, result->molecule->path, err));
    for (size_t i = 0; i < result->energy.paths.count; i++)
        VS_TRY(vs_check_output(path, result->energy.paths.at[i], err));
    return VS_OK;
}

vs_status vs_result_save(const vs_result *result, const char *path, vs_text *text, vs_error *err) {
    vs_status status = text->failed ? vs_no_memory(err) : vs_result_check_output(result, path, err);
    if (!status) status = vs_write_file(path, text->at, text->count, err);
    free(text->at);
    return status;
}
