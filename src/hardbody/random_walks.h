/* Random walks that merge the components which only the grid keeps apart.
 *
 * The grid misses gaps that are narrower than its steps, and cuts slivers off the tips of channels,
 * which would pass for pockets. So molecules walk from each component with the local planner, and
 * join it to any that they reach. A path that is found is certain. A narrow passage is hard to
 * find from outside and easy to leave, so walks also start in each window that is in doubt. */
#ifndef VS_HARDBODY_RANDOM_WALKS_H
#define VS_HARDBODY_RANDOM_WALKS_H

#include "hardbody/walk.h"

/* Leaves the guide's places up to date. */
vs_status vs_merge_by_random_walks(vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                                   vs_sphere_guide *guide, vs_work work, vs_error *err);

/* Adds a walk from each window that is narrower than the molecule is long, in those of the sphere's
 * regions in which more than wedges are in doubt. False without memory. */
bool vs_plan_window_walks(vs_walks *walks);

/* Marks where the sites of molecules go that walk from the channels. That fills in the tips and the
 * narrows that have no configuration of the grid. */
vs_status vs_walk_channels(const vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                           vs_work work, vs_site_map *sites, vs_error *err);

#endif
