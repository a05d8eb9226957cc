/* A molecule's route: a sphere within it may rule one out at once, or else shows where to look. */
#include "analysis/route.h"
#include "path/shortest_motion.h"
#include "path/widths.h"

#define LEAST_VISITS 100000

double vs_inner_radius(const vs_poses *poses, vs_route_kind kind) {
    if (kind == VS_BETWEEN) return vs_core_radius(poses);
    double largest = 0;
    for (size_t i = 0; i < poses->body.count; i++)
        largest = fmax(largest, poses->body.sites[i].radius);
    return largest;
}

static vs_status send_sphere_ahead(vs_route_search *search, vs_motion_request *request,
                                   vs_error *err) {
    vs_line line = {0};
    vs_ball narrowest = {0};
    double after;
    vs_work whole = search->work;
    search->work.effort = 0;
    vs_status status = vs_find_sphere_line(search, &line, err);
    search->work = whole;
    if (!status && line.count)
        status = vs_narrowest_passage(&search->field, &line, &narrowest, &after, err);
    request->sphere_length = vs_line_length(&line);
    request->sphere_narrowest = narrowest.centre;
    free(line.at);
    return status;
}

static bool ends_are_open(vs_route_search *search, const vs_poses *poses) {
    vs_route *route = search->route;
    for (int which = 0; which < 2 && route->where.kind == VS_BETWEEN; which++) {
        if (vs_fits_somehow(&search->field, poses, search->ends[which])) continue;
        route->summary.outcome = which ? VS_END_CLOSED : VS_START_CLOSED;
        vs_text_add(&route->reason, "the probe fits at the %s in none of its %zu poses",
                    which ? "end" : "start", poses->count);
        return false;
    }
    return true;
}

static vs_status take_motion(vs_route_search *search, const vs_poses *poses,
                             const vs_motion *motion, vs_error *err) {
    vs_route *route = search->route;
    size_t count = poses->body.count;
    for (size_t frame = 0; frame < motion->line.count; frame++) {
        vec3 atoms[VS_MAX_SITES], anchor = motion->line.at[frame];
        for (size_t i = 0; i < count; i++)
            atoms[i] = vec_add(anchor, motion->offsets.at[frame * count + i]);
        if (!vs_add_route_frame(search, anchor, atoms)) return vs_no_memory(err);
    }
    if (motion->line.count) return vs_measure_route(search, err);
    route->summary.outcome = VS_WAY_CLOSED;
    vs_text_add(&route->reason,
                "in steps of %g Å and with its %zu poses, the probe does not get %s, though finer "
                "steps may find a very tight way; a sphere up to %.3f Å wide gets through",
                search->options->spacing, poses->count, vs_route_way(route->where.kind),
                route->summary.widest);
    return VS_OK;
}

static vs_status find_motion(vs_route_search *search, const vs_motion_request *request,
                             vs_error *err) {
    if (!search->field.blocks) VS_TRY(vs_survey_route(search, err));
    if (!ends_are_open(search, request->poses)) return VS_OK;
    vs_motion motion = {0};
    vs_status status = vs_shortest_motion(request, search->work, &motion, err);
    if (!status) status = take_motion(search, request->poses, &motion, err);
    vs_motion_free(&motion);
    return status;
}

vs_status vs_route_molecule(vs_route_search *search, const vs_poses *poses, vs_error *err) {
    vs_route *route = search->route;
    const vs_summary *grid = &route->analysis->summary;
    vs_route_kind kind = route->where.kind;
    for (size_t i = 0; i < poses->body.count; i++) {
        const vs_site *site = &poses->body.sites[i];
        vs_route_atom atom = {site->element ? vs_element_symbol(site->element) : "X", site->radius};
        if (!vs_list_push(&route->atoms, atom)) return vs_no_memory(err);
    }
    vs_motion_request request = {.field = &search->field,
                                 .poses = poses,
                                 .shape = grid->shape,
                                 .axis = kind == VS_BETWEEN ? -1 : (int)kind,
                                 .ends = search->ends};
    if (vs_inner_radius(poses, kind) >= 0) VS_TRY(send_sphere_ahead(search, &request, err));
    if (route->summary.outcome != VS_ROUTE_FOUND) return VS_OK;
    uint64_t granted, fixed = grid->points * VS_POSE_SEARCH_BYTES_PER_POINT +
                              search->structure->atoms.count * VS_ROUTE_BYTES_PER_ATOM +
                              poses->direction_count * sizeof(vs_direction) +
                              poses->leaves * poses->body.count * sizeof(vec3);
    double most = fmin((double)grid->points * (double)poses->count, INT32_MAX);
    VS_TRY(vs_engine_reserve(search->engine, fixed + LEAST_VISITS * VS_BYTES_PER_VISIT,
                             fixed + (uint64_t)most * VS_BYTES_PER_VISIT, &granted, err));
    request.memory = granted - fixed;
    vs_status status = find_motion(search, &request, err);
    vs_engine_release(search->engine, granted);
    return status;
}
