/* A string: a path off the grid, as a chain of configurations that are called its images. */
#ifndef VS_LANDSCAPE_IMAGES_H
#define VS_LANDSCAPE_IMAGES_H

#include "landscape/graph_path.h"
#include "landscape/off_grid.h"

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

/* Leaves out stretches of up to `longest` images that lead back to where they began. */
void vs_cut_loops(vs_string *string, const vs_landscape *land, size_t longest);
/* Spaces the images evenly, and gives them their energies. `spare` is scratch space. */
bool vs_space_images(vs_string *string, const vs_landscape *land, vs_string *spare);

/* Of the rotations that differ only by exchanging like atoms, the one nearest to `before`. */
mat3 vs_nearest_equivalent(const vs_body *body, const mat3 *rotation, const mat3 *before);

#endif
