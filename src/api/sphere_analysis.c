#include "api/sphere_analysis.h"

#include "api/geometry_stage.h"
#include "api/kernel_stage.h"
#include "api/pipeline.h"
#include "api/sphere_memory.h"
#include "base/system.h"
#include "pores/device_field.h"
#include "pores/diameters.h"
#include "pores/limiting_window.h"
#include "pores/pore_samples.h"
#include "pores/sampled_measures.h"
#include "pores/self_test.h"
#include "route/fronts.h"

/* Expected times, which weigh the stages' progress. From measurements on zeolites and MOFs. */
#define GEOMETRY_SECONDS_PER_ATOM 1e-5 /* for the network, and again for the arcs */
#define GRID_SECONDS_PER_OPERATION 1e-11
#define FLOOD_SECONDS_PER_BYTE 1e-9 /* with the wait for the slab */
#define SAMPLING_SECONDS 0.1

/* Å. Wider balls have too many neighbours for all their lists to be held at once. */
#define LARGEST_BALL_ON_GPU 5.5
#define SMALL_GRID_BYTES (1 << 19)

typedef struct {
    vs_pipeline pipeline;
    vs_work grid_work, network_work, arc_work, sampling_work;

    vs_queue *gpu; /* while it takes part in the geometry */
    bool is_small; /* the grid goes to the same device, in one piece if that is a GPU */
    vs_event has_first_results; /* the GPU's: a small grid, and the faces */
    bool has_grid;
    vs_status grid_status;
    vs_error grid_failure;

    /* What the stages find, in their order. */
    vs_sphere_grid *grid;
    vs_flood flood;
    vs_framework framework;
    vs_clearance field;
    vs_voronoi_network network;
    vs_regions regions;
    vs_percolation percolation;
    vs_diameters diameters;
    vs_boundary boundary;
    vs_pore_measures measures;
} analysis;

static bool needs_volume(const analysis *a) {
    return a->pipeline.options->measures &
           (VS_MEASURE_SURFACE | VS_MEASURE_VOLUME | VS_MEASURE_OCCUPIABLE | VS_MEASURE_PSD);
}

static vs_work plan_work(vs_pipeline *pipeline, const char *name, double seconds) {
    pipeline->progress.total += seconds;
    return vs_pipeline_work(pipeline, name, seconds);
}

/* Reserves the memory, plans the grid and the progress reports, and opens the devices. */
static vs_status prepare(analysis *a, vs_error *err) {
    vs_pipeline *p = &a->pipeline;
    const vs_options *options = p->options;
    const int *shape = p->result->summary.shape;
    uint64_t besides = vs_sphere_analysis_memory(p->structure, options, shape) +
                       vs_geometry_stage_memory(p->engine, p->structure);
    VS_TRY(vs_reserve_for_sphere(&p->stage, p->structure, options, besides, &p->granted, err));
    p->clock = vs_now(); /* a wait for memory is no part of the analysis */
    VS_TRY(vs_framework_init(&a->framework, p->structure, options->radii, err));
    VS_TRY(vs_sphere_grid_new(p->structure, options->radii, options->probe_radius, shape,
                              options->kernel, &a->grid, err));
    const vs_tiled_kernel *kernel = &a->grid->task;
    double geometry = GEOMETRY_SECONDS_PER_ATOM * (double)p->structure->atoms.count;
    double grid = GRID_SECONDS_PER_OPERATION * kernel->layer_operations * kernel->layers;
    bool samples = options->measures & VS_SAMPLED_MEASURES;
    p->progress.total = 0;
    a->grid_work = plan_work(p, "grid", grid);
    a->network_work = plan_work(p, "network", geometry);
    a->arc_work = plan_work(p, "arcs", geometry);
    a->sampling_work = plan_work(p, "samples", samples * SAMPLING_SECONDS);
    const size_t bytes = (size_t)kernel->layers * kernel->layer_bytes;
    const double flood = FLOOD_SECONDS_PER_BYTE * (double)bytes;
    p->stage.plan.spared_threads =
        (size_t)((double)(p->result->threads - 1) * 2 * geometry / (flood + 2 * geometry));
    a->is_small = bytes <= SMALL_GRID_BYTES && options->segment == VS_SEGMENT_FLOOD &&
                  (p->engine->screening || p->engine->choice.count <= 1) &&
                  vs_geometry_may_use_gpu(p->engine, &a->framework);
    return a->is_small ? VS_OK : vs_pipeline_open_grid(p, kernel, err);
}

