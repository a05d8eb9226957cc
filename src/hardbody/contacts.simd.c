#include "hardbody/contacts.h"

#include "math/lanes.h"

#define CONTACT_RANGE 0.35F /* Å; an atom that is farther off cannot be reached in a step */
#define MAX_EXCHANGES 24
#define DEPENDENT 1e-5 /* the square of a normal's part that lies across those of others */
#define WIDTH (sizeof(floats) / sizeof(float))
#define ROOM (VS_MAX_CONTACTS + WIDTH)

/* The pairs of a site and an atom that are within range. */
typedef struct {
    float away[3][ROOM], arm[3][ROOM]; /* to the site, from the atom and the reference point */
    float radii[ROOM];
    uint8_t site[ROOM];
    size_t count;
} near_pairs;

static void list_pairs(const vs_local_planner *p, size_t most, near_pairs *near) {
    size_t count = 0;
    for (size_t i = 0; i < p->body->count; i++) {
        if (p->powers[i] >= p->neighbours->max_power) continue;
        const vs_bin *bin = &p->bins[i];
        const vec3 arm = vec_sub(p->atoms[i], p->configuration.position);
        const float at[3] = {(float)bin->point.x, (float)bin->point.y, (float)bin->point.z},
                    radius = (float)p->body->sites[i].radius;
        for (const vs_float4 *atom = bin->begin; atom < bin->end && count < most; atom++) {
            const float x = at[0] - atom->x, y = at[1] - atom->y, z = at[2] - atom->z,
                        radii = atom->w + radius, square = x * x + y * y + z * z;
            near->away[0][count] = x;
            near->away[1][count] = y;
            near->away[2][count] = z;
            for (int k = 0; k < 3; k++) near->arm[k][count] = (float)arm.at[k];
            near->radii[count] = radii;
            near->site[count] = (uint8_t)i;
            count += (square <= (radii + CONTACT_RANGE) * (radii + CONTACT_RANGE)) & (square > 0);
        }
    }
    near->count = count;
}

/* A vector's worth of a column, with zeros from `count` on. */
static inline floats floats_before(const float *column, size_t first, size_t count) {
    static const float numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return floats_if_below(floats_load(numbers), (float)count - (float)first,
                           floats_load(column + first), floats_of(0));
}

static void add_ends_of_joints(const vs_local_planner *p, vs_contacts *c) {
    for (size_t j = 0; j < p->body->joint_count; j++) {
        const vs_joint *joint = &p->body->joints[j];
        for (int side = -1; side <= 1 && !vs_turns_freely(joint); side += 2) {
            const double left =
                side * ((side > 0 ? joint->low : joint->high) - p->configuration.angles[j]);
            c->least[c->count] = (float)(left / vs_per_length(p->body->lever_arms[j]));
            c->normals[VS_FLEX + j][c->count++] = (float)side;
        }
    }
}

void vs_find_contacts(const vs_local_planner *p, vs_contacts *c) {
    const vs_body *body = p->body;
    near_pairs near;
    list_pairs(p, VS_MAX_CONTACTS - 2 * body->joint_count, &near);
    c->count = c->with_framework = near.count;
    c->freedoms = VS_FLEX + (int)body->joint_count;
    for (size_t i = 0; i < near.count + 2 * body->joint_count; i += WIDTH) {
        floats away[3], arm[3];
        for (int k = 0; k < 3; k++) {
            away[k] = floats_before(near.away[k], i, near.count);
            arm[k] = floats_before(near.arm[k], i, near.count);
        }
        const floats distance =
            floats_sqrt(away[0] * away[0] + away[1] * away[1] + away[2] * away[2] + 1e-20F);
        floats_store(c->gaps + i, distance - floats_before(near.radii, i, near.count));
        floats_store(c->least + i, floats_of(0));
        for (int k = 0; k < 3; k++) floats_store(c->normals[VS_SHIFT + k] + i, away[k] /= distance);
        const floats torque[3] = {arm[1] * away[2] - arm[2] * away[1],
                                  arm[2] * away[0] - arm[0] * away[2],
                                  arm[0] * away[1] - arm[1] * away[0]};
        for (int k = 0; k < 3; k++) {
            const vec3 axis = vec_scale(p->configuration.rotation.row[k], vs_turn_scale(body, k));
            floats_store(c->normals[VS_ROTATE + k] + i, torque[0] * (float)axis.x +
                                                            torque[1] * (float)axis.y +
                                                            torque[2] * (float)axis.z);
        }
        for (int k = VS_FLEX; k < c->freedoms; k++) floats_store(c->normals[k] + i, floats_of(0));
    }
    c->least_gap = INFINITY;
    for (size_t i = 0; i < near.count; i++) {
        c->least_gap = VS_MIN(c->least_gap, c->gaps[i]);
        for (size_t j = 0; j < body->joint_count; j++)
            c->normals[VS_FLEX + j][i] = (float)vs_effect_of_joint(
                p, j, near.site[i], vec(c->normals[0][i], c->normals[1][i], c->normals[2][i]));
    }
    add_ends_of_joints(p, c);
}

