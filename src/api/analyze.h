/* The steps that every analysis and route begins and ends with. */
#ifndef VS_API_ANALYZE_H
#define VS_API_ANALYZE_H

#include "voidscope.h"

/* VS_COST_HARD or VS_COST_ENERGY: what `cost` comes to for this probe, which may be NULL. */
vs_cost vs_cost_for(vs_cost cost, const vs_probe *probe);

/* Refuses what no structure could make right. The options are complete. */
vs_status vs_check_analysis_options(const vs_options *options, vs_error *err);

/* Checks and completes the options, and makes a result with what is known before any analysis.
 * Release it with vs_result_free(), after a failure too. */
vs_status vs_result_init(vs_engine *engine, const vs_structure *structure, vs_options *options,
                         vs_result **out, vs_error *err);
/* Brings the summary's counts up to date. */
void vs_result_finish(vs_result *result);

#endif
