/* Alternative saddles: the paths that the grid puts a little higher than the best, and that may be
 * lower off it. The searches for barriers and for routes both try them. Energies are in kT. */
#ifndef VS_LANDSCAPE_ALTERNATIVES_H
#define VS_LANDSCAPE_ALTERNATIVES_H

#include "landscape/candidates.h"
#include "landscape/ways.h"

#define VS_NOTABLE_GAIN 0.025 /* a path must be lower by this much to count as a better one */
#define VS_MAX_ROUNDS 12      /* of choosing paths anew, once others have turned out lower */

/* The highest that the grid is likely to put a barrier of this height. */
double vs_likely_highest(const vs_path_set *set, double height);
/* Tells the set of the best path so far and its refined barrier, which guides the next search. */
void vs_note_overstatement(vs_path_set *set, const vs_graph_path *path, double barrier);

/* Looks for a path to the goal that is notably lower than `barrier`, and tells whether it has
 * `found` one. The candidates are replaced with the windows that were tried. */
vs_status vs_refine_alternatives(vs_path_set *set, double barrier, vs_path_goal goal, bool *found,
                                 vs_error *err);

#endif
