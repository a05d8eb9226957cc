#include "model/gas_phase.h"

/* The attraction and the covolume, each made free of units with the pressure and the temperature.
 */
typedef struct {
    double a, b;
} constants;

static constants constants_of(const vs_probe *probe, double temperature, double pressure) {
    const vs_critical_point c = probe->critical;
    if (c.temperature == 0) return (constants){0, 0};
    const double w = c.acentric_factor, reduced = temperature / c.temperature;
    const double root_alpha = 1 + (0.37464 + 1.54226 * w - 0.26992 * w * w) * (1 - sqrt(reduced));
    return (constants){0.457235529 * root_alpha * root_alpha * pressure / c.pressure /
                           (reduced * reduced),
                       0.077796074 * pressure / c.pressure / reduced};
}

/* Newton's method reaches the cubic's largest root from above, and its smallest from below, unless
 * it passes a turning point. Then there is one root only, and it ends there. */
static double compressibility(constants c, bool of_liquid) {
    const double p = c.b - 1, q = c.a - c.b * (3 * c.b + 2), r = c.b * (c.b * (1 + c.b) - c.a);
    double low = c.b, high = 1 + c.b, z = of_liquid ? low : high;
    for (int step = 0; step < 200; step++) {
        const double value = ((z + p) * z + q) * z + r, slope = (3 * z + 2 * p) * z + q;
        *(value > 0 ? &high : &low) = z;
        const double next = slope > 0 ? z - value / slope : NAN;
        if (fabs(next - z) <= 1e-14 * z) break;
        z = next > low && next < high ? next : (low + high) / 2;
    }
    return z;
}

/* The logarithm of a gas's fugacity coefficient in the mixture; of their mean if `own` is `mixed`.
 */
static double log_coefficient(constants mixed, constants own, double z) {
    if (mixed.b == 0) return 0;
    const double spread = log((z + (1 + M_SQRT2) * mixed.b) / (z + (1 - M_SQRT2) * mixed.b));
    return own.b / mixed.b * (z - 1) - log(z - mixed.b) -
           (2 * sqrt(own.a * mixed.a) - mixed.a * own.b / mixed.b) / (2 * M_SQRT2 * mixed.b) *
               spread;
}

double vs_saturation_pressure(const vs_probe *probe, double temperature) {
    const vs_critical_point c = probe->critical;
    if (temperature >= c.temperature) return INFINITY;
    /* Wilson's estimate is near enough for both phases to exist. */
    double pressure =
        c.pressure * exp(5.373 * (1 + c.acentric_factor) * (1 - c.temperature / temperature));
    for (int step = 0; step < 100 && pressure > 1e-100; step++) {
        const constants own = constants_of(probe, temperature, pressure);
        const double liquid = compressibility(own, true), gas = compressibility(own, false);
        if (gas - liquid < 1e-6) break;
        const double change =
            (log_coefficient(own, own, liquid) - log_coefficient(own, own, gas)) / (gas - liquid);
        pressure *= exp(change);
        if (fabs(change) < 1e-12) break;
    }
    return pressure;
}

double vs_dew_pressure(const vs_mixture_of_gases *gases, double temperature) {
    double inverse = 0;
    for (size_t i = 0; i < gases->count; i++)
        inverse += gases->fractions[i] / vs_saturation_pressure(gases->probes[i], temperature);
    return inverse > 0 ? 1 / inverse : INFINITY;
}

vs_gas_phase vs_gas_phase_at(const vs_mixture_of_gases *gases, double temperature,
                             double pressure) {
    constants own[VS_MAX_GASES], mixed = {0, 0};
    for (size_t i = 0; i < gases->count; i++) {
        own[i] = constants_of(gases->probes[i], temperature, pressure);
        mixed.a += gases->fractions[i] * sqrt(own[i].a);
        mixed.b += gases->fractions[i] * own[i].b;
    }
    mixed.a *= mixed.a;
    const double gas = compressibility(mixed, false),
                 liquid = mixed.b > 0 ? compressibility(mixed, true) : gas;
    const double z =
        log_coefficient(mixed, mixed, liquid) < log_coefficient(mixed, mixed, gas) ? liquid : gas;
    vs_gas_phase phase = {.density = pressure / (z * VS_GAS_CONSTANT * temperature),
                          .is_condensed = pressure > vs_dew_pressure(gases, temperature)};
    for (size_t i = 0; i < gases->count; i++)
        phase.fugacities[i] =
            gases->fractions[i] * pressure * exp(log_coefficient(mixed, own[i], z));
    return phase;
}

vs_status vs_warn_of_condensation(const vs_mixture_of_gases *gases, double temperature,
                                  const double *pressures, size_t count, vs_warnings *warnings,
                                  vs_error *err) {
    const double dew = vs_dew_pressure(gases, temperature);
    size_t past = 0;
    for (size_t i = 0; i < count; i++) past += pressures[i] > dew;
    if (!past) return VS_OK;
    return vs_warn(warnings, "condensed", err,
                   "the gas condenses at %.4g Pa, which %zu of the pressures exceed%s; there, what "
                   "surrounds the crystal is no longer this gas alone",
                   dew, past, past == 1 ? "s" : "");
}

vs_status vs_set_critical_point(vs_probe *probe, vs_critical_point given, vs_error *err) {
    if (given.temperature == 0 && given.pressure == 0) return VS_OK;
    if (!(given.temperature >= 1 && given.temperature <= 1e4 && given.pressure >= 1e4 &&
          given.pressure <= 1e9 && fabs(given.acentric_factor) <= 2))
        return vs_fail(
            err, VS_ERR_INPUT,
            "the critical constants are %g K, %g Pa and %g, but must be from 1 to 10000 K, "
            "from 1e4 to 1e9 Pa, and an acentric factor from -2 to 2",
            given.temperature, given.pressure, given.acentric_factor);
    probe->critical = given;
    return VS_OK;
}
