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
} vs_normal_modes;

/* `gradient` is that of the energy there. */
void vs_find_modes(const vs_landscape *land, const vs_configuration *at, vs_body_move gradient,
                   vs_normal_modes *m);
/* By central differences, which take twice as long but do not depend on how the body's axes lie. */
void vs_find_modes_finely(const vs_landscape *land, const vs_configuration *at, vs_normal_modes *m);

#endif
