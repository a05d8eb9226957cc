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

typedef struct {
    vs_pipeline_stage stages[2];
    void *context;
    vs_trace *trace;
} stage_pair;

static vs_status run_stage(void *context, size_t which, vs_error *err) {
    const stage_pair *pair = context;
    const vs_pipeline_stage *stage = &pair->stages[which];
    double clock = vs_now();
    VS_TRY(stage->run(pair->context, err));
    *stage->seconds += vs_record_stage(pair->trace, stage->name, &clock);
    return VS_OK;
}

vs_status vs_pipeline_run_both(vs_pipeline *pipeline, vs_pipeline_stage first,
                               vs_pipeline_stage second, void *context, vs_error *err) {
    stage_pair pair = {{first, second}, context, pipeline->result->trace};
    VS_TRY(vs_pool_run(pipeline->engine->pool, 2, run_stage, &pair, err));
    pipeline->result->summary.timings.analysis += vs_record_stage(NULL, NULL, &pipeline->clock);
    return VS_OK;
}

vs_status vs_pipeline_open_grid(vs_pipeline *pipeline, const vs_tiled_kernel *task, vs_error *err) {
    vs_pipeline_end_stage(pipeline, "grid plan");
    VS_TRY(vs_grid_stage_open(&pipeline->stage, task, err));
    vs_record_stage(pipeline->result->trace, "device start and compile", &pipeline->clock);
    return VS_OK;
}
