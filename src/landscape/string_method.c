#include "landscape/string_method.h"

#include "landscape/descent.h"
#include "landscape/peaks.h"

/* Energies are in kT. Only images that are so near the top, or else its saddle point, are moved. */
#define NEAR_THE_TOP 4.0
#define NEAR_THE_SADDLE 0.5
#define MAX_IDLE_SWEEPS 5 /* in a row */
#define MAX_SWEEPS 80
#define WELL_UNDER 1.0
#define FAR_SADDLE_REACH 1.2 /* Å */
#define ABOVE_THE_GRID 0.02  /* a barrier that is so much higher than on the grid is tried again */
/* In Å. A centre of symmetry can be a saddle point and yet a minimum of the grid. From exactly
 * there, rounding could send the ends of two strings down opposite sides, so that neither crosses.
 */
#define OFF_SYMMETRY vec(0.0031, 0.0017, 0.0023)
#define SWEEPS_TO_SHOW 200
#define LONGEST_LOOP 24 /* images; most sweeps look no farther for a loop to cut */

/* Moves each image that is above `floor`. The tangent is taken toward the higher neighbour, which
 * keeps kinks from growing (Henkelman and Jónsson 2000). */
static void sweep(vs_string *string, const vs_landscape *land, double floor) {
    vs_string_image before = *string->at;
    for (size_t i = 1; i + 1 < string->count; i++) {
        vs_string_image here = string->at[i], *after = &string->at[i + 1];
        bool rises = here.energy > before.energy, goes_on = (after->energy > here.energy) == rises;
        if (here.energy > floor)
            vs_descent_step(land, &string->at[i],
                            vs_move_between(vs_body_in(land), goes_on && rises ? &here : &before,
                                            goes_on && !rises ? &here : after));
        before = here;
    }
}

/* A string begins and ends at minima of the grid, which in a tight channel can be higher than its
 * true saddles. The two ends of a cycle are images of one place, and so move alike. */
static void lower_ends(vs_string *string, const vs_landscape *land, double floor) {
    vs_string_image *ends[] = {string->at, string->at + string->count - 1};
    for (int k = 0; k < 2; k++)
        if (ends[k]->energy > floor) vs_descent_step(land, ends[k], (vs_body_move){0});
}

/* One sweep, in which the top is also drawn toward its saddle point, unless that is NULL. */
static void lower_top(vs_string *string, const vs_landscape *land, size_t top,
                      const vs_saddle_point *saddle) {
    const double now = vs_peak_at(string, top);
    double floor = now - NEAR_THE_TOP - 0.1 * fabs(now);
    if (saddle) {
        floor = fmax(floor, saddle->at.energy - NEAR_THE_SADDLE);
        vs_pull_through(string, land, top, saddle);
    }
    sweep(string, land, floor);
    lower_ends(string, land, now - WELL_UNDER);
    vs_cut_loops(string, vs_body_in(land), LONGEST_LOOP);
}

/* A top can come to rest on a hump of its ridge, as in a mirror plane, where no force moves it. */
static void pull_off_hump(vs_string *string, const vs_landscape *land, size_t top) {
    vs_saddle_point saddle;
    if (vs_find_saddle_of(string, land, top, FAR_SADDLE_REACH, &saddle) &&
        saddle.at.energy < vs_peak_at(string, top))
        vs_pull_through(string, land, top, &saddle);
}

static bool is_above(const vs_landscape *land, vs_saddle_point saddle, double height) {
    return saddle.at.energy > height + vs_spline_error(land, height) ||
           vs_summed_saddle_energy(land, saddle) >= height;
}

