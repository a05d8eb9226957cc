/* Where a loop through a source can lead if it is no longer than some bound.
 *
 * A loop ends a lattice translation from where it begins. So it stays within the ellipsoid that has
 * those two points as its foci and the bound as its length. For a nearly straight loop that is a
 * thin tube, and a front that keeps to it costs little. */
#ifndef VS_ROUTE_CORRIDOR_H
#define VS_ROUTE_CORRIDOR_H

#include "model/reduced_cell.h"

#define VS_MAX_TUBES 16

typedef struct {
    vec3 source; /* the caller sets it */
    double half_bound, slack;
    size_t count; /* 0 where the bound allows too many translations to be of use */
    struct {
        vec3 direction;
        double half_length, half_width;
    } tubes[VS_MAX_TUBES];
} vs_corridor;

/* For loops that lead ahead along an axis, and pass within `slack` of the source. */
vs_corridor vs_corridor_for(const vs_reduced_cell *reduced, int axis, double bound, double slack);

/* Whether the half of such a loop on either side of the source may hold a position. */
bool vs_corridor_holds(const vs_corridor *corridor, vec3 position);

#endif
