#include "landscape/string_method.h"

#include "math/rotation.h"

/* Lengths are in Å, and a rotation counts by how far it moves an atom. */
#define IMAGE_GAP 0.12
#define MAX_STEP 0.1
#define NEAR_THE_TOP 4.0  /* kT */
#define MIN_GAIN 0.002    /* kT; a sweep that lowers the barrier by less is idle */
#define MAX_IDLE_SWEEPS 5 /* in a row */
#define MAX_SWEEPS 80
#define SPLINE_ERROR 0.5 /* kT; a peak this far under the top may be the true top */
#define WELL_UNDER 1.0   /* kT */
#define STEPS_IN_PLANE 12
#define STEPS_BY_SUMS 24
#define SLIGHT_ERROR 0.01 /* kT; splines that are this good have the place right too */
#define SWEEPS_TO_SHOW 200
#define LONGEST_LOOP 24 /* images; most sweeps look no farther for a loop to cut */

static const vs_body *body_of(const vs_landscape *land) { return &land->layout.poses->body; }

/* Of the rotations that differ only by exchanging like atoms, the one nearest to `before`. */
static mat3 nearest_equivalent(const vs_body *body, const mat3 *rotation, const mat3 *before) {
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
    const vs_body *body = body_of(land);
    if (pose == other) return 0;
    mat3 first = vs_pose_configuration(land->layout.poses, pose).rotation;
    mat3 second = vs_pose_configuration(land->layout.poses, other).rotation;
    second = nearest_equivalent(body, &second, &first);
    return body->max_radius * vs_rotation_angle(&first, &second);
}

