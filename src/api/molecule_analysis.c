#include "api/molecule_analysis.h"

#include "api/geometry_stage.h"
#include "api/molecule_memory.h"
#include "api/pipeline.h"
#include "base/system.h"
#include "blocking/molecule_blocking.h"
#include "hardbody/hardbody_grid.h"
#include "hardbody/near_threshold.h"
#include "hardbody/random_walks.h"

#define COARSE_GAP 0.1 /* Å */

/* What the stages find, in their order. */
typedef struct {
    vs_pipeline *pipeline;
    vs_framework framework;
    vs_body body;
    vs_neighbour_list neighbours;
    vs_poses poses;
    vs_hardbody_grid grid;
    vs_patches patches;
    vs_molecule_flood flood;
    vs_sphere_guide guide;
    vs_subgrid_pockets subgrid;
    vs_spheres spheres;
    double *unblocked; /* for each pocket among the components, and then each subgrid pocket */
    double flood_fill_time, walk_time, blocking_time;
} molecule_result;

/* A GPU lists the windows while the host makes the neighbour lists. */
static vs_status find_guide_and_neighbours(void *context, vs_queue *gpu, vs_error *err) {
    molecule_result *m = context;
    vs_pipeline *p = m->pipeline;
    double clock = vs_now();
    vs_sphere_guide_free(&m->guide);
    VS_TRY(vs_sphere_guide_begin(&m->guide, &m->framework, &m->body, gpu,
                                 vs_pipeline_work(p, "nearest atoms", 0.01), err));
    double seconds = vs_record_stage(p->result->trace, "network", &clock);
    if (!m->neighbours.starts)
        VS_TRY(vs_neighbour_list_init(&m->neighbours, &m->framework, &m->body,
                                      p->result->summary.shape, p->options->kernel,
                                      vs_pipeline_work(p, "neighbour list", 0.02), err));
    clock = vs_now();
    VS_TRY(vs_sphere_guide_finish(&m->guide, vs_pipeline_work(p, "Voronoi network", 0.02), err));
    p->result->summary.timings.network =
        seconds + vs_record_stage(p->result->trace, "network", &clock);
    return VS_OK;
}

static vs_status plan_grid(vs_pipeline *p, molecule_result *m, vs_error *err) {
    const vs_options *options = p->options;
    const int *shape = p->result->summary.shape;
    VS_TRY(vs_reserve_molecule_geometry(p, err));
    VS_TRY(vs_framework_init(&m->framework, p->structure, options->radii, err));
    VS_TRY(vs_body_init(&m->body, options->probe, err));
    VS_TRY(vs_run_geometry(p, &m->framework, find_guide_and_neighbours, m, err));
    vs_pipeline_end_stage(p, "geometry");
    VS_TRY(vs_reserve_molecule_memory(p, &m->guide.field, &m->body, &m->neighbours, err));
    vs_pipeline_end_stage(p, "open fraction");
    VS_TRY(vs_poses_init(&m->poses, options->probe, options->spacing, options->angle_step, err));
    vs_layout layout = vs_layout_of(&m->framework.reduced, &m->poses, shape);
    VS_TRY(vs_hardbody_grid_init(&m->grid, &layout, &m->neighbours, &m->guide.field,
                                 vs_pipeline_work(p, "rows", 0.03), err));
    if (m->grid.clear_gap < COARSE_GAP) return VS_OK;
    return vs_warn(&p->result->warnings, "coarse_grid", err,
                   "the steps are so coarse that the grid misses places with under %.2f Å to "
                   "spare; narrow the spacing or the angle step",
                   m->grid.clear_gap);
}

/* The stages' weights for progress, with those in plan_grid(), add up to 1. */
static vs_status run_stages(vs_pipeline *p, molecule_result *m, vs_error *err) {
    VS_TRY(plan_grid(p, m, err));

    VS_TRY(vs_patches_init(&m->patches, &m->grid.layout, p->engine->pool, p->engine->analyses.size,
                           err));
    VS_TRY(vs_pipeline_open_grid(p, &m->grid.task, err));
    VS_TRY(vs_grid_stage_stream(&p->stage, vs_pipeline_work(p, "grid", 0.45), NULL,
                                vs_patches_take_slab, &m->patches, err));
    vs_pipeline_end_stage(p, "grid");

    VS_TRY(vs_molecule_flood_init(&m->flood, &m->patches, vs_pipeline_work(p, "flood fill", 0.25),
                                  err));
    m->flood_fill_time = p->stage.report.consume_time + vs_pipeline_end_stage(p, "flood fill");

    VS_TRY(vs_merge_by_random_walks(&m->flood, &m->neighbours, &m->guide,
                                    vs_pipeline_work(p, "random walks", 0.08), err));
    VS_TRY(vs_merge_wedges(&m->flood, &m->guide, err));
    VS_TRY(vs_find_subgrid_pockets(&m->flood, &m->guide, &m->neighbours,
                                   vs_pipeline_work(p, "subgrid pockets", 0.02), &m->subgrid, err));
    VS_TRY(vs_warn_of_tight_windows(&m->flood, &m->neighbours, &m->guide,
                                    vs_pipeline_work(p, "tight windows", 0.02),
                                    &p->result->warnings, err));
    m->walk_time = vs_pipeline_end_stage(p, "random walks");

    m->unblocked = vs_new_array(double, m->flood.components.count + m->subgrid.count);
    if (!m->unblocked) return vs_no_memory(err);
    VS_TRY(vs_block_components(&m->flood, &m->neighbours, &m->subgrid,
                               vs_pipeline_work(p, "pocket", 0.1), &m->spheres, m->unblocked, err));
    m->blocking_time = vs_pipeline_end_stage(p, "blocking");
    return VS_OK;
}

