/* Where each window of a network of sites lies: the grid points on both sides of the border between
 * its two sites. A guest cannot pass from one to the other without coming nearest to one of them.
 */
#ifndef VS_DIFFUSION_WINDOW_POINTS_H
#define VS_DIFFUSION_WINDOW_POINTS_H

#include "base/work.h"
#include "diffusion/sites.h"

/* Points or poses, in rising order, with a chance for each that is larger where the border is low.
 */
typedef struct {
    VS_LIST(uint32_t) items;
    VS_LIST(double) sums; /* of the chances */
} vs_chances;

static inline double vs_chance_of(const vs_chances *c, size_t index) {
    return (c->sums.at[index] - (index ? c->sums.at[index - 1] : 0)) /
           c->sums.at[c->sums.count - 1];
}

typedef struct {
    vs_chances points, poses; /* a guest may cross in any pose, but mostly does in these */
    double energy;            /* in kT, of the saddle, and if anything too low */
} vs_window_points;

/* One for each window. Release with vs_window_points_free(), after a failure too. */
vs_status vs_find_window_points(const vs_site_network *network, vs_work work,
                                vs_window_points **out, vs_error *err);
void vs_window_points_free(vs_window_points *windows, size_t count);

#endif
