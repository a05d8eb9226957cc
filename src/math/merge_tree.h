/* The merge tree of a periodic graph, by Kruskal's algorithm (1956) with lattice images.
 *
 * Nodes and edges have heights. As the edges are added from the lowest up, components merge. One
 * that reaches its own image percolates: it has turned from a pocket into a channel. For barriers
 * a height is an energy, and for diameters it is minus a radius. */
#ifndef VS_MATH_MERGE_TREE_H
#define VS_MATH_MERGE_TREE_H

#include "math/periodic_union_find.h"

typedef struct {
    uint32_t id, from;
    vs_periodic_node to;
    double height;
} vs_periodic_edge;

/* An edge makes a channel, or gives one a further dimension. */
typedef struct {
    double height;
    uint32_t edge, deepest; /* the edge's id, and the channel's deepest node at that height */
    bool first;             /* the edge joined only pockets */
    vs_cycle_basis cycles;
} vs_percolation_event;

typedef struct {
    /* From its height in `escapes` on, a node is in a channel, and from that in `absorbed` on it
     * shares its component with a deeper node. INFINITY means never. */
    double *escapes, *absorbed;
    VS_LIST(vs_percolation_event) events; /* from the lowest up */

    /* These serve while edges are added. */
    const double *heights; /* of the nodes */
    double tie;
    vs_union_find sets;
    uint32_t *deepest;  /* the deepest node of each root's component */
    uint32_t *next;     /* links the nodes of each component into a ring */
    size_t event_count; /* of those whose deepest node is final */
} vs_merge_tree;

/* Edges whose heights differ by less than `tie` count as opening together. If the nodes' `heights`
 * are NULL, the tree has no `absorbed` and its events no `deepest`, which makes it faster. Release
 * with vs_merge_tree_free(), after a failure too. */
vs_status vs_merge_tree_init(vs_merge_tree *tree, size_t node_count, const double *heights,
                             double tie, vs_error *err);
void vs_merge_tree_free(vs_merge_tree *tree);

/* Asks the processor to fetch what an edge at this node will soon need. */
static inline void vs_merge_tree_prefetch(const vs_merge_tree *tree, uint32_t node) {
    __builtin_prefetch(&tree->sets.parents[node]);
    __builtin_prefetch(&tree->sets.sizes[node]);
    __builtin_prefetch(&tree->next[node]);
    __builtin_prefetch(&tree->escapes[node]);
}

/* Edges must come from the lowest up. False without memory. */
bool vs_merge_tree_add(vs_merge_tree *tree, const vs_periodic_edge *edge);
/* Completes the events after the last edge, and releases the sets. */
void vs_merge_tree_finish(vs_merge_tree *tree);

#endif
