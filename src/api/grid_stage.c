#include "api/grid_stage.h"

#include "base/system.h"
#include "compute/tiled_launch.h"

bool vs_note_device(vs_result *result, vs_device_use use) {
    for (vs_device_use *known = result->devices.at;
         known < result->devices.at + result->devices.count; known++) {
        if (known->id != use.id) continue;
        known->specialised |= use.specialised;
        known->slabs += use.slabs;
        known->kernel_time += use.kernel_time;
        known->transfer_time += use.transfer_time;
        return true;
    }
    return vs_list_push(&result->devices, use);
}

void vs_grid_stage_close(vs_grid_stage *stage) {
    vs_stream_close(stage->stream);
    stage->stream = NULL;
    vs_engine_return_devices(stage->engine, &stage->plan, &stage->report, &stage->booked);
}

static vs_status pick_devices(vs_grid_stage *stage, vs_error *err) {
    return vs_engine_pick_devices(stage->engine, &stage->plan, &stage->booked,
                                  &stage->result->warnings, err);
}

vs_status vs_grid_stage_change_devices(vs_grid_stage *stage, const vs_error *failure,
                                       vs_error *err) {
    vs_grid_stage_close(stage);
    if (failure->status == VS_ERR_DEVICE && stage->report.failed) {
        vs_engine_give_up_on(stage->engine, stage->report.failed, failure);
        vs_warnings *warnings = &stage->result->warnings;
        if (pick_devices(stage, NULL) == VS_OK)
            return vs_warn(warnings, "device_failed", err, "%s; its work went to %s%s",
                           failure->message, stage->plan.devices[0]->device->id,
                           stage->plan.device_count > 1 ? " and the other devices" : "");
    }
    return vs_fail(err, failure->status, "%s", failure->message);
}

static vs_status open_stream(vs_grid_stage *stage, vs_error *err) {
    vs_timings *timings = &stage->result->summary.timings;
    vs_error failure;
    while (vs_stream_open(&stage->plan, &stage->report, &stage->stream, &failure))
        VS_TRY(vs_grid_stage_change_devices(stage, &failure, err));
    timings->device_start += stage->report.start_time;
    timings->compile += stage->report.compile_time;
    return VS_OK;
}

static bool is_to_be_specialised(const vs_grid_stage *stage, const vs_tiled_kernel *task) {
    const vs_jit jit = stage->result->jit;
    return jit == VS_JIT_ALWAYS ||
           (jit == VS_JIT_AUTO && vs_worth_specialising(stage->engine, task));
}

vs_status vs_grid_stage_pick(vs_grid_stage *stage, const vs_tiled_kernel *task, vs_error *err) {
    double began = vs_now();
    stage->plan.task = task;
    stage->plan.threads = stage->result->threads;
    stage->plan.specialised = is_to_be_specialised(stage, task);
    VS_TRY(pick_devices(stage, err));
    stage->result->summary.timings.device_start += vs_now() - began;
    return VS_OK;
}

vs_status vs_grid_stage_open(vs_grid_stage *stage, const vs_tiled_kernel *task, vs_error *err) {
    VS_TRY(vs_grid_stage_pick(stage, task, err));
    return open_stream(stage, err);
}

vs_status vs_grid_stage_stream(vs_grid_stage *stage, vs_work work, vs_stream_start start,
                               vs_slab_consumer consume, void *context, vs_error *err) {
    for (vs_error failure;;) {
        if (start) VS_TRY(start(stage, err));
        if (!vs_stream_run(stage->stream, work, consume, context, &failure)) break;
        VS_TRY(vs_grid_stage_change_devices(stage, &failure, err));
        VS_TRY(open_stream(stage, err));
    }
    vs_grid_stage_close(stage);
    vs_timings *timings = &stage->result->summary.timings;
    for (size_t i = 0; i < stage->plan.device_count; i++) {
        const vs_device_use *use = &stage->report.uses[i];
        timings->grid += use->kernel_time;
        timings->transfer += use->transfer_time;
        if (use->slabs && !vs_note_device(stage->result, *use)) return vs_no_memory(err);
    }
    return VS_OK;
}

static vs_status begin_flood(vs_grid_stage *stage, vs_error *err) {
    vs_flood_free(stage->flood);
    return vs_flood_init(stage->flood, stage->result->summary.shape,
                         vs_stream_slab_count(stage->stream), err);
}

vs_status vs_grid_stage_run(vs_grid_stage *stage, vs_work work, vs_error *err) {
    VS_TRY(vs_grid_stage_stream(stage, work, begin_flood, vs_flood_take_slab, stage->flood, err));
    double began = vs_now();
    VS_TRY(vs_flood_stitch(stage->flood, work.pool, err));
    stage->result->summary.timings.flood_fill = stage->report.consume_time + vs_now() - began;
    stage->result->summary.open_points = stage->flood->open_points;
    return VS_OK;
}

vs_whole_grid vs_order_whole_grid(const vs_grid_stage *stage, const vs_tiled_kernel *task,
                                  vs_queue *queue) {
    const size_t bytes = (size_t)task->layers * task->layer_bytes;
    vs_whole_grid grid = {queue, .specialised = is_to_be_specialised(stage, task)};
    vs_buffer *out = vs_buffer_new(queue, bytes);
    vs_launch_tiled(queue, task, grid.specialised, out);
    grid.masks = vs_download(queue, out, bytes);
    return grid;
}

vs_status vs_flood_whole_grid(vs_grid_stage *stage, const vs_whole_grid *grid, vs_event ready,
                              vs_work work, vs_error *err) {
    vs_summary *summary = &stage->result->summary;
    VS_TRY(vs_queue_wait(grid->queue, ready, err));
    const vs_queue_times times = vs_queue_times_of(grid->queue);
    summary->timings.grid = times.kernels;
    summary->timings.transfer = times.transfers;
    double clock = vs_now();
    vs_flood_free(stage->flood);
    VS_TRY(vs_flood_init(stage->flood, summary->shape, 1, err));
    VS_TRY(vs_flood_take_slab(stage->flood, 0, 0, summary->shape[2], grid->masks, err));
    VS_TRY(vs_flood_stitch(stage->flood, work.pool, err));
    summary->timings.flood_fill = vs_record_stage(stage->result->trace, "flood fill", &clock);
    return vs_work_advance(work, 1, err);
}

vs_status vs_note_whole_grid(vs_grid_stage *stage, const vs_whole_grid *grid, vs_error *err) {
    const vs_device *device = vs_queue_device(grid->queue)->device;
    const vs_device_use use = {device->id, device->name, grid->specialised, .slabs = 1};
    return vs_note_device(stage->result, use) ? VS_OK : vs_no_memory(err);
}
