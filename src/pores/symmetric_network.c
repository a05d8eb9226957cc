#include "pores/symmetric_network.h"

#define ON_BORDER 1e-3 /* Å²; a window on the unit's border counts as inside it */

vs_status vs_asymmetric_unit_init(vs_asymmetric_unit *unit, const vs_framework *framework,
                                  vs_error *err) {
    const vs_reduced_cell *reduced = &framework->reduced;
    const size_t count = framework->symmetry.group.count;
    const vec3 general = vec_times(vec(0.0813724, 0.1972341, 0.3391728), &reduced->cell);
    *unit = (vs_asymmetric_unit){.orbit = vs_new_array(vs_ball, count)};
    if (!unit->orbit) return vs_no_memory(err);
    for (size_t i = 0; i < count; i++)
        unit->orbit[i].centre = vs_moved_by(&framework->symmetry.group.at[i], general);
    return vs_cell_list_init(&unit->bins, reduced, unit->orbit, count, err);
}

void vs_asymmetric_unit_free(vs_asymmetric_unit *unit) {
    free(unit->orbit);
    vs_cell_list_free(&unit->bins);
}

/* Whether one point is farther than another from all of a box. The difference of the squared
 * distances is linear in the position. */
static bool is_farther(vec3 one, vec3 other, vs_box box) {
    return vec_square(vec_sub(one, box.centre)) - vec_square(vec_sub(other, box.centre)) >
           2 * vec_dot(vec_abs(vec_sub(one, other)), box.half) + ON_BORDER;
}

static vec3 nearest_to(const vs_images *points, vec3 place) {
    vec3 nearest = points->at->centre;
    for (const vs_image *point = points->at; point < points->at + points->count; point++)
        if (vec_square(vec_sub(point->centre, place)) < vec_square(vec_sub(nearest, place)))
            nearest = point->centre;
    return nearest;
}

vs_status vs_find_rivals(const vs_asymmetric_unit *unit, vs_box box, vs_images *rivals,
                         vs_error *err) {
    const vec3 farthest = vec_add(unit->bins.reduced->nearest_image, vec(1, 1, 1));
    double reach = vec_length(box.half);
    for (rivals->count = 0; !rivals->count; reach *= 2) {
        const vs_box around = {box.centre, vec(fmin(reach, farthest.x), fmin(reach, farthest.y),
                                               fmin(reach, farthest.z))};
        VS_TRY(vs_cell_list_gather(&unit->bins, around, rivals, err));
    }
    const vec3 near = nearest_to(rivals, box.centre);
    reach = vec_distance(near, box.centre) + vec_length(box.half) + 1;
    vs_box around = box;
    for (int k = 0; k < 3; k++) around.half.at[k] += fmin(reach, farthest.at[k]);
    VS_TRY(vs_cell_list_gather(&unit->bins, around, rivals, err));
    size_t kept = 0;
    for (size_t i = 0; i < rivals->count; i++)
        if (!is_farther(rivals->at[i].centre, near, box)) rivals->at[kept++] = rivals->at[i];
    rivals->count = kept;
    return VS_OK;
}

bool vs_may_meet_unit(const vs_images *rivals, vs_box box) {
    const vs_image *end = rivals->at + rivals->count;
    for (const vs_image *own = rivals->at; own < end; own++) {
        const vs_image *rival = rivals->at;
        while (!own->ball && rival < end && !is_farther(own->centre, rival->centre, box)) rival++;
        if (rival == end) return true;
    }
    return false;
}

typedef VS_LIST(vec3) ways;

/* Operators that take a window to the same place differ by one that leaves it where it is. Those
 * turn a general direction in ways of their own, which are listed here. */
static bool list_turned_ways(const vs_exact_symmetry *symmetry, const vs_reduced_cell *reduced,
                             vec3 centre, vec3 normal, ways *turned) {
    turned->count = 0;
    for (const vs_isometry *by = symmetry->group.at;
         by < symmetry->group.at + symmetry->group.count; by++) {
        const vec3 moved = vec_sub(vs_moved_by(by, centre), centre),
                   left = vec_sub(moved, vs_translation(reduced, vs_shift_of(reduced, moved)));
        if (vec_square(left) < VS_TIE * VS_TIE &&
            fabs(vec_dot(vs_turned_by(by, normal), normal)) > 1 - 1e-6 &&
            !vs_list_push(turned, vs_turned_by(by, vec(1, M_SQRT2, M_PI))))
            return false;
    }
    return true;
}

/* Of such operators, one takes the first of those ways farthest in some other general direction. */
static bool is_chosen(const vs_isometry *by, const ways *turned) {
    const vec3 general = vec(M_E, -M_LN2, 1.2345678);
    const double own = vec_dot(vs_turned_by(by, turned->at[0]), general);
    for (size_t i = 1; i < turned->count; i++)
        if (vec_dot(vs_turned_by(by, turned->at[i]), general) > own + 1e-9) return false;
    return true;
}

/* `number` is that of the vertex's copy, from 1, once it has one. */
static bool copy_vertex(const vs_isometry *by, vs_ball vertex, uint32_t *number,
                        vs_subnetwork *copy) {
    if (*number) return true;
    *number = (uint32_t)copy->vertices.count + 1;
    return vs_list_push(&copy->vertices, (vs_ball){vs_moved_by(by, vertex.centre), vertex.radius});
}

static bool copy_part(const vs_exact_symmetry *symmetry, const vs_reduced_cell *reduced,
                      const vs_subnetwork *part, vs_subnetwork *copies) {
    const size_t order = symmetry->group.count;
    uint32_t *numbers = vs_new_array(uint32_t, part->vertices.count * order);
    ways turned = {0};
    bool done = numbers;
    for (size_t e = 0; done && e < part->edges.count; e++) {
        const vs_voronoi_edge *edge = &part->edges.at[e];
        const vs_ball from = part->vertices.at[edge->from], to = part->vertices.at[edge->to];
        done = list_turned_ways(symmetry, reduced, vec_add(from.centre, vs_place_of(edge)),
                                vs_normal_of(edge), &turned);
        for (size_t i = 0; done && i < order; i++) {
            const vs_isometry *by = &symmetry->group.at[i];
            if (!is_chosen(by, &turned)) continue;
            uint32_t *first = &numbers[edge->from * order + i],
                     *second = &numbers[edge->to * order + i];
            done =
                copy_vertex(by, from, first, &copies[i]) && copy_vertex(by, to, second, &copies[i]);
            vs_voronoi_edge copied = {edge->radius, *first - 1, .to = *second - 1};
            vs_set_window(&copied, vs_turned_by(by, vs_place_of(edge)),
                          vs_turned_by(by, vs_normal_of(edge)));
            done = done && vs_list_push(&copies[i].edges, copied);
        }
    }
    free(numbers);
    free(turned.at);
    return done;
}

vs_status vs_copy_by_symmetry(const vs_exact_symmetry *symmetry, const vs_reduced_cell *reduced,
                              const vs_subnetwork *parts, size_t count, vs_subnetwork *copies,
                              vs_error *err) {
    for (size_t i = 0; i < count; i++)
        if (!copy_part(symmetry, reduced, &parts[i], copies)) return vs_no_memory(err);
    return VS_OK;
}
