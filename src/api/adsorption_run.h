/* Loadings at one temperature: each gas's analysis by energy, and then Monte Carlo on the
 * potentials and pockets that it found. */
#ifndef VS_API_ADSORPTION_RUN_H
#define VS_API_ADSORPTION_RUN_H

#include "adsorption/henry.h"
#include "api/result.h"
#include "gcmc/model.h"
#include "model/gas_phase.h"

/* The caller sets the first five fields, with options that vs_take_simulation_options() has
 * completed, and zeroes the rest. */
typedef struct {
    vs_engine *engine;
    const vs_structure *structure;
    vs_options options;
    vs_simulation_options simulation;
    /* Unless NULL, these analyses decide where each gas may be, in place of the run's own. */
    vs_result *const *with_regions;

    vs_result *analyses[VS_MAX_GASES]; /* the first gets the warnings, devices and times of all */
    vs_mixture_of_gases gases;
    vs_spline_correction corrections[VS_MAX_GASES];
    vs_gcmc_model model;
    vs_isotherm_point *points;
    vs_uptake *uptakes;
    size_t point_count;
} vs_adsorption_run;

/* In mol/kg/Pa, where the guests may be. */
double vs_henry_of_gas(const vs_adsorption_run *run, size_t gas);

/* These two are called once, in this order. Release the run after a failure too. */
vs_status vs_analyze_gases(vs_adsorption_run *run, vs_error *err);
vs_status vs_simulate_points(vs_adsorption_run *run, const double *pressures, size_t count,
                             vs_error *err);
void vs_adsorption_run_free(vs_adsorption_run *run);

#endif
