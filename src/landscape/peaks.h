/* The peaks of a string: their energies in kT, and the saddle points toward which they sink. A peak
 * is named by its highest image, and the string's two ends count as peaks too. */
#ifndef VS_LANDSCAPE_PEAKS_H
#define VS_LANDSCAPE_PEAKS_H

#include "landscape/images.h"
#include "landscape/saddle_search.h"

#define VS_SADDLE_REACH 0.4 /* Å; a saddle point that is farther from a peak may be another's */

/* A peak is surely under a height only if it is so by this many times its doubt. */
#define VS_TIMES_THE_DOUBT 4.0

/* A maximum lies between images, so it is taken from the parabola through three. -INFINITY unless
 * the middle one is the highest. */
double vs_peak_at(const vs_string *string, size_t i);
/* By how much that may be too low. */
double vs_doubt_of_peak(const vs_string *string, const vs_landscape *land, size_t i);
size_t vs_highest_peak(const vs_string *string);

/* False if there is none within `reach` Å. At an end of the string, it is a minimum. */
bool vs_find_saddle_of(const vs_string *string, const vs_landscape *land, size_t i, double reach,
                       vs_saddle_point *saddle);
bool vs_is_at_saddle(const vs_string *string, const vs_landscape *land, size_t i,
                     const vs_saddle_point *saddle);
/* Bends the string sideways, so that a peak lies on a saddle point. */
void vs_pull_through(vs_string *string, const vs_landscape *land, size_t i,
                     const vs_saddle_point *saddle);

#endif
