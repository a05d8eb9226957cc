#include "adsorption/bet.h"

#define LEAST_POINTS 4
#define LEAST_CORRELATION 0.995  /* R² */
#define MONOLAYER_TOLERANCE 0.2  /* between the two pressures at which the monolayer is complete */
#define SQUARE_METRES 6.02214076 /* per gram, for 1 mol/kg of molecules that cover 1 Å² each */

double vs_bet_cross_section(const vs_probe *gas, double temperature) {
    const char *name = vs_built_in_name(gas->name);
    if (!name || temperature < 65 || temperature > 100) return 0;
    return strcmp(name, "n2") == 0 ? 16.2 : strcmp(name, "argon") == 0 ? 14.2 : 0;
}

static int by_pressure(const void *a, const void *b) {
    const double first = ((const vs_bet_point *)a)->pressure,
                 second = ((const vs_bet_point *)b)->pressure;
    return VS_COMPARE(first, second);
}

/* Where the isotherm first reaches a loading, or NaN outside the points. */
static double pressure_at(const vs_bet_point *points, size_t count, double loading) {
    for (const vs_bet_point *p = points; p + 1 < points + count; p++)
        if (p->loading <= loading && loading < p[1].loading)
            return p->pressure * pow(p[1].pressure / p->pressure,
                                     (loading - p->loading) / (p[1].loading - p->loading));
    return NAN;
}

/* Fits x / n(1 − x) = 1 / (n_m C) + (C − 1) x / (n_m C), with x = p / p₀. Returns how far the two
 * pressures of the monolayer differ, as a share, or INFINITY if another criterion fails. */
static double fit_range(const vs_bet_point *points, size_t count, double saturation,
                        vs_bet_area *fit) {
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0, variance = 0;
    for (size_t i = 0; i < count; i++) mean_x += points[i].pressure / saturation / (double)count;
    for (size_t i = 0; i < count; i++) {
        const double x = points[i].pressure / saturation, y = x / (points[i].loading * (1 - x));
        mean_y += y / (double)count;
        xx += (x - mean_x) * (x - mean_x);
        xy += (x - mean_x) * y;
        yy += y * y;
    }
    yy -= (double)count * mean_y * mean_y;
    for (size_t i = 0; i < count; i++) {
        const double x = points[i].pressure / saturation, y = x / (points[i].loading * (1 - x));
        const double influence = 1 / (double)count + (1 - mean_x) * (x - mean_x) / xx;
        variance += pow(influence * y * points[i].error / points[i].loading, 2);
    }
    const double slope = xy / xx, intercept = mean_y - slope * mean_x;
    *fit = (vs_bet_area){.constant = slope / intercept + 1,
                         .monolayer = 1 / (slope + intercept),
                         .saturation_pressure = saturation,
                         .lowest_pressure = points->pressure,
                         .highest_pressure = points[count - 1].pressure};
    fit->error = fit->monolayer * fit->monolayer * sqrt(variance);
    const double complete = pressure_at(points, count, fit->monolayer);
    if (!(intercept > 0 && slope > 0 && xy * xy >= LEAST_CORRELATION * xx * yy && complete > 0))
        return INFINITY;
    return fabs(complete * (sqrt(fit->constant) + 1) / saturation - 1);
}

/* Whether n(1 − x) rises to the next point, as far as the errors can tell. */
static bool rises(const vs_bet_point *p, double saturation) {
    return p[1].pressure < saturation && p[1].pressure > p->pressure && p->loading > 0 &&
           p[1].loading * (saturation - p[1].pressure) + hypot(p->error, p[1].error) * saturation >
               p->loading * (saturation - p->pressure);
}

/* Of the ranges that fit, those that end highest are at the isotherm's knee, and of those the one
 * whose monolayer is most consistent is taken, as by Osterrieth et al. (2022). */
bool vs_fit_bet(vs_bet_point *points, size_t count, double saturation, double cross_section,
                vs_bet_area *found) {
    qsort(points, count, sizeof *points, by_pressure);
    for (size_t last = count; last-- > 0;) {
        double least = MONOLAYER_TOLERANCE;
        for (size_t first = last; first-- > 0 && rises(&points[first], saturation);) {
            vs_bet_area fit;
            if (last - first + 1 < LEAST_POINTS) continue;
            const double apart = fit_range(&points[first], last - first + 1, saturation, &fit);
            if (!(apart < least)) continue;
            least = apart;
            *found = fit;
            found->area = fit.monolayer * cross_section * SQUARE_METRES;
            found->error *= cross_section * SQUARE_METRES;
        }
        if (least < MONOLAYER_TOLERANCE) return true;
    }
    return false;
}
