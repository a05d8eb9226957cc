#include "hardbody/sphere_guide.h"

#include "math/random.h"
#include "math/rotation.h"

#define LARGEST_WEDGE 40.0 /* configurations, at the default steps */

vs_status vs_sphere_guide_begin(vs_sphere_guide *guide, const vs_framework *framework,
                                const vs_body *body, vs_queue *queue, vs_work work, vs_error *err) {
    guide->body = body;
    for (size_t i = 1; i < body->count; i++)
        if (body->sites[i].radius > body->sites[guide->largest].radius) guide->largest = i;
    guide->enclosing = body->max_radius + body->sites[guide->largest].radius;
    VS_TRY(vs_clearance_init(&guide->field, framework, work, err));
    return vs_voronoi_network_begin(&guide->exact.network, &guide->field, queue, work.pool, err);
}

vs_status vs_sphere_guide_finish(vs_sphere_guide *guide, vs_work work, vs_error *err) {
    return vs_exact_regions_init(&guide->exact, &guide->field,
                                 guide->body->sites[guide->largest].radius, work, err);
}

void vs_sphere_guide_free(vs_sphere_guide *guide) {
    vs_exact_regions_free(&guide->exact);
    vs_clearance_free(&guide->field);
    free(guide->places);
    free(guide->of_labels);
    *guide = (vs_sphere_guide){0};
}

vs_status vs_regions_of_atoms(const vs_sphere_guide *guide, vs_region_query *query,
                              const vec3 *atoms, vs_region_pair *pair, vs_error *err) {
    const vs_body *body = guide->body;
    *pair = (vs_region_pair){{UINT32_MAX, 0}};
    for (size_t i = 0; i < body->count; i++) {
        if (body->sites[i].radius < body->sites[guide->largest].radius) continue;
        vs_periodic_node place;
        VS_TRY(vs_locate(query, atoms[i], &place, err));
        *pair = (vs_region_pair){{VS_MIN(pair->at[0], place.id), VS_MAX(pair->at[1], place.id)}};
    }
    return VS_OK;
}

static int by_regions(const void *first, const void *second) {
    const vs_component_place *a = *(vs_component_place *const *)first,
                             *b = *(vs_component_place *const *)second;
    int order = memcmp(&a->regions, &b->regions, sizeof a->regions);
    return order ? order : VS_COMPARE(a, b);
}

/* Components come largest first. */
static bool find_leaders(vs_component_place *places, size_t count) {
    vs_component_place **sorted = vs_new_array(vs_component_place *, count);
    if (!sorted) return false;
    for (size_t i = 0; i < count; i++) sorted[i] = &places[i];
    qsort(sorted, count, sizeof(vs_component_place *), by_regions);
    for (size_t i = 0; i < count; i++) {
        bool follows =
            i && !memcmp(&sorted[i]->regions, &sorted[i - 1]->regions, sizeof(vs_region_pair));
        sorted[i]->leader = follows ? sorted[i - 1]->leader : (uint32_t)(sorted[i] - places);
    }
    free(sorted);
    return true;
}

static vs_status regions_of_label(const vs_sphere_guide *guide, const vs_molecule_flood *flood,
                                  vs_region_query *query, uint32_t index, vs_region_pair *pair,
                                  vs_error *err) {
    vs_region_pair *known = &guide->of_labels[index];
    if (!known->at[0]) {
        const vs_brick_label *label = &flood->labels[index];
        const vs_configuration configuration = vs_configuration_in(flood, label, label->seed);
        vec3 atoms[VS_MAX_SITES];
        vs_place_atoms(guide->body, &configuration, atoms, NULL);
        VS_TRY(vs_regions_of_atoms(guide, query, atoms, pair, err));
        *known = (vs_region_pair){{pair->at[0] + 1, pair->at[1] + 1}};
    }
    *pair = (vs_region_pair){{known->at[0] - 1, known->at[1] - 1}};
    return VS_OK;
}

vs_status vs_place_components(vs_sphere_guide *guide, const vs_molecule_flood *flood,
                              vs_error *err) {
    const vs_layout *layout = flood->layout;
    free(guide->places);
    vs_component_place *places = guide->places =
        vs_new_array(vs_component_place, flood->components.count);
    if (!guide->of_labels) guide->of_labels = vs_new_array(vs_region_pair, flood->label_count);
    if (!places || !guide->of_labels) return vs_no_memory(err);
    double directions, spin_conformers;
    vs_count_poses(guide->body, VS_MOLECULE_SPACING, 0, &directions, &spin_conformers);
    const double wedge =
        LARGEST_WEDGE * pow(VS_MOLECULE_SPACING, 3) / (directions * spin_conformers);
    const double each = fabs(mat_determinant(&layout->step)) / (double)layout->poses->count;
    vs_region_query query = vs_region_query_for(&guide->exact.regions);
    vs_status status = VS_OK;
    for (size_t i = 0; i < flood->components.count && !status; i++) {
        const vs_component *component = &flood->components.at[i];
        status =
            regions_of_label(guide, flood, &query, *component->labels, &places[i].regions, err);
        places[i].size =
            component->cycles.count ? INFINITY : (double)component->open * each / wedge;
    }
    vs_region_query_free(&query);
    return status || find_leaders(places, flood->components.count) ? status : vs_no_memory(err);
}

bool vs_spans_its_region(const vs_sphere_guide *guide, const vs_component *component,
                         const vs_component_place *place) {
    const vs_sphere_region *regions = guide->exact.regions.list.at;
    return component->cycles.count >= VS_MIN(regions[place->regions.at[0]].cycles.count,
                                             regions[place->regions.at[1]].cycles.count);
}

/* From one atom to that which is farthest from it. */
static vec3 length_of(const vs_body *body, const vec3 *atoms) {
    vec3 longest = vec(0, 0, 0);
    for (size_t i = 0; i < body->count; i++)
        for (size_t k = 0; k < i; k++)
            if (vec_distance(atoms[i], atoms[k]) > vec_length(longest) + VS_SAME_SITE)
                longest = vec_sub(atoms[i], atoms[k]);
    return longest;
}

bool vs_fit_in_window(const vs_sphere_guide *guide, vs_local_planner *planner,
                      const vs_voronoi_edge *edge, size_t atom, uint32_t attempt) {
    const vs_ball window = vs_window_of(&guide->exact.network, edge);
    const vec3 normal = vs_normal_of(edge);
    uint64_t random = (uint64_t)atom << 32 | attempt;
    vs_configuration configuration = vs_random_configuration(guide->body, &random);
    vs_place_atoms(guide->body, &configuration, planner->atoms, NULL);
    const vec3 length = length_of(guide->body, planner->atoms);
    const vec3 wanted = vec_step(vec_scale(normal, attempt % 2 ? -1 : 1),
                                 vs_random_direction(&random), fmin(0.1 * attempt, 0.9));
    const vec3 axis = vec_cross(length, wanted);
    if (vec_square(axis) > 0)
        configuration.rotation = vs_rotated(
            &configuration.rotation, vec_scale(vec_unit(axis), vs_angle_between(length, wanted)));
    vs_place_atoms(guide->body, &configuration, planner->atoms, NULL);
    configuration.position = vec_sub(window.centre, planner->atoms[atom]);
    vs_planner_place(planner, &configuration);
    return vs_planner_resolve_overlap(planner, &(vs_held_atom){atom, normal});
}
