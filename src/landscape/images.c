#include "landscape/images.h"

mat3 vs_nearest_equivalent(const vs_body *body, const mat3 *rotation, const mat3 *before) {
    mat3 best = *rotation;
    double least = INFINITY;
    for (size_t symmetry = 0; symmetry < body->symmetry_count; symmetry++) {
        mat3 other =
            vs_renumbered(body, &(vs_configuration){.rotation = *rotation}, symmetry).rotation;
        double apart = vs_is_linear(body) ? vec_distance(other.row[2], before->row[2])
                                          : vs_rotation_angle(&other, before);
        if (apart < least) best = other;
        least = fmin(least, apart);
    }
    return vs_is_linear(body) ? vs_tilted(before, best.row[2]) : best;
}

double vs_turn_between(const vs_landscape *land, uint32_t pose, uint32_t other) {
    const vs_body *body = vs_body_in(land);
    if (pose == other) return 0;
    mat3 first = vs_pose_configuration(land->layout.poses, pose).rotation;
    mat3 second = vs_pose_configuration(land->layout.poses, other).rotation;
    second = vs_nearest_equivalent(body, &second, &first);
    return body->max_radius * vs_rotation_angle(&first, &second);
}

bool vs_string_add(vs_string *string, const vs_landscape *land, vs_configuration next) {
    if (string->count && vs_body_in(land)->max_radius > 0)
        next.rotation =
            vs_nearest_equivalent(vs_body_in(land), &next.rotation,
                                  &string->at[string->count - 1].configuration.rotation);
    return vs_list_push(string, (vs_string_image){.configuration = next});
}

bool vs_string_add_slope(vs_string *string, const vs_landscape *land, vs_grid_config from,
                         int3 cell, bool uphill) {
    vs_grid_configs steps = {0};
    bool done = vs_descend(land, from, &steps);
    for (size_t i = uphill; done && i < steps.count; i++) {
        vs_grid_config step = steps.at[uphill ? steps.count - 1 - i : i];
        done = vs_string_add(string, land, vs_grid_configuration(land, step, cell));
    }
    free(steps.at);
    return done;
}

bool vs_string_add_path(vs_string *string, const vs_basin_graph *graph, const vs_graph_path *path,
                        int3 *cell) {
    const vs_landscape *land = graph->land;
    vs_grid_config start = graph->basins.at[path->start].minimum;
    bool done = vs_string_add(string, land, vs_grid_configuration(land, start, *cell));
    for (size_t i = 0; done && i < path->edges.count; i++) {
        uint32_t edge = path->edges.at[i];
        const vs_grid_config *sides = graph->saddles.at[edge / 2].sides;
        done = vs_string_add_slope(string, land, sides[edge % 2], *cell, true);
        *cell = int3_add(*cell, vs_edge_image(graph, edge));
        done &= vs_string_add_slope(string, land, sides[!(edge % 2)], *cell, false);
    }
    return done;
}

static double square_distance(const vs_body *body, const vs_string *string, size_t i, size_t j) {
    const vs_configuration *a = &string->at[i].configuration, *b = &string->at[j].configuration;
    double turned = 0;
    for (int k = vs_first_axis(body); k < 3; k++)
        turned += vec_square(vec_sub(a->rotation.row[k], b->rotation.row[k]));
    return vec_square(vec_sub(a->position, b->position)) +
           turned * body->max_radius * body->max_radius / (vs_first_axis(body) ? 1 : 2);
}

/* From an image that is far away, it takes several gaps to come near, and those are skipped. */
void vs_cut_loops(vs_string *string, const vs_landscape *land, size_t longest) {
    const vs_body *body = vs_body_in(land);
    size_t kept = 0;
    double widest = land->image_gap * land->image_gap;
    for (size_t i = 1; i < string->count; i++) {
        double square = square_distance(body, string, i - 1, i);
        widest = VS_MAX(widest, square);
    }
    const double per_gap = 1 / sqrt(widest);
    for (size_t i = 0, next; i < string->count; i = VS_MAX(next, i + 1)) {
        string->at[kept++] = string->at[i];
        next = VS_MIN(i + longest, string->count - 1);
        for (double beyond; next > i + 1 && (beyond = sqrt(square_distance(body, string, i, next)) -
                                                      land->image_gap) > 0;)
            next -= VS_MIN((size_t)(beyond * per_gap) + 1, next - i - 1);
    }
    string->count = kept;
}

bool vs_space_images(vs_string *string, const vs_landscape *land, vs_string *spare) {
    const vs_body *body = vs_body_in(land);
    double length = 0, covered = 0;
    for (size_t i = 1; i < string->count; i++)
        length += sqrt(square_distance(body, string, i - 1, i));
    size_t gaps = (size_t)ceil(length / land->image_gap);
    if (!vs_list_reserve(spare, gaps + 1)) return false;
    vs_string spaced = {spare->at, 0, spare->capacity};
    for (size_t i = 0; i + 1 < string->count; i++) {
        double gap = sqrt(square_distance(body, string, i, i + 1)), wanted;
        vs_body_move ahead = vs_move_between(body, &string->at[i], &string->at[i + 1]);
        while (spaced.count < gaps &&
               (wanted = length * (double)spaced.count / (double)gaps - covered) < gap)
            spaced.at[spaced.count++] = vs_moved_image(land, &string->at[i], ahead, wanted / gap);
        covered += gap;
    }
    spaced.at[spaced.count++] =
        vs_moved_image(land, &string->at[string->count - 1], (vs_body_move){0}, 0);
    *spare = *string;
    *string = spaced;
    return true;
}
