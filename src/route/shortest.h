/* The shortest route of a sphere. Fast marching chooses among the paths round the atoms. The best
 * few are traced back and shortened against the exact atoms, so their lengths do not depend on the
 * grid. */
#ifndef VS_ROUTE_SHORTEST_H
#define VS_ROUTE_SHORTEST_H

#include "route/line.h"
#include "route/marching_grid.h"

/* With an axis, the route leads from any point to an image of it that lies ahead along that axis.
 * With -1 it leads from the first end to whichever image of the second is nearest by way of the
 * pores. Adds the grid's off-grid edges, and leaves the line empty if there is no route.
 * The search for a shorter route along an axis is cut short before it outgrows the grid. */
vs_status vs_shortest_route(vs_marching_grid *grid, const vs_clearance *field, double probe,
                            int axis, const vec3 *ends, vs_work work, vs_line *line,
                            bool *is_cut_short, vs_error *err);

#endif
