#include "hardbody/contacts.h"

#include <assert.h>

#include "math/lanes.h"

#define CONTACT_RANGE 0.35F /* Å; an atom that is farther off cannot be reached in a step */
#define SWEEPS 24
#define WIDTH (sizeof(floats) / sizeof(float))
#define ROOM (VS_MAX_CONTACTS + WIDTH)

static_assert(VS_MAX_CONTACTS <= 64, "vs_project_motion() has a bit for each");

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

static inline floats products_with(const vs_contacts *c, size_t first, const float *motion) {
    floats sum = floats_of(0);
    for (int k = 0; k < c->freedoms; k++) sum += floats_load(c->normals[k] + first) * motion[k];
    return sum;
}

/* Hildreth's method (1957). Few contacts ever push, so the sweeps update only the violations, and
 * the motion is summed at the end. */
void vs_project_motion(vs_motion *wanted, const vs_contacts *c, double tolerance) {
    _Alignas(64) float violations[VS_MAX_CONTACTS], forces[VS_MAX_CONTACTS],
        per_square[VS_MAX_CONTACTS];
    _Alignas(64) float couplings[VS_MAX_CONTACTS][VS_MAX_CONTACTS]; /* by a unit of the first's force */
    float motion[VS_FREEDOMS];
    for (int k = 0; k < c->freedoms; k++) motion[k] = (float)wanted->at[k];
    for (size_t i = 0; i < c->count; i += WIDTH) {
        floats square = floats_of(1e-6F);
        for (int k = 0; k < c->freedoms; k++)
            square += floats_load(c->normals[k] + i) * floats_load(c->normals[k] + i);
        floats_store(per_square + i, 1 / square);
        floats_store(violations + i, (floats_load(c->least + i) - products_with(c, i, motion)) / square);
        floats_store(forces + i, floats_of(0));
    }
    uint64_t pushed = 0;
    float largest = INFINITY;
    for (int sweep = 0; sweep < SWEEPS && largest >= tolerance; sweep++) {
        uint64_t active = 0;
        for (size_t i = 0; i < c->count; i += WIDTH)
            active |= (uint64_t)floats_below(floats_of(0), floats_max(floats_load(violations + i),
                                                                      floats_load(forces + i)))
                      << i;
        for (largest = 0; active; active &= active - 1) {
            const int i = __builtin_ctzll(active);
            if (!(pushed >> i & 1)) {
                for (int k = 0; k < c->freedoms; k++) motion[k] = c->normals[k][i];
                for (size_t k = 0; k < c->count; k += WIDTH)
                    floats_store(couplings[i] + k,
                                 products_with(c, k, motion) * floats_load(per_square + k));
                pushed |= (uint64_t)1 << i;
            }
            const float more = VS_MAX(violations[i], -forces[i]);
            forces[i] += more;
            for (size_t k = 0; k < c->count; k += WIDTH)
                floats_store(violations + k,
                             floats_load(violations + k) - more * floats_load(couplings[i] + k));
            largest = VS_MAX(largest, fabsf(more));
        }
    }
    for (; pushed; pushed &= pushed - 1) {
        const int i = __builtin_ctzll(pushed);
        for (int k = 0; k < c->freedoms; k++) wanted->at[k] += forces[i] * c->normals[k][i];
    }
}
