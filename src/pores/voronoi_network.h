/* The Voronoi network: the local maxima of the clearance (vertices), joined by edges through its
 * saddles (windows). For a probe of any radius, the vertices and edges that are wider than it have
 * the same components and cycles as the space open to its centre. It serves as Zeo++'s network does
 * (Willems et al., Micropor. Mesopor. Mater. 149, 134, 2012), but is exact for unequal radii.
 *
 * Each window joins the vertices that ascents from its two sides reach. A vertex that is found
 * twice is listed twice, with an edge between the duplicates. */
#ifndef VS_PORES_VORONOI_NETWORK_H
#define VS_PORES_VORONOI_NETWORK_H

#include "pores/listed_windows.h"
#include "pores/subnetwork.h"

/* Å. An ascent from beside a window may skip a vertex this near another, so edges join those. */
#define VS_SAME_VERTEX 6e-3

typedef struct {
    const vs_clearance *field;
    vs_flat_clearance flat;
    vs_listed_windows listed; /* until the network is finished */
    VS_LIST(vs_ball) vertices;
    vs_voronoi_edges edges; /* widest first */
    vs_cell_list bins;      /* of the vertices */
} vs_voronoi_network;

/* Release with vs_voronoi_network_free(), after a failure too. */
vs_status vs_voronoi_network_init(vs_voronoi_network *network, const vs_clearance *field,
                                  vs_work work, vs_error *err);
void vs_voronoi_network_free(vs_voronoi_network *network);

/* The same in two steps, between which a queue's device lists the windows. With a queue of NULL the
 * host searches for them. The network is the same to the bit. */
vs_status vs_voronoi_network_begin(vs_voronoi_network *network, const vs_clearance *field,
                                   vs_queue *queue, vs_pool *pool, vs_error *err);
vs_status vs_voronoi_network_finish(vs_voronoi_network *network, vs_work work, vs_error *err);

/* The largest empty ball at an edge's narrowest place, beside the vertex `from`. */
static inline vs_ball vs_window_of(const vs_voronoi_network *network, const vs_voronoi_edge *edge) {
    return (vs_ball){vec_add(network->vertices.at[edge->from].centre, vs_place_of(edge)),
                     edge->radius};
}

static inline bool vs_is_window(const vs_voronoi_edge *edge) {
    return vec_square(vs_normal_of(edge)) > 0;
}

#endif
