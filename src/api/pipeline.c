#include "api/pipeline.h"

#include "base/system.h"

void vs_pipeline_init(vs_pipeline *pipeline, vs_engine *engine, const vs_structure *structure,
                      const vs_options *options, vs_result *result) {
    *pipeline = (vs_pipeline){
        .engine = engine,
        .structure = structure,
        .options = options,
        .result = result,
        .progress = {.report = options->progress, .user = options->progress_user, .total = 1},
        .clock = vs_now(),
        .stage = {.engine = engine, .result = result}};
    pthread_mutex_init(&pipeline->progress.lock, NULL);
}

vs_status vs_pipeline_reserve(vs_pipeline *pipeline, uint64_t least, uint64_t most, vs_error *err) {
    vs_engine *engine = pipeline->engine;
    if (!pipeline->never_waits)
        return vs_engine_reserve(engine, least, most, &pipeline->granted, err);
    most = VS_MAX(least, most);
    if (!vs_budget_try_take(&engine->analyses, engine->pool, most)) return vs_no_memory(err);
    pipeline->granted = most;
    vs_trim_kept_grids(&engine->kept);
    return VS_OK;
}

void vs_pipeline_end(vs_pipeline *pipeline) {
    pthread_mutex_destroy(&pipeline->progress.lock);
    if (pipeline->granted) vs_engine_release(pipeline->engine, pipeline->granted);
}

vs_work vs_pipeline_work(vs_pipeline *pipeline, const char *name, double progress_weight) {
    return (vs_work){pipeline->engine->pool, &pipeline->progress, progress_weight,
                     pipeline->result->trace, name};
}

double vs_pipeline_end_stage(vs_pipeline *pipeline, const char *name) {
    double seconds = vs_record_stage(pipeline->result->trace, name, &pipeline->clock);
    pipeline->result->summary.timings.analysis += seconds;
    return seconds;
}

vs_status vs_pipeline_open_grid(vs_pipeline *pipeline, const vs_tiled_kernel *task, vs_error *err) {
    vs_pipeline_end_stage(pipeline, "grid plan");
    VS_TRY(vs_grid_stage_open(&pipeline->stage, task, err));
    vs_record_stage(pipeline->result->trace, "device start and compile", &pipeline->clock);
    return VS_OK;
}
