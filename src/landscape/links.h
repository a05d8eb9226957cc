/* The links of a graph of basins, which are the saddles that searches follow, and the components
 * that they make. */
#ifndef VS_LANDSCAPE_LINKS_H
#define VS_LANDSCAPE_LINKS_H

#include "landscape/basins.h"
#include "math/merge_tree.h"

/* Makes links of those of some saddles that have none yet. It reorders `saddles`, and is false
 * without memory. */
bool vs_follow_saddles(vs_basin_graph *graph, uint32_t *saddles, size_t count);
void vs_set_saddle_level(vs_basin_graph *graph, uint32_t saddle, vs_level level);

/* The components that the links make under a level. Release with vs_union_find_free(), after a
 * failure too. */
vs_status vs_join_basins_under(const vs_basin_graph *graph, vs_level height, vs_union_find *below,
                               vs_error *err);

/* The graph's merge tree, whose heights are levels and whose edges are saddles. Unless `pair` is
 * NULL, `joined_at` gets the level at which those two basins merge, or VS_CLOSED. Release with
 * vs_merge_tree_free(), after a failure too. */
vs_status vs_basin_merge_tree(vs_merge_tree *tree, const vs_basin_graph *graph,
                              const uint32_t pair[2], vs_level *joined_at, vs_error *err);

#endif