/* The contact that a motion violates most, or the count if none does by more than `tolerance`. */
static size_t most_violated(const vs_contacts *c, const double *motion, float tolerance) {
    _Alignas(64) float violations[VS_MAX_CONTACTS];
    uint64_t violated = 0;
    for (size_t i = 0; i < c->count; i += WIDTH) {
        floats violation = floats_load(c->least + i);
        for (int k = 0; k < c->freedoms; k++)
            violation -= floats_load(c->normals[k] + i) * (float)motion[k];
        floats_store(violations + i, violation);
        violated |= (uint64_t)floats_below(floats_of(tolerance), violation) << i;
    }
    size_t worst = c->count;
    for (float most = 0; violated; violated &= violated - 1) {
        const size_t i = (size_t)__builtin_ctzll(violated);
        worst = violations[i] > most ? i : worst;
        most = VS_MAX(violations[i], most);
    }
    return worst;
}

/* The contacts that hold with equality. Their duals span the same motions as their normals, and
 * each has a product of 1 with its own normal and 0 with the others. */
typedef struct {
    int count;
    double forces[VS_FREEDOMS], duals[VS_FREEDOMS][VS_FREEDOMS];
    double normals[VS_FREEDOMS][VS_FREEDOMS];
} active_set;

#define INLINE static inline __attribute__((always_inline))

INLINE double product(const double *a, const double *b, int freedoms) {
    double even = 0, odd = 0;
    for (int k = 0; k < freedoms; k += 2) {
        even += a[k] * b[k];
        odd += a[k + 1] * b[k + 1];
    }
    return even + odd;
}

INLINE void add_multiple(double *restrict to, const double *restrict more, double factor,
                         int freedoms) {
    for (int k = 0; k < freedoms; k++) to[k] += factor * more[k];
}

INLINE void release(active_set *set, int which, int freedoms) {
    double dual[VS_FREEDOMS];
    memcpy(dual, set->duals[which], sizeof dual);
    const int last = --set->count;
    set->forces[which] = set->forces[last];
    memmove(set->duals[which], set->duals[last], sizeof dual);
    memmove(set->normals[which], set->normals[last], sizeof dual);
    const double per_square = 1 / product(dual, dual, freedoms);
    for (int i = 0; i < set->count; i++)
        add_multiple(set->duals[i], dual, -product(set->duals[i], dual, freedoms) * per_square,
                     freedoms);
}

/* Pushes along a normal until its contact holds, and releases those whose force falls to 0 on the
 * way. False if the others do not let it hold. */
INLINE bool activate(active_set *set, const double *normal, double least, double *motion,
                     int freedoms) {
    for (double force = 0;;) {
        double across[VS_FREEDOMS] = {0}, shares[VS_FREEDOMS], most = INFINITY;
        add_multiple(across, normal, 1, freedoms);
        int limiting = -1;
        for (int i = 0; i < set->count; i++) {
            shares[i] = product(set->duals[i], normal, freedoms);
            add_multiple(across, set->normals[i], -shares[i], freedoms);
            if (shares[i] > 0 && set->forces[i] < most * shares[i]) {
                most = set->forces[i] / shares[i];
                limiting = i;
            }
        }
        const double square = product(across, across, freedoms);
        const bool is_free = square > DEPENDENT && set->count < freedoms;
        const double per_square = is_free ? 1 / square : 0,
                     needed = (least - product(normal, motion, freedoms)) * per_square;
        const bool holds = is_free && needed <= most;
        if (!holds && limiting < 0) return false;
        const double push = holds ? needed : most;
        force += push;
        add_multiple(motion, across, is_free ? push : 0, freedoms);
        for (int i = 0; i < set->count; i++) set->forces[i] -= push * shares[i];
        if (!holds) {
            release(set, limiting, freedoms);
            continue;
        }
        for (int k = 0; k < VS_FREEDOMS; k++) across[k] *= per_square;
        for (int i = 0; i < set->count; i++)
            add_multiple(set->duals[i], across, -shares[i], freedoms);
        memcpy(set->duals[set->count], across, sizeof across);
        memcpy(set->normals[set->count], normal, sizeof across);
        set->forces[set->count++] = force;
        return true;
    }
}

/* The dual active-set method of Goldfarb and Idnani (1983). It is exact even in a window, where
 * opposite contacts all but contradict each other. `freedoms` is even. */
INLINE bool project(double *motion, const vs_contacts *c, float tolerance, int freedoms) {
    active_set set;
    set.count = 0;
    for (int exchanges = 0; exchanges < MAX_EXCHANGES; exchanges++) {
        const size_t worst = most_violated(c, motion, tolerance);
        if (worst == c->count) break;
        double normal[VS_FREEDOMS] = {0};
        for (int k = 0; k < c->freedoms; k++) normal[k] = c->normals[k][worst];
        if (!activate(&set, normal, c->least[worst], motion, freedoms)) return false;
    }
    return true;
}

bool vs_project_motion(vs_displacement *wanted, const vs_contacts *c, double tolerance) {
    return c->freedoms == VS_FLEX ? project(wanted->at, c, (float)tolerance, VS_FLEX)
                                  : project(wanted->at, c, (float)tolerance, VS_FREEDOMS);
}
