#include "hardbody/local_planner.h"

#include <assert.h>

#include "math/rotation.h"

#define FREE_STEP 0.3      /* Å, where no framework atom is near */
#define CONTACT_RANGE 0.35 /* Å; an atom that is farther off cannot be reached in a step */
#define KEPT_GAP 0.02      /* Å that a drag keeps from the framework where it can */
#define KEPT_SHARE 0.8     /* the share of a narrower gap that a step leaves */
#define ROUNDING 1e-5      /* Å; the neighbour list is in single precision */
#define RISE 0.08          /* Å that an ascent tries to gain in a step */
#define MIN_GAP 0.01       /* Å to aim for in resolving an overlap */
#define MAX_OVERLAP_STEPS 30
#define FITTING_POWER 2e-3 /* Å²; a gap that is clear of rounding and of a sphere's ties */
/* If a step cannot gain this share of an overlap, the molecule does not fit. */
#define LEAST_SHARE 0.02
#define AMPLE_GAP 0.25 /* Å, at which the grid has configurations all round */
#define MAX_CONTACTS 48
#define SWEEPS 24
#define HALVINGS 4

/* A shift, a rotation about the body's axes, and the joints, scaled to move atoms about as far. */
enum { SHIFT = 0, ROTATE = 3, FLEX = 6, FREEDOMS = FLEX + VS_MAX_JOINTS };

static_assert(FREEDOMS % 2 == 0, "product() takes them in pairs");
static_assert(MAX_CONTACTS <= 64, "project() has a bit for each");

typedef struct {
    double at[FREEDOMS];
} motion;

/* Allows the motions whose product with `normal` is at least `least`. */
typedef struct {
    motion normal;
    double least, per_square; /* one over the square of the normal */
    double gap;               /* to a framework atom; infinite for the end of a joint's range */
} contact;

static double product(const motion *a, const motion *b) {
    double even = 0, odd = 0;
    for (int k = 0; k < FREEDOMS; k += 2) {
        even += a->at[k] * b->at[k];
        odd += a->at[k + 1] * b->at[k + 1];
    }
    return even + odd;
}

static double per_length(double arm) { return 1.4 / VS_MAX(arm, 1); }

static double turn_scale(const vs_body *body, int axis) {
    return per_length(axis == 2 ? body->axial_radius : body->max_radius);
}

/* How far each degree of freedom moves an atom in a direction: a row of the Jacobian. */
static motion effect_on(const vs_local_planner *p, size_t atom, vec3 direction) {
    const vs_body *body = p->body;
    vec3 torque =
        vs_along_axes(vec_cross(vec_sub(p->atoms[atom], p->configuration.position), direction),
                      &p->configuration.rotation);
    motion effect = {{0}};
    for (int k = 0; k < 3; k++) {
        effect.at[SHIFT + k] = direction.at[k];
        effect.at[ROTATE + k] = torque.at[k] * turn_scale(body, k);
    }
    for (size_t j = 0; j < body->joint_count; j++) {
        vec3 velocity = vec_cross(p->hinges[j].axis, vec_sub(p->atoms[atom], p->hinges[j].pivot));
        if (body->joints[j].moves >> atom & 1)
            effect.at[FLEX + j] = vec_dot(velocity, direction) * per_length(body->lever_arms[j]);
    }
    return effect;
}

