#include "api/kernel_stage.h"

#include "base/system.h"

vs_status vs_device_with_room(vs_engine *engine, const vs_stream_plan *plan, double bytes,
                              double largest_buffer, vs_device_context **out, vs_error *err) {
    vs_device_context *open = NULL;
    for (size_t i = 0; i < plan->device_count; i++) {
        vs_device_context *next = plan->devices[i];
        bool has_room = bytes <= (double)next->memory.size &&
                        largest_buffer <= (double)next->device->largest_buffer;
        if (has_room && (!open || (open->device->type != VS_GPU && next->device->type == VS_GPU)))
            open = next;
    }
    return (*out = open) ? VS_OK : vs_engine_host(engine, out, err);
}

static vs_status run_on(vs_grid_stage *stage, const vs_kernel_job *job, vs_device_context *open,
                        vs_queue **queue, vs_error *err) {
    vs_timings *timings = &stage->result->summary.timings;
    VS_TRY(vs_queue_open(open, stage->engine->pool, queue, err));
    vs_queue_trace(*queue, stage->result->trace, 0);
    if (stage->engine->screening) vs_queue_time_coarsely(*queue);
    double began = vs_now();
    VS_TRY(job->pass_self_test(open, err));
    timings->compile += vs_now() - began;
    began = vs_now();
    VS_TRY(job->run(job->context, *queue, err));
    /* By this, the engine judges whether a GPU would repay. */
    const vs_device_use use = {.slabs = 1, .kernel_time = vs_now() - began};
    const vs_queue_times times = vs_queue_times_of(*queue);
    timings->device_start += times.start;
    timings->compile += times.compile;
    for (size_t i = 0; i < stage->plan.device_count; i++)
        if (stage->plan.devices[i] == open) stage->report.uses[i] = use;
    const vs_device_use reported = {open->device->id, open->device->name,
                                    .kernel_time = times.kernels, .transfer_time = times.transfers};
    return times.kernels == 0 || vs_note_device(stage->result, reported) ? VS_OK
                                                                         : vs_no_memory(err);
}

static vs_status try_devices(vs_grid_stage *stage, const vs_kernel_job *job, vs_error *err) {
    vs_device_context *open;
    vs_queue *queue = NULL;
    stage->report = (vs_stream_report){0};
    VS_TRY(
        vs_device_with_room(stage->engine, &stage->plan, job->bytes, job->bytes / 2, &open, err));
    const uint64_t bytes = VS_MIN((uint64_t)job->bytes, open->memory.size);
    vs_budget_take(&open->memory, stage->engine->pool, bytes, bytes);
    vs_status status = run_on(stage, job, open, &queue, err);
    vs_queue_close(queue);
    vs_budget_give_back(&open->memory, stage->engine->pool, bytes);
    if (status == VS_ERR_DEVICE) stage->report.failed = open;
    return status;
}

vs_status vs_run_kernels(vs_engine *engine, const vs_kernel_job *job, vs_result *result,
                         double *paused, vs_error *err) {
    const vs_timings *timings = &result->summary.timings;
    const double before = timings->device_start + timings->compile;
    const vs_tiled_kernel no_grid = {.generic_defines = "", .specialised_defines = ""};
    vs_grid_stage stage = {
        .engine = engine, .result = result, .plan.later_operations = job->operations};
    vs_status status = vs_grid_stage_pick(&stage, &no_grid, err);
    for (vs_error failure; !status && try_devices(&stage, job, &failure);)
        status = vs_grid_stage_change_devices(&stage, &failure, err);
    vs_grid_stage_close(&stage);
    *paused = timings->device_start + timings->compile - before;
    return status;
}
