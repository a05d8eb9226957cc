/* vs_find_route(): the stages of the search for a hard probe's route, and the memory that each
 * takes from the engine. The exact geometry says whether a sphere has a route, and fast marching
 * finds it. For a molecule, a sphere within it either rules a route out or shows where to look. */
#include "api/analyze.h"
#include "api/route_result.h"
#include "api/solvent_warning.h"
#include "api/spacing_advice.h"
#include "api/sphere_analysis.h"
#include "api/sphere_memory.h"
#include "base/system.h"
#include "pores/percolation.h"
#include "route/fast_marching.h"
#include "route/shortest.h"
#include "route/shortest_motion.h"
#include "route/widths.h"

/* The grid only chooses among the ways round the atoms; docs/routes.md has the measurements. */
#define DEFAULT_SPACING 0.3
#define MAX_DEFAULT_POINTS 1e7
#define FARTHEST_CELL 1000
#define SHARE_OF_ANALYSIS 0.1
#define MAX_VISITS 500000 /* they take about as long as a flood fill does on two cores */
#define OFF_GRID_BYTES_PER_ATOM 16000
#define MIN_BYTES_FOR_VISITS (100000 * VS_BYTES_PER_VISIT)

static vs_status check_where(const vs_route_options *where, vs_error *err) {
    if ((unsigned)where->kind > VS_BETWEEN)
        return vs_fail(err, VS_ERR_ARGUMENT, "this library does not know that kind of route");
    for (int k = 0; k < 3 && where->kind == VS_BETWEEN; k++)
        if (!(fabs(where->from[k]) <= FARTHEST_CELL && fabs(where->to[k]) <= FARTHEST_CELL))
            return vs_fail(err, VS_ERR_ARGUMENT,
                           "a route's ends are fractional positions, each part from -%d to %d",
                           FARTHEST_CELL, FARTHEST_CELL);
    return VS_OK;
}

static double default_spacing(const vs_cell *cell) {
    const double *length = cell->parameters;
    return fmax(DEFAULT_SPACING, cbrt(length[0] * length[1] * length[2] / MAX_DEFAULT_POINTS));
}

/* What fast marching needs, besides the stream of its grid. */
static uint64_t marching_memory(const vs_route_search *search, const int shape[3]) {
    return vs_grid_points(shape) * VS_MARCH_BYTES_PER_NODE + vs_geometry_memory(search->structure) +
           search->structure->atoms.count * OFF_GRID_BYTES_PER_ATOM;
}

/* What a molecule's search needs, besides its visits. */
static uint64_t motion_memory(const vs_route_search *search, double spacing, const int shape[3]) {
    const vs_body *body = &search->poses.body;
    double directions, spin_conformers;
    vs_count_poses(body, spacing, search->options->angle_step, &directions, &spin_conformers);
    return vs_grid_points(shape) * VS_POSE_SEARCH_BYTES_PER_POINT +
           vs_geometry_memory(search->structure) + (uint64_t)directions * sizeof(vs_direction) +
           (uint64_t)spin_conformers * body->count * sizeof(vec3);
}

/* The stages run one after another, so the largest decides. */
static double least_memory(const void *context, double spacing) {
    const vs_route_search *search = context;
    const vs_structure *structure = search->structure;
    int shape[3];
    if (vs_grid_shape(&structure->cell, spacing, shape, NULL)) return INFINITY;
    uint64_t analysis = vs_sphere_analysis_memory(structure, search->options, shape);
    uint64_t line = marching_memory(search, shape);
    uint64_t sphere = vs_sphere_stream_memory(search->engine, structure, search->options, shape) +
                      VS_MAX(analysis, line);
    uint64_t motion =
        search->molecule ? motion_memory(search, spacing, shape) + MIN_BYTES_FOR_VISITS : 0;
    return (double)VS_MAX(sphere, motion);
}

static int report_analysis(double share, void *context) {
    const vs_options *options = context;
    return options->progress(SHARE_OF_ANALYSIS * share, options->progress_user);
}

