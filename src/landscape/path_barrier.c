#include "landscape/path_barrier.h"

/* A basin that is so far under the barrier can be the end of a stretch. */
#define WELL_UNDER 1.0
/* A stretch that the graph puts so far under the barrier is left alone. */
#define OUT_OF_REACH 4.0
#define MAX_TRIES 12 /* of one step that contradicts the graph */
/* In Å. A centre of symmetry can be a saddle point and yet a minimum of the grid. From exactly
 * there, rounding could send the ends of two strings down opposite sides, so that neither crosses.
 */
#define OFF_SYMMETRY vec(0.0031, 0.0017, 0.0023)

static bool refine(const vs_basin_graph *graph, const vs_graph_path *path, vs_barrier_range range,
                   double *barrier) {
    vs_string string = {0};
    bool done = vs_string_add_path(&string, graph, path, &(int3){{0}});
    for (vs_string_image *image = string.at; image < string.at + string.count; image++)
        image->configuration.position = vec_add(image->configuration.position, OFF_SYMMETRY);
    done = done && vs_relax_top(&string, graph->land, range, barrier);
    free(string.at);
    return done;
}

/* The stretch of a path from its `first` half-edge to the next basin that is under `level`. */
static vs_graph_path stretch_from(const vs_basin_graph *graph, const vs_graph_path *path,
                                  size_t first, vs_level level, vs_level *highest) {
    vs_graph_path stretch = {vs_edge_origin(graph, path->edges.at[first]),
                             {.at = path->edges.at + first}};
    *highest = INT32_MIN;
    for (bool ended = false; !ended && first + stretch.edges.count < path->edges.count;) {
        uint32_t edge = stretch.edges.at[stretch.edges.count++];
        *highest = VS_MAX(*highest, graph->saddles.at[edge / 2].level);
        ended = graph->basins.at[vs_edge_target(graph, edge)].level < level;
    }
    return stretch;
}

static bool refine_stretches(const vs_basin_graph *graph, const vs_graph_path *path, vs_level level,
                             vs_barrier_range range, double *barrier);

/* Where two saddle points lie side by side, it can depend on a string's range which it comes to. So
 * a step that comes out above its `level` in the graph keeps that if it is proved. Or else it is
 * tried as the search for alternatives would try it: under that level, and failing that under its
 * own `barrier` for as long as that falls. */
static bool try_step_again(const vs_basin_graph *graph, const vs_graph_path *step, vs_level level,
                           double *barrier) {
    if (graph->saddles.at[step->edges.at[0] / 2].is_proved) *barrier = vs_kt_of(level);
    const double in_graph = vs_kt_of(level) + VS_ABOVE_THE_GRID;
    for (int tries = 0; tries < MAX_TRIES && *barrier >= in_graph && isfinite(*barrier); tries++) {
        const double height = tries ? *barrier - VS_ABOVE_THE_GRID : in_graph;
        double found;
        if (!refine(graph, step, (vs_barrier_range){height, height}, &found)) return false;
        if (tries && found >= height) break;
        if (found < height) *barrier = found;
    }
    return true;
}

/* A long string can catch on a saddle point that shorter ones avoid. So a stretch that comes out
 * above its `highest` saddle in the graph is cut again: at the basins under that, as vs_try_under()
 * would cut it, or else at all. */
static bool refine_stretch(const vs_basin_graph *graph, const vs_graph_path *stretch,
                           vs_level highest, vs_barrier_range range, double *barrier) {
    if (!refine(graph, stretch, range, barrier)) return false;
    if (*barrier < fmax(range.low_enough, vs_kt_of(highest) + VS_ABOVE_THE_GRID) ||
        vs_kt_of(highest) >= range.too_high)
        return true;
    if (stretch->edges.count == 1)
        return *barrier >= VS_BROAD_UNDER || try_step_again(graph, stretch, highest, barrier);
    const bool has_low_basin =
        stretch_from(graph, stretch, 0, highest, &(vs_level){0}).edges.count < stretch->edges.count;
    double in_parts;
    range.too_high = fmin(range.too_high, *barrier);
    if (!refine_stretches(graph, stretch, has_low_basin ? highest : VS_CLOSED, range, &in_parts))
        return false;
    *barrier = fmin(*barrier, in_parts);
    return true;
}

/* Refines the stretches between the basins under `level` one by one: first those that hold the
 * path's top saddle, and the others until they are under that. */
static bool refine_stretches(const vs_basin_graph *graph, const vs_graph_path *path, vs_level level,
                             vs_barrier_range range, double *barrier) {
    vs_level top;
    stretch_from(graph, path, 0, INT32_MIN, &top);
    *barrier = -INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t first = 0; first < path->edges.count && *barrier < range.too_high;) {
            vs_level highest;
            vs_graph_path stretch = stretch_from(graph, path, first, level, &highest);
            first += stretch.edges.count;
            if ((highest < top) != pass ||
                vs_kt_of(highest) <
                    *barrier - OUT_OF_REACH - vs_spline_error(graph->land, *barrier))
                continue;
            const vs_barrier_range wanted = {fmax(range.low_enough, *barrier), range.too_high};
            double found;
            if (!refine_stretch(graph, &stretch, highest, wanted, &found)) return false;
            *barrier = fmax(*barrier, found);
        }
    }
    return true;
}

/* A basin that is well under the barrier can stay where it is. If the barrier comes out lower than
 * was expected, such a basin may have held it up, and fewer stay in the next try. */
bool vs_refine_saddle(const vs_basin_graph *graph, const vs_graph_path *path,
                      vs_barrier_range range, double *barrier) {
    if (!path->edges.count) return refine(graph, path, range, barrier);
    vs_level top;
    stretch_from(graph, path, 0, INT32_MIN, &top);
    double fixed_under = vs_lowest_off_grid(graph->land, vs_kt_of(top)) - WELL_UNDER;
    for (;; fixed_under = *barrier - 2 * WELL_UNDER) {
        vs_level level = vs_level_of(graph->land, fixed_under);
        if (!refine_stretches(graph, path, level, range, barrier)) return false;
        if (*barrier >= range.too_high) *barrier = INFINITY;
        if (*barrier < range.low_enough || !(*barrier < fixed_under + WELL_UNDER / 2)) return true;
    }
}

/* A basin under the height can stay where it is, so the stretches between such basins are tried one
 * by one, until one fails. */
bool vs_try_under(const vs_basin_graph *graph, const vs_graph_path *path, double height,
                  double *barrier) {
    vs_level level = vs_level_of(graph->land, height), highest;
    *barrier = -INFINITY;
    for (size_t first = 0; first < path->edges.count && *barrier < height;) {
        vs_graph_path stretch = stretch_from(graph, path, first, level, &highest);
        double top = vs_kt_of(highest);
        if (highest >= level && !refine(graph, &stretch, (vs_barrier_range){height, height}, &top))
            return false;
        *barrier = top < height ? fmax(*barrier, top) : INFINITY;
        first += stretch.edges.count;
    }
    return true;
}
