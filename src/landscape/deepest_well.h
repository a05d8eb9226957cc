/* The well from which the activation energy counts. That is the deepest one that is in time: it is
 * part of a channel within 0.2 kT of the percolation energy. A well that joins later still traps
 * the guest, but counts as shallower by as much as it is late. So the result has no step at which a
 * small error in a barrier could make it jump. Energies are in kT. */
#ifndef VS_LANDSCAPE_DEEPEST_WELL_H
#define VS_LANDSCAPE_DEEPEST_WELL_H

#include "landscape/alternatives.h"
#include "landscape/escapes.h"

/* Sets `energy` to what that well counts as, given the lowest cycle with its refined barrier.
 * Nothing is searched for if that already runs through a well as deep as `lowest_of_all`. It lowers
 * saddles, and uses the set's search and candidates. */
vs_status vs_find_deepest_well(vs_path_set *set, vs_escapes *escapes,
                               const vs_candidate_path *cycle, double lowest_of_all, double *energy,
                               vs_error *err);

#endif
