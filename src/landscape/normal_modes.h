/* The curvatures of the energy around a configuration, in kT per Å². */
#ifndef VS_LANDSCAPE_NORMAL_MODES_H
#define VS_LANDSCAPE_NORMAL_MODES_H

#include "landscape/off_grid.h"

#define VS_MAX_FREEDOMS 6

/* The eigenvectors of the Hessian, with the curvature along each. */
typedef struct {
    int count;
    vs_body_move modes[VS_MAX_FREEDOMS];
    double curvatures[VS_MAX_FREEDOMS];
    vs_body_move gradient; /* of the energy, at the same place */
} vs_normal_modes;

/* Central differences take twice as long, but do not depend on how the body's axes lie. */
typedef enum { VS_FORWARD_DIFFERENCES, VS_CENTRAL_DIFFERENCES } vs_differences;

/* Returns the energy. */
double vs_find_modes(const vs_landscape *land, const vs_configuration *at,
                     vs_differences differences, vs_normal_modes *m);

/* Two minima or saddle points can lie too close for the grid to keep them apart. The search for the
 * second starts so many Å to either side of the first, along each of its modes. */
#define VS_BESIDE 0.5

/* Those starts are numbered up to twice the count of modes, and `start / 2` is the mode. */
static inline vs_configuration vs_start_beside(const vs_landscape *land, const vs_configuration *at,
                                               const vs_normal_modes *m, int start) {
    return vs_moved(land, at, m->modes[start / 2], start % 2 ? VS_BESIDE : -VS_BESIDE);
}

#endif