bool vs_string_add(vs_string *string, const vs_landscape *land, vs_configuration next) {
    if (string->count && body_of(land)->max_radius > 0)
        next.rotation = nearest_equivalent(body_of(land), &next.rotation,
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

/* A translation, and a rotation vector times the body's radius, so that both are lengths. */
typedef struct {
    vec3 parts[2];
} displacement;

static double dot(displacement a, displacement b) {
    return vec_dot(a.parts[0], b.parts[0]) + vec_dot(a.parts[1], b.parts[1]);
}

/* Of a linear body's axes, only the last has a meaning. */
static int first_axis(const vs_body *body) { return vs_is_linear(body) ? 2 : 0; }

/* This and the next hold for images that are close. */
static displacement difference(const vs_body *body, const vs_string_image *from,
                               const vs_string_image *to) {
    const vs_configuration *a = &from->configuration, *b = &to->configuration;
    vec3 turn = vec(0, 0, 0);
    double scale = body->max_radius / (first_axis(body) ? 1 : 2);
    for (int k = first_axis(body); k < 3; k++)
        turn = vec_step(turn, vec_cross(a->rotation.row[k], b->rotation.row[k]), scale);
    return (displacement){{vec_sub(b->position, a->position), turn}};
}

static double square_distance(const vs_body *body, const vs_string *string, size_t i, size_t j) {
    const vs_configuration *a = &string->at[i].configuration, *b = &string->at[j].configuration;
    double turned = 0;
    for (int k = first_axis(body); k < 3; k++)
        turned += vec_square(vec_sub(a->rotation.row[k], b->rotation.row[k]));
    return vec_square(vec_sub(a->position, b->position)) +
           turned * body->max_radius * body->max_radius / (first_axis(body) ? 1 : 2);
}

static vs_string_image moved(const vs_landscape *land, const vs_string_image *from, displacement by,
                             double times) {
    vs_string_image to = *from;
    vs_configuration *at = &to.configuration;
    double radius = body_of(land)->max_radius;
    at->position = vec_step(at->position, by.parts[0], times);
    if (radius > 0)
        at->rotation = vs_rotated_slightly(&at->rotation, vec_scale(by.parts[1], times / radius));
    to.energy = vs_energy_of(land, at);
    return to;
}

static displacement gradient_at(const vs_landscape *land, const vs_string_image *at) {
    double radius = body_of(land)->max_radius;
    displacement gradient;
    land->evaluate(land, &at->configuration, gradient.parts);
    gradient.parts[1] = vec_scale(gradient.parts[1], radius > 0 ? 1 / radius : 0);
    return gradient;
}

static displacement plus(displacement a, displacement b, double times) {
    return (displacement){
        {vec_step(a.parts[0], b.parts[0], times), vec_step(a.parts[1], b.parts[1], times)}};
}

/* Goes up to `most` against a direction, along which the energy rises by `slope` per Å. A trial
 * step gives the curvature, and the step then goes to the lowest point of that parabola. */
static void step_against(const vs_landscape *land, vs_string_image *at, displacement direction,
                         double slope, double trial, double most) {
    double per_length = -1 / sqrt(dot(direction, direction));
    vs_string_image first = moved(land, at, direction, trial * per_length);
    double curvature = 2 * (first.energy - at->energy + slope * trial) / (trial * trial);
    double length = curvature * most > slope ? slope / curvature : most;
    vs_string_image second = moved(land, at, direction, length * per_length);
    if (first.energy < at->energy) *at = first;
    if (second.energy < at->energy) *at = second;
}

/* One step downhill at right angles to the tangent, which may be zero. */
static void descent_step(const vs_landscape *land, vs_string_image *at, displacement tangent) {
    displacement gradient = gradient_at(land, at);
    double gap = sqrt(dot(tangent, tangent)), rise = gap > 0 ? dot(gradient, tangent) / gap : 0;
    if (gap > 0) gradient = plus(gradient, tangent, -rise / gap);
    double steepness = sqrt(dot(gradient, gradient));
    if (!(steepness > 0 && isfinite(steepness))) return;
    /* On a slope, a longer step would swing the string past its valley, and so set it winding. */
    double most = VS_MIN(IMAGE_GAP / 2 * steepness / fabs(rise), MAX_STEP);
    step_against(land, at, gradient, steepness, most / 2, most);
}

/* A search for a minimum by conjugate gradients (Polak and Ribière 1969). It begins zeroed. */
typedef struct {
    displacement gradient, direction;
    displacement across; /* unless zero, the search keeps at right angles to it */
} conjugate_search;

/* Returns what the step has gained. */
static double conjugate_step(const vs_landscape *land, vs_string_image *at,
                             conjugate_search *search) {
    displacement gradient = gradient_at(land, at);
    const double gap = dot(search->across, search->across);
    if (gap > 0) gradient = plus(gradient, search->across, -dot(gradient, search->across) / gap);
    displacement direction = gradient;
    double before = at->energy, square = dot(search->gradient, search->gradient);
    double share = dot(gradient, plus(gradient, search->gradient, -1));
    if (square > 0 && share > 0) direction = plus(gradient, search->direction, share / square);
    if (!(dot(direction, gradient) > 0)) direction = gradient;
    double slope = dot(direction, gradient) / sqrt(dot(direction, direction));
    if (!(slope > 0 && isfinite(slope))) return 0;
    step_against(land, at, direction, slope, MAX_STEP / 4, 3 * MAX_STEP);
    *search = (conjugate_search){gradient, direction, search->across};
    return before - at->energy;
}

/* The splines put a minimum or a saddle slightly beside its place, which matters on a coarse grid
 * or in a flat well. This goes on downhill by direct sums, and returns what that gains. */
static double gain_by_sums(const vs_landscape *land, vs_configuration *place, displacement across) {
    vs_landscape summed = *land;
    summed.evaluate = vs_evaluate_by_sums;
    vs_string_image at = {*place, vs_energy_of(&summed, place)};
    conjugate_search search = {.across = across};
    const double before = at.energy;
    if (fabs(before - vs_energy_of(land, place)) < SLIGHT_ERROR) return 0;
    for (int step = 0; step < STEPS_BY_SUMS; step++)
        if (conjugate_step(&summed, &at, &search) < MIN_GAIN / 10) break;
    *place = at.configuration;
    return isfinite(before) ? before - at.energy : 0;
}

void vs_settle_minimum(const vs_landscape *land, vs_string_image *minimum) {
    minimum->energy -= gain_by_sums(land, &minimum->configuration, (displacement){0});
}

vs_string_image vs_minimise(const vs_landscape *land, const vs_basin *basin) {
    vs_configuration start = vs_grid_configuration(land, basin->minimum, (int3){{0}});
    vs_string_image at = {start, vs_energy_of(land, &start)};
    conjugate_search search = {0};
    for (int step = 0; step < MAX_SWEEPS; step++)
        if (conjugate_step(land, &at, &search) < MIN_GAIN / 20) break;
    return at;
}

/* Moves each image that is above `floor`. The tangent is taken toward the higher neighbour, which
 * keeps kinks from growing (Henkelman and Jónsson 2000). */
static void sweep(vs_string *string, const vs_landscape *land, double floor) {
    vs_string_image before = *string->at;
    for (size_t i = 1; i + 1 < string->count; i++) {
        vs_string_image here = string->at[i], *after = &string->at[i + 1];
        bool rises = here.energy > before.energy, goes_on = (after->energy > here.energy) == rises;
        if (here.energy > floor)
            descent_step(land, &string->at[i],
                         difference(body_of(land), goes_on && rises ? &here : &before,
                                    goes_on && !rises ? &here : after));
        before = here;
    }
}

/* A string begins and ends at minima of the grid, which in a tight channel can be higher than its
 * true saddles. The two ends of a cycle are images of one place, and so move alike. */
static void lower_ends(vs_string *string, const vs_landscape *land, double floor) {
    vs_string_image *ends[] = {string->at, string->at + string->count - 1};
    for (int k = 0; k < 2; k++)
        if (ends[k]->energy > floor) descent_step(land, ends[k], (displacement){0});
}

/* Leaves out stretches of up to `longest` images that lead back to where they began. From an image
 * that is far away, it takes several gaps to come near, and those are skipped. */
static void cut_loops(vs_string *string, const vs_body *body, size_t longest) {
    size_t kept = 0;
    double widest = IMAGE_GAP * IMAGE_GAP;
    for (size_t i = 1; i < string->count; i++) {
        double square = square_distance(body, string, i - 1, i);
        widest = VS_MAX(widest, square);
    }
    const double per_gap = 1 / sqrt(widest);
    for (size_t i = 0, next; i < string->count; i = VS_MAX(next, i + 1)) {
        string->at[kept++] = string->at[i];
        next = VS_MIN(i + longest, string->count - 1);
        for (double beyond; next > i + 1 && (beyond = sqrt(square_distance(body, string, i, next)) -
                                                      IMAGE_GAP) > 0;)
            next -= VS_MIN((size_t)(beyond * per_gap) + 1, next - i - 1);
    }
    string->count = kept;
}

/* Spaces the images evenly, and gives them their energies. `spare` is scratch space. */
static bool reparametrise(vs_string *string, const vs_landscape *land, vs_string *spare) {
    const vs_body *body = body_of(land);
    double length = 0, covered = 0;
    for (size_t i = 1; i < string->count; i++)
        length += sqrt(square_distance(body, string, i - 1, i));
    size_t gaps = (size_t)ceil(length / IMAGE_GAP);
    if (!vs_list_reserve(spare, gaps + 1)) return false;
    vs_string spaced = {spare->at, 0, spare->capacity};
    for (size_t i = 0; i + 1 < string->count; i++) {
        double gap = sqrt(square_distance(body, string, i, i + 1)), wanted;
        displacement ahead = difference(body, &string->at[i], &string->at[i + 1]);
        while (spaced.count < gaps &&
               (wanted = length * (double)spaced.count / (double)gaps - covered) < gap)
            spaced.at[spaced.count++] = moved(land, &string->at[i], ahead, wanted / gap);
        covered += gap;
    }
    spaced.at[spaced.count++] = moved(land, &string->at[string->count - 1], (displacement){0}, 0);
    *spare = *string;
    *string = spaced;
    return true;
}

/* A maximum lies between images, so it is taken from the parabola through three. -INFINITY unless
 * the middle one is the highest. */
static double top_of_parabola(double before, double middle, double after) {
    double behind = middle - before, ahead = middle - after;
    if (!(behind > 0 && ahead >= 0)) return -INFINITY;
    return middle + (behind - ahead) * (behind - ahead) / (behind + ahead) / 8;
}

static double peak_at(const vs_string *string, size_t i) {
    const vs_string_image *image = &string->at[i];
    if (!i || i + 1 == string->count) return image->energy;
    return top_of_parabola(image[-1].energy, image->energy, image[1].energy);
}

static double highest_energy(const vs_string *string) {
    double highest = -INFINITY;
    for (size_t i = 0; i < string->count; i++) highest = fmax(highest, peak_at(string, i));
    return highest;
}

/* -INFINITY past the string's ends. */
static double summed_at(const vs_string *string, const vs_landscape *land, ptrdiff_t i) {
    if (i < 0 || (size_t)i >= string->count) return -INFINITY;
    return vs_summed_energy_of(land, &string->at[i].configuration).whole;
}

/* Climbs along the string from an image to the nearest peak of the direct sums. */
static double summed_peak_near(const vs_string *string, const vs_landscape *land, ptrdiff_t i,
                               bool settles) {
    double behind = summed_at(string, land, i - 1), here = summed_at(string, land, i);
    double ahead = summed_at(string, land, i + 1);
    ptrdiff_t step = behind > ahead ? -1 : 1;
    double lower = fmin(behind, ahead);
    ahead = fmax(behind, ahead);
    behind = lower;
    while (ahead > here) {
        behind = here;
        here = ahead;
        i += step;
        ahead = summed_at(string, land, i + step);
    }
    if (!isfinite(behind + ahead)) return here;
    const double peak = fmax(here, top_of_parabola(behind, here, ahead));
    vs_configuration place = string->at[i].configuration;
    const displacement tangent = difference(body_of(land), &string->at[i - 1], &string->at[i + 1]);
    /* A larger gain would not be the splines' error, but a plane that is tilted toward a well. */
    const double gain = settles ? gain_by_sums(land, &place, tangent) : 0;
    return gain < SPLINE_ERROR ? peak - gain : peak;
}

/* How much higher the string's top is by direct sums than by the splines. If it `settles`, it is
 * also moved sideways to where the sums have it. */
static double error_of_top(const vs_string *string, const vs_landscape *land, double top,
                           bool settles) {
    double highest = -INFINITY;
    for (size_t i = 0; i < string->count; i++)
        if (peak_at(string, i) > top - SPLINE_ERROR)
            highest = fmax(highest, summed_peak_near(string, land, (ptrdiff_t)i, settles));
    return isfinite(highest) ? highest - top : 0;
}

/* Any path nearby crosses the plane that stands across the string at its highest image. So none is
 * under `height` if the minimum in that plane is not. A tilted plane only makes this false. */
static bool stays_above(const vs_string *string, const vs_landscape *land, double height) {
    size_t top = 0;
    for (size_t i = 1; i < string->count; i++)
        if (string->at[i].energy > string->at[top].energy) top = i;
    if (!top || top + 1 == string->count) return false;
    vs_string_image at = string->at[top];
    displacement normal = difference(body_of(land), &string->at[top - 1], &string->at[top + 1]);
    for (int step = 0; step < STEPS_IN_PLANE && at.energy >= height; step++) {
        double before = at.energy;
        descent_step(land, &at, normal);
        double gain = before - at.energy;
        if (gain < MIN_GAIN / 4 && at.energy - MAX_SWEEPS * gain >= height) return true;
    }
    return false;
}

static bool refine(const vs_basin_graph *graph, const vs_graph_path *path, double low_enough,
                   double too_high, double *barrier) {
    const vs_landscape *land = graph->land;
    vs_string string = {0}, spare = {0};
    bool done = vs_string_add_path(&string, graph, path, &(int3){{0}});
    double lowest = INFINITY, error = 0; /* the lowest top so far, by the splines */
    for (int sweeps = 0, idle = 0; (done = done && reparametrise(&string, land, &spare));
         sweeps++) {
        double now = highest_energy(&string);
        idle = now < lowest - MIN_GAIN ? 0 : idle + 1;
        lowest = fmin(lowest, now);
        bool has_ended = idle == MAX_IDLE_SWEEPS || sweeps == MAX_SWEEPS;
        if (has_ended || vs_corrected(land, lowest, error) < low_enough)
            error = error_of_top(&string, land, now, has_ended && isinf(too_high));
        if (has_ended || vs_corrected(land, lowest, error) < low_enough) break;
        if (sweeps && stays_above(&string, land, too_high - error)) break;
        sweep(&string, land, now - NEAR_THE_TOP - 0.1 * fabs(now));
        lower_ends(&string, land, now - WELL_UNDER);
        cut_loops(&string, body_of(land), LONGEST_LOOP);
    }
    *barrier = vs_corrected(land, lowest, error);
    free(string.at);
    free(spare.at);
    return done;
}

/* The stretch of a path from its `first` half-edge to the next basin that is under `level`. */
static vs_graph_path stretch_from(const vs_basin_graph *graph, const vs_graph_path *path,
                                  size_t first, vs_level level, vs_level *highest) {
    vs_graph_path stretch = {vs_edge_origin(graph, path->edges.at[first]),
                             {.at = path->edges.at + first}};
    *highest = INT32_MIN;
    for (bool ended = false; !ended && first + stretch.edges.count < path->edges.count;) {
        uint32_t edge = stretch.edges.at[stretch.edges.count++];
        *highest = VS_MAX(*highest, graph->saddles.at[edge / 2].level);
        ended = graph->basins.at[vs_edge_target(graph, edge)].level < level;
    }
    return stretch;
}

/* Refines the stretches between the basins under `level` one by one: first those that hold the
 * path's `top` saddle, and the others until they are under that. */
static bool refine_stretches(const vs_basin_graph *graph, const vs_graph_path *path, vs_level top,
                             vs_level level, double low_enough, double *barrier) {
    *barrier = -INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t first = 0; first < path->edges.count;) {
            vs_level highest;
            vs_graph_path stretch = stretch_from(graph, path, first, level, &highest);
            first += stretch.edges.count;
            if ((highest < top) != pass || vs_kt_of(highest) < *barrier - NEAR_THE_TOP) continue;
            double found;
            if (!refine(graph, &stretch, fmax(low_enough, *barrier), INFINITY, &found))
                return false;
            *barrier = fmax(*barrier, found);
        }
    }
    return true;
}

