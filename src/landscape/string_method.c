#include "landscape/string_method.h"

#include "landscape/descent.h"
#include "landscape/string_ends.h"
#include "landscape/summed_top.h"

/* Energies are in kT. Only images that are so near the top, or else its saddle point, are moved. */
#define NEAR_THE_TOP 4.0
#define NEAR_THE_SADDLE 0.5
/* An image may stay if it is so far under the range, and not within 1 kT of the top. */
#define LOW_ENOUGH_BY 0.3
#define MAX_IDLE_SWEEPS 5 /* in a row */
#define MAX_SWEEPS 80
#define FAR_SADDLE_REACH 1.2 /* Å */
/* The sums are used down to so many times the splines' error under the top. */
#define SUMMED_MARGIN 2.0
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

/* One sweep, in which the top is also drawn toward its saddle point, unless that is NULL. Images
 * under `floor` stay. */
static void lower_top(vs_string *string, const vs_landscape *land, size_t top,
                      const vs_saddle_point *saddle, double floor) {
    const double now = vs_peak_at(string, top);
    floor = fmax(floor, now - NEAR_THE_TOP - 0.1 * fabs(now));
    if (saddle) {
        floor = fmax(floor, saddle->at.energy - NEAR_THE_SADDLE);
        vs_pull_through(string, land, top, saddle);
    }
    sweep(string, land, floor);
    vs_cut_loops(string, land, LONGEST_LOOP);
}

/* A top can come to rest on a hump of its ridge, as in a mirror plane, where no force moves it. */
static void pull_off_hump(vs_string *string, const vs_landscape *land, size_t top) {
    vs_saddle_point saddle;
    if (vs_find_saddle_of(string, land, top, FAR_SADDLE_REACH, &saddle) &&
        saddle.at.energy < vs_peak_at(string, top))
        vs_pull_through(string, land, top, &saddle);
}

/* A string while it is relaxed, with what is known of its top since the last sweep. */
typedef struct {
    const vs_landscape *splines;
    vs_barrier_range range;
    vs_string *string, spare;
    vs_string_ends ends;
    size_t top;
    double now, at_most;        /* the top as it seems, and as it may be at most */
    double lowest_seen, lowest; /* the least of each of those so far */
    int sweeps, idle;
    vs_saddle_point saddle;
    bool has_saddle, has_converged;
} relaxation;

static void begin_sweeps(relaxation *r) {
    r->lowest_seen = r->lowest = INFINITY;
    r->sweeps = r->idle = 0;
    r->has_converged = false;
}

static bool find_top(relaxation *r, const vs_landscape *land) {
    if (!vs_space_images(r->string, land, &r->spare) ||
        !vs_list_reserve(&r->spare, r->string->count))
        return false;
    r->top = vs_highest_peak(r->string);
    r->now = vs_peak_at(r->string, r->top);
    r->at_most = r->now + vs_doubt_of_peak(r->string, land, r->top);
    r->idle = r->now < r->lowest_seen - VS_MIN_GAIN ? 0 : r->idle + 1;
    r->lowest_seen = fmin(r->lowest_seen, r->now);
    r->lowest = fmin(r->lowest, r->at_most);
    return true;
}

static double surely_under(const relaxation *r) {
    return r->now + VS_TIMES_THE_DOUBT * (r->at_most - r->now);
}

/* Looks for the top's saddle point, and tells whether further sweeps would be of no use. Before the
 * first sweep, the string zigzags too much to tell which ridge it crosses. A top that is slowly
 * sliding along its ridge is looked at only every other time. */
static bool has_come_to_rest(relaxation *r, const vs_landscape *land) {
    const bool is_sliding = r->sweeps > 2 && !r->has_saddle && !r->idle;
    r->has_saddle = r->sweeps && !(is_sliding && r->sweeps % 2) &&
                    vs_find_saddle_of(r->string, land, r->top, VS_SADDLE_REACH, &r->saddle);
    r->has_converged = r->has_saddle && vs_is_at_saddle(r->string, land, r->top, &r->saddle);
    return r->has_converged || r->idle == MAX_IDLE_SWEEPS || r->sweeps == MAX_SWEEPS;
}

static bool sweep_again(relaxation *r, const vs_landscape *land) {
    if (!r->has_saddle && r->idle == 1) pull_off_hump(r->string, land, r->top);
    /* After an idle sweep, more of the string moves, since that may be what holds the top. */
    const double floor =
        r->idle ? -INFINITY : fmin(r->range.low_enough - LOW_ENOUGH_BY, r->now - 1);
    lower_top(r->string, land, r->top, r->has_saddle && r->idle % 2 == 0 ? &r->saddle : NULL,
              floor);
    r->sweeps++;
    return vs_extend_ends(r->string, &r->ends, r->splines, r->now);
}

