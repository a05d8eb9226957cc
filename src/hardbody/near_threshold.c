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
        if (sets.dimensions[vs_unite(&sets, edge->from, edge->to, edge->shift)] >= *dimensions)
            *dimensions = 0;
    }
    vs_union_find_free(&sets);
    return status;
}

static vs_status warn_of_larger(const vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                                const vs_sphere_guide *guide, vs_warnings *warnings,
                                vs_error *err) {
    const size_t regions = guide->exact.regions.list.count;
    int *needed = vs_new_array(int, regions);
    vs_status status = needed ? VS_OK : vs_no_memory(err);
    for (size_t i = 0; i < flood->components.count && !status; i++) {
        int *dimensions = &needed[guide->places[i].regions.at[0]];
        *dimensions = VS_MAX(*dimensions, flood->components.at[i].cycles.count);
    }
    if (!status) status = try_larger(guide, neighbours, needed, err);
    bool closes = false;
    for (size_t i = 0; i < regions && !status; i++) closes |= needed[i] > 0;
    free(needed);
    if (status || !closes) return status;
    return vs_warn(warnings, "near_threshold", err,
                   "atoms %g Å larger in radius would close a channel, or one of its directions",
                   VS_WARN_MARGIN);
}

/* What would open: a channel or a direction of one, and a pocket to a channel. */
typedef struct {
    bool channel, pocket;
} openings;

/* Adds the windows that only a smaller sphere passes, where they lead somewhere new. */
static vs_status plan_new_windows(vs_walks *s, vs_error *err) {
    const vs_regions *regions = &s->guide->exact.regions;
    const vs_voronoi_edges *edges = &regions->network->edges;
    const double radius = s->body->sites[s->guide->largest].radius;
    vs_union_find sets;
    vs_status status = vs_union_find_init(&sets, regions->network->vertices.count, err);
    for (const vs_voronoi_edge *edge = edges->at;
         !status && edge < edges->at + edges->count && edge->radius > radius; edge++) {
        const bool is_new = edge->radius <= regions->probe && vs_is_window(edge) &&
                            vs_would_unite(&sets, edge->from, edge->to, edge->shift);
        if (is_new && !vs_list_push(&s->list, (vs_walk){.from = VS_NO_LABEL, .window = edge}))
            status = vs_no_memory(err);
        vs_unite(&sets, edge->from, edge->to, edge->shift);
    }
    vs_union_find_free(&sets);
    return status;
}

static vs_status judge_links(const vs_walks *s, openings *found, vs_error *err) {
    const vs_molecule_flood *flood = s->flood;
    vs_union_find sets;
    vs_status status = vs_union_find_init(&sets, flood->components.count, err);
    for (size_t i = 0; i < flood->components.count && !status; i++)
        vs_give_cycles(&sets, (uint32_t)i, &flood->components.at[i].cycles);
    for (const vs_walk *w = s->list.at; !status && w < s->list.at + s->list.count; w++)
        for (int i = 0; i < w->link_count; i++) {
            const uint32_t from = flood->label_nodes[w->from].id;
            const vs_periodic_node to = vs_component_seen(flood, w, w->links[i]);
            const int before[2] = {sets.dimensions[vs_find_root(&sets, from).id],
                                   sets.dimensions[vs_find_root(&sets, to.id).id]};
            const int after = sets.dimensions[vs_unite(&sets, from, to.id, to.image)];
            found->channel |= after > VS_MAX(before[0], before[1]);
            found->pocket |= !before[0] != !before[1];
        }
    vs_union_find_free(&sets);
    return status;
}

vs_status vs_warn_of_tight_windows(const vs_molecule_flood *flood,
                                   const vs_neighbour_list *neighbours,
                                   const vs_sphere_guide *guide, vs_work work,
                                   vs_warnings *warnings, vs_error *err) {
    VS_TRY(warn_of_larger(flood, neighbours, guide, warnings, err));
    const vs_body smaller = with_radii_changed(guide->body, -VS_WARN_MARGIN);
    vs_walks walks = {flood, neighbours, guide, .body = &smaller};
    openings found = {0};
    vs_status status =
        vs_plan_window_walks(&walks) ? plan_new_windows(&walks, err) : vs_no_memory(err);
    if (!status) status = vs_take_walks(&walks, work, err);
    if (!status) status = judge_links(&walks, &found, err);
    free(walks.list.at);
    if (status || !(found.channel || found.pocket)) return status;
    return vs_warn(warnings, "near_threshold", err, "atoms %g Å smaller in radius would open %s",
                   VS_WARN_MARGIN,
                   found.channel ? "a channel, or another direction of one"
                                 : "a blocked pocket to a channel");
}