static void forget_geometry(analysis *a) {
    vs_faces_free(&a->boundary.faces);
    vs_voronoi_network_free(&a->network);
    vs_clearance_free(&a->field);
    a->network = (vs_voronoi_network){0};
    a->field = (vs_clearance){0};
}

/* Where the grid misses a 3-D channel's narrowest windows, the faces are cut a second time. */
static bool has_3d_component(const vs_flood *flood) {
    for (size_t i = 0; i < flood->components.count; i++)
        if (flood->components.at[i].cycles.count == 3) return true;
    return false;
}

static bool lists_faces_on_gpu(const analysis *a) {
    return a->gpu && a->framework.largest + a->pipeline.options->probe_radius < LARGEST_BALL_ON_GPU;
}

/* Gives a GPU the faces to list, or builds the clearance. */
static vs_status faces_or_clearance(void *context, size_t which, vs_error *err) {
    analysis *a = context;
    if (which == 1)
        return vs_clearance_init(&a->field, &a->framework,
                                 vs_work_share(a->network_work, "nearest atoms", 0.2), err);
    if (lists_faces_on_gpu(a))
        VS_TRY(vs_faces_begin(&a->boundary.faces, &a->framework, a->pipeline.options->probe_radius,
                              a->gpu, a->pipeline.engine->pool, err));
    if (a->gpu) a->has_first_results = vs_queue_mark(a->gpu);
    return VS_OK;
}

/* While a GPU lists the windows, the host cuts the faces that it has listed. Without a GPU, the
 * faces are left until it is known that they are needed. */
static vs_status find_network(analysis *a, const vs_whole_grid *whole, vs_error *err) {
    vs_pipeline *p = &a->pipeline;
    vs_pool *pool = p->engine->pool;
    double clock = vs_now();
    forget_geometry(a);
    VS_TRY(vs_pool_run(pool, 2, faces_or_clearance, a, err));
    VS_TRY(vs_voronoi_network_begin(&a->network, &a->field, a->gpu, pool, err));
    if (whole)
        VS_TRY(vs_flood_whole_grid(&p->stage, whole, a->has_first_results, a->grid_work, err));
    if (lists_faces_on_gpu(a))
        VS_TRY(vs_faces_finish(&a->boundary.faces,
                               needs_volume(a) && (!whole || has_3d_component(&a->flood)),
                               vs_work_share(a->arc_work, "faces", 0), err));
    VS_TRY(vs_voronoi_network_finish(&a->network, vs_work_share(a->network_work, "network", 0.8),
                                     err));
    p->result->summary.timings.network = vs_record_stage(p->result->trace, "network", &clock);
    return VS_OK;
}

static vs_status label_by_fast_marching(analysis *a, vs_marching_grid *grid, vs_error *err) {
    vs_pipeline *p = &a->pipeline;
    VS_TRY(vs_marching_grid_init(grid, &p->structure->cell.vectors, p->result->summary.shape, err));
    VS_TRY(
        vs_grid_stage_stream(&p->stage, a->grid_work, NULL, vs_marching_grid_take_slab, grid, err));
    double clock = vs_now();
    VS_TRY(vs_pieces_by_fronts(grid, vs_work_share(a->grid_work, "fronts", 0), &a->flood, err));
    p->result->summary.timings.flood_fill =
        p->stage.report.consume_time + vs_record_stage(p->result->trace, "fronts", &clock);
    return VS_OK;
}

static vs_status find_components(analysis *a, vs_error *err) {
    if (a->is_small) VS_TRY(vs_grid_stage_open(&a->pipeline.stage, &a->grid->task, err));
    if (a->pipeline.options->segment == VS_SEGMENT_FLOOD)
        return vs_grid_stage_run(&a->pipeline.stage, a->grid_work, err);
    vs_marching_grid grid = {0};
    vs_status status = label_by_fast_marching(a, &grid, err);
    vs_marching_grid_free(&grid);
    return status;
}

