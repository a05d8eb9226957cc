#include "api/simulation_options.h"

#include "api/analyze.h"
#include "model/probe.h"

#define HIGHEST_PRESSURE 1e9
#define FRACTION_ROUNDING 0.02
#define LARGEST_NET_CHARGE 0.005 /* e */
#define SAME_TEMPERATURE 0.01    /* K; names of files and columns have six digits */
#define FINEST_PRECISION 1e-4
#define WIDEST_PRECISION 0.5

static double sum_of_fractions(const vs_simulation_options *simulation) {
    double sum = 0;
    for (size_t i = 0; i < simulation->gas_count; i++) sum += simulation->fractions[i];
    return sum;
}

static vs_status check_gases(const vs_simulation_options *s, vs_error *err) {
    if (s->gas_count > VS_MAX_GASES)
        return vs_fail(err, VS_ERR_ARGUMENT, "a mixture has at most %d gases", VS_MAX_GASES);
    if (s->gas_count && !s->gases)
        return vs_fail(err, VS_ERR_ARGUMENT, "a mixture needs its gases");
    for (size_t i = 0; i < s->gas_count; i++)
        for (size_t k = 0; k < i; k++)
            if (strcmp(s->gases[i]->name, s->gases[k]->name) == 0)
                return vs_fail(err, VS_ERR_ARGUMENT, "there are two gases named %s",
                               s->gases[i]->name);
    return VS_OK;
}

vs_status vs_check_mixture(const vs_simulation_options *s, vs_error *err) {
    if (s->temperature_count || s->thermostat_time != 0 || s->method)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "only diffusion takes several temperatures, a thermostat or a method");
    if (s->gas_count && !s->fractions)
        return vs_fail(err, VS_ERR_ARGUMENT, "a mixture needs its gases' mole fractions");
    for (size_t i = 0; i < s->gas_count; i++)
        if (!(s->fractions[i] > 0))
            return vs_fail(err, VS_ERR_ARGUMENT,
                           "the mole fraction of %s is %g, but must be above 0", s->gases[i]->name,
                           s->fractions[i]);
    const double sum = sum_of_fractions(s);
    if (!s->gas_count || fabs(sum - 1) <= FRACTION_ROUNDING ||
        fabs(sum / 100 - 1) <= FRACTION_ROUNDING)
        return VS_OK;
    return vs_fail(
        err, VS_ERR_ARGUMENT,
        "the mole fractions add up to %g, but must add up to 1, or to 100 as percentages", sum);
}

static vs_status check_pressure(double pressure, vs_error *err) {
    if (pressure >= VS_LOWEST_PRESSURE && pressure <= HIGHEST_PRESSURE) return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT, "a pressure is %g, but must be from %g to %g Pa", pressure,
                   VS_LOWEST_PRESSURE, HIGHEST_PRESSURE);
}

vs_status vs_take_simulation_options(const vs_options *given, const vs_simulation_options *asked,
                                     vs_options *options, vs_simulation_options *s, vs_error *err) {
    *options = (vs_options)VS_OPTIONS_INIT;
    *s = (vs_simulation_options)VS_SIMULATION_OPTIONS_INIT;
    VS_TRY(vs_take_options(given, options, sizeof *options, err));
    VS_TRY(vs_take_options(asked, s, sizeof *s, err));
    options->cost = VS_COST_ENERGY;
    if ((unsigned)s->pockets > VS_POCKETS_OPEN || (unsigned)s->method > VS_METHOD_TST)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "an option has a value that this library does not know");
    VS_TRY(check_gases(s, err));
    if (s->precision != 0 &&
        !(s->precision >= FINEST_PRECISION && s->precision <= WIDEST_PRECISION))
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the precision is %g, but must be from %g to %g; 0.01 is 1 %%", s->precision,
                       FINEST_PRECISION, WIDEST_PRECISION);
    if (s->release_pressure != 0) VS_TRY(check_pressure(s->release_pressure, err));
    if (s->pressure_count > VS_MAX_PRESSURES)
        return vs_fail(err, VS_ERR_ARGUMENT, "there may be at most %d pressures", VS_MAX_PRESSURES);
    for (size_t i = 0; i < s->pressure_count; i++) {
        VS_TRY(check_pressure(s->pressures[i], err));
        for (size_t k = 0; k < i; k++)
            if (fabs(s->pressures[k] / s->pressures[i] - 1) < VS_SAME_PRESSURE)
                return vs_fail(err, VS_ERR_ARGUMENT, "the pressure %g Pa is given twice",
                               s->pressures[i]);
    }
    for (size_t i = 0; i < vs_gas_count(s); i++) {
        vs_options of_gas = vs_options_of_gas(*options, s, i);
        VS_TRY(vs_check_analysis_options(&of_gas, err));
        of_gas.temperature = s->release_temperature;
        if (s->release_temperature != 0) VS_TRY(vs_check_analysis_options(&of_gas, err));
    }
    return VS_OK;
}

vs_status vs_check_temperatures(vs_options options, const double *temperatures, size_t count,
                                vs_error *err) {
    if (count > VS_MAX_TEMPERATURES)
        return vs_fail(err, VS_ERR_ARGUMENT, "there may be at most %d temperatures",
                       VS_MAX_TEMPERATURES);
    for (size_t i = 0; i < count; i++) {
        options.temperature = temperatures[i];
        VS_TRY(vs_check_analysis_options(&options, err));
        for (size_t k = 0; k < i; k++)
            if (fabs(temperatures[k] - temperatures[i]) < SAME_TEMPERATURE)
                return vs_fail(err, VS_ERR_ARGUMENT, "the temperature %g K is given twice",
                               temperatures[i]);
    }
    return VS_OK;
}

vs_status vs_check_rigid_guest(const vs_probe *probe, vs_error *err) {
    if (!probe) return VS_OK;
    if (probe->joint_count)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "%s is flexible, and only single sites and rigid molecules are simulated; "
                       "give a rigid model of it",
                       probe->name);
    double net = 0;
    for (size_t i = 0; i < probe->site_count; i++) net += probe->sites[i].charge;
    if (fabs(net) <= LARGEST_NET_CHARGE) return VS_OK;
    return vs_fail(err, VS_ERR_ARGUMENT, "%s has a net charge of %.3g e, and a gas must be neutral",
                   probe->name, net);
}

vs_options vs_options_of_gas(vs_options options, const vs_simulation_options *simulation,
                             size_t gas) {
    if (simulation->gas_count) options.probe = simulation->gases[gas];
    return options;
}

double vs_fraction_of_gas(const vs_simulation_options *simulation, size_t gas) {
    return simulation->gas_count ? simulation->fractions[gas] / sum_of_fractions(simulation) : 1;
}
