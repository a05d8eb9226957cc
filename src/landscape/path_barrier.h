/* The true barrier of a path through the graph of basins. The grid misses the middle of a window by
 * enough to raise its barrier several kT. So the path is cut into stretches between its wells, and
 * each is relaxed as a string. Energies are in kT, and these functions are false without memory. */
#ifndef VS_LANDSCAPE_PATH_BARRIER_H
#define VS_LANDSCAPE_PATH_BARRIER_H

#include "landscape/string_method.h"

/* A barrier that is so much higher than in the graph contradicts it. */
#define VS_ABOVE_THE_GRID 0.02

/* A lower peak is broad, so that a string which has stopped early is sure to show its height. */
#define VS_BROAD_UNDER 10.0

/* Sets `barrier` to the energy of the transition state along a path. Under the range it gets any
 * energy between the two, and above it INFINITY. */
bool vs_refine_saddle(const vs_basin_graph *graph, const vs_graph_path *path,
                      vs_barrier_range range, double *barrier);
/* Only finds whether a path's barrier is under `height`, which is far quicker. If it is, `barrier`
 * gets an energy between the two, and otherwise INFINITY. */
bool vs_try_under(const vs_basin_graph *graph, const vs_graph_path *path, double height,
                  double *barrier);

#endif