/* The grid has its own way of changing devices, so it is tried once and its failure is kept. */
static vs_status grid_or_network(void *context, size_t which, vs_error *err) {
    analysis *a = context;
    if (which == 1) return find_network(a, NULL, err);
    if (!a->has_grid) a->grid_status = find_components(a, &a->grid_failure);
    a->has_grid = true;
    return VS_OK;
}

/* Neither needs the other. */
static vs_status find_grid_and_network(void *context, vs_queue *gpu, vs_error *err) {
    analysis *a = context;
    a->gpu = gpu;
    if (!gpu || !a->is_small || a->has_grid)
        return vs_pool_run(a->pipeline.engine->pool, 2, grid_or_network, a, err);
    const vs_whole_grid whole = vs_order_whole_grid(&a->pipeline.stage, &a->grid->task, gpu);
    VS_TRY(find_network(a, &whole, err));
    return vs_note_whole_grid(&a->pipeline.stage, &whole, err);
}

/* Only blocking spheres and measures need the arcs. */
static bool needs_arcs(const analysis *a) {
    size_t skipped = needs_volume(a) ? 0 : a->regions.channel_count;
    return a->regions.list.count > skipped;
}

static vs_status arcs_or_diameters(void *context, size_t which, vs_error *err) {
    analysis *a = context;
    if (which == 0)
        return needs_arcs(a)
                   ? vs_boundary_init(&a->boundary, &a->regions, needs_volume(a), a->arc_work, err)
                   : VS_OK;
    VS_TRY(vs_percolation_init(&a->percolation, &a->network, err));
    VS_TRY(vs_diameters_init(&a->diameters, &a->percolation, &a->regions, err));
    return vs_warn_near_thresholds(&a->diameters, &a->percolation, &a->regions,
                                   a->pipeline.options->probe_radius, &a->pipeline.result->warnings,
                                   err);
}

static vs_status sample(void *wanted, vs_queue *queue, vs_error *err) {
    return vs_sample_measures(wanted, queue, err);
}

/* The time for which a device starts and compiles is taken off `clock`'s stage and the analysis. */
static vs_status measure(analysis *a, double *clock, vs_error *err) {
    vs_pipeline *p = &a->pipeline;
    const uint64_t wanted = p->options->measures;
    if (!needs_volume(a)) return VS_OK;
    VS_TRY(vs_measure_regions(&a->boundary, vs_pipeline_work(p, "volume", 0), &a->measures, err));
    vs_sampled_measures sampled = {
        &a->boundary, &a->percolation, wanted & VS_MEASURE_OCCUPIABLE, wanted & VS_MEASURE_PSD,
        &a->measures, a->sampling_work};
    vs_kernel_job job = {vs_sampling_operations(&sampled),
                         VS_DEVICE_FIELD_BYTES_PER_ATOM * (double)a->framework.count,
                         vs_pass_pores_self_test, sample, &sampled};
    double paused = 0;
    if (job.operations > 0) VS_TRY(vs_run_kernels(p->engine, &job, p->result, &paused, err));
    *clock += paused;
    p->clock += paused;
    return VS_OK;
}

