/* A local planner, as motion planning calls it: short moves of a hard molecule off the grid, each
 * proved free of overlap. The wanted step is projected onto the linearised contacts with the
 * framework, so the molecule slides, rotates and bends into whatever gap there is. */
#ifndef VS_HARDBODY_LOCAL_PLANNER_H
#define VS_HARDBODY_LOCAL_PLANNER_H

#include "hardbody/contacts.h"

#define VS_PLANNER_STEP 0.15 /* Å */

/* Moves it without any check. The neighbours and the body must be set. */
void vs_planner_place(vs_local_planner *planner, const vs_configuration *configuration);

/* Whether linear interpolation to a nearby configuration is certainly free of overlap. */
bool vs_planner_reaches(const vs_local_planner *planner, const vs_configuration *configuration);

/* Pulls one atom a step in a direction. Returns the step's length as a share of the usual one. */
double vs_planner_drag(vs_local_planner *planner, size_t atom, vec3 direction);

/* Takes a step that widens the narrowest gap. False if that is ample, or cannot be widened. */
bool vs_planner_ascend(vs_local_planner *planner);

/* An atom that may move only across a direction. */
typedef struct {
    size_t atom;
    vec3 normal;
} vs_held_atom;

/* Pushes a molecule that overlaps the framework to a nearby place where it fits, if it can. `held`
 * may be NULL. */
bool vs_planner_resolve_overlap(vs_local_planner *planner, const vs_held_atom *held);

#endif
