/* The deepest well that joins the first channel as that opens, from which the activation energy
 * counts. The grid cannot tell whether a well joins before that or after, so the ways from wells
 * that are deeper than the channel's own cycle are refined too. Energies are in kT. */
#ifndef VS_LANDSCAPE_DEEPEST_WELL_H
#define VS_LANDSCAPE_DEEPEST_WELL_H

#include "landscape/alternatives.h"
#include "landscape/descent.h"

/* The level under which another basin may turn out lower than one at this level. Above the energy
 * of the gas a well is squeezed, and the grid misses its bottom by more. */
static inline vs_level vs_rivals_under(vs_level level) {
    return level + 2 * VS_LEVELS_IN_KT + VS_MAX(level, 0) / 16;
}

#define VS_MAX_MINIMA 200 /* tried in each component */

/* A basin's minimum off the grid, with its energy summed over the atoms: the splines can be 0.3 kT
 * off in a tight well. */
vs_string_image vs_true_minimum(const vs_basin_graph *graph, uint32_t basin);

typedef struct {
    uint32_t basin; /* the deepest on it */
    double barrier;
} vs_refined_cycle;
typedef VS_LIST(vs_refined_cycle) vs_refined_cycles;

/* Sets `energy` to that well's, given at least one cycle. Nothing is searched for if the lowest
 * cycle already runs through a well as deep as `lowest_of_all`. It uses the set's search. */
vs_status vs_find_deepest_well(vs_path_set *set, const vs_refined_cycles *cycles,
                               double lowest_of_all, double *energy, vs_error *err);

#endif
