#include "hardbody/local_planner.h"

#include "math/rotation.h"

#define FREE_STEP 0.3   /* Å, where no framework atom is near */
#define KEPT_GAP 0.02F  /* Å that a drag keeps from the framework where it can */
#define KEPT_SHARE 0.8F /* the share of a narrower gap that a step leaves */
#define ROUNDING 1e-5   /* Å; the neighbour list is in single precision */
#define RISE 0.08       /* Å that an ascent tries to gain in a step */
#define MIN_GAP 0.01    /* Å to aim for in resolving an overlap */
#define MAX_OVERLAP_STEPS 30
#define FITTING_POWER 2e-3 /* Å²; a gap that is clear of rounding and of a sphere's ties */
/* If a step cannot gain this share of an overlap, the molecule does not fit. */
#define LEAST_SHARE 0.02
#define AMPLE_GAP 0.25 /* Å, at which the grid has configurations all round */
#define HALVINGS 4
#define TOLERANCE (VS_PLANNER_STEP / 500) /* of a projection */

static double length_of(const vs_displacement *motion) {
    double square = 0;
    for (int k = 0; k < VS_FREEDOMS; k++) square += motion->at[k] * motion->at[k];
    return sqrt(square);
}

/* How far each degree of freedom moves an atom in a direction: a row of the Jacobian. */
static vs_displacement effect_on(const vs_local_planner *p, size_t atom, vec3 direction) {
    const vs_body *body = p->body;
    vec3 torque =
        vs_along_axes(vec_cross(vec_sub(p->atoms[atom], p->configuration.position), direction),
                      &p->configuration.rotation);
    vs_displacement effect = {{0}};
    for (int k = 0; k < 3; k++) {
        effect.at[VS_SHIFT + k] = direction.at[k];
        effect.at[VS_ROTATE + k] = torque.at[k] * vs_turn_scale(body, k);
    }
    for (size_t j = 0; j < body->joint_count; j++)
        effect.at[VS_FLEX + j] = vs_effect_of_joint(p, j, atom, direction);
    return effect;
}

void vs_planner_place(vs_local_planner *planner, const vs_configuration *configuration) {
    planner->configuration = *configuration;
    vs_place_atoms(planner->body, configuration, planner->atoms, planner->hinges);
    for (size_t i = 0; i < planner->body->count; i++)
        planner->bins[i] = vs_bin_at(planner->neighbours, planner->atoms[i]);
    for (size_t i = 0; i < planner->body->count; i++)
        planner->powers[i] =
            vs_power_in(planner->neighbours, &planner->bins[i], planner->body->sites[i].radius);
}

/* A segment misses a ball if it is shorter than the tangents from its two ends together, and a
 * tangent's length is the root of the power. The atoms move on arcs, which costs some power. */
static bool move_is_free(const vs_local_planner *from, const vs_local_planner *to) {
    const vs_body *body = from->body;
    double angle = vs_rotation_angle(&from->configuration.rotation, &to->configuration.rotation);
    for (size_t j = 0; j < body->joint_count; j++)
        angle += fabs(from->configuration.angles[j] - to->configuration.angles[j]);
    double sagitta = (body->joint_count ? 2 : 1) * body->max_radius * angle * angle / 8 + ROUNDING;
    for (size_t i = 0; i < body->count; i++) {
        double lost =
            vs_power_to_move(0, sagitta, from->neighbours->largest + body->sites[i].radius);
        if (from->powers[i] <= lost || to->powers[i] <= lost ||
            sqrt(from->powers[i] - lost) + sqrt(to->powers[i] - lost) <=
                vec_distance(from->atoms[i], to->atoms[i]))
            return false;
    }
    return true;
}

static bool try_move(const vs_local_planner *from, const vs_configuration *to,
                     vs_local_planner *end) {
    end->neighbours = from->neighbours;
    end->body = from->body;
    vs_planner_place(end, to);
    return move_is_free(from, end);
}

bool vs_planner_reaches(const vs_local_planner *planner, const vs_configuration *configuration) {
    vs_local_planner there;
    return try_move(planner, configuration, &there);
}

static vs_configuration moved(const vs_local_planner *p, const vs_displacement *by, double share) {
    const vs_body *body = p->body;
    vs_configuration configuration = p->configuration;
    vec3 about;
    for (int k = 0; k < 3; k++) {
        configuration.position.at[k] += share * by->at[VS_SHIFT + k];
        about.at[k] = share * by->at[VS_ROTATE + k] * vs_turn_scale(body, k);
    }
    configuration.rotation =
        vs_rotated_slightly(&configuration.rotation, vec_times(about, &configuration.rotation));
    for (size_t j = 0; j < body->joint_count; j++) {
        const vs_joint *joint = &body->joints[j];
        double *angle = &configuration.angles[j];
        *angle += share * by->at[VS_FLEX + j] * vs_per_length(body->lever_arms[j]);
        if (!vs_turns_freely(joint)) *angle = fmin(fmax(*angle, joint->low), joint->high);
    }
    return configuration;
}

