/* A placed molecule's contacts with the framework, as linear constraints on its next motion. They
 * only steer the local planner, which proves each move by itself, so single precision serves. */
#ifndef VS_HARDBODY_CONTACTS_H
#define VS_HARDBODY_CONTACTS_H

#include "hardbody/neighbour_list.h"
#include "math/simd_dispatch.h"

#define VS_MAX_CONTACTS 48 /* a multiple of the widest vector */

typedef struct {
    const vs_neighbour_list *neighbours;
    const vs_body *body;
    vs_configuration configuration;
    vec3 atoms[VS_MAX_SITES];
    vs_bin bins[VS_MAX_SITES];
    double powers[VS_MAX_SITES];
    vs_hinge hinges[VS_MAX_JOINTS];
} vs_local_planner;

/* A shift, a rotation about the body's axes, and the joints, scaled to move atoms about as far. */
enum { VS_SHIFT = 0, VS_ROTATE = 3, VS_FLEX = 6, VS_FREEDOMS = VS_FLEX + VS_MAX_JOINTS };

typedef struct {
    double at[VS_FREEDOMS];
} vs_displacement;

static inline double vs_per_length(double arm) { return 1.4 / VS_MAX(arm, 1); }

static inline double vs_turn_scale(const vs_body *body, int axis) {
    return vs_per_length(axis == 2 ? body->axial_radius : body->max_radius);
}

/* How far a joint's degree of freedom moves an atom in a direction. */
static inline double vs_effect_of_joint(const vs_local_planner *p, size_t joint, size_t atom,
                                        vec3 direction) {
    const vs_hinge *hinge = &p->hinges[joint];
    if (!(p->body->joints[joint].moves >> atom & 1)) return 0;
    return vec_dot(vec_cross(hinge->axis, vec_sub(p->atoms[atom], hinge->pivot)), direction) *
           vs_per_length(p->body->lever_arms[joint]);
}

/* Each allows the motions whose product with its normal is at least `least`. Those with the
 * framework come first, and then the ends of the joints' ranges. The rest of a vector is zero. */
typedef struct {
    _Alignas(64) float normals[VS_FREEDOMS][VS_MAX_CONTACTS];
    float least[VS_MAX_CONTACTS], gaps[VS_MAX_CONTACTS];
    size_t count, with_framework;
    int freedoms;
    double least_gap; /* infinite where there is no contact with the framework */
} vs_contacts;

/* Leaves it to the caller to set `least` for those with the framework. */
void VS_FOR_EACH_SIMD(vs_find_contacts, const vs_local_planner *planner, vs_contacts *contacts);
#define vs_find_contacts VS_BY_SIMD(vs_find_contacts)

/* Projects a motion onto those that the contacts allow, to within `tolerance`. False if they
 * contradict each other. */
bool VS_FOR_EACH_SIMD(vs_project_motion, vs_displacement *wanted, const vs_contacts *contacts,
                      double tolerance);
#define vs_project_motion VS_BY_SIMD(vs_project_motion)

#endif