/* A basin that is well under the barrier can stay where it is. If the barrier comes out lower than
 * was expected, such a basin may have held it up, and fewer stay in the next try. */
bool vs_refine_saddle(const vs_basin_graph *graph, const vs_graph_path *path, double low_enough,
                      double *barrier) {
    if (!path->edges.count) return refine(graph, path, low_enough, INFINITY, barrier);
    vs_level top;
    stretch_from(graph, path, 0, INT32_MIN, &top);
    double fixed_under = vs_lowest_off_grid(graph->land, vs_kt_of(top)) - WELL_UNDER;
    for (;; fixed_under = *barrier - 2 * WELL_UNDER) {
        vs_level level = vs_level_of(graph->land, fixed_under);
        if (!refine_stretches(graph, path, top, level, low_enough, barrier)) return false;
        if (*barrier < low_enough || !(*barrier < fixed_under + WELL_UNDER / 2)) return true;
    }
}

/* A basin under the height can stay where it is, so the stretches between such basins are tried one
 * by one, until one fails. */
bool vs_try_under(const vs_basin_graph *graph, const vs_graph_path *path, double height,
                  double *barrier) {
    vs_level level = vs_level_of(graph->land, height), highest;
    *barrier = -INFINITY;
    for (size_t first = 0; first < path->edges.count && *barrier < height;) {
        vs_graph_path stretch = stretch_from(graph, path, first, level, &highest);
        double top = vs_kt_of(highest);
        if (highest >= level && !refine(graph, &stretch, height, height, &top)) return false;
        *barrier = top < height ? fmax(*barrier, top) : INFINITY;
        first += stretch.edges.count;
    }
    return true;
}

void vs_correct_image(const vs_landscape *land, vs_string_image *image) {
    double summed = vs_summed_energy_of(land, &image->configuration).whole;
    image->energy = vs_corrected(land, image->energy, summed - image->energy);
}

bool vs_relax_string(vs_string *string, const vs_landscape *land) {
    vs_string spare = {0};
    bool done = reparametrise(string, land, &spare);
    for (int sweeps = 0; done && sweeps < SWEEPS_TO_SHOW; sweeps++) {
        sweep(string, land, -INFINITY);
        cut_loops(string, body_of(land), sweeps % 10 ? LONGEST_LOOP : string->count);
        done = reparametrise(string, land, &spare);
    }
    for (size_t i = 0; done && i < string->count; i++) vs_correct_image(land, &string->at[i]);
    free(spare.at);
    return done;
}
