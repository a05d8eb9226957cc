/* The bytes that work on a sphere's grid needs. The options are complete. */
#ifndef VS_API_SPHERE_MEMORY_H
#define VS_API_SPHERE_MEMORY_H

#include "api/grid_stage.h"

/* The measures that a device samples. */
#define VS_SAMPLED_MEASURES (VS_MEASURE_OCCUPIABLE | VS_MEASURE_PSD)

/* For the clearance, the network and the arcs. */
uint64_t vs_geometry_memory(const vs_structure *structure);
/* The least with which the grid can be streamed. */
uint64_t vs_sphere_stream_memory(const vs_engine *engine, const vs_structure *structure,
                                 const vs_options *options, const int shape[3]);
/* What an analysis needs besides. */
uint64_t vs_sphere_analysis_memory(const vs_structure *structure, const vs_options *options,
                                   const int shape[3]);

/* Takes memory for the stream and `besides` from the engine, and gives the stage its part. */
vs_status vs_reserve_for_sphere(vs_grid_stage *stage, const vs_structure *structure,
                                const vs_options *options, uint64_t besides, uint64_t *granted,
                                vs_error *err);

#endif