/* Fills the public structs, which take over the spheres. Channels come before pockets. */
static vs_status fill_result(vs_pipeline *p, molecule_result *m, vs_error *err) {
    const vs_molecule_flood *flood = &m->flood;
    const vs_reduced_cell *reduced = &m->framework.reduced;
    vs_result *result = p->result;
    vs_summary *s = &result->summary;
    s->orientations = m->poses.count / m->poses.conformers;
    s->shapes = m->poses.conformers;
    s->points *= m->poses.count;
    s->open_points = flood->open;
    result->spheres = m->spheres;
    m->spheres = (vs_spheres){0};

    result->regions = vs_new_array(vs_region, flood->components.count + m->subgrid.count);
    if (!result->regions) return vs_no_memory(err);
    for (size_t i = 0; i < flood->components.count; i++)
        s->channel_count += flood->components.at[i].cycles.count > 0;
    vs_region *channel = result->regions, *pockets = channel + s->channel_count;
    for (size_t i = 0; i < flood->components.count; i++) {
        const vs_component *component = &flood->components.at[i];
        const vs_cycle_basis *cycles = &component->cycles;
        vs_region *region = cycles->count ? channel++ : &pockets[s->pocket_count++];
        region->dimensionality = cycles->count;
        for (int k = 0; k < 3 * cycles->count; k++)
            result->molecule_gets_along[k % 3] |= cycles->at[k / 3].at[k % 3] != 0;
        region->volume = (double)component->open / (double)s->points * reduced->volume;
        *(cycles->count ? &s->volume.accessible : &s->volume.inaccessible) += region->volume;
        vec3 centre = vec_times(vs_component_centre(flood, component), &reduced->cell);
        vs_reported_position(reduced, centre, region->centre);
    }
    for (size_t i = 0; i < m->subgrid.count; i++)
        vs_reported_position(reduced, m->subgrid.at[i].reference_point,
                             pockets[s->pocket_count++].centre);
    for (size_t i = 0; i < s->pocket_count; i++) {
        pockets[i].unblocked = m->unblocked[i];
        s->unblocked += pockets[i].unblocked * pockets[i].volume;
    }
    if (s->unblocked > 0) s->unblocked /= s->volume.inaccessible;
    if (p->options->keep & VS_KEEP_GRIDS)
        VS_TRY(vs_grid_of_components(flood, &result->region_grid, err));

    s->timings.flood_fill = m->flood_fill_time;
    s->timings.random_walks = m->walk_time;
    s->timings.blocking = m->blocking_time;
    s->timings.measures = vs_pipeline_end_stage(p, "measures");
    return VS_OK;
}

static vs_status warn_of_regions(const vs_summary *s, vs_warnings *warnings, vs_error *err) {
    if (!s->channel_count)
        VS_TRY(vs_warn(warnings, "no_channel", err, "there is no channel for this molecule: %s",
                       s->pocket_count ? "all the room that it has is in pockets"
                                       : "it fits nowhere on the grid"));
    if (s->unblocked == 0) return VS_OK;
    double trapped = s->volume.inaccessible / (s->volume.accessible + s->volume.inaccessible);
    return vs_warn(warnings, "unblocked", err,
                   "%.3g %% of the trapped configurations (%.2g %% of all) are not blocked, since "
                   "their sites lie too near those of free ones",
                   100 * s->unblocked, 100 * s->unblocked * trapped);
}

vs_status vs_analyze_molecule(vs_engine *engine, const vs_structure *structure,
                              const vs_options *options, vs_result *result, vs_error *err) {
    vs_pipeline pipeline;
    molecule_result m = {.pipeline = &pipeline};
    vs_pipeline_init(&pipeline, engine, structure, options, result);
    vs_status status = run_stages(&pipeline, &m, err);
    if (!status) status = fill_result(&pipeline, &m, err);
    if (!status) status = warn_of_regions(&result->summary, &result->warnings, err);
    free(m.unblocked);
    free(m.spheres.at);
    vs_subgrid_pockets_free(&m.subgrid);
    vs_sphere_guide_free(&m.guide);
    vs_molecule_flood_free(&m.flood);
    vs_grid_stage_close(&pipeline.stage);
    vs_patches_free(&m.patches);
    vs_hardbody_grid_free(&m.grid);
    vs_poses_free(&m.poses);
    vs_neighbour_list_free(&m.neighbours);
    vs_framework_free(&m.framework);
    vs_pipeline_end(&pipeline);
    return status;
}
