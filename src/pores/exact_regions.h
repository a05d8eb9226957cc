/* A sphere's regions from the Voronoi network alone, for those who have no grid of it. */
#ifndef VS_PORES_EXACT_REGIONS_H
#define VS_PORES_EXACT_REGIONS_H

#include "pores/regions.h"

typedef struct {
    vs_voronoi_network network;
    vs_flood flood;
    vs_regions regions;
} vs_exact_regions;

/* It must be zeroed to begin with, though its network may be begun, and not be moved. Release with
 * vs_exact_regions_free(), after a failure too. */
vs_status vs_exact_regions_init(vs_exact_regions *exact, const vs_clearance *field, double probe,
                                vs_work work, vs_error *err);
void vs_exact_regions_free(vs_exact_regions *exact);

#endif
