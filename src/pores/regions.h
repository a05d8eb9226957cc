/* The exact channels and pockets of one probe: the components of the Voronoi network's vertices and
 * edges that are wider than it.
 *
 * The grid's components never join what is apart, but miss what is narrower than a step. An ascent
 * assigns each to a vertex, so that most points find their region by a look-up in the grid. */
#ifndef VS_PORES_REGIONS_H
#define VS_PORES_REGIONS_H

#include "math/flood_fill.h"
#include "pores/ascent.h"
#include "pores/sphere_grid.h"
#include "pores/voronoi_network.h"

#define VS_NO_REGION UINT32_MAX

/* Of a region's periodic images, the chosen one is that which holds `widest`. */
typedef struct {
    vs_cycle_basis cycles;
    uint32_t vertex;
    vs_ball widest;
} vs_sphere_region;

typedef struct {
    const vs_framework *framework;
    const vs_voronoi_network *network;
    const vs_flood *flood;
    /* The probe's radius, or up to 0.0002 Å more where it would tie with a vertex or a window. */
    double probe;
    VS_LIST(vs_sphere_region) list; /* channels, then pockets, each widest first */
    size_t channel_count;
    vs_periodic_node *vertex_regions, *component_regions; /* with the shift to the chosen image */
    double grid_step;                                     /* the longest */
} vs_regions;

/* Release with vs_regions_free(), after a failure too. */
vs_status vs_regions_init(vs_regions *regions, const vs_voronoi_network *network,
                          const vs_flood *flood, double probe, vs_pool *pool, vs_error *err);
void vs_regions_free(vs_regions *regions);

/* Then no point needs to be located. */
static inline bool vs_is_one_3d_channel(const vs_regions *regions) {
    return regions->list.count == 1 && regions->list.at->cycles.count == 3;
}

/* Serves one thread. */
typedef struct {
    const vs_regions *regions;
    vs_ascent ascent;
    vs_images images;
} vs_region_query;

vs_region_query vs_region_query_for(const vs_regions *regions);
void vs_region_query_free(vs_region_query *query);

/* The region of a point that is open or on its surface. The image is right up to its cycles. */
vs_status vs_locate(vs_region_query *query, vec3 point, vs_periodic_node *place, vs_error *err);
/* Whether such a point is in a channel. */
vs_status vs_in_channel(vs_region_query *query, vec3 point, bool *inside, vs_error *err);

#endif
