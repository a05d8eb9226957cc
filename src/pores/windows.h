/* Finding windows: the saddles of the clearance, where a shrinking probe first gets through.
 * A window is an empty ball that touches three atoms, with its centre in their triangle. */
#ifndef VS_PORES_WINDOWS_H
#define VS_PORES_WINDOWS_H

#include "../../cl/triple.h"

#include "../../cl/windows.h"
#include "pores/candidates.h"

#define VS_SADDLE_OFFSET ((double)SADDLE_OFFSET)
#define VS_NO_TRIPLE UINT32_MAX

typedef struct {
    vs_ball ball;
    vec3 normal;
    uint32_t atoms; /* as cl/windows.h packs them, or VS_NO_TRIPLE */
    bool
        obstructed[2]; /* a fourth atom is nearer than the radius where that side's ascent begins */
} vs_window;

/* Three rows of a list of candidates, which ascend. */
typedef struct {
    uint32_t rows[3];
} vs_triple_of_atoms;

/* Zeroed to begin with; serves one thread. Release with vs_window_search_free(). */
typedef struct {
    VS_LIST(vs_window) found;
    VS_LIST(vs_triple_of_atoms) triples; /* that may be windows */
    vs_table atoms;
    VS_LIST(vec3) degenerate_vertices;    /* where too many atoms tie */
    vs_table candidates[VS_MAX_HALVINGS]; /* for each depth of the recursion */
    vs_table pairs, constraints;
} vs_window_search;

/* Sets search->found to a box's windows. The candidates must hold VS_SADDLE_OFFSET beyond it. */
vs_status VS_FOR_EACH_SIMD(vs_find_windows, vs_window_search *search, vs_box box,
                           vs_candidates candidates, vs_error *err);
#define vs_find_windows VS_BY_SIMD(vs_find_windows)

/* The same, from a device's list of triples among which all the windows are. */
vs_status VS_FOR_EACH_SIMD(vs_confirm_windows, vs_window_search *search, vs_box box,
                           vs_candidates candidates, const window_candidate *listed, size_t count,
                           vs_error *err);
#define vs_confirm_windows VS_BY_SIMD(vs_confirm_windows)

static inline void vs_window_search_free(vs_window_search *search) {
    free(search->triples.at);
    free(search->atoms.at);
    free(search->found.at);
    free(search->degenerate_vertices.at);
    for (size_t i = 0; i < VS_MAX_HALVINGS; i++) free(search->candidates[i].at);
    free(search->pairs.at);
    free(search->constraints.at);
}

#endif
