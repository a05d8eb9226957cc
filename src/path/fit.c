#include "path/fit.h"

#define MOST_PUSHES 12
#define MOST_CONTACTS 128
#define ELBOW_ROOM 0.01 /* Å, so that the ways to the neighbours are free too */
#define MOST_HALVINGS 6

double vs_least_spare(const vs_fit *fit, vec3 anchor, const vec3 *offsets, double enough) {
    const vs_body *body = &fit->poses->body;
    double least = INFINITY;
    for (size_t i = 0; i < body->count && least >= enough; i++)
        least = fmin(least, vs_clearance_at(fit->field, vec_add(anchor, offsets[i])) -
                                body->sites[i].radius);
    return least;
}

/* A gap is convex in the anchor's position, so a step changes it by at least away · step. */
typedef struct {
    size_t count;
    struct {
        vec3 away;
        double gap;
    } at[MOST_CONTACTS];
} contacts;

/* Lists the gaps below `near`. False if one is past mending. */
static bool find_contacts(const vs_fit *fit, vec3 anchor, const vec3 *offsets, double near,
                          contacts *found) {
    const vs_body *body = &fit->poses->body;
    found->count = 0;
    for (size_t i = 0; i < body->count; i++) {
        vs_nearby around = vs_look_around(fit->field, vec_add(anchor, offsets[i]));
        for (size_t k = 0; k < around.rivals.count; k++) {
            const vs_ball *atom = &around.rivals.balls[around.rivals.which[k]];
            vec3 apart = vec_sub(around.point, atom->centre);
            double touch = atom->radius + body->sites[i].radius, square = vec_square(apart);
            if (square > (touch + near) * (touch + near)) continue;
            double distance = sqrt(square);
            if (distance - touch < -fit->leeway) return false;
            if (found->count == MOST_CONTACTS) continue;
            found->at[found->count].away = vec_scale(apart, 1 / (distance + 1e-30));
            found->at[found->count++].gap = distance - touch;
        }
    }
    return true;
}

/* Backs away from the tightest contact, again and again. Returns the best least gap. */
static double best_step(const contacts *all, double wanted, double leeway, vec3 *best) {
    double most = -INFINITY;
    vec3 step = {0};
    for (int push = 0; push < MOST_PUSHES && vec_square(step) <= leeway * leeway; push++) {
        double least = INFINITY;
        size_t tightest = 0;
        for (size_t i = 0; i < all->count; i++) {
            double gap = all->at[i].gap + vec_dot(all->at[i].away, step);
            if (gap < least) least = gap, tightest = i;
        }
        if (least > most) most = least, *best = step;
        if (least > wanted - ELBOW_ROOM / 2) break;
        /* Between two walls, less and less room is asked for. */
        if (push % 4 == 3) wanted /= 2;
        step = vec_step(step, all->at[tightest].away, wanted - least);
    }
    return most;
}

double vs_ease_in(const vs_fit *fit, vec3 *anchor, const vec3 *offsets) {
    double wanted = fit->poses->sag + ELBOW_ROOM;
    contacts all;
    vec3 step = {0};
    if (!find_contacts(fit, *anchor, offsets, fit->leeway + wanted, &all) ||
        best_step(&all, wanted, fit->leeway, &step) <= 0)
        return 0;
    *anchor = vec_add(*anchor, step);
    /* An atom that was not near enough to be a rival may be in the way now. */
    return vs_least_spare(fit, *anchor, offsets, 0);
}

/* The shortest that a tangent can be to an atom grown by `radius`, from this far outside. */
static double tangent(const vs_clearance *field, double spare, double radius) {
    return spare > 0 ? sqrt(spare * (spare + 2 * (field->framework->smallest + radius))) : -1;
}

static double tangent_from(const vs_clearance *field, vec3 point, double radius) {
    return tangent(field, vs_clearance_at(field, point) - radius, radius);
}

bool vs_surely_moves(const vs_fit *fit, double from_spare, double to_spare, double distance) {
    return VS_MIN(from_spare, to_spare) > 0 &&
           distance < tangent(fit->field, from_spare, 0) + tangent(fit->field, to_spare, 0);
}

/* A way is free if it is shorter than the tangents from its ends together. */
static bool is_free(const vs_clearance *field, double radius, vs_ball a, vs_ball b, int halvings) {
    if (a.radius < 0 || b.radius < 0) return false;
    if (vec_distance(a.centre, b.centre) < a.radius + b.radius) return true;
    if (halvings == MOST_HALVINGS) return false;
    vec3 middle = vec_scale(vec_add(a.centre, b.centre), 0.5);
    vs_ball between = {middle, tangent_from(field, middle, radius)};
    return is_free(field, radius, a, between, halvings + 1) &&
           is_free(field, radius, between, b, halvings + 1);
}

bool vs_moves_freely(const vs_fit *fit, vec3 from, const vec3 *from_offsets, vec3 to,
                     const vec3 *to_offsets, bool turning) {
    const vs_body *body = &fit->poses->body;
    for (size_t i = 0; i < body->count; i++) {
        double radius = body->sites[i].radius + (turning ? fit->poses->sag : 0);
        vs_ball a = {.centre = vec_add(from, from_offsets[i])},
                b = {.centre = vec_add(to, to_offsets[i])};
        b.radius = tangent_from(fit->field, b.centre, radius);
        a.radius = tangent_from(fit->field, a.centre, radius);
        if (!is_free(fit->field, radius, a, b, 0)) return false;
    }
    return true;
}

double vs_core_radius(const vs_poses *poses) {
    const vs_body *body = &poses->body;
    double core = -INFINITY;
    for (size_t i = 0; i < body->count; i++) {
        double farthest = 0;
        for (size_t leaf = 0; leaf < poses->leaves; leaf += poses->spins)
            farthest = fmax(farthest, vec_length(poses->leaf_atoms[leaf * body->count + i]));
        core = fmax(core, body->sites[i].radius - farthest);
    }
    return core;
}
