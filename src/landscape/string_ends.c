#include "landscape/string_ends.h"

#include "landscape/descent.h"

#define MAX_STEPS 200
#define AT_REST 0.0002 /* the gain of one step */
#define MARGIN 0.5     /* beyond the splines' error */

static double safely_under(const vs_landscape *land, double height) {
    return height - MARGIN - vs_spline_error(land, height);
}

static void reverse(vs_string *string) {
    for (vs_string_image *a = string->at, *b = a + string->count - 1; a < b; a++, b--) {
        const vs_string_image first = *a;
        *a = *b;
        *b = first;
    }
}

/* Steepest descent zigzags in a narrow valley, so steps that are short share an image. */
static bool extend_last(vs_string *string, const vs_landscape *land, double floor,
                        bool *is_at_rest) {
    vs_string_image end = string->at[string->count - 1];
    end.energy = vs_energy_of(land, &end.configuration);
    for (int step = 1; !*is_at_rest && end.energy > floor; step++) {
        const double before = end.energy;
        vs_descent_step(land, &end, (vs_body_move){0});
        *is_at_rest = !(before - end.energy >= AT_REST) || step == MAX_STEPS;
        if (step > 1) {
            const vs_body_move gap =
                vs_move_between(vs_body_in(land), &string->at[string->count - 2], &end);
            string->count -= vs_move_dot(gap, gap) < land->image_gap * land->image_gap;
        }
        if (!vs_list_push(string, end)) return false;
    }
    return true;
}

bool vs_extend_ends(vs_string *string, vs_string_ends *ends, const vs_landscape *land,
                    double height) {
    const double floor = safely_under(land, height);
    if (!extend_last(string, land, floor, &ends->is_at_rest[1])) return false;
    if (ends->is_at_rest[0] || vs_energy_of(land, &string->at->configuration) <= floor) return true;
    reverse(string);
    const bool done = extend_last(string, land, floor, &ends->is_at_rest[0]);
    reverse(string);
    return done;
}

void vs_settle_ends(vs_string *string, const vs_string_ends *ends, const vs_landscape *summed,
                    double height) {
    for (int k = 0; k < 2; k++) {
        vs_string_image *end = &string->at[k ? string->count - 1 : 0];
        if (ends->is_at_rest[k] && end->energy > safely_under(summed, height))
            vs_descent_step(summed, end, (vs_body_move){0});
    }
}
