#include "pores/boundary.h"

#include <assert.h>

#define ON_SURFACE 1e-7 /* Å */

vec3 vs_arc_point(const vs_arc *arc, double angle) {
    vec3 along = vec_step(arc->centre, arc->from, arc->radius * cos(angle));
    return vec_step(along, vec_cross(arc->axis, arc->from), arc->radius * sin(angle));
}

static double arc_distance(const vs_arc *arc, vec3 point) {
    vec3 away = vec_sub(point, arc->centre);
    double height = vec_dot(away, arc->axis);
    vec3 flat = vec_step(away, arc->axis, -height), side = vec_cross(arc->axis, flat);
    bool after_start = vec_dot(side, arc->from) < 0;
    bool before_end = vec_dot(side, arc->to) > 0;
    bool beside = arc->angle > M_PI ? after_start || before_end : after_start && before_end;
    /* How far the point lies toward the nearest part of the arc. */
    double toward =
        beside ? vec_length(flat) : fmax(vec_dot(flat, arc->from), vec_dot(flat, arc->to));
    return sqrt(fmax(0, vec_square(away) + arc->radius * (arc->radius - 2 * toward)));
}

vs_ball vs_arc_bounds(const vs_arc *arc) {
    if (arc->angle > M_PI) return (vs_ball){arc->centre, arc->radius};
    return (vs_ball){vec_step(arc->centre, vec_add(arc->from, arc->to), arc->radius / 2),
                     vec_distance(arc->from, arc->to) * arc->radius / 2};
}

static bool share_an_end(const vs_arc *a, const vs_arc *b) {
    return (vec_square(vec_sub(vs_arc_end(a, 0), vs_arc_end(b, 1))) < VS_TIE * VS_TIE) |
           (vec_square(vec_sub(vs_arc_end(a, 1), vs_arc_end(b, 0))) < VS_TIE * VS_TIE);
}

/* Gives one atom's arcs their regions. Arcs that join end to end bound the same region, so each
 * chain of them is gathered first and then needs only one ascent. */
static vs_status assign_regions(vs_region_query *query, vs_arc *arcs, size_t count, vs_error *err) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        for (size_t member = first; member < end; member++) {
            for (size_t other = end; other < count; other++) {
                if (!share_an_end(&arcs[member], &arcs[other])) continue;
                vs_arc next = arcs[other];
                arcs[other] = arcs[end];
                arcs[end++] = next;
            }
        }
        vs_periodic_node place;
        VS_TRY(vs_locate(query, vs_arc_end(&arcs[first], 0), &place, err));
        assert(place.id < query->regions->list.count);
        vec3 translation = vs_translation(&query->regions->framework->reduced, place.image);
        for (vs_arc *arc = arcs + first; arc < arcs + end; arc++) {
            arc->region = place.id;
            arc->centre = vec_add(arc->centre, translation);
        }
    }
    return VS_OK;
}

static vs_status assign_whole_ball(vs_region_query *query, uint32_t atom, vs_cut_ball *cut,
                                   vs_error *err) {
    const vs_ball *ball = &query->regions->framework->atoms[atom];
    const double radius = ball->radius + query->regions->probe;
    vs_periodic_node place = {.id = VS_NO_REGION};
    if (cut->whole && radius > 0)
        VS_TRY(vs_locate(query, vec_add(ball->centre, vec(0, 0, radius)), &place, err));
    cut->region = place.id;
    return VS_OK;
}

static vs_status assign_group(void *context, size_t group, vs_error *err) {
    const vs_boundary *boundary = context;
    const vs_faces *faces = &boundary->faces;
    const vs_clipper *clipper = &faces->clippers[group];
    const uint32_t *starts = faces->groups.starts.at;
    vs_region_query query = vs_region_query_for(boundary->regions);
    vs_status status = VS_OK;
    for (size_t i = starts[group], first = 0, end = 0; i < starts[group + 1] && !status;
         i++, first = end) {
        const uint32_t atom = faces->groups.atoms[i];
        while (end < clipper->arcs.count && clipper->arcs.at[end].atoms[0] == atom) end++;
        if (end > first)
            status = assign_regions(&query, clipper->arcs.at + first, end - first, err);
        if (!status) status = assign_whole_ball(&query, atom, &faces->balls[atom], err);
    }
    vs_region_query_free(&query);
    return status;
}

static vs_status sort_by_region(vs_boundary *boundary, vs_error *err) {
    const vs_clipper *first = boundary->faces.clippers,
                     *end = first + vs_group_count(&boundary->faces.groups);
    size_t *starts = boundary->region_starts, regions = boundary->regions->list.count;
    for (const vs_clipper *clipper = first; clipper < end; clipper++)
        for (size_t i = 0; i < clipper->arcs.count; i++) starts[clipper->arcs.at[i].region + 2]++;
    for (size_t i = 1; i <= regions; i++) starts[i + 1] += starts[i];
    if (!(boundary->arcs = vs_new_array(const vs_arc *, starts[regions + 1])))
        return vs_no_memory(err);
    for (const vs_clipper *clipper = first; clipper < end; clipper++)
        for (size_t i = 0; i < clipper->arcs.count; i++)
            boundary->arcs[starts[clipper->arcs.at[i].region + 1]++] = &clipper->arcs.at[i];
    return VS_OK;
}

