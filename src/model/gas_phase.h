/* The gas outside the crystal, by the equation of state of Peng and Robinson (1976), with no binary
 * interaction parameters. A probe without critical constants is an ideal gas. */
#ifndef VS_MODEL_GAS_PHASE_H
#define VS_MODEL_GAS_PHASE_H

#include "model/probe.h"

typedef struct {
    size_t count;
    const vs_probe *probes[VS_MAX_GASES];
    double fractions[VS_MAX_GASES]; /* by moles; they add up to 1 */
} vs_mixture_of_gases;

typedef struct {
    double fugacities[VS_MAX_GASES]; /* Pa */
    double density;                  /* mol/m³, of all gases together */
    bool is_condensed;               /* the pressure is past the dew point */
} vs_gas_phase;

/* Sets a probe's critical point if its values are those of a gas, leaves it zeroed if they are 0,
 * and fails otherwise. */
vs_status vs_set_critical_point(vs_probe *probe, vs_critical_point given, vs_error *err);

/* Of the stable phase, which past condensation is the liquid. */
vs_gas_phase vs_gas_phase_at(const vs_mixture_of_gases *gases, double temperature, double pressure);

/* In Pa; INFINITY above the critical temperature, and for an ideal gas. */
double vs_saturation_pressure(const vs_probe *probe, double temperature);
/* By Raoult's law; INFINITY where no gas of the mixture condenses. */
double vs_dew_pressure(const vs_mixture_of_gases *gases, double temperature);

/* Warns if any of the pressures is past that. */
vs_status vs_warn_of_condensation(const vs_mixture_of_gases *gases, double temperature,
                                  const double *pressures, size_t count, vs_warnings *warnings,
                                  vs_error *err);

#endif
