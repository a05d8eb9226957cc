/* Each component's lowest energy. The grid misses the bottom of a well, and by more in some wells
 * than in others. So all basins that may be the deepest are minimised off the grid. */
#ifndef VS_LANDSCAPE_MINIMA_H
#define VS_LANDSCAPE_MINIMA_H

#include "landscape/components.h"
#include "landscape/off_grid.h"

/* The level under which another basin may turn out lower than one at this level. A molecule can
 * miss a tight well in more ways than a site. Above the energy of the gas a well is squeezed, and
 * the grid misses its bottom by more. */
static inline vs_level vs_rivals_under(const vs_landscape *land, vs_level level) {
    return level + (land->grid.sites == 1 ? 2 : 5) * VS_LEVELS_IN_KT + VS_MAX(level, 0) / 4;
}

/* A basin's minimum off the grid, with its energy summed over the atoms: the splines can be 0.3 kT
 * off in a tight well. */
vs_string_image vs_true_minimum(const vs_basin_graph *graph, uint32_t basin);

typedef struct {
    uint32_t basin, component;
    vs_string_image minimum;
} vs_tried_basin;

/* Release with free(list.at), after a failure too. */
typedef struct {
    const vs_basin_graph *graph;
    /* A basin this high that slides far to its minimum does not count. It lies on a slope, and may
     * belong to either side of a ridge. */
    double ridge;
    VS_LIST(vs_tried_basin) list;
} vs_minima;

/* The basins that vie for the lowest of one component. It begins zeroed. */
typedef struct {
    uint32_t count;
    vs_level under;
} vs_rivals;

/* Lists a basin if it may be the lowest of its component. Basins must come from the deepest up, and
 * `rivals` has an entry for each component. False without memory. */
bool vs_add_rival(vs_minima *minima, vs_rivals *rivals, uint32_t basin, uint32_t component);
/* Lists the rivals of each component's `deepest` basin. Where no basin is open, all count as one
 * component. */
vs_status vs_choose_minima(vs_minima *minima, const vs_basin_graph *graph,
                           const vs_molecule_flood *flood,
                           const vs_component_energies *of_components, vs_error *err);
/* Leaves in the list each component's lowest. Of the graph it reads only the basins, so saddles may
 * be lowered and components joined meanwhile. */
vs_status vs_refine_minima(vs_minima *minima, vs_pool *pool, vs_error *err);

#endif
