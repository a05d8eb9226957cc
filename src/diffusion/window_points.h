/* Where each window of a network of sites lies: the grid points on both sides of the border between
 * its two sites. A guest cannot pass from one to the other without coming nearest to one of them.
 */
#ifndef VS_DIFFUSION_WINDOW_POINTS_H
#define VS_DIFFUSION_WINDOW_POINTS_H

#include "base/work.h"
#include "diffusion/sites.h"

typedef struct {
    VS_LIST(uint32_t) points;
    VS_LIST(double) chances; /* rising sums; a point's share is larger where the border is low */
    double energy;           /* in kT, of the saddle, and if anything too low */
} vs_window_points;

/* One for each window. Release with vs_window_points_free(), after a failure too. */
vs_status vs_find_window_points(const vs_site_network *network, vs_work work,
                                vs_window_points **out, vs_error *err);
void vs_window_points_free(vs_window_points *windows, size_t count);

#endif
