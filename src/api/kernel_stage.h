/* A job of named kernels that has no grid to stream. It runs on one of the engine's devices, or on
 * the host if none of them has room. */
#ifndef VS_API_KERNEL_STAGE_H
#define VS_API_KERNEL_STAGE_H

#include "api/grid_stage.h"
#include "compute/queue.h"

typedef struct {
    double operations, bytes; /* roughly */
    vs_status (*pass_self_test)(vs_device_context *device, vs_error *err);
    /* Waits for its commands. If the device fails, it is called again with another. */
    vs_status (*run)(void *context, vs_queue *queue, vs_error *err);
    void *context;
} vs_kernel_job;

/* The result gets the device with its times, and warnings of failures. `paused` gets the seconds
 * that went to starting and compiling, which are also added to the result's timings. */
vs_status vs_run_kernels(vs_engine *engine, const vs_kernel_job *job, vs_result *result,
                         double *paused, vs_error *err);

/* The first of a plan's GPUs that has room, or else its first device that has, or else the host. */
vs_status vs_device_with_room(vs_engine *engine, const vs_stream_plan *plan, double bytes,
                              double largest_buffer, vs_device_context **out, vs_error *err);

#endif
