/* The Voronoi network's vertices as a list for users: each once, and in a fixed order. */
#ifndef VS_PORES_NODE_LIST_H
#define VS_PORES_NODE_LIST_H

#include "pores/regions.h"

typedef VS_LIST(vs_voronoi_node) vs_node_list;

/* Fills an empty list with those outside the atoms, widest first. The caller releases it, after a
 * failure too. */
vs_status vs_list_nodes(const vs_regions *regions, vs_node_list *nodes, vs_error *err);

#endif