/* Goes on where the splines have left off, if they are too far out to show the saddle point. The
 * ridge is then so sharp that it can rise well above the images on either side. */
static bool relax_on_sums(relaxation *r, double *barrier) {
    for (begin_sweeps(r);;) {
        const vs_landscape summed = vs_summed_landscape(
            r->splines, r->now - SUMMED_MARGIN * vs_spline_error(r->splines, r->now));
        if (!find_top(r, &summed)) return false;
        *barrier = surely_under(r) + vs_spline_error(r->splines, r->now);
        if (*barrier < r->range.low_enough) return true;
        *barrier = r->lowest;
        if (has_come_to_rest(r, &summed)) {
            if (r->has_converged && !vs_settle_peaks(r->string, r->splines, barrier))
                *barrier = r->saddle.at.energy;
            return true;
        }
        if (r->has_saddle && (*barrier = fmin(r->saddle.at.energy, r->now)) >= r->range.too_high)
            return true;
        vs_settle_ends(r->string, &r->ends, &summed, r->now);
        if (!sweep_again(r, &summed)) return false;
    }
}

/* How much higher the top is by the sums. It leaves their energies in the spare string. */
static double error_of_top(relaxation *r, double height) {
    vs_sum_near_top(r->string, r->splines, height, &r->spare);
    return vs_peak_at(&r->spare, vs_highest_peak(&r->spare)) - r->now;
}

/* Gives a top that has come to rest on the splines its energy by the sums. */
static bool settle_top(relaxation *r, double *barrier) {
    const vs_landscape *land = r->splines;
    *barrier = r->has_converged ? r->saddle.at.energy : r->lowest;
    if (*barrier >= r->range.too_high + vs_spline_error(land, r->range.too_high)) return true;
    *barrier += error_of_top(r, r->now);
    return (r->has_converged && vs_settle_peaks(&r->spare, land, barrier)) ||
           vs_tops_agree(r->string, &r->spare) || relax_on_sums(r, barrier);
}

static bool relax_on_splines(relaxation *r, double *barrier) {
    const vs_landscape *land = r->splines;
    const vs_barrier_range range = r->range;
    if (isfinite(range.low_enough) && !vs_extend_ends(r->string, &r->ends, land, range.low_enough))
        return false;
    double error = 0;
    for (begin_sweeps(r);;) {
        if (!find_top(r, land)) return false;
        if ((*barrier = surely_under(r) + vs_spline_error(land, r->now)) < range.low_enough)
            return true;
        if (surely_under(r) + error < range.low_enough) error = error_of_top(r, range.low_enough);
        if ((*barrier = surely_under(r) + error) < range.low_enough) return true;
        if (has_come_to_rest(r, land)) return settle_top(r, barrier);
        if (r->has_saddle && fmin(r->saddle.at.energy, r->now) + error >= range.too_high &&
            vs_is_saddle_above(land, r->saddle, range.too_high))
            return true;
        if (!sweep_again(r, land)) return false;
    }
}

/* The graph keeps one saddle for two basins, though their ridge may have two passes side by side. A
 * molecule's basins are many more, and keep such passes apart. */
static bool try_pass_beside(relaxation *r, double *barrier) {
    if (r->splines->grid.sites > 1 || !r->has_converged || isfinite(r->range.too_high) ||
        *barrier < r->range.low_enough || !vs_find_lower_saddle(r->splines, &r->saddle))
        return true;
    vs_pull_through(r->string, r->splines, r->top, &r->saddle);
    double beside;
    if (!relax_on_splines(r, &beside)) return false;
    *barrier = fmin(*barrier, beside);
    return true;
}

bool vs_relax_top(vs_string *string, const vs_landscape *land, vs_barrier_range range,
                  double *barrier) {
    relaxation r = {land, range, .string = string};
    const bool done = relax_on_splines(&r, barrier) && try_pass_beside(&r, barrier);
    free(r.spare.at);
    return done;
}

bool vs_relax_string(vs_string *string, const vs_landscape *splines) {
    vs_landscape finely = *splines, *land = &finely;
    finely.image_gap = VS_FINEST_GAP;
    vs_string spare = {0};
    bool done = vs_space_images(string, land, &spare);
    for (int sweeps = 0; done && sweeps < SWEEPS_TO_SHOW; sweeps++) {
        sweep(string, land, -INFINITY);
        vs_cut_loops(string, land, sweeps % 10 ? LONGEST_LOOP : string->count);
        done = vs_space_images(string, land, &spare);
    }
    for (size_t i = 0; done && i < string->count; i++) vs_correct_image(land, &string->at[i]);
    free(spare.at);
    return done;
}
