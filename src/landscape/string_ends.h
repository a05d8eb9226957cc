/* The two ends of a string. They begin at minima of the grid, which can be higher than the true
 * saddle, and even lie on its ridge. So they have to go downhill too.
 *
 * Two strings that meet in a basin make one path only if both go down the same side from there.
 * The splines and the sums can differ on which side that is. So an end always follows the splines
 * until it is at rest, whatever the rest of its string is relaxed on. Energies are in kT. */
#ifndef VS_LANDSCAPE_STRING_ENDS_H
#define VS_LANDSCAPE_STRING_ENDS_H

#include "landscape/images.h"

/* It begins zeroed. */
typedef struct {
    bool is_at_rest[2];
} vs_string_ends;

/* Lengthens the string by the steepest descent from each end on the splines, until that is safely
 * under `height` or at rest. False without memory. */
bool vs_extend_ends(vs_string *string, vs_string_ends *ends, const vs_landscape *land,
                    double height);

/* Moves each end that is at rest, but not safely under `height`, one step downhill on the sums. */
void vs_settle_ends(vs_string *string, const vs_string_ends *ends, const vs_landscape *summed,
                    double height);

#endif
