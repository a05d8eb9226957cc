/* The analysis for a spherical probe, stage by stage. */
#ifndef VS_ANALYSIS_SPHERE_ANALYSIS_H
#define VS_ANALYSIS_SPHERE_ANALYSIS_H

#include "analysis/grid_stage.h"

#define VS_GEOMETRY_BYTES_PER_ATOM 4000 /* measured on zeolites and MOFs */

/* The options are checked and complete, and the result has its settings and the grid's shape. */
vs_status vs_analyze_sphere(vs_engine *engine, const vs_structure *structure,
                            const vs_options *options, vs_result *result, vs_error *err);

/* Takes memory for a sphere's grid and `besides` from the engine, and gives the stage its part. */
vs_status vs_reserve_for_sphere(vs_grid_stage *stage, const vs_structure *structure,
                                const vs_options *options, uint64_t besides, uint64_t *granted,
                                vs_error *err);

#endif
