#include "pores/hull_points.h"

#define ON_FACE 1e-9 /* of a cell */

static bool add_if_inside(const vs_reduced_cell *reduced, const vs_fractional_box *bounds,
                          vec3 point, vs_points *points) {
    vec3 at = vs_fractional(reduced, point);
    for (int k = 0; bounds && k < 3; k++)
        if (at.at[k] < bounds->low.at[k] - ON_FACE || at.at[k] > bounds->high.at[k] + ON_FACE)
            return true;
    return vs_list_push(points, point);
}

static bool add_crossings(const vs_reduced_cell *reduced, const vs_fractional_box *bounds,
                          const vs_arc *arc, vs_points *points) {
    vec3 middle = vs_fractional(reduced, arc->centre);
    vec3 x = vs_fractional(reduced, vec_scale(arc->from, arc->radius));
    vec3 y = vs_fractional(reduced, vec_scale(vec_cross(arc->axis, arc->from), arc->radius));
    for (int face = 0; face < 6; face++) {
        int k = face / 2;
        double level = (face % 2 ? bounds->high : bounds->low).at[k] - middle.at[k];
        double swing = sqrt(x.at[k] * x.at[k] + y.at[k] * y.at[k]);
        if (!(fabs(level) < swing)) continue;
        double top = atan2(y.at[k], x.at[k]), aside = acos(level / swing);
        for (int side = -1; side <= 1; side += 2) {
            double angle = fmod(top + side * aside + 4 * M_PI, 2 * M_PI);
            if (angle <= arc->angle &&
                !add_if_inside(reduced, bounds, vs_arc_point(arc, angle), points))
                return false;
        }
    }
    return true;
}

typedef struct {
    double begin, end;
} interval;

static int by_beginning(const void *a, const void *b) {
    double first = ((const interval *)a)->begin, second = ((const interval *)b)->begin;
    return VS_COMPARE(first, second);
}

static vs_status add_open_interval(vs_distance_query *query, uint32_t region, vec3 start, vec3 edge,
                                   interval open, vs_points *points, vs_error *err) {
    vs_periodic_node place;
    VS_TRY(vs_locate(&query->region_query, vec_step(start, edge, (open.begin + open.end) / 2),
                     &place, err));
    if (place.id != region || place.image.at[0] || place.image.at[1] || place.image.at[2])
        return VS_OK;
    bool added = vs_list_push(points, vec_step(start, edge, open.begin)) &&
                 vs_list_push(points, vec_step(start, edge, open.end));
    return added ? VS_OK : vs_no_memory(err);
}

/* Adds the ends of the intervals of a box's edge that no grown atom covers, if in the pocket. */
static vs_status add_edge(vs_distance_query *query, uint32_t region, vec3 start, vec3 edge,
                          vs_points *points, vs_error *err) {
    const vs_regions *regions = query->boundary->regions;
    const vs_framework *framework = regions->framework;
    vs_box box = {vec_step(start, edge, 0.5), vec_abs(vec_scale(edge, 0.5))};
    VS_TRY(vs_gather_candidates(framework, box, framework->largest + regions->probe, &query->near,
                                err));
    interval *closed = vs_new_array(interval, query->near.count + 1);
    if (!closed) return vs_no_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < query->near.count; i++) {
        vec3 toward = vec_sub(query->near.at[i].centre, start);
        double radius = framework->atoms[query->near.at[i].ball].radius + regions->probe;
        double middle = vec_dot(toward, edge) / vec_square(edge);
        double square = middle * middle - (vec_square(toward) - radius * radius) / vec_square(edge);
        if (square > 0) closed[count++] = (interval){middle - sqrt(square), middle + sqrt(square)};
    }
    closed[count++] = (interval){1, INFINITY};
    qsort(closed, count, sizeof *closed, by_beginning);
    vs_status status = VS_OK;
    double reached = 0;
    for (size_t i = 0; i < count && !status; i++) {
        interval open = {reached, closed[i].begin};
        if (open.begin < open.end)
            status = add_open_interval(query, region, start, edge, open, points, err);
        reached = fmax(reached, closed[i].end);
    }
    free(closed);
    return status;
}

vs_status vs_hull_points(vs_distance_query *query, uint32_t region, const vs_fractional_box *bounds,
                         vs_points *points, vs_error *err) {
    const vs_boundary *boundary = query->boundary;
    const vs_reduced_cell *reduced = &boundary->regions->framework->reduced;
    vec3 widest = boundary->regions->list.at[region].widest.centre;
    bool fits = add_if_inside(reduced, bounds, widest, points);
    for (size_t i = boundary->region_starts[region]; i < boundary->region_starts[region + 1]; i++) {
        const vs_arc *arc = boundary->arcs[i];
        fits = fits && add_if_inside(reduced, bounds, vs_arc_end(arc, 0), points) &&
               add_if_inside(reduced, bounds, vs_arc_end(arc, 1), points) &&
               (!bounds || add_crossings(reduced, bounds, arc, points));
    }
    if (!fits) return vs_no_memory(err);
    for (int edge = 0; bounds && edge < 12; edge++) {
        int k = edge / 4, i = (k + 1) % 3, j = (k + 2) % 3;
        vec3 start = bounds->low;
        if (edge & 1) start.at[i] = bounds->high.at[i];
        if (edge & 2) start.at[j] = bounds->high.at[j];
        vec3 along = vec_scale(reduced->cell.row[k], bounds->high.at[k] - bounds->low.at[k]);
        VS_TRY(add_edge(query, region, vec_times(start, &reduced->cell), along, points, err));
    }
    return VS_OK;
}

vs_fractional_box vs_fractional_box_around(const vs_reduced_cell *reduced,
                                           const vs_points *points) {
    vs_fractional_box bounds = {vec(INFINITY, INFINITY, INFINITY),
                                vec(-INFINITY, -INFINITY, -INFINITY)};
    for (size_t i = 0; i < points->count; i++) {
        vec3 at = vs_fractional(reduced, points->at[i]);
        for (int k = 0; k < 3; k++) {
            bounds.low.at[k] = VS_MIN(bounds.low.at[k], at.at[k] - 10 * ON_FACE);
            bounds.high.at[k] = VS_MAX(bounds.high.at[k], at.at[k] + 10 * ON_FACE);
        }
    }
    return bounds;
}
