#include "pores/regions.h"

#define CLEAR_OF_TIES (2 * VS_TIE)
#define MAX_NUDGES 10 /* together well within VS_CLEAR_ALLOWANCE */
#define COMPONENTS_IN_TASK 16
#define MAX_RESTARTS 16

static bool ties(double radius, double probe) { return fabs(radius - probe) < CLEAR_OF_TIES; }

/* Grows the probe until it ties with nothing, so that one that just touches never passes. */
static double clear_of_ties(const vs_voronoi_network *network, double probe) {
    for (int nudges = 0; nudges < MAX_NUDGES; nudges++) {
        bool tied = false;
        for (size_t i = 0; i < network->vertices.count; i++)
            tied |= ties(network->vertices.at[i].radius, probe);
        for (size_t i = 0; i < network->edges.count; i++)
            tied |= ties(network->edges.at[i].radius, probe);
        if (!tied) break;
        probe += CLEAR_OF_TIES;
    }
    return probe;
}

static vec3 position_of(const vs_regions *regions, vs_grid_point point) {
    const int *n = regions->flood->shape, *at = point.at;
    vec3 fractional = vec((double)at[0] / n[0], (double)at[1] / n[1], (double)at[2] / n[2]);
    return vec_times(fractional, &regions->framework->reduced.cell);
}

/* Sets `place` to the component of the grid point nearest to `from`, if that point is clear and the
 * probe can surely move straight to it. `from.radius` is the clearance there.
 *
 * A segment between two open points can cross an atom, grown by the probe's radius, only if it is
 * longer than the tangents from its two ends to that atom together. From `from`, no tangent is
 * shorter than that to the smallest atom at this clearance; from a clear point, none is shorter
 * than half a grid step. */
static bool find_component_in_sight(const vs_regions *regions, vs_ball from,
                                    vs_periodic_node *place) {
    double spare = from.radius - regions->probe;
    if (spare < 0) return false;
    double tangent = sqrt(spare * (spare + 2 * (regions->framework->smallest + regions->probe)));
    vec3 fractional = vs_fractional(&regions->framework->reduced, from.centre);
    vs_grid_point nearest;
    for (int k = 0; k < 3; k++)
        nearest.at[k] = floor_int(fractional.at[k] * regions->flood->shape[k] + 0.5);
    return vec_distance(position_of(regions, nearest), from.centre) <
               tangent + regions->grid_step / 2 &&
           vs_flood_find(regions->flood, nearest, place);
}

/* Sets `place` to the vertex that the ascent has reached. Among vertices thousandths of an Å apart
 * the network may have skipped that one; the ascent then restarts beside it instead. */
static vs_status identify_vertex(vs_region_query *query, int *restarts, vs_periodic_node *place,
                                 vs_error *err) {
    const vs_voronoi_network *network = query->regions->network;
    vs_ball at = query->ascent.at;
    VS_TRY(vs_cell_list_gather(&network->bins, vs_cube(at.centre, VS_SAME_VERTEX * (1 + *restarts)),
                               &query->images, err));
    for (size_t i = 0; i < query->images.count; i++) {
        const vs_image *image = &query->images.at[i];
        const vs_ball *vertex = &network->vertices.at[image->ball];
        if (vertex->radius <= query->regions->probe) continue;
        int3 shift = vs_shift_of(network->bins.reduced, vec_sub(vertex->centre, image->centre));
        *place = (vs_periodic_node){image->ball, shift};
        return VS_OK;
    }
    if (++*restarts > MAX_RESTARTS) {
        vec3 where = vec_wrap(vs_fractional(network->bins.reduced, at.centre));
        return vs_self_check_failed(err, "the pore at %.5f %.5f %.5f belongs to no region", where.x,
                                    where.y, where.z);
    }
    double angle = 2.4 * *restarts;
    vec3 aside = vec_scale(vec(sin(angle), sin(1.7 * angle), cos(angle)), VS_SAME_VERTEX);
    return vs_ascent_begin(&query->ascent, vec_add(at.centre, aside), err);
}

/* Ascends to a vertex or, if *by_grid, until a grid component is in sight. *by_grid tells which. */
static vs_status ascend_to_known(vs_region_query *query, vec3 point, bool *by_grid,
                                 vs_periodic_node *place, vs_error *err) {
    vs_ascent *ascent = &query->ascent;
    VS_TRY(vs_ascent_begin(ascent, point, err));
    place->id = VS_NO_REGION;
    for (int restarts = 0; place->id == VS_NO_REGION;) {
        if (*by_grid && find_component_in_sight(query->regions, ascent->at, place)) return VS_OK;
        VS_TRY(vs_ascent_step(ascent, err));
        if (ascent->on_vertex) VS_TRY(identify_vertex(query, &restarts, place, err));
    }
    *by_grid = false;
    return VS_OK;
}

vs_status vs_locate(vs_region_query *query, vec3 point, vs_periodic_node *place, vs_error *err) {
    const vs_regions *regions = query->regions;
    *place = (vs_periodic_node){0};
    if (vs_is_one_3d_channel(regions)) return VS_OK;
    bool by_grid = true;
    vs_periodic_node known;
    VS_TRY(ascend_to_known(query, point, &by_grid, &known, err));
    *place = (by_grid ? regions->component_regions : regions->vertex_regions)[known.id];
    place->image = int3_add(place->image, known.image);
    return VS_OK;
}

vs_status vs_in_channel(vs_region_query *query, vec3 point, bool *inside, vs_error *err) {
    const vs_regions *regions = query->regions;
    vs_periodic_node place = {0};
    if (regions->channel_count && regions->channel_count < regions->list.count)
        VS_TRY(vs_locate(query, point, &place, err));
    *inside = place.id < regions->channel_count;
    return VS_OK;
}

