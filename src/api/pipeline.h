/* What every kind of analysis carries from stage to stage: its inputs, its result, its progress,
 * the clock that times the stages, and the stream of its grid. */
#ifndef VS_API_PIPELINE_H
#define VS_API_PIPELINE_H

#include "api/grid_stage.h"

typedef struct {
    vs_engine *engine;
    const vs_structure *structure;
    const vs_options *options;
    vs_result *result;
    vs_progress progress; /* its total is 1, to begin with */
    double clock;
    uint64_t granted; /* of the engine's memory */
    /* Set where the caller holds memory already, so that waiting for more could be for ever. */
    bool never_waits;
    vs_grid_stage stage;
} vs_pipeline;

/* The pipeline must not be moved. Its stage is to be closed before the stage's task is freed. */
void vs_pipeline_init(vs_pipeline *pipeline, vs_engine *engine, const vs_structure *structure,
                      const vs_options *options, vs_result *result);
/* As vs_engine_reserve(), but a pipeline that never waits fails unless `most` is free. */
vs_status vs_pipeline_reserve(vs_pipeline *pipeline, uint64_t least, uint64_t most, vs_error *err);
/* Returns the memory, so all else is to be freed first. */
void vs_pipeline_end(vs_pipeline *pipeline);

vs_work vs_pipeline_work(vs_pipeline *pipeline, const char *name, double progress_weight);
/* The seconds since the last lap, which count toward the analysis. */
double vs_pipeline_end_stage(vs_pipeline *pipeline, const char *name);

typedef struct {
    const char *name;
    vs_status (*run)(void *context, vs_error *err);
    double *seconds;
} vs_pipeline_stage;

/* Runs two stages that need nothing of each other, side by side if a thread is free. Each adds its
 * own time to its `seconds`, and the analysis gets that of both together. */
vs_status vs_pipeline_run_both(vs_pipeline *pipeline, vs_pipeline_stage first,
                               vs_pipeline_stage second, void *context, vs_error *err);
/* Ends the lap of planning, and opens the stage, which does not count. */
vs_status vs_pipeline_open_grid(vs_pipeline *pipeline, const vs_tiled_kernel *task, vs_error *err);

#endif
