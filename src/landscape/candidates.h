/* Paths through the graph of basins that are refined off the grid together. Energies are in kT. */
#ifndef VS_LANDSCAPE_CANDIDATES_H
#define VS_LANDSCAPE_CANDIDATES_H

#include "landscape/graph_path.h"

typedef struct {
    vs_graph_path path;
    double barrier;  /* on the grid, until it is refined */
    double too_high; /* from here on, its barrier is of no interest */
} vs_candidate_path;

/* A saddle that has turned out higher than the graph has it. */
typedef struct {
    uint32_t saddle;
    vs_level level;
} vs_low_saddle;

/* Paths that are refined together, on several threads. */
typedef struct {
    vs_basin_graph *graph;
    vs_work work;
    vs_graph_search search; /* its `failed` stands for the list's want of memory too */
    VS_LIST(vs_candidate_path) list;
    VS_LIST(vs_low_saddle) too_low;
    double low_enough; /* while they are refined */
    double sought;     /* the height under which the last search for alternatives looked */
    double overstated; /* by so much the grid has been seen to overstate the best path */
} vs_path_set;

/* Release with vs_path_set_free(), after a failure too. */
vs_status vs_path_set_init(vs_path_set *set, vs_basin_graph *graph, vs_work work, vs_error *err);
void vs_path_set_free(vs_path_set *set);

/* The set takes the path over. */
void vs_add_candidate(vs_path_set *set, vs_graph_path path, double barrier);
/* Drops all but the first so many. */
void vs_keep_candidates(vs_path_set *set, size_t count);
/* Adds the windows between open components whose true barrier may be under `height`. */
vs_status vs_add_windows_under(vs_path_set *set, double height, vs_error *err);
/* Gives each candidate its true barrier, or any under `low_enough`, or INFINITY if it is too high.
 */
vs_status vs_refine_candidates(vs_path_set *set, double low_enough, vs_error *err);

/* Brings the saddles of each candidate down to its barrier, has searches follow them, and drops the
 * candidates. */
vs_status vs_lower_saddles(vs_path_set *set, vs_error *err);
/* The same for one, but saddles that are no higher than `spared` stay. */
void vs_lower_saddles_of(vs_basin_graph *graph, const vs_candidate_path *c, vs_level spared);

/* The grid can step over a thin ridge, and a string that lowered a saddle may have passed it by. So
 * a path can come out higher than the graph has it. This notes the saddles that are at fault. */
vs_status vs_note_low_saddles(vs_path_set *set, const vs_candidate_path *refined, vs_error *err);
/* Raises those. Until then they hide the alternatives, by seeming open. */
void vs_raise_low_saddles(vs_path_set *set);

#endif