vs_region_query vs_region_query_for(const vs_regions *regions) {
    return (vs_region_query){.regions = regions, .ascent.field = regions->network->field};
}

void vs_region_query_free(vs_region_query *query) {
    vs_ascent_free(&query->ascent);
    free(query->images.at);
}

/* Assigns grid components to vertices; join_all() later replaces the vertices by their regions. */
static vs_status assign_components(void *context, size_t task, vs_error *err) {
    const vs_regions *regions = context;
    vs_region_query query = vs_region_query_for(regions);
    size_t end = VS_MIN((task + 1) * COMPONENTS_IN_TASK, regions->flood->components.count);
    vs_status status = VS_OK;
    for (size_t i = task * COMPONENTS_IN_TASK; i < end && !status; i++) {
        vec3 seed = position_of(regions, regions->flood->components.at[i].seed);
        status = ascend_to_known(&query, seed, &(bool){false}, &regions->component_regions[i], err);
    }
    vs_region_query_free(&query);
    return status;
}

static int in_reported_order(const void *a, const void *b) {
    const vs_sphere_region *first = a, *second = b;
    if (!first->cycles.count != !second->cycles.count) return first->cycles.count ? -1 : 1;
    /* Rounded, so that regions equal by symmetry keep their order on any machine. */
    double wider =
        rint(1e4 * first->widest.radius + 0.37) - rint(1e4 * second->widest.radius + 0.37);
    if (wider != 0) return wider > 0 ? -1 : 1;
    return first->vertex < second->vertex ? -1 : 1;
}

/* Lists a region for each set of the union-find, and records its index for the set's root. */
static bool list_regions(vs_regions *regions, vs_union_find *sets) {
    const vs_voronoi_network *network = regions->network;
    for (uint32_t i = 0; i < network->vertices.count; i++)
        regions->vertex_regions[i].id = VS_NO_REGION;
    for (uint32_t i = 0; i < network->vertices.count; i++) {
        vs_ball vertex = network->vertices.at[i];
        if (vertex.radius <= regions->probe) continue;
        uint32_t root = vs_find_root(sets, i).id, *index = &regions->vertex_regions[root].id;
        vs_sphere_region region = {sets->cycles[root], i, vertex};
        if (*index == VS_NO_REGION) {
            *index = (uint32_t)regions->list.count;
            regions->channel_count += region.cycles.count > 0;
            if (!vs_list_push(&regions->list, region)) return false;
        } else if (vertex.radius > regions->list.at[*index].widest.radius + VS_TIE) {
            regions->list.at[*index] = region;
        }
    }
    vs_list_sort(&regions->list, in_reported_order);
    for (uint32_t i = 0; i < regions->list.count; i++) {
        vs_periodic_node widest = vs_find_root(sets, regions->list.at[i].vertex);
        regions->vertex_regions[widest.id] =
            (vs_periodic_node){i, int3_sub((int3){{0}}, widest.image)};
    }
    return true;
}

static vs_periodic_node region_of_vertex(const vs_regions *regions, vs_periodic_node at_vertex) {
    vs_periodic_node place = regions->vertex_regions[at_vertex.id];
    return (vs_periodic_node){place.id, int3_add(at_vertex.image, place.image)};
}

static bool join_all(vs_regions *regions, vs_union_find *sets) {
    const vs_voronoi_network *network = regions->network;
    const vs_flood *flood = regions->flood;
    for (size_t i = 0; i < flood->components.count; i++)
        vs_give_cycles(sets, regions->component_regions[i].id, &flood->components.at[i].cycles);
    for (size_t i = 0; i < network->edges.count && network->edges.at[i].radius > regions->probe;
         i++) {
        const vs_voronoi_edge *edge = &network->edges.at[i];
        vs_unite(sets, edge->from, edge->to, edge->shift);
    }
    if (!list_regions(regions, sets)) return false;
    for (uint32_t i = 0; i < network->vertices.count; i++)
        regions->vertex_regions[i] = region_of_vertex(regions, vs_find_root(sets, i));
    for (size_t i = 0; i < flood->components.count; i++)
        regions->component_regions[i] = region_of_vertex(regions, regions->component_regions[i]);
    return true;
}

vs_status vs_regions_init(vs_regions *regions, const vs_voronoi_network *network,
                          const vs_flood *flood, double probe, vs_pool *pool, vs_error *err) {
    *regions = (vs_regions){network->field->framework, network, flood,
                            .probe = clear_of_ties(network, probe)};
    regions->vertex_regions = vs_new_array(vs_periodic_node, network->vertices.count);
    regions->component_regions = vs_new_array(vs_periodic_node, flood->components.count);
    if (!regions->vertex_regions || !regions->component_regions) return vs_no_memory(err);
    for (int k = 0; k < 3; k++) {
        double step = vec_length(regions->framework->reduced.cell.row[k]) / flood->shape[k];
        regions->grid_step = fmax(regions->grid_step, step);
    }
    VS_TRY(vs_pool_run(pool, vs_ceil_div(flood->components.count, COMPONENTS_IN_TASK),
                       assign_components, regions, err));
    vs_union_find sets;
    vs_status status = vs_union_find_init(&sets, network->vertices.count, err);
    if (!status && !join_all(regions, &sets)) status = vs_no_memory(err);
    vs_union_find_free(&sets);
    return status;
}

void vs_regions_free(vs_regions *regions) {
    free(regions->list.at);
    free(regions->vertex_regions);
    free(regions->component_regions);
}
