/* What happens to the regions as a probe shrinks from the widest pore to nothing: the merge tree of
 * the Voronoi network, in radii. */
#ifndef VS_PORES_PERCOLATION_H
#define VS_PORES_PERCOLATION_H

#include "pores/regions.h"

/* Probe radii, -INFINITY for never. Below `escape` a vertex is in a channel, and below `absorbed`
 * it shares its region with a wider one. */
typedef struct {
    double escape, absorbed;
} vs_vertex_fate;

/* A channel opens, or gains a dimension. */
typedef struct {
    double radius;
    uint32_t widest_vertex; /* in that channel, just then */
    uint32_t edge;          /* that does it */
    bool first;             /* it was a pocket before */
    vs_cycle_basis cycles;
} vs_opening;

typedef struct {
    vs_vertex_fate *fates;
    VS_LIST(vs_opening) openings; /* widest first */
} vs_percolation;

/* Release with vs_percolation_free(), after a failure too. */
vs_status vs_percolation_init(vs_percolation *percolation, const vs_voronoi_network *network,
                              vs_error *err);
void vs_percolation_free(vs_percolation *percolation);

static inline double vs_diameter(double radius) { return radius > 0 ? 2 * radius : 0; }

#endif
