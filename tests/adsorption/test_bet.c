/* BET areas of isotherms whose monolayer is known. */
#include "adsorption/bet.h"
#include "support/support.h"

#define SATURATION 1e5
#define COUNT 24

static void fill_points(vs_bet_point *points, double (*loading)(double)) {
    for (int i = 0; i < COUNT; i++) {
        const double x = 0.6 * pow(0.7, i);
        points[i] = (vs_bet_point){x * SATURATION, loading(x), 0.01 * loading(x)};
    }
}

static double multilayer(double x) { return 10 * 150 * x / ((1 - x) * (1 + 149 * x)); }
static double micropores(double x) { return 20 * 3000 * x / (1 + 3000 * x); }
static double linear(double x) { return x; }

Test(bet, the_equation_gives_back_its_monolayer) {
    vs_bet_point points[COUNT];
    vs_bet_area found;
    fill_points(points, multilayer);
    cr_assert(vs_fit_bet(points, COUNT, SATURATION, 16.2, &found));
    EXPECT_NEAR(found.area, 975.587, 0.001);
    EXPECT_NEAR(found.constant, 150, 1e-6);
    cr_expect(found.error > 0.002 * found.area && found.error < 0.02 * found.area);
}

Test(bet, micropores_are_fitted_below_the_knee_and_a_line_not_at_all) {
    vs_bet_point points[COUNT];
    vs_bet_area found;
    fill_points(points, micropores);
    cr_assert(vs_fit_bet(points, COUNT, SATURATION, 16.2, &found));
    EXPECT_NEAR(found.monolayer, 20, 1.2);
    cr_expect_lt(found.highest_pressure, 0.1 * SATURATION);
    fill_points(points, linear);
    cr_expect(!vs_fit_bet(points, COUNT, SATURATION, 16.2, &found));
}

Test(bet, nitrogen_and_argon_have_cross_sections_by_any_name_and_only_when_cold) {
    static const struct {
        const char *name;
        double temperature, area;
    } cases[] = {{"n2", 77, 16.2},    {"nitrogen", 77, 16.2}, {"ar", 87, 14.2},
                 {"argon", 87, 14.2}, {"argon", 298, 0},      {"methane", 87, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        vs_probe *gas;
        MUST(vs_probe_load(cases[i].name, NULL, &gas, &err));
        cr_expect_eq(vs_bet_cross_section(gas, cases[i].temperature), cases[i].area, "%s",
                     cases[i].name);
        vs_probe_free(gas);
    }
}