static vs_status analyse_sphere(vs_route_search *search, vs_error *err) {
    vs_options options = *search->options;
    vs_result *analysis = search->route->analysis;
    options.progress = options.progress ? report_analysis : NULL;
    options.progress_user = (void *)search->options;
    VS_TRY(vs_analyze_sphere(search->engine, search->structure, &options, analysis, err));
    /* The inner sphere's warnings say nothing about a molecule. */
    if (search->molecule)
        vs_warnings_truncate(&analysis->warnings, search->structure->warnings.texts.count);
    VS_TRY(vs_work_advance(search->work, SHARE_OF_ANALYSIS, err));
    search->work.progress_weight = 1 - SHARE_OF_ANALYSIS;
    return VS_OK;
}

/* Sets up the search's exact geometry, from which the bottleneck follows. */
static vs_status find_bottleneck(vs_route_search *search, double *diameter, vs_error *err) {
    const vs_route *route = search->route;
    vs_work work = vs_work_share(search->work, "bottleneck", 0);
    VS_TRY(vs_framework_init(&search->framework, search->structure, search->options->radii, err));
    VS_TRY(vs_clearance_init(&search->field, &search->framework, work, err));
    if (search->axis >= 0) {
        *diameter = route->analysis->summary.free_along[search->axis];
        return VS_OK;
    }
    const mat3 *cell = &search->framework.reduced.cell;
    search->ends[0] = vec_times(vec_wrap(vs_vec_of(route->where.from)), cell);
    search->ends[1] = vec_times(vec_wrap(vs_vec_of(route->where.to)), cell);
    double radius;
    VS_TRY(vs_widest_between(&search->field, search->ends, work, &radius, err));
    *diameter = vs_diameter(radius);
    return VS_OK;
}

static vs_status stream_marching_grid(vs_route_search *search, vs_grid_stage *stage,
                                      vs_marching_grid *marching_grid, vs_error *err) {
    const vs_options *options = search->options;
    vs_result *analysis = search->route->analysis;
    vs_sphere_grid *grid;
    VS_TRY(vs_marching_grid_init(marching_grid, &search->framework.reduced.cell,
                                 analysis->summary.shape, err));
    VS_TRY(vs_sphere_grid_new(search->structure, options->radii, options->probe_radius,
                              marching_grid->shape, options->kernel, &grid, err));
    analysis->devices.count = 0;
    vs_status status = vs_grid_stage_open(stage, &grid->task, err);
    if (!status)
        status = vs_grid_stage_stream(stage, vs_work_share(search->work, "grid", 0), NULL,
                                      vs_marching_grid_take_slab, marching_grid, err);
    vs_grid_stage_close(stage);
    vs_sphere_grid_free(grid);
    return status;
}

static vs_status march_sphere(vs_route_search *search, vs_grid_stage *stage, vs_hard_route *found,
                              vs_error *err) {
    double probe = search->options->probe_radius;
    const vec3 *ends = search->axis < 0 ? search->ends : NULL;
    found->sphere_outcome = vs_sphere_outcome(&search->field, ends, found->bottleneck / 2, probe);
    if (found->sphere_outcome != VS_ROUTE_FOUND) return VS_OK;
    vs_work work = vs_work_share(search->work, "sphere", search->molecule ? 0 : 1);
    vs_marching_grid grid = {0};
    bool is_cut_short = false;
    vs_status status = stream_marching_grid(search, stage, &grid, err);
    if (!status)
        status = vs_shortest_route(&grid, &search->field, probe, search->axis, ends, work,
                                   &found->line, &is_cut_short, err);
    vs_marching_grid_free(&grid);
    if (!status && is_cut_short && !search->molecule)
        status = vs_warn(&search->route->analysis->warnings, "route_not_shortest", err,
                         "there are too many ways to try them all, so a shorter route may exist");
    if (status || found->line.count) return status;
    return vs_fail(err, VS_ERR_INTERNAL,
                   "a sphere of radius %.5f Å has a route, yet none was found for one of %.5f Å",
                   found->bottleneck / 2, probe);
}

