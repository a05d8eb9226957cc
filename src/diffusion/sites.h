/* The channels as a network of sites and windows.
 *
 * A site is a set of the landscape's basins among which a guest moves far more quickly than it
 * leaves them. A window is the whole border between two sites, and its flux is that of
 * transition-state theory, summed on the grid. Those fluxes are rough: they count every crossing,
 * and the grid misses the middle of a tight window. So they only plan the simulations. Times are in
 * ps. */
#ifndef VS_DIFFUSION_SITES_H
#define VS_DIFFUSION_SITES_H

#include "diffusion/master_equation.h"
#include "landscape/basins.h"
#include "math/periodic_union_find.h"

#define VS_NO_SITE UINT32_MAX

typedef struct {
    vec3 position;     /* the mean of its basins' minima, Cartesian */
    double population; /* its share of the guests in the channels */
    uint32_t channel;  /* a number that the sites of one channel share */
} vs_adsorption_site;

typedef struct {
    int3 image;                 /* of the second site */
    size_t first_saddle, count; /* in the network's list, with the lowest first */
} vs_site_window;

typedef struct {
    const vs_basin_graph *graph;
    VS_LIST(vs_adsorption_site) sites;
    VS_LIST(vs_site_window) windows;
    VS_LIST(vs_hop) hops; /* one for each window */
    VS_LIST(uint32_t) saddles;
    vs_periodic_node *of_basins; /* the site that each is in, when it is in the first cell */
    mat3 span;                   /* projects onto the directions in which any channel runs */
    int dimensions;              /* of that */

    /* The solution of its master equation. */
    vec3 *moves;
    mat3 tensor;
    /* The covariance of a guest's offset from its site's harmonic position. Rattling adds no more
     * than twice this to a mean squared displacement. */
    mat3 rattling;
} vs_site_network;

/* `speed` is that at which guests cross a plane, for each guest per Å. Basins that exchange a guest
 * within `quick` are one site. Release with vs_site_network_free(), after a failure too. */
vs_status vs_site_network_init(vs_site_network *network, const vs_basin_graph *graph, double speed,
                               double quick, vs_error *err);
void vs_site_network_free(vs_site_network *network);

/* Projects onto the directions of some lattice translations. */
mat3 vs_span_of_cycles(const vs_reduced_cell *reduced, const vs_cycle_basis *cycles);

/* The site to which a configuration descends. It has the id VS_NO_SITE outside the channels. */
vs_periodic_node vs_site_of(const vs_site_network *network, vs_configuration configuration);

static inline vec3 vs_vector_between(const vs_site_network *network, vs_periodic_node from,
                                     vs_periodic_node to) {
    return vec_add(
        vec_sub(network->sites.at[to.id].position, network->sites.at[from.id].position),
        vs_translation(network->graph->land->layout.reduced, int3_sub(to.image, from.image)));
}

#endif
