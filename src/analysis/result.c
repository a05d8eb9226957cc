#include "analysis/result.h"

void vs_result_free(vs_result *result) {
    if (!result) return;
    vs_structure_free(result->structure);
    free(result->regions);
    free(result->spheres.at);
    free(result->devices.at);
    free(result->pore_sizes);
    vs_warnings_free(&result->warnings);
    free(result->radii.source);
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
