/* The top of a string by direct sums. The splines' error changes within an ångström, so the sums
 * may have their highest peak where the splines have only a shoulder. Energies are in kT. */
#ifndef VS_LANDSCAPE_SUMMED_TOP_H
#define VS_LANDSCAPE_SUMMED_TOP_H

#include "landscape/peaks.h"

/* Copies a string into one with room for it. Its top, and the images that may reach `height`, get
 * their summed energies. The others are shifted by as much as the top. */
void vs_sum_near_top(const vs_string *string, const vs_landscape *land, double height,
                     vs_string *summed);

/* Whether such a copy is hardly changed, both around its own top and around the string's. */
bool vs_tops_agree(const vs_string *string, const vs_string *summed);

/* Sets `top` to the highest of the saddle points to which the copy's peaks sink on the sums. False
 * if one that matters has none nearby. */
bool vs_settle_peaks(const vs_string *summed, const vs_landscape *land, double *top);

/* Whether a saddle point of the splines is known to be at least so high by the sums. */
bool vs_is_saddle_above(const vs_landscape *land, vs_saddle_point saddle, double height);

#endif
