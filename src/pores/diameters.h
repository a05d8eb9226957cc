/* The largest included sphere (Di, LCD) and the largest free sphere (Df, PLD), from the network's
 * percolation events (Foster et al., Micropor. Mesopor. Mater. 90, 32, 2006). */
#ifndef VS_PORES_DIAMETERS_H
#define VS_PORES_DIAMETERS_H

#include "pores/percolation.h"

#define VS_WARN_MARGIN 0.1 /* Å in the probe's radius */

typedef struct {
    double free, included; /* the largest sphere that travels, and the largest on its way */
} vs_free_sphere;

typedef struct {
    double included, escape; /* only a pocket has the second */
    vs_free_sphere any_way;  /* only a channel has one */
    uint32_t limiting_edge;  /* which decides that */
} vs_region_diameters;

typedef struct {
    double included;
    vs_free_sphere any_way, along[3];
    vs_region_diameters *regions; /* for free() */
} vs_diameters;

vs_status vs_diameters_init(vs_diameters *diameters, const vs_percolation *percolation,
                            const vs_regions *regions, vs_error *err);

/* Warns if there is no channel, or if a slightly different probe would have other channels or
 * pockets: real atoms are soft, and radii are conventions. */
vs_status vs_warn_near_thresholds(const vs_diameters *diameters, const vs_percolation *percolation,
                                  const vs_regions *regions, double probe, vs_warnings *warnings,
                                  vs_error *err);

#endif
