/* The deepest well that joins the first channel as that opens, from which the activation energy
 * counts. The grid cannot tell whether a well joins before that or after, so the ways from wells
 * that are deeper than the channel's own cycle are refined too. Energies are in kT. */
#ifndef VS_LANDSCAPE_DEEPEST_WELL_H
#define VS_LANDSCAPE_DEEPEST_WELL_H

#include "landscape/alternatives.h"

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
