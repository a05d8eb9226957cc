/* Minimum-energy paths off the grid, by the string method (E, Ren and Vanden-Eijnden 2002).
 *
 * In each sweep a string's images step downhill at right angles to it, and are then spaced evenly
 * again, until its highest point is the transition state. A search for that saddle point alone
 * (saddle_search.h) shows the way, and tells when to stop. Every stage is a real path, so a string
 * that is stopped early gives a barrier too high, but for what its images miss of a sharp peak.
 *
 * The images move on the splines, and those near the top are then summed over the atoms
 * (summed_top.h). Where the two disagree on the saddle point, the top moves on with the sums. These
 * functions are false without memory. */
#ifndef VS_LANDSCAPE_STRING_METHOD_H
#define VS_LANDSCAPE_STRING_METHOD_H

#include "landscape/images.h"

/* The heights in kT between which a barrier is wanted exactly. */
typedef struct {
    double low_enough, too_high;
} vs_barrier_range;

#define VS_ANY_BARRIER ((vs_barrier_range){-INFINITY, INFINITY})

/* Sweeps until the top has reached its saddle point, whose energy `barrier` then gets. If that is
 * known to be outside the range, it stops early, with any energy on that side. The ends may go
 * downhill. */
bool vs_relax_top(vs_string *string, const vs_landscape *land, vs_barrier_range range,
                  double *barrier);
/* Relaxes all images but the two ends and corrects them all, for a path that is to be shown. */
bool vs_relax_string(vs_string *string, const vs_landscape *splines);

#endif