static vs_status route_sphere(vs_route_search *search, vs_hard_route *found, vs_error *err) {
    /* A molecule whose reference point lies in none of its atoms has no sphere to send ahead. */
    if (search->molecule && vs_inner_radius(&search->poses, search->axis >= 0) < 0)
        return find_bottleneck(search, &found->bottleneck, err);
    vs_grid_stage stage = {.engine = search->engine, .result = search->route->analysis};
    uint64_t granted, besides = marching_memory(search, stage.result->summary.shape);
    VS_TRY(
        vs_reserve_for_sphere(&stage, search->structure, search->options, besides, &granted, err));
    vs_status status = find_bottleneck(search, &found->bottleneck, err);
    if (!status) status = march_sphere(search, &stage, found, err);
    vs_engine_release(search->engine, granted);
    return status;
}

/* Gives the visits all the memory that they could use and the engine can spare. */
static vs_status search_poses(vs_route_search *search, vs_motion_request *request,
                              vs_motion *motion, bool *gave_up, vs_error *err) {
    const vs_summary *grid = &search->route->analysis->summary;
    uint64_t granted, fixed = motion_memory(search, grid->spacing, grid->shape);
    double visits = fmin((double)grid->points * (double)search->poses.count, INT32_MAX);
    VS_TRY(vs_engine_reserve(search->engine, fixed + MIN_BYTES_FOR_VISITS,
                             fixed + (uint64_t)visits * VS_BYTES_PER_VISIT, &granted, err));
    request->memory = granted - fixed;
    vs_status status = vs_shortest_motion(request, search->work, motion, gave_up, err);
    vs_engine_release(search->engine, granted);
    return status;
}

static int poll_cancellation(double share, void *work) {
    (void)share;
    return vs_work_advance(*(vs_work *)work, 0, NULL) != VS_OK;
}

/* What the molecule's own analysis says of a channel along the axis. */
typedef enum { UNKNOWN, NO_CHANNEL, CHANNEL } verdict;

static vs_status ask_analysis(vs_route_search *search, verdict *said, vs_error *err) {
    vs_options options = *search->options;
    options.probe = search->molecule;
    options.segment = VS_SEGMENT_FLOOD;
    options.keep = 0;
    options.progress = poll_cancellation;
    options.progress_user = &search->work;
    vs_structure unnamed = *search->structure; /* since the route's errors name it already */
    unnamed.path = "";
    vs_result *result;
    vs_error failure;
    vs_status status = vs_analyze(search->engine, &unnamed, &options, &result, &failure);
    if (!status) *said = result->molecule_gets_along[search->axis] ? CHANNEL : NO_CHANNEL;
    vs_result_free(result);
    /* The search can do with coarser steps than the grid, and with less memory. */
    if (!status || status == VS_ERR_MEMORY || status == VS_ERR_ARGUMENT) return VS_OK;
    return vs_fail(err, status, "%s", failure.message);
}

static vs_status route_molecule(vs_route_search *search, vs_hard_route *found, vs_error *err) {
    vs_motion_request request = {.field = &search->field,
                                 .poses = &search->poses,
                                 .shape = search->route->analysis->summary.shape,
                                 .axis = search->axis,
                                 .ends = search->ends,
                                 .max_visits = search->axis < 0 ? SIZE_MAX : MAX_VISITS,
                                 .sphere_route = &found->line};
    found->molecule_outcome = vs_molecule_end_outcome(&request);
    if (found->molecule_outcome != VS_ROUTE_FOUND) return VS_OK;
    bool gave_up;
    verdict said = UNKNOWN;
    VS_TRY(search_poses(search, &request, &found->motion, &gave_up, err));
    /* To show that there is no route takes the search minutes, and the analysis seconds. */
    if (!found->motion.line.count && search->axis >= 0) VS_TRY(ask_analysis(search, &said, err));
    request.max_visits = SIZE_MAX;
    if (gave_up && said != NO_CHANNEL)
        VS_TRY(search_poses(search, &request, &found->motion, &gave_up, err));
    if (found->motion.line.count) return VS_OK;
    found->molecule_outcome = VS_WAY_CLOSED;
    /* A channel is certain, so "no route" would be a wrong answer. */
    if (said != CHANNEL) return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT,
                   "the molecule gets %s, but by a way too tight to trace in steps of %g Å; "
                   "narrow the spacing",
                   vs_route_way(search->route->where.kind), search->options->spacing);
}

