/* An isotherm as a table for people. */
#include <math.h>

#include "cli.h"

static void print_measured(double value, double error) {
    if (isfinite(value) && isfinite(error))
        printf(" %10.4g ± %-8.2g", value, error);
    else
        printf(" %10s   %-8s", "-", "");
}

static void print_point(const vs_isotherm_point *point, size_t gas, bool is_mixture) {
    const vs_uptake *u = &point->gases[gas];
    printf("%10.4g", point->pressure);
    print_measured(u->loading, u->error);
    printf(" %10.4g %10.4g %10.4g", u->excess, u->per_cell, u->volumetric);
    print_measured(u->heat, u->heat_error);
    if (is_mixture) print_measured(u->selectivity, u->selectivity_error);
    if (!point->converged) fputs(" NOT CONVERGED", stdout);
    if (!point->starts_agree)
        printf(": %.4g from empty, %.4g from full", u->from_empty, u->from_full);
    puts(point->is_condensed ? " (liquid)" : "");
}

static void print_gas(const vs_isotherm *isotherm, size_t gas) {
    const vs_isotherm_summary *s = vs_isotherm_describe(isotherm);
    const bool is_mixture = s->gas_count > 1;
    cli_print_probe(vs_result_summary(vs_isotherm_analysis(isotherm, gas)));
    if (is_mixture)
        printf(CLI_LABEL "%.4g of the gas\n", "Fraction", s->points->gases[gas].fraction);
    printf("\n%10s %10s %10s %10s %10s %10s %10s%s\n", "Pressure", "Loading", "", "Excess",
           "Per cell", "Volume", "Heat", is_mixture ? "           Selectivity" : "");
    printf("%10s %10s %10s %10s %10s %12s %10s\n", "Pa", "mol/kg", "", "mol/kg", "", "cm³/cm³",
           "kJ/mol");
    for (size_t i = 0; i < s->point_count; i++) print_point(&s->points[i], gas, is_mixture);
    putchar('\n');
    if (!s->capacities) return;
    const vs_working_capacity *c = &s->capacities[gas];
    printf(CLI_LABEL "%.4g ± %.2g mol/kg, %.4g cm³/cm³, from %g Pa to %g Pa at %g K%s\n\n",
           "Capacity", c->capacity, c->error, c->volumetric, s->adsorption->pressure,
           s->release->pressure, s->release->temperature,
           s->adsorption->converged && s->release->converged ? "" : " NOT CONVERGED");
}

void cli_print_isotherm(const vs_isotherm *isotherm) {
    const vs_isotherm_summary *s = vs_isotherm_describe(isotherm);
    const vs_result *first = vs_isotherm_analysis(isotherm, 0);
    cli_print_structure(vs_result_structure(first));
    for (size_t gas = 0; gas < s->gas_count; gas++) print_gas(isotherm, gas);
    if (s->bet)
        printf(CLI_LABEL "%.0f ± %.0f m²/g, from %g to %g Pa, with C = %.3g\n", "BET area",
               s->bet->area, s->bet->error, s->bet->lowest_pressure, s->bet->highest_pressure,
               s->bet->constant);
    double steps = 0;
    for (size_t i = 0; i < s->point_count; i++) steps += (double)s->points[i].steps;
    printf(CLI_LABEL "%.3g steps in %d × %d × %d cells, in %.3g s\n", "Simulation", steps,
           s->unit_cells[0], s->unit_cells[1], s->unit_cells[2],
           vs_result_summary(first)->timings.analysis);
}
