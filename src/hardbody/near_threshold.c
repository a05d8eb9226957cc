#include "hardbody/near_threshold.h"

#include "hardbody/random_walks.h"
#include "pores/diameters.h"

#define ATTEMPTS 8 /* to fit each atom into a window */

static vs_body with_radii_changed(const vs_body *body, double by) {
    vs_body changed = *body;
    for (size_t i = 0; i < body->count; i++)
        changed.sites[i].radius = fmax(body->sites[i].radius + by, 0);
    return changed;
}

/* Each atom must cross the window's plane at some time. */
static bool may_pass(const vs_sphere_guide *guide, vs_local_planner *planner,
                     const vs_voronoi_edge *edge) {
    if (edge->radius > guide->enclosing + VS_WARN_MARGIN || !vs_is_window(edge)) return true;
    for (size_t atom = 0; atom < guide->body->count; atom++) {
        uint32_t attempt = 0;
        while (attempt < ATTEMPTS && !vs_fit_in_window(guide, planner, edge, atom, attempt))
            attempt++;
        if (attempt == ATTEMPTS) return false;
    }
    return true;
}

/* `needed` has, for each of the sphere's regions, the dimensions of the molecule's channels in it.
 * It is cleared where the windows that a larger molecule may pass still give as many. */
static vs_status try_larger(const vs_sphere_guide *guide, const vs_neighbour_list *neighbours,
                            int *needed, vs_error *err) {
    const vs_regions *regions = &guide->exact.regions;
    const vs_voronoi_edges *edges = &guide->exact.network.edges;
    const vs_body larger = with_radii_changed(guide->body, VS_WARN_MARGIN);
    vs_local_planner planner = {.neighbours = neighbours, .body = &larger};
    vs_union_find sets;
    vs_status status = vs_union_find_init(&sets, guide->exact.network.vertices.count, err);
    for (size_t i = 0;
         !status && i < edges->count && edges->at[i].radius > regions->probe + VS_WARN_MARGIN;
         i++) {
        const vs_voronoi_edge *edge = &edges->at[i];
        int *dimensions = &needed[regions->vertex_regions[edge->from].id];
        if (!*dimensions || !vs_would_unite(&sets, edge->from, edge->to, edge->shift) ||
            !may_pass(guide, &planner, edge))
            continue;
        if (sets.cycles[vs_unite(&sets, edge->from, edge->to, edge->shift)].count >= *dimensions)
            *dimensions = 0;
    }
    vs_union_find_free(&sets);
    return status;
}

static vs_status warn_of_larger(const vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                                const vs_sphere_guide *guide, vs_warnings *warnings,
                                vs_error *err) {
    const size_t regions = guide->exact.regions.list.count;
    vs_component_place *places = NULL;
    int *needed = vs_new_array(int, regions);
    vs_status status = needed ? vs_place_components(guide, flood, &places, err) : vs_no_memory(err);
    for (size_t i = 0; i < flood->components.count && !status; i++) {
        int *dimensions = &needed[places[i].regions.at[0]];
        *dimensions = VS_MAX(*dimensions, flood->components.at[i].cycles.count);
    }
    if (!status) status = try_larger(guide, neighbours, needed, err);
    bool closes = false;
    for (size_t i = 0; i < regions && !status; i++) closes |= needed[i] > 0;
    free(places);
    free(needed);
    if (status || !closes) return status;
    return vs_warn(warnings, "near_threshold", err,
                   "atoms %g Å larger in radius would close a channel, or one of its directions",
                   VS_WARN_MARGIN);
}

vs_status vs_warn_of_tight_windows(const vs_molecule_flood *flood,
                                   const vs_neighbour_list *neighbours,
                                   const vs_sphere_guide *guide, vs_work work,
                                   vs_warnings *warnings, vs_error *err) {
    VS_TRY(warn_of_larger(flood, neighbours, guide, warnings, err));
    const vs_body smaller = with_radii_changed(guide->body, -VS_WARN_MARGIN);
    vs_openings_found found;
    VS_TRY(vs_look_for_openings(flood, neighbours, guide, &smaller, work, &found, err));
    if (!found.channel && !found.pocket) return VS_OK;
    return vs_warn(warnings, "near_threshold", err, "atoms %g Å smaller in radius would open %s",
                   VS_WARN_MARGIN,
                   found.channel ? "a channel, or another direction of one"
                                 : "a blocked pocket to a channel");
}