/* The whole search for a hard probe. */
static vs_status search_route(vs_route_search *search, vs_hard_route *found, vs_error *err) {
    VS_TRY(vs_check_spacing_fits(search->engine, least_memory, search, search->options->spacing,
                                 VS_WIDEST_ADVISED_SPACING, err));
    VS_TRY(analyse_sphere(search, err));
    double began = vs_now();
    VS_TRY(route_sphere(search, found, err));
    if (search->molecule && found->sphere_outcome == VS_ROUTE_FOUND)
        VS_TRY(route_molecule(search, found, err));
    VS_TRY(vs_report_hard_route(search, found, err));
    search->route->summary.time = vs_now() - began;
    return VS_OK;
}

/* Moves a molecule from the options to the search, and leaves them those of its inner sphere. */
static vs_status take_probe(vs_route_search *search, vs_options *options, vs_error *err) {
    const vs_probe *probe = options->probe;
    options->probe = NULL;
    if (probe) options->probe_radius = probe->info.radius;
    if (!vs_is_molecule(probe)) return VS_OK;
    search->molecule = probe;
    VS_TRY(vs_poses_init(&search->poses, probe, options->spacing, options->angle_step, err));
    options->probe_radius = fmax(vs_inner_radius(&search->poses, search->axis >= 0), 0);
    return VS_OK;
}

static vs_status find_hard_route(vs_engine *engine, const vs_structure *structure,
                                 vs_options *options, vs_route *route, vs_error *err) {
    VS_TRY(vs_check_analysis_options(options, err));
    if (options->spacing == 0) options->spacing = default_spacing(&structure->cell);
    options->measures = VS_MEASURE_DIAMETERS;
    vs_progress progress = {
        .report = options->progress, .user = options->progress_user, .total = 1};
    pthread_mutex_init(&progress.lock, NULL);
    vs_route_search search = {engine,
                              structure,
                              options,
                              route,
                              .work = {engine->pool, &progress, 1, NULL, "route"},
                              .axis =
                                  route->where.kind == VS_BETWEEN ? -1 : (int)route->where.kind};
    vs_hard_route found = {0};
    vs_status status = take_probe(&search, options, err);
    if (!status) status = vs_result_init(engine, structure, options, &route->analysis, err);
    if (!status) status = vs_in_context(search_route(&search, &found, err), structure->path, err);
    free(found.line.at);
    vs_motion_free(&found.motion);
    vs_poses_free(&search.poses);
    vs_clearance_free(&search.field);
    vs_framework_free(&search.framework);
    pthread_mutex_destroy(&progress.lock);
    return status;
}

static vs_status find_energy_route(vs_engine *engine, const vs_structure *structure,
                                   vs_options *options, vs_route *route, vs_error *err) {
    options->measures = 0;
    VS_TRY(vs_result_init(engine, structure, options, &route->analysis, err));
    return vs_in_context(vs_route_energy(engine, structure, options, route, err), structure->path,
                         err);
}

vs_status vs_find_route(vs_engine *engine, const vs_structure *structure, const vs_options *options,
                        const vs_route_options *where, vs_route **out, vs_error *err) {
    vs_options full = VS_OPTIONS_INIT;
    vs_route_options asked = VS_ROUTE_OPTIONS_INIT;
    *out = NULL;
    VS_TRY(vs_take_options(options, &full, sizeof full, err));
    VS_TRY(vs_take_options(where, &asked, sizeof asked, err));
    VS_TRY(check_where(&asked, err));
    vs_route *route = calloc(1, sizeof *route);
    if (!route) return vs_no_memory(err);
    route->where = asked;
    vs_status status = (full.cost == VS_COST_ENERGY ? find_energy_route : find_hard_route)(
        engine, structure, &full, route, err);
    if (!status && route->reason.failed) status = vs_no_memory(err);
    if (!status)
        status = vs_warn_of_solvent(engine, structure, route->summary.outcome == VS_WAY_CLOSED,
                                    route->analysis, err);
    if (status) {
        vs_route_free(route);
        return status;
    }
    route->summary.reason = route->reason.at;
    vs_result_finish(route->analysis);
    *out = route;
    return VS_OK;
}
