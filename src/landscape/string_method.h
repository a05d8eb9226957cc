/* Minimum-energy paths off the grid, by the string method (E, Ren and Vanden-Eijnden 2002). This is
 * where the height of a saddle is refined: see vs_refine_saddle().
 *
 * The grid misses the middle of a window by enough to raise its barrier several kT. So a path on
 * the grid is made a string, which is a chain of configurations called its images. In each sweep
 * the images step downhill at right angles to the string, and are then spaced evenly again, until
 * the string's highest point is the transition state. Every stage is a real path, so a string
 * that is stopped early gives a barrier too high, and never one too low. The images move on the
 * splines, and the top's energy is then summed over the atoms. */
#ifndef VS_LANDSCAPE_STRING_METHOD_H
#define VS_LANDSCAPE_STRING_METHOD_H

#include "landscape/graph_path.h"

typedef struct {
    vs_configuration configuration;
    double energy; /* kT */
} vs_string_image;

/* Release with free(string.at). All functions on a string are false without memory. */
typedef VS_LIST(vs_string_image) vs_string;

/* How far an atom moves, at most, on the shortest turn from one pose to another. */
double vs_turn_between(const vs_landscape *land, uint32_t pose, uint32_t other);

/* Appends an image, turned so that like atoms stay near where they were. It has no energy yet. */
bool vs_string_add(vs_string *string, const vs_landscape *land, vs_configuration next);
/* Appends the steepest descent from a configuration of the grid in the given cell; or, uphill, the
 * same steps in reverse for a string that already ends at that minimum. */
bool vs_string_add_slope(vs_string *string, const vs_landscape *land, vs_grid_config from,
                         int3 cell, bool uphill);
/* Appends every step of a path that begins in `cell`, and moves that to where the path ends. */
bool vs_string_add_path(vs_string *string, const vs_basin_graph *graph, const vs_graph_path *path,
                        int3 *cell);

/* Sets `barrier` to the energy in kT of the transition state along a path. Only images near the
 * top are moved, and only until it is under `low_enough`. */
bool vs_refine_saddle(const vs_basin_graph *graph, const vs_graph_path *path, double low_enough,
                      double *barrier);
/* Only finds whether a path's barrier is under `height`, which is far quicker. If it is, `barrier`
 * gets an energy between the two, and otherwise INFINITY. */
bool vs_try_under(const vs_basin_graph *graph, const vs_graph_path *path, double height,
                  double *barrier);
/* Takes the splines' error out of an image's energy, by summing that over the atoms. */
void vs_correct_image(const vs_landscape *land, vs_string_image *image);
/* Relaxes all images but the two ends and corrects them all, for a path that is to be shown. */
bool vs_relax_string(vs_string *string, const vs_landscape *land);

/* Follows the steepest descent from a basin's minimum on the grid to the one off it. */
vs_string_image vs_minimise(const vs_landscape *land, const vs_basin *basin);

/* Moves a corrected minimum on to where the direct sums have it. That takes a hundred or so. */
void vs_settle_minimum(const vs_landscape *land, vs_string_image *minimum);

#endif
