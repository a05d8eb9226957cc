/* Passes a structure to the analysis that suits its probe and cost. */
#ifndef VS_API_RUN_ANALYSIS_H
#define VS_API_RUN_ANALYSIS_H

#include "api/energy_analysis.h"

/* vs_analyze(), with a user of an energy's potentials, which may be NULL. */
vs_status vs_analyze_for(vs_engine *engine, const vs_structure *structure,
                         const vs_options *options, const vs_potential_user *user, vs_result **out,
                         vs_error *err);

#endif
