#include "landscape/descent.h"

#define MAX_STEP 0.1 /* Å */
#define MAX_STEPS 80
#define ROUGH_STEPS 4
#define STEPS_BY_SUMS 24
#define STEPS_TO_LOOK_AROUND 4
/* In kT. Where the landscape is flat, the saddle that the grid keeps of two basins can lie several
 * steps from the path, but is then hardly higher. High on a wall, the splines' error comes on top.
 */
#define SLACK_FOR_ONE_SITE 0.2
#define SLACK_FOR_MOLECULE 0.5
/* The grid's saddle can also lie up the side of a tight window, where one step takes away most of
 * its excess but not this share. Only barriers above the energy of the gas are that tight. */
#define SHARE_LEFT 0.25

/* Goes up to `most` against a direction, along which the energy rises by `slope` per Å. A trial
 * step gives the curvature, and the step then goes to the lowest point of that parabola. */
static void step_against(const vs_landscape *land, vs_string_image *at, vs_body_move direction,
                         double slope, double trial, double most) {
    double per_length = -1 / sqrt(vs_move_dot(direction, direction));
    vs_string_image first = vs_moved_image(land, at, direction, trial * per_length);
    double curvature = 2 * (first.energy - at->energy + slope * trial) / (trial * trial);
    double length = curvature * most > slope ? slope / curvature : most;
    vs_string_image second = vs_moved_image(land, at, direction, length * per_length);
    if (first.energy < at->energy) *at = first;
    if (second.energy < at->energy) *at = second;
}

void vs_descent_step(const vs_landscape *land, vs_string_image *at, vs_body_move tangent) {
    vs_body_move gradient;
    vs_gradient_at(land, &at->configuration, &gradient);
    double gap = sqrt(vs_move_dot(tangent, tangent)),
           rise = gap > 0 ? vs_move_dot(gradient, tangent) / gap : 0;
    if (gap > 0) gradient = vs_move_plus(gradient, tangent, -rise / gap);
    double steepness = sqrt(vs_move_dot(gradient, gradient));
    if (!(steepness > 0 && isfinite(steepness))) return;
    /* On a slope, a longer step would swing the string past its valley, and so set it winding. */
    double most = VS_MIN(land->image_gap / 2 * steepness / fabs(rise), MAX_STEP);
    step_against(land, at, gradient, steepness, most / 2, most);
}

static bool falls_under(const vs_landscape *land, vs_grid_config from, double height) {
    const double step = vs_longest_move(&land->layout) / STEPS_TO_LOOK_AROUND;
    vs_string_image at = {.configuration = vs_grid_configuration(land, from, (int3){{0}})};
    for (int steps = 0; steps < STEPS_TO_LOOK_AROUND; steps++) {
        vs_body_move gradient;
        at.energy = vs_gradient_at(land, &at.configuration, &gradient);
        const double slope = sqrt(vs_move_dot(gradient, gradient));
        if (at.energy < height || !(slope > 0 && isfinite(slope))) break;
        /* A wall only gets less steep on the way down. */
        if (at.energy - slope * step * (STEPS_TO_LOOK_AROUND - steps) > height) break;
        step_against(land, &at, gradient, slope, step / 2, step);
    }
    return at.energy < height;
}

bool vs_is_near_height(const vs_landscape *land, const vs_saddle *saddle, double height) {
    height += (land->grid.sites == 1 ? SLACK_FOR_ONE_SITE : SLACK_FOR_MOLECULE) +
              (vs_spline_error(land, height) - vs_spline_error(land, 0));
    height += SHARE_LEFT * fmax(fmin(vs_kt_of(saddle->level) - height, height), 0);
    return vs_kt_of(saddle->level) < height || (falls_under(land, saddle->sides[0], height) &&
                                                falls_under(land, saddle->sides[1], height));
}

/* A search for a minimum by conjugate gradients (Polak and Ribière 1969). It begins zeroed. */
typedef struct {
    vs_body_move gradient, direction;
} conjugate_search;

/* Returns what the step has gained. */
static double conjugate_step(const vs_landscape *land, vs_string_image *at,
                             conjugate_search *search) {
    vs_body_move gradient;
    vs_gradient_at(land, &at->configuration, &gradient);
    vs_body_move direction = gradient;
    double before = at->energy, square = vs_move_dot(search->gradient, search->gradient);
    double share = vs_move_dot(gradient, vs_move_plus(gradient, search->gradient, -1));
    if (square > 0 && share > 0)
        direction = vs_move_plus(gradient, search->direction, share / square);
    if (!(vs_move_dot(direction, gradient) > 0)) direction = gradient;
    double slope = vs_move_dot(direction, gradient) / sqrt(vs_move_dot(direction, direction));
    if (!(slope > 0 && isfinite(slope))) return 0;
    step_against(land, at, direction, slope, MAX_STEP / 4, 3 * MAX_STEP);
    *search = (conjugate_search){gradient, direction};
    return before - at->energy;
}

static vs_string_image minimise(const vs_landscape *land, vs_configuration start, int steps) {
    vs_string_image at = {start, vs_energy_of(land, &start)};
    conjugate_search search = {0};
    for (int step = 0; step < steps; step++)
        if (conjugate_step(land, &at, &search) < VS_MIN_GAIN / 20) break;
    return at;
}

vs_string_image vs_minimise_from(const vs_landscape *land, vs_configuration start) {
    return minimise(land, start, MAX_STEPS);
}

vs_string_image vs_minimise(const vs_landscape *land, const vs_basin *basin) {
    return vs_minimise_from(land, vs_grid_configuration(land, basin->minimum, (int3){{0}}));
}

vs_string_image vs_minimise_roughly(const vs_landscape *land, const vs_basin *basin) {
    return minimise(land, vs_grid_configuration(land, basin->minimum, (int3){{0}}), ROUGH_STEPS);
}

void vs_correct_image(const vs_landscape *land, vs_string_image *image) {
    const double threshold = vs_kt_of(land->grid.threshold);
    const double summed = vs_summed_energy_of(land, &image->configuration).whole;
    if (image->energy >= threshold || summed < threshold) image->energy = summed;
}

void vs_settle_minimum(const vs_landscape *land, vs_string_image *minimum) {
    const vs_landscape summed = vs_summed_landscape(land, -INFINITY);
    conjugate_search search = {0};
    for (int step = 0; step < STEPS_BY_SUMS; step++)
        if (conjugate_step(&summed, minimum, &search) < VS_MIN_GAIN / 10) break;
}
