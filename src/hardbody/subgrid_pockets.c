#include "hardbody/subgrid_pockets.h"

#include "math/random.h"

#define INSERTIONS 32 /* at each vertex */
#define DRAGS 24
#define STEPS_IN_DRAG 8

/* It joins in the image that is nearest to the leader's first brick. */
static void join_to_leader(vs_molecule_flood *flood, uint32_t label, uint32_t of_leader) {
    const int3 apart = int3_sub(vs_label_corner(flood, &flood->labels[of_leader]),
                                vs_label_corner(flood, &flood->labels[label]));
    int3 image;
    for (int k = 0; k < 3; k++)
        image.at[k] = (int)rint((double)apart.at[k] / flood->layout->shape[k]);
    vs_unite(&flood->sets, of_leader, label, image);
}

/* A wedge with atoms in two regions of the sphere makes them one for this purpose, unless the grid
 * resolves something in each. `leaders` has a component for each set of regions, from 1. */
static void choose_leaders(const vs_component_place *places, size_t count, vs_union_find *sets,
                           uint32_t *leaders) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t roots[2];
        for (int k = 0; k < 2; k++) roots[k] = vs_find_root(sets, places[i].regions.at[k]).id;
        uint32_t first = leaders[roots[0]], second = leaders[roots[1]];
        bool both_resolved =
            first && second && places[first - 1].size >= 1 && places[second - 1].size >= 1;
        if (both_resolved) continue;
        uint32_t leader = VS_MIN(VS_MIN(first - 1, second - 1), i) + 1;
        leaders[vs_unite(sets, roots[0], roots[1], (int3){{0}})] = leader;
    }
}

vs_status vs_merge_wedges(vs_molecule_flood *flood, vs_sphere_guide *guide, vs_error *err) {
    const size_t regions = guide->exact.regions.list.count, count = flood->components.count;
    const vs_component_place *places = guide->places;
    vs_union_find sets = {0};
    uint32_t *leaders = vs_new_array(uint32_t, regions);
    vs_status status = leaders ? vs_union_find_init(&sets, regions, err) : vs_no_memory(err);
    if (!status) choose_leaders(places, count, &sets, leaders);
    bool joined = false;
    for (size_t i = 0; i < count && !status; i++) {
        const uint32_t leader = leaders[vs_find_root(&sets, places[i].regions.at[0]).id] - 1;
        if (places[i].size >= 1 || leader == i) continue;
        join_to_leader(flood, *flood->components.at[i].labels,
                       *flood->components.at[leader].labels);
        joined = true;
    }
    vs_union_find_free(&sets);
    free(leaders);
    if (status || !joined) return status;
    VS_TRY(vs_gather_components(flood, err));
    return vs_place_components(guide, flood, err);
}

typedef struct {
    const vs_sphere_guide *guide;
    vs_region_query query;
    bool *taken; /* for each region of the sphere */
    vs_local_planner planner;
} search;

static bool explore(search *s, vs_subgrid_pocket *found) {
    vs_local_planner *planner = &s->planner;
    uint64_t random = 0;
    for (int drag = 0; drag < DRAGS; drag++) {
        vec3 direction = vs_random_direction(&random);
        for (int step = 0; step < STEPS_IN_DRAG; step++) {
            if (!vs_list_push(&found->sites, planner->atoms[s->guide->largest])) return false;
            vs_planner_drag(planner, s->guide->largest, direction);
        }
    }
    return true;
}

static vs_status try_vertex(search *s, vec3 vertex, uint32_t region, vs_subgrid_pockets *subgrid,
                            vs_error *err) {
    vs_local_planner *planner = &s->planner;
    uint64_t random = 0;
    for (int insertion = 0; insertion < INSERTIONS && !s->taken[region]; insertion++) {
        vs_configuration configuration = vs_random_configuration(planner->body, &random);
        vs_place_atoms(planner->body, &configuration, planner->atoms, NULL);
        configuration.position = vec_sub(vertex, planner->atoms[s->guide->largest]);
        vs_planner_place(planner, &configuration);
        if (!vs_planner_resolve_overlap(planner, NULL)) continue;
        vs_region_pair pair;
        VS_TRY(vs_regions_of_atoms(s->guide, &s->query, planner->atoms, &pair, err));
        if (s->taken[pair.at[0]] || s->taken[pair.at[1]]) continue;
        s->taken[pair.at[0]] = s->taken[pair.at[1]] = true;
        vs_subgrid_pocket found = {.reference_point = planner->configuration.position};
        if (!vs_list_push(subgrid, found) || !explore(s, &subgrid->at[subgrid->count - 1]))
            return vs_no_memory(err);
    }
    return VS_OK;
}

/* The network lists a vertex several times, with edges between the duplicates. */
static vs_status try_vertices(search *s, vs_work work, vs_subgrid_pockets *subgrid, vs_error *err) {
    const vs_regions *regions = &s->guide->exact.regions;
    const vs_voronoi_network *network = regions->network;
    bool *is_duplicate = vs_new_array(bool, network->vertices.count);
    if (!is_duplicate) return vs_no_memory(err);
    for (size_t i = 0; i < network->edges.count; i++)
        is_duplicate[network->edges.at[i].from] |= !vs_is_window(&network->edges.at[i]);
    vs_status status = VS_OK;
    for (size_t i = 0; i < network->vertices.count && !status; i++) {
        const uint32_t region = regions->vertex_regions[i].id;
        if (is_duplicate[i] || network->vertices.at[i].radius <= regions->probe || s->taken[region])
            continue;
        status = try_vertex(s, network->vertices.at[i].centre, region, subgrid, err);
        if (!status) status = vs_work_advance(work, 0, err);
    }
    free(is_duplicate);
    return status;
}

vs_status vs_find_subgrid_pockets(const vs_molecule_flood *flood, const vs_sphere_guide *guide,
                                  const vs_neighbour_list *neighbours, vs_work work,
                                  vs_subgrid_pockets *subgrid, vs_error *err) {
    const vs_regions *regions = &guide->exact.regions;
    search s = {guide,
                vs_region_query_for(regions),
                vs_new_array(bool, regions->list.count),
                {.neighbours = neighbours, .body = guide->body}};
    const vs_component_place *places = guide->places;
    vs_status status = s.taken ? VS_OK : vs_no_memory(err);
    for (size_t i = 0; i < flood->components.count && !status; i++)
        s.taken[places[i].regions.at[0]] = s.taken[places[i].regions.at[1]] = true;
    if (!status) status = try_vertices(&s, work, subgrid, err);
    free(s.taken);
    vs_region_query_free(&s.query);
    return status ? status : vs_work_advance(work, 1, err);
}

void vs_subgrid_pockets_free(vs_subgrid_pockets *subgrid) {
    for (size_t i = 0; i < subgrid->count; i++) free(subgrid->at[i].sites.at);
    free(subgrid->at);
}
