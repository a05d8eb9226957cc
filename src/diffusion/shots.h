/* Trajectories that are shot forward and backward in time from a network's windows.
 *
 * A path that changes sites must touch a window. So the equilibrium count of such paths is the
 * window's Boltzmann weight, times the mean over its shots of one over the time that the path
 * spends in windows. That is transition-state theory with its dynamical correction, in the form
 * that needs no smooth dividing surface (Menzl, Singraber and Dellago 2016,
 * doi:10.1039/C6FD00124F). It is exact for any sites, and any sharing of the shots among the
 * windows. */
#ifndef VS_DIFFUSION_SHOTS_H
#define VS_DIFFUSION_SHOTS_H

#include "diffusion/dynamics.h"
#include "diffusion/estimate.h"
#include "diffusion/window_points.h"

#define VS_SHOT_LAGS 4 /* intervals in the longest path */

/* A path from one site to another. Its hop's flux is its part of the chance that a guest has made
 * that hop after `lag` intervals, times the shots of its round, and per interval. */
typedef struct {
    vs_hop hop;
    uint8_t lag, block;
} vs_transition;

/* What is known of a window so far. */
typedef struct {
    double draws, sum, squares;             /* of the weights of its trial configurations */
    double shots, reactive_shots, flux_sum; /* the last is over the shots */
} vs_window_tally;

typedef struct {
    vs_dynamics *dynamics;
    const vs_site_network *network;
    double channel_weight; /* the sum of the Boltzmann factors over the channels, on the grid */
    double interval;       /* ps */
    vs_window_points *points;
    vs_window_tally *tallies;
    vs_window_buffers map;
    vs_configuration at_rest; /* for the walkers of a shot that does not count */
    VS_LIST(vs_transition) transitions;
    double count; /* of shots so far */
} vs_shots;

/* The caller sets the first four fields and zeroes the rest. Release with vs_shots_free(), after a
 * failure too. */
vs_status vs_shots_init(vs_shots *shots, vs_error *err);
void vs_shots_free(vs_shots *shots);

/* `shares` has each window's, above 0 and adding up to 1. Each block gets `in_block` shots.
 * `progress` is the round's share. */
vs_status vs_shoot(vs_shots *shots, const double *shares, size_t in_block, double progress,
                   vs_error *err);

#endif
