#include "pores/exact_regions.h"

/* A grid only speeds up the look-ups, so one closed point serves. */
vs_status vs_exact_regions_init(vs_exact_regions *exact, const vs_clearance *field, double probe,
                                vs_work work, vs_error *err) {
    if (!exact->network.field)
        VS_TRY(vs_voronoi_network_begin(&exact->network, field, NULL, work.pool, err));
    VS_TRY(vs_voronoi_network_finish(&exact->network, work, err));
    VS_TRY(vs_flood_init(&exact->flood, (const int[]){1, 1, 1}, 1, err));
    VS_TRY(vs_flood_take_slab(&exact->flood, 0, 0, 1, &(vs_grid_mask){0}, err));
    VS_TRY(vs_flood_stitch(&exact->flood, work.pool, err));
    return vs_regions_init(&exact->regions, &exact->network, &exact->flood, probe, work.pool, err);
}

void vs_exact_regions_free(vs_exact_regions *exact) {
    vs_regions_free(&exact->regions);
    vs_flood_free(&exact->flood);
    vs_voronoi_network_free(&exact->network);
}
