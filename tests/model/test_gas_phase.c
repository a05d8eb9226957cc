/* Peng and Robinson's equation against measured gases, which it follows to a few per cent. */
#include "model/gas_phase.h"
#include "support/support.h"

static vs_probe gas_named(const char *name) {
    vs_probe probe = {0};
    cr_assert(vs_probe_built_in(name, &probe));
    return probe;
}

Test(gas_phase, boils_where_the_real_gas_does) {
    static const struct {
        const char *name;
        double temperature, pressure;
    } cases[] = {{"n2", 77.355, 101325}, {"ar", 87.302, 101325},      {"co2", 273.15, 3.485e6},
                 {"co2", 303, 7.19e6},   {"propane", 231.04, 101325}, {"methane", 111.67, 101325}};
    for (size_t i = 0; i < VS_COUNT(cases); i++) {
        const vs_probe gas = gas_named(cases[i].name);
        const double found = vs_saturation_pressure(&gas, cases[i].temperature);
        EXPECT_NEAR(found / cases[i].pressure, 1, 0.03);
        const vs_mixture_of_gases pure = {1, {&gas}, {1}};
        const vs_gas_phase below = vs_gas_phase_at(&pure, cases[i].temperature, 0.9999 * found),
                           above = vs_gas_phase_at(&pure, cases[i].temperature, 1.0001 * found);
        cr_expect(!below.is_condensed && above.is_condensed && above.density > 1.3 * below.density);
        EXPECT_NEAR(*above.fugacities / *below.fugacities, 1, 2e-4);
    }
}

/* At constant temperature and composition, Σ y d ln f = V dP / RT. */
Test(gas_phase, a_mixtures_fugacities_follow_its_volume) {
    const vs_probe co2 = gas_named("co2"), n2 = gas_named("n2");
    const vs_mixture_of_gases gases = {2, {&co2, &n2}, {0.3, 0.7}};
    const vs_gas_phase low = vs_gas_phase_at(&gases, 310, 4.999e6),
                       high = vs_gas_phase_at(&gases, 310, 5.001e6);
    const double change = 0.3 * log(high.fugacities[0] / low.fugacities[0]) +
                          0.7 * log(high.fugacities[1] / low.fugacities[1]);
    EXPECT_NEAR(change * VS_GAS_CONSTANT * 310 * (low.density + high.density) / 2 / 2000, 1, 1e-6);
    cr_expect_lt(low.fugacities[0] / 0.3, 0.9 * low.fugacities[1] / 0.7);
}

Test(gas_phase, without_critical_constants_it_is_ideal) {
    const vs_probe none = {0};
    const vs_gas_phase phase = vs_gas_phase_at(&(vs_mixture_of_gases){1, {&none}, {1}}, 50, 1e7);
    EXPECT_NEAR(*phase.fugacities, 1e7, 1e-6);
    EXPECT_NEAR(phase.density * VS_GAS_CONSTANT * 50, 1e7, 1e-3);
    cr_expect(!phase.is_condensed);
}
