/* From outside a region, its nearest point is on an arc or straight out from the centre of a grown
 * atom that holds the point. */
#include "regions/boundary.h"

#define ON_SURFACE 1e-7 /* Å */

static size_t first_region(const vs_regions *regions, vs_region_kind kind) {
    return kind == VS_CHANNELS ? 0 : regions->channel_count;
}

static size_t end_region(const vs_regions *regions, vs_region_kind kind) {
    return kind == VS_CHANNELS ? regions->channel_count : regions->list.count;
}

vs_status vs_boundary_index(vs_boundary *boundary, vs_region_kind kind, vs_error *err) {
    const vs_regions *regions = boundary->regions;
    if (boundary->index[kind].bounds) return VS_OK;
    size_t first = boundary->region_starts[first_region(regions, kind)];
    size_t count = boundary->region_starts[end_region(regions, kind)] - first;
    vs_ball *bounds = boundary->index[kind].bounds = vs_new_array(vs_ball, count);
    if (!bounds) return vs_no_memory(err);
    for (size_t i = 0; i < count; i++) bounds[i] = vs_arc_bounds(boundary->arcs[first + i]);
    return vs_bins_fill(&boundary->index[kind].bins, &regions->framework->frame, bounds, count,
                        err);
}

vs_ruler vs_ruler_for(const vs_boundary *boundary) {
    return (vs_ruler){.boundary = boundary, .locator = vs_locator_for(boundary->regions)};
}

void vs_ruler_free(vs_ruler *ruler) {
    vs_locator_free(&ruler->locator);
    free(ruler->near.at);
}

/* Lowers *distance to `apart` if the point is open and in a region of this kind. */
static vs_status try_point(vs_ruler *ruler, vs_region_kind kind, vec3 point, double apart,
                           double *distance, vs_error *err) {
    const vs_regions *regions = ruler->boundary->regions;
    if (vs_clearance_at(regions->network->field, point) < regions->probe - ON_SURFACE) return VS_OK;
    bool in_channel;
    VS_TRY(vs_in_channel(&ruler->locator, point, &in_channel, err));
    if (in_channel == (kind == VS_CHANNELS)) *distance = apart;
    return VS_OK;
}

static vs_status try_atoms(vs_ruler *ruler, vs_region_kind kind, vec3 point, double enough,
                           double *distance, vs_error *err) {
    const vs_regions *regions = ruler->boundary->regions;
    const vs_framework *framework = regions->framework;
    VS_TRY(vs_gather_rivals(framework, vs_cube(point, 0), framework->largest + regions->probe,
                            &ruler->near, err));
    /* The way out of any atom is no shorter than the way out of the nearest. */
    double least = regions->probe - vs_clearance_at(regions->network->field, point) - ON_SURFACE;
    for (size_t i = 0; i < ruler->near.count && *distance >= enough; i++) {
        const vs_image *atom = &ruler->near.at[i];
        vec3 away = vec_sub(point, atom->centre);
        double radius = framework->atoms[atom->ball].radius + regions->probe;
        double length = vec_length(away), depth = radius - length;
        if (depth < 0 || depth < least || depth >= *distance) continue;
        vec3 out = length > 1e-9 ? vec_scale(away, 1 / length) : vec(0, 0, 1);
        VS_TRY(try_point(ruler, kind, vec_step(atom->centre, out, radius), depth, distance, err));
    }
    return VS_OK;
}

static vs_status try_arcs(vs_ruler *ruler, vs_region_kind kind, vec3 point, double enough,
                          double *distance, vs_error *err) {
    const vs_boundary *boundary = ruler->boundary;
    const vs_bins *bins = &boundary->index[kind].bins;
    const vs_arc **arcs =
        boundary->arcs + boundary->region_starts[first_region(boundary->regions, kind)];
    VS_TRY(vs_bins_gather(bins, vs_cube(point, *distance + bins->largest), &ruler->near, err));
    for (size_t i = 0; i < ruler->near.count && *distance >= enough; i++) {
        const vs_image *image = &ruler->near.at[i];
        const vs_ball *bounds = &boundary->index[kind].bounds[image->ball];
        vec3 away = vec_sub(point, image->centre);
        double reach = *distance + bounds->radius;
        if (vec_square(away) < reach * reach)
            *distance =
                fmin(*distance, vs_arc_distance(arcs[image->ball], vec_add(bounds->centre, away)));
    }
    return VS_OK;
}

vs_status vs_distance_to(vs_ruler *ruler, vs_region_kind kind, vec3 point, double enough,
                         double *distance, vs_error *err) {
    const vs_regions *regions = ruler->boundary->regions;
    if (first_region(regions, kind) == end_region(regions, kind)) return VS_OK;
    VS_TRY(try_point(ruler, kind, point, 0, distance, err));
    if (*distance > 0) VS_TRY(try_atoms(ruler, kind, point, enough, distance, err));
    if (*distance > 0 && *distance >= enough)
        VS_TRY(try_arcs(ruler, kind, point, enough, distance, err));
    return VS_OK;
}