vs_status vs_boundary_init(vs_boundary *boundary, const vs_regions *regions, bool for_volumes,
                           vs_work work, vs_error *err) {
    vs_faces *faces = &boundary->faces;
    boundary->regions = regions;
    boundary->region_starts = vs_new_array(size_t, regions->list.count + 1);
    if (!boundary->region_starts) return vs_no_memory(err);
    bool with_flux = false;
    for (size_t i = 0; i < regions->channel_count && for_volumes; i++)
        with_flux |= regions->list.at[i].cycles.count == 3;
    /* The regions' probe may have grown, to stay clear of a tie. */
    const bool is_new = !faces->clippers || faces->groups.probe != regions->probe;
    if (is_new) {
        vs_faces_free(faces);
        VS_TRY(vs_faces_begin(faces, regions->framework, regions->probe, NULL, work.pool, err));
    }
    if (is_new || (with_flux && !faces->with_flux)) {
        VS_TRY(vs_faces_finish(faces, with_flux, vs_work_share(work, "faces", 0.9), err));
        work.progress_weight *= 0.1;
    }
    VS_TRY(vs_work_run(work, vs_group_count(&faces->groups), assign_group, boundary, err));
    return sort_by_region(boundary, err);
}

void vs_boundary_free(vs_boundary *boundary) {
    vs_faces_free(&boundary->faces);
    free(boundary->arcs);
    free(boundary->region_starts);
    for (size_t i = 0; i < VS_COUNT(boundary->index); i++) {
        free(boundary->index[i].bounds);
        vs_cell_list_free(&boundary->index[i].bins);
    }
}

/* Where the arcs of a kind begin. They end where those of `kind + 1` would begin. */
static size_t first_arc(const vs_boundary *boundary, unsigned kind) {
    const vs_regions *regions = boundary->regions;
    size_t first_regions[] = {0, regions->channel_count, regions->list.count};
    return boundary->region_starts[first_regions[kind]];
}

vs_status vs_boundary_index(vs_boundary *boundary, vs_region_kind kind, vs_error *err) {
    if (boundary->index[kind].bounds) return VS_OK;
    size_t first = first_arc(boundary, kind), count = first_arc(boundary, kind + 1) - first;
    vs_ball *bounds = boundary->index[kind].bounds = vs_new_array(vs_ball, count);
    if (!bounds) return vs_no_memory(err);
    for (size_t i = 0; i < count; i++) bounds[i] = vs_arc_bounds(boundary->arcs[first + i]);
    const vs_reduced_cell *reduced = &boundary->regions->framework->reduced;
    return vs_cell_list_init(&boundary->index[kind].bins, reduced, bounds, count, err);
}

vs_distance_query vs_distance_query_for(const vs_boundary *boundary) {
    return (vs_distance_query){.boundary = boundary,
                               .region_query = vs_region_query_for(boundary->regions)};
}

void vs_distance_query_free(vs_distance_query *query) {
    vs_region_query_free(&query->region_query);
    free(query->near.at);
}

/* Lowers *distance to `apart` if an open point is in a region of this kind. */
static vs_status try_point(vs_distance_query *query, vs_region_kind kind, vec3 point, double apart,
                           double *distance, vs_error *err) {
    bool in_channel;
    VS_TRY(vs_in_channel(&query->region_query, point, &in_channel, err));
    if (in_channel == (kind == VS_CHANNELS)) *distance = apart;
    return VS_OK;
}

static vs_status try_straight_out(vs_distance_query *query, vs_region_kind kind, vec3 point,
                                  double *distance, vs_error *err) {
    const vs_regions *regions = query->boundary->regions;
    vs_local_candidates near = vs_candidates_at(regions->network->field, point);
    double depth = regions->probe - vs_clearance_among(near.candidates, near.point);
    if (depth <= 0) return try_point(query, kind, point, 0, distance, err);
    for (size_t i = 0; i < near.candidates.count && depth < *distance; i++) {
        const vs_ball *atom = &near.candidates.balls[near.candidates.which[i]];
        vec3 away = vec_sub(near.point, atom->centre);
        double reach = atom->radius + regions->probe - depth + ON_SURFACE;
        if (vec_square(away) > reach * reach) continue;
        vec3 out = vec_step(point, vec_square(away) > 1e-18 ? vec_unit(away) : vec(0, 0, 1), depth);
        if (vs_clearance_at(regions->network->field, out) > regions->probe - 2 * ON_SURFACE)
            VS_TRY(try_point(query, kind, out, depth, distance, err));
    }
    return VS_OK;
}

static vs_status try_arcs(vs_distance_query *query, vs_region_kind kind, vec3 point, double enough,
                          double *distance, vs_error *err) {
    const vs_boundary *boundary = query->boundary;
    assert(boundary->index[kind].bounds);
    const vs_cell_list *bins = &boundary->index[kind].bins;
    const vs_arc **arcs = boundary->arcs + first_arc(boundary, kind);
    VS_TRY(vs_cell_list_gather(bins, vs_cube(point, *distance + bins->largest), &query->near, err));
    for (size_t i = 0; i < query->near.count && *distance >= enough; i++) {
        const vs_image *image = &query->near.at[i];
        const vs_ball *bounds = &boundary->index[kind].bounds[image->ball];
        vec3 away = vec_sub(point, image->centre);
        double reach = *distance + bounds->radius;
        if (vec_square(away) >= reach * reach) continue;
        *distance = fmin(*distance, arc_distance(arcs[image->ball], vec_add(bounds->centre, away)));
    }
    return VS_OK;
}

vs_status vs_distance_to(vs_distance_query *query, vs_region_kind kind, vec3 point, double enough,
                         double *distance, vs_error *err) {
    const vs_regions *regions = query->boundary->regions;
    if (regions->channel_count == (kind == VS_CHANNELS ? 0 : regions->list.count)) return VS_OK;
    VS_TRY(try_straight_out(query, kind, point, distance, err));
    if (*distance <= 0 || *distance < enough) return VS_OK;
    return try_arcs(query, kind, point, enough, distance, err);
}