/* Sweeps until the top has reached its saddle point, or is known to end outside the range. */
static bool relax_top(vs_string *string, const vs_landscape *land, vs_barrier_range range,
                      vs_string *spare, double *barrier) {
    /* The lowest top so far by the splines, as it seemed and as it may be at most. */
    double lowest_seen = INFINITY, lowest = INFINITY, error = 0;
    for (int sweeps = 0, idle = 0; vs_space_images(string, land, spare); sweeps++) {
        const size_t top = vs_highest_peak(string);
        const double now = vs_peak_at(string, top),
                     at_most = now + vs_doubt_of_peak(string, land, top);
        idle = now < lowest_seen - VS_MIN_GAIN ? 0 : idle + 1;
        lowest_seen = fmin(lowest_seen, now);
        lowest = fmin(lowest, at_most);
        if (at_most + error < range.low_enough) error = vs_error_of_top(string, land, false);
        if ((*barrier = vs_corrected(land, at_most, error)) < range.low_enough) return true;

        /* Before the first sweep, the string zigzags too much to tell which ridge it crosses. */
        vs_saddle_point saddle;
        const bool is_found =
            sweeps && vs_find_saddle_of(string, land, top, VS_SADDLE_REACH, &saddle);
        const bool has_converged = is_found && vs_is_at_saddle(string, top, &saddle);
        if (has_converged || idle == MAX_IDLE_SWEEPS || sweeps == MAX_SWEEPS) {
            const double last = has_converged ? now : lowest;
            if (last < range.too_high + vs_spline_error(land, range.too_high))
                error = vs_error_of_top(string, land, has_converged);
            /* An earlier top may have lain elsewhere, where the error has the other sign. */
            *barrier = fmin(vs_corrected(land, has_converged ? now : at_most, error),
                            vs_corrected(land, last, fabs(error)));
            return true;
        }
        if (is_found && fmin(saddle.at.energy, now) + error >= range.too_high &&
            is_above(land, saddle, range.too_high))
            return true;
        if (!is_found && idle == 1) pull_off_hump(string, land, top);
        /* After an idle sweep, more of the string moves, since that may be what holds the top. */
        lower_top(string, land, top, is_found && idle % 2 == 0 ? &saddle : NULL);
    }
    return false;
}

static bool refine(const vs_basin_graph *graph, const vs_graph_path *path, vs_barrier_range range,
                   double *barrier) {
    vs_string string = {0}, spare = {0};
    bool done = vs_string_add_path(&string, graph, path, &(int3){{0}});
    for (vs_string_image *image = string.at; image < string.at + string.count; image++)
        image->configuration.position = vec_add(image->configuration.position, OFF_SYMMETRY);
    done = done && relax_top(&string, graph->land, range, &spare, barrier);
    free(string.at);
    free(spare.at);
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

/* Refines the stretches between the basins under `level` one by one: first those that hold the
 * path's `top` saddle, and the others until they are under that. */
static bool refine_stretches(const vs_basin_graph *graph, const vs_graph_path *path, vs_level top,
                             vs_level level, vs_barrier_range range, double *barrier) {
    *barrier = -INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t first = 0; first < path->edges.count && *barrier < range.too_high;) {
            vs_level highest;
            vs_graph_path stretch = stretch_from(graph, path, first, level, &highest);
            first += stretch.edges.count;
            if ((highest < top) != pass || vs_kt_of(highest) < *barrier - NEAR_THE_TOP) continue;
            double found;
            const vs_barrier_range wanted = {fmax(range.low_enough, *barrier), range.too_high};
            if (!refine(graph, &stretch, wanted, &found)) return false;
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
        if (!refine_stretches(graph, path, top, level, range, barrier)) return false;
        if (*barrier >= range.too_high) *barrier = INFINITY;
        if (*barrier < range.low_enough || !(*barrier < fixed_under + WELL_UNDER / 2)) break;
    }
    /* A long string can catch on a saddle point that those from basin to basin avoid. */
    if (*barrier < fmax(range.low_enough, vs_kt_of(top) + ABOVE_THE_GRID) || isinf(*barrier))
        return true;

    double in_short_stretches;
    range.too_high = *barrier;
    if (!refine_stretches(graph, path, top, VS_CLOSED, range, &in_short_stretches)) return false;
    *barrier = fmin(*barrier, in_short_stretches);
    return true;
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

bool vs_relax_string(vs_string *string, const vs_landscape *land) {
    vs_string spare = {0};
    bool done = vs_space_images(string, land, &spare);
    for (int sweeps = 0; done && sweeps < SWEEPS_TO_SHOW; sweeps++) {
        sweep(string, land, -INFINITY);
        vs_cut_loops(string, vs_body_in(land), sweeps % 10 ? LONGEST_LOOP : string->count);
        done = vs_space_images(string, land, &spare);
    }
    for (size_t i = 0; done && i < string->count; i++) vs_correct_image(land, &string->at[i]);
    free(spare.at);
    return done;
}
