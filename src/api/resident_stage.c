#include "api/resident_stage.h"

#include "api/kernel_stage.h"
#include "base/system.h"
#include "compute/tiled_launch.h"

static size_t grid_bytes(const vs_tiled_kernel *task) {
    return (size_t)task->layers * task->layer_bytes;
}

typedef struct {
    size_t layer_bytes;
    char *bytes;
} gathered_grid;

static vs_status gather_slab(void *context, size_t slab, int first_layer, int layer_count,
                             const void *bytes, vs_error *err) {
    (void)slab;
    (void)err;
    const gathered_grid *grid = context;
    memcpy(grid->bytes + (size_t)first_layer * grid->layer_bytes, bytes,
           (size_t)layer_count * grid->layer_bytes);
    return VS_OK;
}

/* Streams the grid from all the stage's devices into a buffer of the queue. */
static vs_status stream_grid(vs_pipeline *p, vs_work work, vs_queue *queue, vs_buffer **grid,
                             vs_error *err) {
    vs_grid_stage *stage = &p->stage;
    size_t size = grid_bytes(stage->plan.task);
    bool on_host = vs_device_is_host(vs_queue_device(queue)->device);
    if (on_host) *grid = vs_buffer_new(queue, size);
    gathered_grid gathered = {stage->plan.task->layer_bytes, !on_host ? malloc(size)
                                                             : *grid  ? (*grid)->memory.bytes
                                                                      : NULL};
    if (!gathered.bytes) return vs_no_memory(err);
    vs_status status = vs_stream_open(&stage->plan, &stage->report, &stage->stream, err);
    p->result->summary.timings.device_start += stage->report.start_time;
    p->result->summary.timings.compile += stage->report.compile_time;
    vs_record_stage(p->result->trace, "device start and compile", &p->clock);
    if (!status) status = vs_stream_run(stage->stream, work, gather_slab, &gathered, err);
    vs_stream_close(stage->stream);
    stage->stream = NULL;
    if (on_host) return status;
    if (!status) *grid = vs_upload(queue, gathered.bytes, size);
    free(gathered.bytes);
    return status;
}

/* The result still names the devices, which are those that made the borrowed grids. */
static vs_status skip_grid(vs_pipeline *p, vs_work work, vs_error *err) {
    const vs_stream_plan *plan = &p->stage.plan;
    for (size_t i = 0; i < plan->device_count; i++) {
        const vs_device *device = plan->devices[i]->device;
        p->stage.report.uses[i] =
            (vs_device_use){.id = device->id,
                            .name = device->name,
                            .specialised = plan->specialised && !vs_device_is_host(device),
                            .slabs = 1};
    }
    return vs_work_advance(work, 1, err);
}

static vs_status compute_grid(vs_pipeline *p, vs_work work, vs_queue *queue, vs_buffer **grid,
                              vs_error *err) {
    const vs_stream_plan *plan = &p->stage.plan;
    vs_device_context *open = vs_queue_device(queue);
    if (!plan->task->layers) return skip_grid(p, work, err);
    /* The host reports progress and can be cancelled only between a stream's slabs. */
    if (plan->device_count > 1 || plan->devices[0] != open || vs_device_is_host(open->device) ||
        grid_bytes(plan->task) > INT32_MAX)
        return stream_grid(p, work, queue, grid, err);
    *grid = vs_buffer_new(queue, grid_bytes(plan->task));
    vs_launch_tiled(queue, plan->task, plan->specialised, *grid);
    double compiling = vs_queue_times_of(queue).compile;
    p->result->summary.timings.compile += compiling;
    p->clock += compiling;
    VS_TRY(vs_queue_finish(queue, err));
    p->stage.report.uses[0] =
        (vs_device_use){open->device->id, open->device->name, plan->specialised, .slabs = 1};
    return vs_work_advance(work, 1, err);
}

/* The time that is spent on starting and compiling does not count as the analysis's. */
static vs_status run_on(vs_pipeline *p, const vs_resident_job *job, vs_work work,
                        vs_device_context *open, uint64_t *held, vs_queue **queue, vs_error *err) {
    vs_timings *timings = &p->result->summary.timings;
    VS_TRY(vs_queue_open(open, p->engine->pool, queue, err));
    vs_queue_trace(*queue, p->result->trace, 0);
    if (p->engine->screening) vs_queue_time_coarsely(*queue);
    timings->device_start += vs_queue_times_of(*queue).start;
    double began = vs_now();
    VS_TRY(job->pass_self_test(open, err));
    timings->compile += vs_now() - began;
    vs_record_stage(p->result->trace, "device start and compile", &p->clock);
    vs_buffer *grid = NULL;
    VS_TRY(job->borrow(job->context, open, err));
    VS_TRY(compute_grid(p, work, *queue, &grid, err));
    vs_pipeline_end_stage(p, "grid");
    vs_queue_times of_grid = vs_queue_times_of(*queue);
    VS_TRY(job->go_on(job->context, *queue, grid, err));
    uint64_t spare = *held - (uint64_t)job->lasting_bytes;
    vs_budget_give_back(&open->memory, p->engine->pool, spare);
    *held -= spare;
    VS_TRY(job->finish(job->context, err));

    vs_queue_times all = vs_queue_times_of(*queue);
    timings->compile += all.compile - of_grid.compile;
    timings->analysis -= all.compile - of_grid.compile;
    timings->grid = of_grid.kernels;
    for (size_t i = 0; i < p->stage.plan.device_count; i++) {
        vs_device_use *use = &p->stage.report.uses[i];
        timings->grid += use->kernel_time;
        if (p->stage.plan.devices[i] == open) {
            use->slabs = VS_MAX(use->slabs, 1);
            use->kernel_time += all.kernels;
            use->transfer_time += all.transfers;
        }
        timings->transfer += use->transfer_time;
        if (use->slabs && !vs_list_push(&p->result->devices, *use)) return vs_no_memory(err);
    }
    return VS_OK;
}

static vs_status try_devices(vs_pipeline *p, const vs_resident_job *job, vs_work work,
                             vs_queue **queue, vs_error *err) {
    vs_grid_stage *stage = &p->stage;
    vs_device_context *open;
    VS_TRY(
        vs_device_with_room(p->engine, &stage->plan, job->bytes, job->largest_buffer, &open, err));
    stage->report = (vs_stream_report){0};
    uint64_t bytes = (uint64_t)job->bytes;
    if (!p->never_waits)
        vs_budget_take(&open->memory, p->engine->pool, bytes, bytes);
    else if (!vs_budget_try_take(&open->memory, p->engine->pool, bytes))
        return vs_no_memory(err);
    vs_trim_kept_grids(&p->engine->kept);
    vs_status status = run_on(p, job, work, open, &bytes, queue, err);
    if (status) {
        vs_queue_close(*queue);
        *queue = NULL;
        vs_return_grids(&p->engine->kept, job->loans);
    }
    vs_budget_give_back(&open->memory, p->engine->pool, bytes);
    if (status == VS_ERR_DEVICE && !stage->report.failed) stage->report.failed = open;
    return status;
}

vs_status vs_run_resident(vs_pipeline *p, const vs_resident_job *job, vs_work work,
                          vs_queue **queue, vs_error *err) {
    vs_pipeline_end_stage(p, "grid plan");
    p->stage.plan.later_operations = job->later_operations;
    VS_TRY(vs_grid_stage_pick(&p->stage, job->task, err));
    for (vs_error failure; try_devices(p, job, work, queue, &failure);)
        VS_TRY(vs_grid_stage_change_devices(&p->stage, &failure, err));
    vs_grid_stage_close(&p->stage);
    return VS_OK;
}
