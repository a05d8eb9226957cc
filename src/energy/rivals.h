/* The flood fill's basins in the graph of catchments, and the windows between them. */
#ifndef VS_ENERGY_BORDERS_H
#define VS_ENERGY_BORDERS_H

#include "energy/trail.h"
#include "molecule/flood.h"

/* The label, and the basin, in which a catchment's bottom lies. False unless that is open. */
bool vs_label_of(const vs_catchments *graph, const vs_molecule_flood *flood, uint32_t catchment,
                 uint32_t *label);
bool vs_basin_of(const vs_catchments *graph, const vs_molecule_flood *flood, uint32_t catchment,
                 uint32_t *basin);

/* A pass between what two basins, or two images of one, get to. */
typedef struct {
    uint32_t basins[2];
    vs_shift cells;
    float cost; /* the level of the top of the way over it */
    uint32_t link;
} vs_border;

typedef VS_LIST(vs_border) vs_border_list;

/* Lists the lowest border of each window up to `limit`, and leaves the search ready for
 * vs_trail_across(). Sets the search's `failed` if memory runs out. */
void vs_find_borders(vs_search *search, const vs_molecule_flood *flood, vs_level limit,
                     vs_border_list *borders);

#endif