void vs_planner_place(vs_local_planner *planner, const vs_configuration *configuration) {
    planner->configuration = *configuration;
    vs_place_atoms(planner->body, configuration, planner->atoms, planner->hinges);
    for (size_t i = 0; i < planner->body->count; i++)
        planner->powers[i] =
            vs_power_at(planner->neighbours, planner->atoms[i], planner->body->sites[i].radius);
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

static size_t find_contacts(const vs_local_planner *p, contact *contacts) {
    const vs_body *body = p->body;
    size_t count = 0;
    for (size_t j = 0; j < body->joint_count; j++) {
        const vs_joint *joint = &body->joints[j];
        for (int side = -1; side <= 1 && !vs_turns_freely(joint); side += 2) {
            double left =
                side * ((side > 0 ? joint->low : joint->high) - p->configuration.angles[j]);
            contacts[count] = (contact){
                .per_square = 1, .gap = INFINITY, .least = left / per_length(body->lever_arms[j])};
            contacts[count++].normal.at[FLEX + j] = side;
        }
    }
    for (size_t i = 0; i < body->count; i++) {
        if (p->powers[i] >= p->neighbours->max_power) continue;
        vs_bin view = vs_bin_at(p->neighbours, p->atoms[i]);
        for (const vs_float4 *atom = view.begin; atom < view.end; atom++) {
            vec3 away = vs_from_neighbour(&view, atom);
            double radii = atom->w + body->sites[i].radius, square = vec_square(away);
            if (square > (radii + CONTACT_RANGE) * (radii + CONTACT_RANGE)) continue;
            if (square == 0 || count == MAX_CONTACTS) continue;
            double distance = sqrt(square), gap = distance - radii;
            motion normal = effect_on(p, i, vec_scale(away, 1 / distance));
            contacts[count++] = (contact){normal, VS_MIN(KEPT_GAP, KEPT_SHARE * gap) - gap,
                                          1 / product(&normal, &normal), gap};
        }
    }
    return count;
}

/* Projects a motion onto those that the contacts allow, by Hildreth's method (1957). Few contacts
 * ever push, so the sweeps update only the violations, and the motion is summed at the end. */
static void project(motion *wanted, const contact *c, size_t count) {
    double violations[MAX_CONTACTS], forces[MAX_CONTACTS];
    double couplings[MAX_CONTACTS][MAX_CONTACTS]; /* by a unit of the first's force */
    uint64_t pushed = 0;
    for (size_t i = 0; i < count; i++) {
        violations[i] = (c[i].least - product(&c[i].normal, wanted)) * c[i].per_square;
        forces[i] = 0;
    }
    double largest = INFINITY;
    for (int sweep = 0; sweep < SWEEPS && largest >= VS_PLANNER_STEP / 500; sweep++) {
        largest = 0;
        for (size_t i = 0; i < count; i++) {
            double more = VS_MAX(violations[i], -forces[i]);
            if (more == 0) continue;
            for (size_t k = 0; !(pushed >> i & 1) && k < count; k++)
                couplings[i][k] = product(&c[i].normal, &c[k].normal) * c[k].per_square;
            pushed |= (uint64_t)1 << i;
            forces[i] += more;
            for (size_t k = 0; k < count; k++) violations[k] -= more * couplings[i][k];
            largest = VS_MAX(largest, fabs(more));
        }
    }
    for (size_t i = 0; i < count; i++)
        for (int k = 0; forces[i] > 0 && k < FREEDOMS; k++)
            wanted->at[k] += forces[i] * c[i].normal.at[k];
}

static vs_configuration moved(const vs_local_planner *p, const motion *by, double share) {
    const vs_body *body = p->body;
    vs_configuration configuration = p->configuration;
    vec3 about;
    for (int k = 0; k < 3; k++) {
        configuration.position.at[k] += share * by->at[SHIFT + k];
        about.at[k] = share * by->at[ROTATE + k] * turn_scale(body, k);
    }
    configuration.rotation =
        vs_rotated(&configuration.rotation, vec_times(about, &configuration.rotation));
    for (size_t j = 0; j < body->joint_count; j++) {
        const vs_joint *joint = &body->joints[j];
        double *angle = &configuration.angles[j];
        *angle += share * by->at[FLEX + j] * per_length(body->lever_arms[j]);
        if (!vs_turns_freely(joint)) *angle = fmin(fmax(*angle, joint->low), joint->high);
    }
    return configuration;
}

static void move_to(vs_local_planner *planner, const vs_local_planner *next) {
    planner->configuration = next->configuration;
    memcpy(planner->atoms, next->atoms, planner->body->count * sizeof *next->atoms);
    memcpy(planner->powers, next->powers, planner->body->count * sizeof *next->powers);
    memcpy(planner->hinges, next->hinges, planner->body->joint_count * sizeof *next->hinges);
}

static double least_power(const vs_local_planner *planner) {
    double least = INFINITY;
    for (size_t i = 0; i < planner->body->count; i++) least = VS_MIN(least, planner->powers[i]);
    return least;
}

double vs_planner_drag(vs_local_planner *planner, size_t atom, vec3 direction) {
    contact contacts[MAX_CONTACTS];
    motion step = effect_on(planner, atom, direction);
    double length =
        least_power(planner) < planner->neighbours->max_power ? VS_PLANNER_STEP : FREE_STEP;
    double scale = length / sqrt(product(&step, &step)), share = 1;
    for (int k = 0; k < FREEDOMS; k++) step.at[k] *= scale;
    project(&step, contacts, find_contacts(planner, contacts));
    vs_local_planner next;
    for (int halving = 0; halving < HALVINGS; halving++, share /= 2) {
        vs_configuration configuration = moved(planner, &step, share);
        if (!try_move(planner, &configuration, &next)) continue;
        move_to(planner, &next);
        return share * sqrt(product(&step, &step)) / VS_PLANNER_STEP;
    }
    return 0;
}

/* A step toward where no contact has less than this gap. */
static vs_configuration pushed_out(const vs_local_planner *planner, contact *contacts, size_t count,
                                   double gap) {
    for (contact *c = contacts; c < contacts + count; c++)
        if (isfinite(c->gap)) c->least = gap - c->gap;
    motion step = {{0}};
    project(&step, contacts, count);
    return moved(planner, &step, fmin(1, VS_PLANNER_STEP / sqrt(product(&step, &step))));
}

bool vs_planner_ascend(vs_local_planner *planner) {
    contact contacts[MAX_CONTACTS];
    size_t count = find_contacts(planner, contacts);
    double gap = INFINITY, rise = RISE;
    for (size_t i = 0; i < count; i++) gap = VS_MIN(gap, contacts[i].gap);
    vs_local_planner next;
    for (int halving = 0; halving < HALVINGS && gap < AMPLE_GAP; halving++, rise /= 3) {
        vs_configuration configuration = pushed_out(planner, contacts, count, gap + rise);
        if (!try_move(planner, &configuration, &next)) continue;
        if (least_power(&next) <= 1.02 * least_power(planner)) continue;
        move_to(planner, &next);
        return true;
    }
    return false;
}

/* Takes out of each contact the part that would move the held atom along its normal. */
static void hold(const vs_local_planner *planner, const vs_held_atom *held, contact *contacts,
                 size_t count) {
    const motion along = effect_on(planner, held->atom, held->normal);
    const double per_square = 1 / product(&along, &along);
    for (contact *c = contacts; c < contacts + count; c++) {
        const double part = product(&c->normal, &along) * per_square;
        for (int k = 0; k < FREEDOMS; k++) c->normal.at[k] -= part * along.at[k];
        c->per_square = 1 / (product(&c->normal, &c->normal) + 1e-6);
    }
}

/* Where there is no room for the gap that is aimed at, the pushes contradict each other. So a step
 * that gains nothing is taken back, and the next aims lower. */
bool vs_planner_resolve_overlap(vs_local_planner *planner, const vs_held_atom *held) {
    const double radii = planner->neighbours->largest;
    double share = 1;
    vs_local_planner next = {.neighbours = planner->neighbours, .body = planner->body};
    for (int i = 0;
         i < MAX_OVERLAP_STEPS && least_power(planner) < FITTING_POWER && share > LEAST_SHARE;
         i++) {
        contact contacts[MAX_CONTACTS];
        size_t count = find_contacts(planner, contacts);
        double gap = INFINITY;
        for (size_t k = 0; k < count; k++) gap = VS_MIN(gap, contacts[k].gap);
        if (held) hold(planner, held, contacts, count);
        const double rise = share * VS_MIN(MIN_GAP - gap, VS_PLANNER_STEP);
        const vs_configuration configuration = pushed_out(planner, contacts, count, gap + rise);
        vs_planner_place(&next, &configuration);
        const double gain = least_power(&next) - least_power(planner);
        if (gain > 0) move_to(planner, &next);
        if (gain < rise * radii) share /= 2;
    }
    return least_power(planner) >= FITTING_POWER;
}
