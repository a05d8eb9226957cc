#include "landscape/summed_top.h"

/* A peak that sinks farther may have become two, of which the search has found the lower. */
#define MOST_FALL 1.0

void vs_sum_near_top(const vs_string *string, const vs_landscape *land, double height,
                     vs_string *summed) {
    const size_t top = vs_highest_peak(string);
    const double floor = height - vs_spline_error(land, height);
    const double error =
        vs_summed_energy_of(land, &string->at[top].configuration).whole - string->at[top].energy;
    summed->count = string->count;
    for (size_t i = 0; i < string->count; i++) {
        vs_string_image *image = &summed->at[i];
        *image = string->at[i];
        const bool is_near = i != top && fmax(image->energy, vs_peak_at(string, i)) > floor;
        image->energy = is_near ? vs_summed_energy_of(land, &image->configuration).whole
                                : image->energy + error;
    }
}

bool vs_tops_agree(const vs_string *string, const vs_string *summed) {
    const size_t tops[] = {vs_highest_peak(string), vs_highest_peak(summed)};
    for (int k = 0; k < 2; k++)
        for (size_t i = tops[k] ? tops[k] - 1 : 0; i <= tops[k] + 1 && i < string->count; i++)
            if (fabs(summed->at[i].energy - string->at[i].energy) >= VS_SLIGHT_ERROR) return false;
    return true;
}

/* The energy of the saddle point to which a peak sinks. False if it has none nearby. */
static bool settle_peak(const vs_string *summed, const vs_landscape *by_sums, size_t i,
                        double *energy) {
    const double peak = vs_peak_at(summed, i);
    vs_saddle_point saddle;
    if (!vs_find_saddle_of(summed, by_sums, i, VS_SADDLE_REACH, &saddle)) return false;
    *energy = saddle.at.energy;
    /* The string is a real path, so a saddle point above its peak is another's, unless it is there.
     */
    return *energy > peak ? vs_is_at_saddle(summed, by_sums, i, &saddle)
                          : *energy > peak - MOST_FALL;
}

/* A sharp peak can seem lower than the top, and yet have the higher saddle point. */
bool vs_settle_peaks(const vs_string *summed, const vs_landscape *land, double *top) {
    const vs_landscape by_sums = vs_summed_landscape(land, -INFINITY);
    const size_t highest = vs_highest_peak(summed);
    double settled, other;
    if (!settle_peak(summed, &by_sums, highest, &settled)) return false;
    for (size_t i = 0; i < summed->count; i++) {
        const double peak = vs_peak_at(summed, i), passing = settled + VS_SLIGHT_ERROR;
        const bool is_end = !i || i + 1 == summed->count;
        const double doubt = is_end ? 0 : VS_TIMES_THE_DOUBT * vs_doubt_of_peak(summed, land, i);
        if (i == highest || !(peak + doubt > passing)) continue;
        if (settle_peak(summed, &by_sums, i, &other))
            settled = fmax(settled, other);
        else if (peak > passing)
            return false;
    }
    *top = settled;
    return true;
}

bool vs_is_saddle_above(const vs_landscape *land, vs_saddle_point saddle, double height) {
    if (saddle.at.energy > height + vs_spline_error(land, height)) return true;
    if (vs_lowest_by_sums(land, &saddle) >= height) return true;
    const vs_landscape by_sums = vs_summed_landscape(land, -INFINITY);
    return vs_find_saddle(&by_sums, &saddle, VS_SADDLE_REACH) && saddle.at.energy >= height;
}
