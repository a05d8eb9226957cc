#include "landscape/saddle_search.h"

#include "landscape/normal_modes.h"

#define TRUST_RADIUS 0.15 /* Å; no step along one eigenvector is longer */
#define MAX_STEPS 24
#define MAX_STEPS_OFF_RIDGE 2
#define CONVERGED 0.0005   /* kT that are still to be gained */
#define TIMES_FORESEEN 4.0 /* the splines' curvatures may be too large by so much */
#define LOWER_BY 0.02      /* kT, for a saddle point beside the first to count as another */

/* -1 if the direction is zero. */
static int mode_most_like(const vs_normal_modes *m, vs_body_move direction) {
    int best = -1;
    double most = 0;
    for (int k = 0; k < m->count; k++) {
        const double overlap = fabs(vs_move_dot(direction, m->modes[k]));
        if (overlap > most) best = k;
        most = VS_MAX(most, overlap);
    }
    return best;
}

/* Newton's step near a minimum, and elsewhere the trust radius downhill. */
static double step_down(double slope, double curvature) {
    const double bound = slope / TRUST_RADIUS;
    const double step =
        2 * fabs(slope) / (curvature + sqrt(curvature * curvature + 4 * bound * bound));
    return copysign(step < TRUST_RADIUS ? step : TRUST_RADIUS, -slope);
}

/* A step toward the saddle point, which goes up along the mode `uphill`. */
typedef struct {
    vs_body_move move;
    double left; /* the foreseen change of energy, with every mode's part counted as positive */
} saddle_step;

static saddle_step step_toward(const vs_normal_modes *m, int uphill, vs_body_move gradient) {
    saddle_step step = {0};
    for (int k = 0; k < m->count; k++) {
        const double sign = k == uphill ? -1 : 1, curvature = sign * m->curvatures[k];
        const double slope = vs_move_dot(gradient, m->modes[k]);
        step.move = vs_move_plus(step.move, m->modes[k], step_down(sign * slope, curvature));
        step.left += curvature > 0 ? slope * slope / (2 * curvature) : INFINITY;
    }
    return step;
}

bool vs_find_saddle(const vs_landscape *land, vs_saddle_point *saddle, double reach) {
    vs_string_image *at = &saddle->at;
    for (int steps = 0, off_ridge = 0; steps < MAX_STEPS; steps++) {
        vs_normal_modes m;
        at->energy = vs_find_modes(land, &at->configuration, VS_FORWARD_DIFFERENCES, &m);
        if (!isfinite(at->energy)) break;
        const int uphill = mode_most_like(&m, saddle->across);
        if (uphill >= 0 && !(m.curvatures[uphill] < 0) && ++off_ridge > MAX_STEPS_OFF_RIDGE) break;
        if (uphill >= 0) saddle->across = m.modes[uphill];
        const saddle_step step = step_toward(&m, uphill, m.gradient);
        if (step.left < CONVERGED) return true;
        if ((reach -= sqrt(vs_move_dot(step.move, step.move))) < 0) break;
        at->configuration = vs_moved(land, &at->configuration, step.move, 1);
    }
    return false;
}

double vs_lowest_by_sums(const vs_landscape *land, const vs_saddle_point *saddle) {
    const vs_configuration *at = &saddle->at.configuration;
    const vs_landscape summed = vs_summed_landscape(land, -INFINITY);
    vs_normal_modes m;
    vs_body_move gradient;
    vs_find_modes(land, at, VS_FORWARD_DIFFERENCES, &m);
    const double energy = vs_gradient_at(&summed, at, &gradient);
    return energy -
           TIMES_FORESEEN * step_toward(&m, mode_most_like(&m, saddle->across), gradient).left;
}

bool vs_find_lower_saddle(const vs_landscape *land, vs_saddle_point *saddle) {
    const vs_saddle_point first = *saddle;
    vs_normal_modes m;
    const double energy = vs_find_modes(land, &first.at.configuration, VS_FORWARD_DIFFERENCES, &m);
    const int uphill = mode_most_like(&m, first.across);
    double lowest = energy - LOWER_BY;
    for (int k = 0; k < 2 * m.count && uphill >= 0; k++) {
        if (k / 2 == uphill) continue;
        vs_saddle_point other = first;
        other.at.configuration = vs_start_beside(land, &first.at.configuration, &m, k);
        if (!vs_find_saddle(land, &other, 2 * VS_BESIDE) || other.at.energy >= lowest) continue;
        lowest = other.at.energy;
        *saddle = other;
    }
    return lowest < energy - LOWER_BY;
}
