#include "landscape/peaks.h"

#define AT_SADDLE 0.005    /* kT */
#define PARABOLA_ERROR 0.1 /* of the drop from a peak's image to its neighbours */
#define IMAGES_PULLED 3    /* on either side of the one that goes to a saddle point */

static bool is_end(const vs_string *string, size_t i) { return !i || i + 1 == string->count; }

/* Zero at the ends. */
static vs_body_move tangent_at(const vs_string *string, const vs_landscape *land, size_t i) {
    if (is_end(string, i)) return (vs_body_move){0};
    return vs_move_between(vs_body_in(land), &string->at[i - 1], &string->at[i + 1]);
}

double vs_peak_at(const vs_string *string, size_t i) {
    const vs_string_image *image = &string->at[i];
    if (is_end(string, i)) return image->energy;
    const double behind = image->energy - image[-1].energy, ahead = image->energy - image[1].energy;
    if (!(behind > 0 && ahead >= 0)) return -INFINITY;
    return image->energy + (behind - ahead) * (behind - ahead) / (behind + ahead) / 8;
}

size_t vs_highest_peak(const vs_string *string) {
    size_t top = 0;
    double highest = -INFINITY;
    for (size_t i = 0; i < string->count; i++) {
        const double peak = vs_peak_at(string, i);
        if (peak > highest) top = i;
        highest = VS_MAX(highest, peak);
    }
    return top;
}

bool vs_find_saddle_of(const vs_string *string, const vs_landscape *land, size_t i, double reach,
                       vs_saddle_point *saddle) {
    *saddle = (vs_saddle_point){string->at[i], tangent_at(string, land, i)};
    return vs_find_saddle(land, saddle, reach);
}

/* The sharper a peak is, the less exact is its parabola. */
static double error_of_parabola(const vs_string *string, size_t i) {
    const vs_string_image *image = &string->at[i];
    return is_end(string, i)
               ? 0
               : PARABOLA_ERROR * (image->energy - (image[-1].energy + image[1].energy) / 2);
}

/* An end that has just slid over a ridge is higher than its neighbour, and hides the peak between
 * them. */
double vs_doubt_of_peak(const vs_string *string, const vs_landscape *land, size_t i) {
    if (!is_end(string, i) || string->count < 2) return error_of_parabola(string, i);
    const vs_string_image *end = &string->at[i], *next = i ? end - 1 : end + 1;
    const double middle =
        vs_moved_image(land, end, vs_move_between(vs_body_in(land), end, next), 0.5).energy;
    const double slope = 4 * middle - 3 * end->energy - next->energy,
                 bend = 2 * middle - end->energy - next->energy;
    return slope > 0 && bend > 0 ? slope * slope / (8 * bend) : 0;
}

/* A parabola misses more of a lopsided peak, so a top that is under a saddle point right beside it
 * has reached that too. */
bool vs_is_at_saddle(const vs_string *string, const vs_landscape *land, size_t i,
                     const vs_saddle_point *saddle) {
    const double above = vs_peak_at(string, i) - saddle->at.energy;
    const vs_body_move apart = vs_move_between(vs_body_in(land), &string->at[i], &saddle->at);
    return fabs(above) < AT_SADDLE + error_of_parabola(string, i) ||
           (above < 0 && vs_move_dot(apart, apart) < land->image_gap * land->image_gap);
}

void vs_pull_through(vs_string *string, const vs_landscape *land, size_t i,
                     const vs_saddle_point *saddle) {
    vs_body_move by = vs_move_between(vs_body_in(land), &string->at[i], &saddle->at);
    by = vs_move_plus(by, saddle->across, -vs_move_dot(by, saddle->across));
    for (size_t k = 1; k + 1 < string->count; k++) {
        const double apart = fabs((double)k - (double)i) / (IMAGES_PULLED + 1);
        if (apart < 1) string->at[k] = vs_moved_image(land, &string->at[k], by, 1 - apart * apart);
    }
}
