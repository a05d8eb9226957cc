#include "api/sphere_memory.h"

#include "pores/device_field.h"
#include "route/fast_marching.h"

/* Measured on zeolites, MOFs and slabs. In a wide pore, many atoms can be the nearest. */
#define GEOMETRY_BYTES_PER_ATOM 4000
#define GEOMETRY_BYTES_PER_VOLUME 90
#define MOST_VOLUME_PER_ATOM 500 /* Å³; what lies beyond needs next to nothing */

uint64_t vs_geometry_memory(const vs_structure *structure) {
    const double atoms = (double)structure->atoms.count,
                 volume = fmin(structure->cell.volume, MOST_VOLUME_PER_ATOM * atoms);
    return (uint64_t)(GEOMETRY_BYTES_PER_ATOM * atoms + GEOMETRY_BYTES_PER_VOLUME * volume);
}

typedef struct {
    uint64_t images, least_for_slabs, most_for_slabs;
} stream_memory;

static stream_memory estimate_stream(const vs_engine *engine, const vs_structure *structure,
                                     const vs_options *options, const int shape[3]) {
    /* The kernel does not exist yet, but the sizes of its buffers are known. */
    uint64_t images = vs_sphere_grid_memory(structure, options->radii, options->probe_radius);
    vs_tiled_kernel kernel = {.layers = shape[2],
                              .layer_bytes = vs_grid_layer_bytes(shape),
                              .inputs[0].size = images / 2};
    size_t devices = VS_MAX(engine->choice.count, 1), threads = vs_pool_threads(engine->pool);
    return (stream_memory){images, vs_stream_least_memory(&kernel, devices),
                           vs_stream_most_memory(&kernel, devices, threads)};
}

uint64_t vs_sphere_stream_memory(const vs_engine *engine, const vs_structure *structure,
                                 const vs_options *options, const int shape[3]) {
    stream_memory needs = estimate_stream(engine, structure, options, shape);
    return needs.images + needs.least_for_slabs;
}

uint64_t vs_sphere_analysis_memory(const vs_structure *structure, const vs_options *options,
                                   const int shape[3]) {
    uint64_t marched = options->segment == VS_SEGMENT_FMM ? vs_grid_points(shape) : 0;
    bool samples = options->measures & VS_SAMPLED_MEASURES;
    return samples * structure->atoms.count * VS_DEVICE_FIELD_BYTES_PER_ATOM +
           vs_flood_memory(structure->cell.parameters[0], shape) +
           marched * VS_MARCH_BYTES_PER_NODE + vs_geometry_memory(structure);
}

vs_status vs_reserve_for_sphere(vs_grid_stage *stage, const vs_structure *structure,
                                const vs_options *options, uint64_t besides, uint64_t *granted,
                                vs_error *err) {
    stream_memory needs =
        estimate_stream(stage->engine, structure, options, stage->result->summary.shape);
    uint64_t fixed = needs.images + besides;
    VS_TRY(vs_engine_reserve(stage->engine, fixed + needs.least_for_slabs,
                             fixed + needs.most_for_slabs, granted, err));
    stage->plan.memory = *granted - fixed;
    return VS_OK;
}
