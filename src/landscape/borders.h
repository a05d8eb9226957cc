/* The windows between the components that the graph's basins form under some height.
 *
 * One search from all components at once gives each higher basin to the component that reaches it
 * lowest. The saddles at which two such territories meet are their border. Many of those lie in the
 * same window, and the lowest stands for it. */
#ifndef VS_LANDSCAPE_BORDERS_H
#define VS_LANDSCAPE_BORDERS_H

#include "landscape/graph_path.h"

typedef struct {
    uint32_t from;       /* a component's root */
    vs_periodic_node to; /* another, or an image of the same */
    float cost;          /* the level of the highest saddle on the path over it */
    uint32_t edge;
} vs_border_crossing;

typedef VS_LIST(vs_border_crossing) vs_border_crossings;

/* The crossings between two components, from the lowest up. The first so many are `windows` that
 * have been handed out, and those from `next` on are still to be looked at. */
typedef struct {
    vs_border_crossing *crossings;
    size_t windows, next, count;
} vs_border;

typedef struct {
    vs_union_find below; /* the components */
    vs_border_crossings crossings;
    VS_LIST(vs_border) list; /* by their lowest crossings */
} vs_borders;

/* In kT. Only components that reach under `depth`, which is no less than `height`, have
 * territories, and only saddles up to `highest` are crossed. */
typedef struct {
    double height, depth, highest;
} vs_border_heights;

/* The search is left with the paths to the crossings; see vs_path_across(). Release with
 * vs_borders_free(), after a failure too. */
vs_status vs_find_borders(vs_borders *borders, vs_graph_search *search, vs_border_heights heights,
                          vs_pool *pool, vs_error *err);
void vs_borders_free(vs_borders *borders);

/* The lowest crossing that lies in none of the windows so far, or NULL if that costs over `most`.
 * Saddles lie in the same window if they are closer than `radius` in Å, and their poses are alike.
 * Those near which no path can stay under `height`, in kT, are passed over. */
const vs_border_crossing *vs_next_window(const vs_basin_graph *graph, vs_border *border,
                                         double radius, double most, double height);

#endif
