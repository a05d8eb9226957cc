/* The helium void fraction: the mean of helium's Boltzmann factor at 298 K over the cell (Talu and
 * Myers 2001). Helium in a pycnometer does not enter sealed pockets, so the figure to compare with
 * an experiment is the part of that mean which lies in helium's own channels. */
#ifndef VS_ADSORPTION_VOID_FRACTION_H
#define VS_ADSORPTION_VOID_FRACTION_H

#include "landscape/basins.h"

#define VS_HELIUM_BARRIER 15.0 /* kT; helium passes a window that is lower */

typedef struct {
    double whole, accessible; /* NAN if no atom repels helium */
    /* True if a window that matters is so near the barrier that the grid cannot tell whether it is
     * open. `accessible` is then only a first estimate. */
    bool is_doubtful;
} vs_void_fraction;

/* The model must have had helium, and the queue has the fields. */
vs_status vs_helium_void_fraction(const vs_site_potentials *fields, vs_queue *queue, vs_pool *pool,
                                  vs_void_fraction *fraction, vs_error *err);

/* Settles such a doubt, given helium's own basins: refines the windows between them off the grid,
 * and gives the share of the weight that then lies in channels. */
vs_status vs_accessible_share(vs_basin_graph *graph, vs_work work, double *share, vs_error *err);

#endif
