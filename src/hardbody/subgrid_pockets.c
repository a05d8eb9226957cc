#include "hardbody/subgrid_pockets.h"

#include "hardbody/local_planner.h"
#include "math/random.h"

#define INSERTIONS 32
#define DRAGS 24
#define STEPS_IN_DRAG 8

typedef struct {
    const vs_body *body;
    size_t largest; /* the first of the largest atoms */
    vs_region_query region_query;
    bool *taken; /* for each region of the sphere */
    vs_local_planner planner;
    uint64_t random;
} search;

/* Marks the largest atoms' regions as taken. It is new if all are pockets and one was not taken. */
static vs_status take_regions(search *s, const vec3 *atoms, bool *is_new, vs_error *err) {
    bool trapped = true;
    *is_new = false;
    for (size_t i = 0; i < s->body->count; i++) {
        if (s->body->sites[i].radius < s->body->sites[s->largest].radius) continue;
        vs_periodic_node place;
        VS_TRY(vs_locate(&s->region_query, atoms[i], &place, err));
        trapped &= place.id >= s->region_query.regions->channel_count;
        *is_new |= !s->taken[place.id];
        s->taken[place.id] = true;
    }
    *is_new &= trapped;
    return VS_OK;
}

static bool explore(search *s, vs_subgrid_pocket *found) {
    vs_local_planner *planner = &s->planner;
    for (int drag = 0; drag < DRAGS; drag++) {
        vec3 direction = vs_random_direction(&s->random);
        for (int step = 0; step < STEPS_IN_DRAG; step++) {
            if (!vs_list_push(&found->sites, planner->atoms[s->largest])) return false;
            vs_planner_drag(planner, s->largest, direction);
        }
    }
    return true;
}

static vs_status try_pocket(search *s, size_t pocket, vs_subgrid_pockets *subgrid, vs_error *err) {
    vs_local_planner *planner = &s->planner;
    vec3 widest = s->region_query.regions->list.at[pocket].widest.centre;
    for (int insertion = 0; insertion < INSERTIONS && !s->taken[pocket]; insertion++) {
        vs_configuration configuration = vs_random_configuration(s->body, &s->random);
        vs_planner_place(planner, &configuration);
        configuration.position = vec_sub(widest, planner->atoms[s->largest]);
        vs_planner_place(planner, &configuration);
        if (!vs_planner_resolve_overlap(planner)) continue;
        bool is_new;
        VS_TRY(take_regions(s, planner->atoms, &is_new, err));
        if (!is_new) continue;
        vs_subgrid_pocket found = {.reference_point = planner->configuration.position};
        if (!vs_list_push(subgrid, found) || !explore(s, &subgrid->at[subgrid->count - 1]))
            return vs_no_memory(err);
    }
    return VS_OK;
}

static vs_status try_pockets(search *s, const vs_molecule_flood *flood, vs_work work,
                             vs_subgrid_pockets *subgrid, vs_error *err) {
    const vs_regions *regions = s->region_query.regions;
    for (size_t i = 0; i < flood->components.count && regions->list.count; i++) {
        const vs_brick_label *label = &flood->labels[*flood->components.at[i].labels];
        vs_configuration configuration = vs_configuration_in(flood, label, label->seed);
        vs_planner_place(&s->planner, &configuration);
        VS_TRY(take_regions(s, s->planner.atoms, &(bool){false}, err));
    }
    for (size_t pocket = regions->channel_count; pocket < regions->list.count; pocket++) {
        VS_TRY(try_pocket(s, pocket, subgrid, err));
        VS_TRY(vs_work_advance(work, 0, err));
    }
    return VS_OK;
}

/* Regions need a grid, but the Voronoi network alone is exact, so one closed point serves. */
static vs_status fill_empty_flood(vs_flood *flood, vs_pool *pool, vs_error *err) {
    VS_TRY(vs_flood_init(flood, (const int[]){1, 1, 1}, 1, err));
    VS_TRY(vs_flood_take_slab(flood, 0, 0, 1, &(vs_grid_mask){0}, err));
    return vs_flood_stitch(flood, pool, err);
}

vs_status vs_find_subgrid_pockets(const vs_molecule_flood *flood, const vs_framework *framework,
                                  const vs_neighbour_list *neighbours, vs_work work,
                                  vs_subgrid_pockets *subgrid, vs_error *err) {
    const vs_body *body = &flood->layout->poses->body;
    search s = {.body = body, .planner = {.neighbours = neighbours, .body = body}};
    for (size_t i = 1; i < body->count; i++)
        if (body->sites[i].radius > body->sites[s.largest].radius) s.largest = i;
    vs_clearance field = {0};
    vs_voronoi_network network = {0};
    vs_flood empty = {0};
    vs_regions regions = {0};
    vs_status status =
        vs_clearance_init(&field, framework, vs_work_share(work, "nearest atoms", 0.2), err);
    if (!status)
        status = vs_voronoi_network_init(&network, &field,
                                         vs_work_share(work, "Voronoi network", 0.8), err);
    if (!status) status = fill_empty_flood(&empty, work.pool, err);
    if (!status)
        status = vs_regions_init(&regions, &network, &empty, body->sites[s.largest].radius,
                                 work.pool, err);
    if (!status) {
        s.region_query = vs_region_query_for(&regions);
        s.taken = vs_new_array(bool, regions.list.count);
        status = s.taken ? try_pockets(&s, flood, work, subgrid, err) : vs_no_memory(err);
        free(s.taken);
        vs_region_query_free(&s.region_query);
    }
    vs_regions_free(&regions);
    vs_flood_free(&empty);
    vs_voronoi_network_free(&network);
    vs_clearance_free(&field);
    return status;
}

void vs_subgrid_pockets_free(vs_subgrid_pockets *subgrid) {
    for (size_t i = 0; i < subgrid->count; i++) free(subgrid->at[i].sites.at);
    free(subgrid->at);
}
