#include "api/route_result.h"

#include <assert.h>

#include "pores/percolation.h"
#include "route/widths.h"

void vs_route_free(vs_route *route) {
    if (!route) return;
    vs_result_free(route->analysis);
    free(route->reason.at);
    free(route->atoms.at);
    free(route->positions.at);
    free(route->centres.at);
    free(route->profile);
    free(route);
}

const vs_route_summary *vs_route_describe(const vs_route *route) { return &route->summary; }

const vs_result *vs_route_analysis(const vs_route *route) { return route->analysis; }

const double *vs_route_frame(const vs_route *route, size_t index) {
    return index < route->summary.frame_count ? route->positions.at[index * route->atoms.count].at
                                              : NULL;
}

const char *vs_route_way(vs_route_kind kind) {
    static const char *const ways[] = {"through along a", "through along b", "through along c",
                                       "from the start to the end"};
    return ways[kind];
}

bool vs_add_route_atoms(vs_route *route, const vs_body *body) {
    for (size_t i = 0; i < body->count; i++) {
        const vs_site *site = &body->sites[i];
        vs_route_atom atom = {site->element ? vs_element_symbol(site->element) : "X", site->radius};
        if (!vs_list_push(&route->atoms, atom)) return false;
    }
    return true;
}

bool vs_add_route_frame(const vs_route_search *search, vec3 centre, const vec3 *atoms) {
    vs_route *route = search->route;
    const vs_reduced_cell *reduced = &search->framework.reduced;
    for (size_t i = 0; i < route->atoms.count; i++)
        if (!vs_list_push(&route->positions, vs_fractional(reduced, atoms[i]))) return false;
    return vs_list_push(&route->centres, vs_fractional(reduced, centre));
}

/* Moves the route by a lattice step, so that it starts where the caller asked, or within the
 * cell. */
static void move_to_start_cell(vs_route *route) {
    vec3 first = route->centres.at[0],
         home = route->where.kind == VS_BETWEEN ? vs_vec_of(route->where.from) : vec_wrap(first),
         move = int3_vec(int3_nearest(vec_sub(home, first)));
    for (size_t i = 0; i < route->centres.count; i++)
        route->centres.at[i] = vec_add(route->centres.at[i], move);
    for (size_t i = 0; i < route->positions.count; i++)
        route->positions.at[i] = vec_add(route->positions.at[i], move);
}

static vs_status find_narrowest(const vs_route_search *search, const vs_line *line, vs_error *err) {
    vs_route_summary *summary = &search->route->summary;
    vs_ball narrowest;
    VS_TRY(vs_narrowest_passage(&search->field, line, &narrowest, &summary->narrowest_after, err));
    summary->narrowest_diameter = vs_diameter(narrowest.radius);
    vec3 centre = vs_fractional(&search->framework.reduced, narrowest.centre);
    memcpy(summary->narrowest_centre, centre.at, sizeof centre.at);
    return VS_OK;
}

static vs_status measure_line(const vs_route_search *search, const vs_line *line, vs_error *err) {
    vs_route_summary *summary = &search->route->summary;
    summary->length = vs_line_length(line);
    summary->distance = vec_distance(line->at[0], line->at[line->count - 1]);
    summary->tortuosity = summary->distance > VS_TIE ? summary->length / summary->distance : 1;
    if (search->options->cost == VS_COST_HARD) VS_TRY(find_narrowest(search, line, err));
    if (line->closed || summary->distance > VS_TIE) return VS_OK;
    return vs_warn(&search->route->analysis->warnings, "same_ends", err,
                   "the start and the end are the same point of the crystal; for a route to "
                   "another cell, ask for one along a, b or c");
}

vs_status vs_measure_route(const vs_route_search *search, vs_error *err) {
    vs_route *route = search->route;
    vs_route_summary *summary = &route->summary;
    assert(route->centres.count > 0);
    move_to_start_cell(route);
    summary->frame_count = route->centres.count;
    summary->atom_count = route->atoms.count;
    vs_line line = {.closed = route->where.kind != VS_BETWEEN};
    vec3 start = route->centres.at[0], end = route->centres.at[route->centres.count - 1];
    int3 step = int3_nearest(vec_sub(end, line.closed ? start : vs_vec_of(route->where.to)));
    memcpy(summary->start, start.at, sizeof start.at);
    memcpy(summary->end, end.at, sizeof end.at);
    memcpy(summary->step, step.at, sizeof step.at);
    if (!(line.at = vs_new_array(vec3, route->centres.count))) return vs_no_memory(err);
    for (; line.count < route->centres.count; line.count++)
        line.at[line.count] =
            vec_times(route->centres.at[line.count], &search->framework.reduced.cell);
    vs_status status = measure_line(search, &line, err);
    free(line.at);
    return status;
}

