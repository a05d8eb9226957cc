/* A job that computes a grid and goes on with it on the same device, so that the grid itself never
 * crosses the bus.
 *
 * That needs one device with room for the job. Where several share the grid, or the one has no
 * room, the grid is streamed to the host instead. The job then goes on with the first device that
 * has room, or else with the host. */
#ifndef VS_API_RESIDENT_STAGE_H
#define VS_API_RESIDENT_STAGE_H

#include "api/pipeline.h"
#include "compute/queue.h"

typedef struct {
    const vs_tiled_kernel *task;
    double later_operations;      /* as a task counts them */
    double bytes, largest_buffer; /* that the whole job needs on a device */
    double lasting_bytes;         /* of those, what it needs once `go_on` is done */
    vs_status (*pass_self_test)(vs_device_context *device, vs_error *err);
    /* Once the device is known, this may borrow grids, and cut the task down, even to no layers. */
    vs_status (*borrow)(void *context, vs_device_context *device, vs_error *err);
    vs_kept_grids **loans; /* are returned after a failure */
    /* Gets the grid's buffer to free, or NULL for no layers, and waits for its commands. */
    vs_status (*go_on)(void *context, vs_queue *queue, vs_buffer *grid, vs_error *err);
    /* The rest of the job, which may still use the queue. If the device fails, all three are called
     * again with another. */
    vs_status (*finish)(void *context, vs_error *err);
    void *context;
} vs_resident_job;

/* `queue` is left open, for the sake of the job's downloads. Close it, after a failure too. */
vs_status vs_run_resident(vs_pipeline *pipeline, const vs_resident_job *job, vs_work work,
                          vs_queue **queue, vs_error *err);

#endif
