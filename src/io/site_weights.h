/* Some refinement programs write a site's weight in place of its occupancy: the occupancy times
 * the share of the symmetry operators that give distinct copies. A full site on a mirror then has
 * 0.5, and would be taken for disorder. */
#ifndef VS_IO_SITE_WEIGHTS_H
#define VS_IO_SITE_WEIGHTS_H

#include "io/raw_structure.h"

/* Turns weights into occupancies, in the sites and with a warning, if the `atoms` that they expand
 * to show that they are weights. */
vs_status vs_undo_site_weights(vs_raw_structure *raw, const vs_atoms *atoms, bool *changed,
                               vs_error *err);

#endif