static void explain_closed_to_sphere(const vs_route_search *search, vs_route_outcome outcome) {
    vs_route *route = search->route;
    vs_text *reason = &route->reason;
    const char *way = vs_route_way(route->where.kind),
               *end = outcome == VS_END_CLOSED ? "end" : "start";
    double width =
        outcome == VS_WAY_CLOSED
            ? route->summary.widest
            : 2 * vs_clearance_at(&search->field, search->ends[outcome == VS_END_CLOSED]);
    bool has_room = outcome == VS_WAY_CLOSED ? width > 0 : width >= 0;
    if (outcome == VS_WAY_CLOSED && has_room)
        vs_text_add(reason, "the largest sphere that gets %s is %.3f Å wide", way, width);
    else if (outcome == VS_WAY_CLOSED)
        vs_text_add(reason, "not even a point gets %s", way);
    else if (has_room)
        vs_text_add(reason, "the %s has room for a sphere %.3f Å wide", end, width);
    else
        vs_text_add(reason, "the %s is inside an atom, %.3f Å below its surface", end, -width / 2);
    if (has_room)
        vs_text_add(reason, ", and the probe %s %.3f Å", search->molecule ? "holds one of" : "is",
                    2 * search->options->probe_radius);
}

static void explain_closed_to_molecule(const vs_route_search *search, vs_route_outcome outcome) {
    vs_route *route = search->route;
    if (outcome == VS_WAY_CLOSED)
        vs_text_add(
            &route->reason,
            "in steps of %g Å and with its %zu poses, the probe does not get %s, though finer "
            "steps may find a very tight way; a sphere up to %.3f Å wide gets through",
            search->options->spacing, search->poses.count, vs_route_way(route->where.kind),
            route->summary.widest);
    else
        vs_text_add(&route->reason, "the probe fits at the %s in none of its %zu poses",
                    outcome == VS_END_CLOSED ? "end" : "start", search->poses.count);
}

static bool add_sphere(const vs_route_search *search, const vs_line *line) {
    bool ok =
        vs_list_push(&search->route->atoms, (vs_route_atom){"X", search->options->probe_radius});
    for (size_t i = 0; i < line->count && ok; i++)
        ok = vs_add_route_frame(search, line->at[i], &line->at[i]);
    return ok;
}

static bool add_molecule(const vs_route_search *search, const vs_motion *motion) {
    size_t count = search->poses.body.count;
    bool ok = vs_add_route_atoms(search->route, &search->poses.body);
    for (size_t frame = 0; frame < motion->line.count && ok; frame++) {
        vec3 atoms[VS_MAX_SITES], position = motion->line.at[frame];
        for (size_t i = 0; i < count; i++)
            atoms[i] = vec_add(position, motion->offsets.at[frame * count + i]);
        ok = vs_add_route_frame(search, position, atoms);
    }
    return ok;
}

/* The analysis was of the sphere within the molecule. It keeps its settings, devices and warnings,
 * and nothing that it measured. False without memory. */
static bool describe_molecule(const vs_route_search *search) {
    const vs_poses *poses = &search->poses;
    vs_result *analysis = search->route->analysis;
    const vs_summary sphere = analysis->summary;
    if (!(analysis->molecule = vs_probe_copy(search->molecule))) return false;
    analysis->angle_step = search->options->angle_step;
    analysis->spheres.count = 0;
    vs_result_drop_regions(analysis);
    analysis->summary = (vs_summary){.probe_radius = search->molecule->info.radius,
                                     .spacing = sphere.spacing,
                                     .shape = {sphere.shape[0], sphere.shape[1], sphere.shape[2]},
                                     .points = sphere.points * poses->count,
                                     .timings = sphere.timings,
                                     .molecule = &analysis->molecule->info,
                                     .orientations = poses->count / poses->conformers,
                                     .shapes = poses->conformers};
    return true;
}

vs_status vs_report_hard_route(const vs_route_search *search, const vs_hard_route *found,
                               vs_error *err) {
    vs_route_summary *summary = &search->route->summary;
    summary->widest = found->bottleneck;
    summary->outcome = found->sphere_outcome ? found->sphere_outcome : found->molecule_outcome;
    if (found->sphere_outcome) explain_closed_to_sphere(search, found->sphere_outcome);
    if (found->molecule_outcome) explain_closed_to_molecule(search, found->molecule_outcome);
    bool ok = search->molecule ? describe_molecule(search) && add_molecule(search, &found->motion)
                               : add_sphere(search, &found->line);
    if (!ok) return vs_no_memory(err);
    return summary->outcome == VS_ROUTE_FOUND ? vs_measure_route(search, err) : VS_OK;
}
