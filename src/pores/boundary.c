#include "pores/boundary.h"

#include <assert.h>

#define ON_SURFACE 1e-7 /* Å */
#define BINS_IN_ANGSTROM 64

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

/* A hash table of the ends of some arcs, and the sets of arcs that meet at them. */
typedef struct {
    vs_arc *arcs;
    uint32_t *slots; /* 2 × arc + end, from 1 */
    uint32_t mask;
    uint32_t *parents; /* a set's root is its first arc */
} meeting_arcs;

static uint32_t first_of_set(uint32_t *parents, uint32_t arc) {
    while (parents[arc] != arc) arc = parents[arc] = parents[parents[arc]];
    return arc;
}

/* Two ends that rounding puts in different bins stay apart, which only costs an ascent. */
static void add_end(const meeting_arcs *m, uint32_t arc, int end) {
    const vec3 at = vs_arc_end(&m->arcs[arc], end);
    uint64_t hash = 0;
    for (int k = 0; k < 3; k++)
        hash =
            (hash + (uint64_t)(int64_t)(at.at[k] * BINS_IN_ANGSTROM + M_PI)) * 0x9e3779b97f4a7c15U;
    uint32_t slot = (uint32_t)(hash >> 32) & m->mask;
    for (; m->slots[slot]; slot = (slot + 1) & m->mask) {
        const uint32_t other = m->slots[slot] - 1;
        if (vec_square(vec_sub(at, vs_arc_end(&m->arcs[other / 2], (int)(other % 2)))) >=
            VS_TIE * VS_TIE)
            continue;
        const uint32_t a = first_of_set(m->parents, arc), b = first_of_set(m->parents, other / 2);
        m->parents[VS_MAX(a, b)] = VS_MIN(a, b);
        return;
    }
    m->slots[slot] = 2 * arc + (uint32_t)end + 1;
}

/* Arcs that meet bound the same region, so each set of them needs only one ascent. */
static vs_status assign_regions(vs_region_query *query, vs_arc *arcs, size_t count, vs_error *err) {
    const vs_regions *regions = query->regions;
    if (vs_is_one_3d_channel(regions)) return VS_OK; /* all are in region 0 to begin with */
    meeting_arcs m = {arcs, .mask = 63, .parents = vs_new_array(uint32_t, count)};
    while (m.mask < 4 * count) m.mask = 2 * m.mask + 1;
    m.slots = vs_new_array(uint32_t, m.mask);
    vs_periodic_node *places = vs_new_array(vs_periodic_node, count);
    vs_status status = m.parents && m.slots && places ? VS_OK : vs_no_memory(err);
    for (uint32_t i = 0; i < count && !status; i++) {
        m.parents[i] = i;
        for (int end = 0; end < 2; end++) add_end(&m, i, end);
    }
    for (uint32_t i = 0; i < count && !status; i++) {
        const uint32_t first = first_of_set(m.parents, i);
        if (first == i && (status = vs_locate(query, vs_arc_end(&arcs[i], 0), &places[i], err)))
            break;
        assert(places[first].id < regions->list.count);
        arcs[i].region = places[first].id;
        arcs[i].centre = vec_add(arcs[i].centre,
                                 vs_translation(&regions->framework->reduced, places[first].image));
    }
    free(places);
    free(m.slots);
    free(m.parents);
    return status;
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
    vs_status status = assign_regions(&query, clipper->arcs.at, clipper->arcs.count, err);
    for (size_t i = starts[group]; i < starts[group + 1] && !status; i++) {
        const uint32_t atom = faces->groups.atoms[i];
        status = assign_whole_ball(&query, atom, &faces->balls[atom], err);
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
