/* The saddle point near a configuration, by eigenvector following (Cerjan and Miller 1981) with the
 * rational-function steps of Banerjee, Adams, Simons and Shepard (1985).
 *
 * Each step goes uphill along one eigenvector of the Hessian, which crosses the ridge, and downhill
 * along all others. So it slides down a ridge to its lowest point, as the top of a string does, but
 * in a few steps and without the rest of the string. It finds no path, though, so a saddle point
 * counts as a barrier only once a string has reached it. */
#ifndef VS_LANDSCAPE_SADDLE_SEARCH_H
#define VS_LANDSCAPE_SADDLE_SEARCH_H

#include "landscape/off_grid.h"

typedef struct {
    vs_string_image at;
    vs_body_move across; /* the unit vector over the ridge; zero for a minimum */
} vs_saddle_point;

/* Improves a guess, whose `across` may have any length. False if there is no saddle point within
 * `reach` Å of it. */
bool vs_find_saddle(const vs_landscape *land, vs_saddle_point *saddle, double reach);

/* How low the direct sums may have a saddle point of the splines, judged by their gradient there.
 * That takes a single sum, where a search on them takes dozens. */
double vs_lowest_by_sums(const vs_landscape *land, const vs_saddle_point *saddle);

/* Replaces a saddle point with a lower one right beside it on its ridge. False if none is found. */
bool vs_find_lower_saddle(const vs_landscape *land, vs_saddle_point *saddle);

#endif
