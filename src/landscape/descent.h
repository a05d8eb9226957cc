/* Steps downhill off the grid, and the minima to which they lead. */
#ifndef VS_LANDSCAPE_DESCENT_H
#define VS_LANDSCAPE_DESCENT_H

#include "landscape/basins.h"
#include "landscape/off_grid.h"

/* One step downhill at right angles to a string's tangent, which may be zero. */
void vs_descent_step(const vs_landscape *land, vs_string_image *at, vs_body_move tangent);

/* Whether the energy is under `height` somewhere within a step of the grid from both sides of a
 * saddle. It must be, if the saddle lies on the grid's copy of a path that stays under that. */
bool vs_is_near_height(const vs_landscape *land, const vs_saddle *saddle, double height);

/* Goes downhill to a minimum off the grid. */
vs_string_image vs_minimise_from(const vs_landscape *land, vs_configuration start);
/* The same from a basin's minimum on the grid. */
vs_string_image vs_minimise(const vs_landscape *land, const vs_basin *basin);
/* Only the first few steps of that, which are enough to get down from a steep wall. */
vs_string_image vs_minimise_roughly(const vs_landscape *land, const vs_basin *basin);

/* Takes the splines' error out of an image's energy, by summing that over the atoms. What they put
 * under the threshold stays under it, as the regions have it. */
void vs_correct_image(const vs_landscape *land, vs_string_image *image);

/* The splines put a minimum slightly beside its place, which matters on a coarse grid or in a flat
 * well. This moves a corrected one on to where the direct sums have it. */
void vs_settle_minimum(const vs_landscape *land, vs_string_image *minimum);

#endif
