/* Which of a watershed's saddles the barrier search needs.
 *
 * Most basins lie high in the walls, and most saddles join basins that lower ones have joined
 * already. One sweep from the lowest saddle up, as in Kruskal's algorithm (1956), finds both. */
#ifndef VS_LANDSCAPE_SADDLE_SELECTION_H
#define VS_LANDSCAPE_SADDLE_SELECTION_H

#include "landscape/watershed.h"

typedef struct {
    /* From this level on, nothing bears on a percolation, a way out of a pocket or a sum. It is
     * VS_CLOSED if there is no such level. */
    vs_level cutoff;
    /* For each saddle, whether it may be in the spanning forest: these saddles alone give the same
     * components, with the same dimensionalities, at every height. NULL stands for all. Release
     * with free(). */
    bool *in_forest;
    vs_level floor; /* the saddles up to this level make no channel */
} vs_saddle_selection;

#define VS_ALL_SADDLES ((vs_saddle_selection){VS_CLOSED, NULL, INT32_MIN})

/* The work is shared out in so many parts, which changes neither the cutoff nor the forest. */
vs_status vs_select_saddles(const vs_landscape *land, const vs_watershed *watershed, size_t parts,
                            vs_pool *pool, vs_saddle_selection *selection, vs_error *err);

#endif
