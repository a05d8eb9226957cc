/* The barrier search: at what energy the crystal percolates, and each pocket has a way out.
 *
 * The graph of basins has a saddle for every window, but at its height on the grid, which is too
 * high by an amount that differs from window to window. vs_refine_saddle() in path_barrier.c gives
 * a path's true barrier, but is too slow for all of them. So vs_find_barriers() goes in steps:
 *
 * 1. It refines the windows between components that the grid puts not far above the threshold.
 * 2. It takes the lowest paths from the merge tree, and refines those: a cycle for each channel
 *    that opens, and a way out for each pocket.
 * 3. It refines the alternative saddles (alternatives.h), first for the cycles and then for the
 *    ways out. If one is lower than those paths, it lowers the graph's saddles and repeats step 2.
 *    Saddles that step 2 has found higher than the graph had them are raised first.
 * 4. Meanwhile, it minimises the deepest basins off the grid (minima.h).
 * 5. It finds the well from which the activation energy counts (deepest_well.h).
 *
 * Components with a path under the threshold between them are joined in the flood fill, so that a
 * sliver of a channel is never a pocket. Energies are in kT, and INFINITY past the ceiling. */
#ifndef VS_LANDSCAPE_BARRIERS_H
#define VS_LANDSCAPE_BARRIERS_H

#include "landscape/components.h"
#include "landscape/graph_path.h"

typedef struct {
    vs_component_energies *of_components; /* for free() */
    double lowest, percolation, activation;
} vs_barriers;

vs_status vs_find_barriers(vs_basin_graph *graph, vs_molecule_flood *flood, vs_work work,
                           vs_barriers *barriers, vs_error *err);

#endif
