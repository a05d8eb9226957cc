/* Whether a molecule fits, at rest and in motion, by the exact clearance at its atoms. */
#ifndef VS_PATH_FIT_H
#define VS_PATH_FIT_H

#include "geometry/clearance.h"
#include "molecule/configurations.h"

typedef struct {
    const vs_clearance *field;
    const vs_poses *poses;
    double leeway; /* how far the anchor may leave its grid point in order to fit */
} vs_fit;

/* The least gap between the molecule and the framework. May stop at any below `enough`. */
double vs_least_spare(const vs_fit *fit, vec3 anchor, const vec3 *offsets, double enough);

/* Moves the anchor away from what the molecule overlaps or all but touches, within the leeway,
 * which finds windows that the grid's points miss. Returns the least gap: above 0 if it fits. */
double vs_ease_in(const vs_fit *fit, vec3 *anchor, const vec3 *offsets);

/* Whether the least gaps at both ends alone show a step of the whole molecule to be free. */
bool vs_surely_moves(const vs_fit *fit, double from_spare, double to_spare, double distance);

/* Whether each atom's straight way is free or, where the pose changes, its arc. */
bool vs_moves_freely(const vs_fit *fit, vec3 from, const vec3 *from_offsets, vec3 to,
                     const vec3 *to_offsets, bool turning);

/* The largest ball about the anchor that lies within one atom in every shape; may be negative. */
double vs_core_radius(const vs_poses *poses);

#endif
