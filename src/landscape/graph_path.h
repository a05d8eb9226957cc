/* Paths through the graph of basins, by Dijkstra's algorithm (1959). They are the first guesses
 * that the string method refines. */
#ifndef VS_LANDSCAPE_GRAPH_PATH_H
#define VS_LANDSCAPE_GRAPH_PATH_H

#include "base/heap.h"
#include "landscape/links.h"

/* From the minimum of the basin `start` over each half-edge. Release with free(path.edges.at). */
typedef struct {
    uint32_t start;
    VS_LIST(uint32_t) edges;
} vs_graph_path;

/* The best path to a basin so far. */
typedef struct {
    vs_periodic_node source; /* where it began, and the image of this basin that it reaches */
    uint32_t last_edge;
    bool settled;
} vs_basin_visit;

typedef struct {
    const vs_basin_graph *graph;
    vs_level limit; /* no higher saddle is crossed */
    /* Unless NULL, only paths that run backward along a lowest way out of a pocket are taken, and
     * the limit is on the height of that way. */
    const vs_level *escapes; /* of each basin */
    bool by_level;           /* a path's cost is its highest saddle, and not its length */
    float *costs;            /* of each basin; INFINITY until it is seen */
    vs_basin_visit *visits;  /* of those that have been */
    VS_LIST(uint32_t) seen;
    size_t sources, settled_sources; /* the first of those */
    vs_heap queue;
    bool failed; /* any function here sets this if memory runs out */
} vs_graph_search;

/* Release with vs_search_free(), after a failure too. */
vs_status vs_search_init(vs_graph_search *search, const vs_basin_graph *graph, vs_error *err);
void vs_search_free(vs_graph_search *search);

static inline bool vs_has_seen(const vs_graph_search *search, uint32_t basin) {
    return search->costs[basin] < INFINITY;
}

/* A search is reset, given its sources, and run until it settles `goal` or all that it reaches. */
#define VS_NO_GOAL UINT32_MAX
void vs_search_reset(vs_graph_search *search, vs_level limit);
void vs_search_from(vs_graph_search *search, uint32_t source);
void vs_search_run(vs_graph_search *search, uint32_t goal);

vs_graph_path vs_path_to_source(vs_graph_search *search, uint32_t from);
/* The path over a half-edge, from the source of its origin to the source of its target. */
vs_graph_path vs_path_across(vs_graph_search *search, uint32_t edge);

/* A short path from a basin to its own image, which must exist. It crosses no saddle above `limit`,
 * and advances along `axis` unless that is -1. */
vs_graph_path vs_find_cycle(vs_graph_search *search, uint32_t from, vs_level limit, int axis);
/* Such a cycle for the saddle of a percolation event. It starts at its deepest basin. */
vs_graph_path vs_cycle_of_event(vs_graph_search *search, const vs_percolation_event *event,
                                int axis);

#endif
