/* Minimum-energy paths off the grid, by the string method (E, Ren and Vanden-Eijnden 2002). This is
 * where the height of a saddle is refined: see vs_refine_saddle().
 *
 * The grid misses the middle of a window by enough to raise its barrier several kT. So a path on
 * the grid is made a string. In each sweep its images step downhill at right angles to it, and are
 * then spaced evenly again, until its highest point is the transition state. A search for that
 * saddle point alone (saddle_search.h) shows the way, and tells when to stop. Every stage is a real
 * path, so a string that is stopped early gives a barrier too high, but for what its images miss of
 * a sharp peak. The
 * images move on the splines, and the top's energy is then summed over the atoms. */
#ifndef VS_LANDSCAPE_STRING_METHOD_H
#define VS_LANDSCAPE_STRING_METHOD_H

#include "landscape/images.h"

/* The heights in kT between which a barrier is wanted exactly. */
typedef struct {
    double low_enough, too_high;
} vs_barrier_range;

#define VS_ANY_BARRIER ((vs_barrier_range){-INFINITY, INFINITY})

/* Sets `barrier` to the energy of the transition state along a path. Under the range it gets any
 * energy between the two, and above it INFINITY. These functions are false without memory. */
bool vs_refine_saddle(const vs_basin_graph *graph, const vs_graph_path *path,
                      vs_barrier_range range, double *barrier);
/* Only finds whether a path's barrier is under `height`, which is far quicker. If it is, `barrier`
 * gets an energy between the two, and otherwise INFINITY. */
bool vs_try_under(const vs_basin_graph *graph, const vs_graph_path *path, double height,
                  double *barrier);
/* Relaxes all images but the two ends and corrects them all, for a path that is to be shown. */
bool vs_relax_string(vs_string *string, const vs_landscape *land);

#endif