static void move_to(vs_local_planner *planner, const vs_local_planner *next) {
    planner->configuration = next->configuration;
    for (size_t i = 0; i < planner->body->count; i++) {
        planner->atoms[i] = next->atoms[i];
        planner->bins[i] = next->bins[i];
        planner->powers[i] = next->powers[i];
    }
    for (size_t j = 0; j < planner->body->joint_count; j++) planner->hinges[j] = next->hinges[j];
}

static double least_power(const vs_local_planner *planner) {
    double least = INFINITY;
    for (size_t i = 0; i < planner->body->count; i++) least = VS_MIN(least, planner->powers[i]);
    return least;
}

double vs_planner_drag(vs_local_planner *planner, size_t atom, vec3 direction) {
    vs_displacement step = effect_on(planner, atom, direction);
    const bool is_free = least_power(planner) >= planner->neighbours->max_power;
    double scale = (is_free ? FREE_STEP : VS_PLANNER_STEP) / length_of(&step), share = 1;
    for (int k = 0; k < VS_FREEDOMS; k++) step.at[k] *= scale;
    vs_contacts contacts;
    vs_find_contacts(planner, &contacts);
    for (size_t i = 0; i < contacts.with_framework; i++)
        contacts.least[i] = VS_MIN(KEPT_GAP, KEPT_SHARE * contacts.gaps[i]) - contacts.gaps[i];
    vs_project_motion(&step, &contacts, TOLERANCE);
    vs_local_planner next;
    for (int halving = 0; halving < HALVINGS; halving++, share /= 2) {
        vs_configuration configuration = moved(planner, &step, share);
        if (!try_move(planner, &configuration, &next)) continue;
        move_to(planner, &next);
        return share * length_of(&step) / VS_PLANNER_STEP;
    }
    return 0;
}

/* A step toward where the narrowest gap is wider by `rise`. False if the contacts allow none. */
static bool push_out(const vs_local_planner *planner, vs_contacts *contacts, double rise,
                     vs_configuration *pushed) {
    for (size_t i = 0; i < contacts->with_framework; i++)
        contacts->least[i] = (float)(contacts->least_gap + rise) - contacts->gaps[i];
    vs_displacement step = {{0}};
    if (!vs_project_motion(&step, contacts, fmin(TOLERANCE, rise / 10))) return false;
    *pushed = moved(planner, &step, fmin(1, VS_PLANNER_STEP / length_of(&step)));
    return true;
}

bool vs_planner_ascend(vs_local_planner *planner) {
    vs_contacts contacts;
    vs_find_contacts(planner, &contacts);
    double gap = contacts.least_gap, rise = RISE;
    vs_local_planner next;
    for (int halving = 0; halving < HALVINGS && gap < AMPLE_GAP; halving++, rise /= 3) {
        vs_configuration configuration;
        if (!push_out(planner, &contacts, rise, &configuration) ||
            !try_move(planner, &configuration, &next))
            continue;
        if (least_power(&next) <= 1.02 * least_power(planner)) continue;
        move_to(planner, &next);
        return true;
    }
    return false;
}

/* Takes out of each contact the part that would move the held atom along its normal. */
static void hold(const vs_local_planner *planner, const vs_held_atom *held, vs_contacts *contacts) {
    const vs_displacement along = effect_on(planner, held->atom, held->normal);
    const double per_square = 1 / (length_of(&along) * length_of(&along));
    for (size_t i = 0; i < contacts->count; i++) {
        double part = 0;
        for (int k = 0; k < contacts->freedoms; k++) part += contacts->normals[k][i] * along.at[k];
        for (int k = 0; k < contacts->freedoms; k++)
            contacts->normals[k][i] -= (float)(part * per_square * along.at[k]);
    }
}

/* Where there is no room for the gap that is aimed at, the pushes contradict each other. So a step
 * that gains nothing is taken back, and the next aims lower. */
bool vs_planner_resolve_overlap(vs_local_planner *planner, const vs_held_atom *held) {
    const double radii = planner->neighbours->largest;
    double share = 1;
    vs_local_planner next;
    next.neighbours = planner->neighbours;
    next.body = planner->body;
    for (int i = 0;
         i < MAX_OVERLAP_STEPS && least_power(planner) < FITTING_POWER && share > LEAST_SHARE;
         i++) {
        vs_contacts contacts;
        vs_find_contacts(planner, &contacts);
        const double gap = contacts.least_gap;
        if (held) hold(planner, held, &contacts);
        const double rise = share * VS_MIN(MIN_GAP - gap, VS_PLANNER_STEP);
        vs_configuration configuration;
        if (!push_out(planner, &contacts, rise, &configuration)) {
            share /= 2;
            continue;
        }
        vs_planner_place(&next, &configuration);
        const double gain = least_power(&next) - least_power(planner);
        if (gain > 0) move_to(planner, &next);
        if (gain < rise * radii) share /= 2;
    }
    return least_power(planner) >= FITTING_POWER;
}