/* Copies what was found into the public structs. The result takes over the pore sizes. */
static vs_status fill_result(analysis *a, vs_result *result, vs_error *err) {
    const vs_regions *regions = &a->regions;
    if (!(result->regions = vs_new_array(vs_region, regions->list.count))) return vs_no_memory(err);
    for (size_t i = 0; i < regions->list.count; i++) {
        vs_region_diameters diameters = a->diameters.regions[i];
        vs_region_size size = a->measures.regions ? a->measures.regions[i] : (vs_region_size){0};
        result->regions[i] = (vs_region){.dimensionality = regions->list.at[i].cycles.count,
                                         .volume = size.volume,
                                         .surface = size.surface,
                                         .included = diameters.included,
                                         .free = diameters.any_way.free,
                                         .included_along_free = diameters.any_way.included,
                                         .escape_diameter = diameters.escape};
        vs_reported_position(&a->framework.reduced, regions->list.at[i].widest.centre,
                             result->regions[i].centre);
    }
    vs_summary *s = &result->summary;
    s->open_points = a->flood.open_points;
    s->channel_count = regions->channel_count;
    s->pocket_count = regions->list.count - regions->channel_count;
    s->included = a->diameters.included;
    s->free = a->diameters.any_way.free;
    s->included_along_free = a->diameters.any_way.included;
    for (int k = 0; k < 3; k++) {
        s->free_along[k] = a->diameters.along[k].free;
        s->included_along[k] = a->diameters.along[k].included;
    }
    s->surface = a->measures.surface;
    s->volume = a->measures.volume;
    s->occupiable = a->measures.occupiable;
    vs_pore_sizes sizes = a->measures.pore_sizes;
    a->measures.pore_sizes.diameter = NULL;
    const vs_structure_info *info = &result->structure->info;
    for (size_t i = 0; i < sizes.count; i++) sizes.per_diameter[i] /= info->volume * info->density;
    s->psd_count = sizes.count;
    s->psd_diameter = result->pore_sizes = sizes.diameter;
    s->psd_cumulative = sizes.cumulative;
    s->psd_dv_dd = sizes.per_diameter;
    s->psd_peak_count = sizes.peak_count;
    s->psd_peaks = sizes.peaks;
    if (s->measures & VS_MEASURE_DESCRIPTORS) s->pore_size_histogram = result->histogram;
    for (size_t i = 0; i < sizes.count; i++)
        result->histogram[VS_MIN(i / PORE_BINS_IN_ANGSTROM, VS_DESCRIPTOR_BINS - 1)] +=
            sizes.per_diameter[i] / PORE_BINS_IN_ANGSTROM;
    for (size_t i = 0; i < s->channel_count && s->measures & VS_MEASURE_DIAMETERS; i++) {
        const vs_voronoi_edge *edge = &a->network.edges.at[a->diameters.regions[i].limiting_edge];
        VS_TRY(vs_describe_window(&a->framework, a->pipeline.structure,
                                  vs_window_of(&a->network, edge), &result->regions[i].window,
                                  err));
    }
    return VS_OK;
}

static vs_status run(analysis *a, vs_result *result, vs_error *err) {
    vs_pipeline *p = &a->pipeline;
    vs_pool *pool = p->engine->pool;
    double probe = p->options->probe_radius;
    VS_TRY(prepare(a, err));
    VS_TRY(vs_run_geometry(p, &a->framework, find_grid_and_network, a, err));
    if (a->grid_status) return vs_fail(err, a->grid_status, "%s", a->grid_failure.message);
    double clock = vs_now();
    VS_TRY(vs_regions_init(&a->regions, &a->network, &a->flood, probe, pool, err));
    VS_TRY(vs_pool_run(pool, 2, arcs_or_diameters, a, err));
    result->summary.timings.refinement = vs_record_stage(result->trace, "refinement", &clock);
    if (needs_arcs(a)) {
        vs_work blocking_work = vs_pipeline_work(p, "blocking spheres", 0);
        VS_TRY(vs_block_pockets(&a->boundary, blocking_work, &result->spheres, err));
        result->summary.timings.blocking = vs_record_stage(result->trace, "blocking", &clock);
        VS_TRY(measure(a, &clock, err));
        result->summary.timings.measures = vs_record_stage(result->trace, "measures", &clock);
    }
    vs_pipeline_end_stage(p, "analysis");
    return fill_result(a, result, err);
}

vs_status vs_analyze_sphere(vs_engine *engine, const vs_structure *structure,
                            const vs_options *options, vs_result *result, vs_error *err) {
    analysis a = {0};
    vs_pipeline_init(&a.pipeline, engine, structure, options, result);
    a.pipeline.stage.flood = &a.flood;
    vs_status status = run(&a, result, err);
    free(a.measures.pore_sizes.diameter);
    free(a.measures.regions);
    vs_boundary_free(&a.boundary);
    free(a.diameters.regions);
    vs_percolation_free(&a.percolation);
    vs_regions_free(&a.regions);
    forget_geometry(&a);
    vs_framework_free(&a.framework);
    vs_flood_free(&a.flood);
    vs_grid_stage_close(&a.pipeline.stage);
    vs_sphere_grid_free(a.grid);
    vs_pipeline_end(&a.pipeline);
    return status;
}
