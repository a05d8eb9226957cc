/* Streaming a task's grid from devices, a slab of whole layers at a time.
 *
 * Queues pull slabs from one counter, so devices share the grid by their speed. A queue asks for
 * its next slab before it hands over the last, so computing, reading back and consuming overlap. */
#ifndef VS_COMPUTE_STREAM_H
#define VS_COMPUTE_STREAM_H

#include "base/work.h"
#include "compute/device_context.h"
#include "compute/devices.h"

typedef struct {
    const vs_tiled_kernel *task;
    vs_device_context *devices[VS_MAX_DEVICES];
    size_t device_count;
    bool specialised;
    double later_operations; /* of a job that goes on with the grid on one device */
    size_t threads;
    /* A thread that waits for a GPU does nothing else, so this many are left to other work. */
    size_t spared_threads;
    uint64_t memory; /* for slab buffers */
} vs_stream_plan;

typedef struct {
    vs_device_use uses[VS_MAX_DEVICES]; /* in the plan's order */
    double start_time, compile_time, consume_time;
    vs_device_context *failed; /* the device behind a VS_ERR_DEVICE */
} vs_stream_report;

/* Called from any thread and in any order. `bytes` are lent for the call. */
typedef vs_status (*vs_slab_consumer)(void *context, size_t slab, int first_layer, int layer_count,
                                      const void *bytes, vs_error *err);

typedef struct vs_stream vs_stream;

/* The memory that a stream needs at the least, and the most that it can put to use. */
uint64_t vs_stream_least_memory(const vs_tiled_kernel *task, size_t device_count);
uint64_t vs_stream_most_memory(const vs_tiled_kernel *task, size_t device_count, size_t threads);

/* Starts the devices, compiles and sizes the slabs. Both plan and report must outlast the
 * stream. */
vs_status vs_stream_open(const vs_stream_plan *plan, vs_stream_report *report, vs_stream **out,
                         vs_error *err);
size_t vs_stream_slab_count(const vs_stream *stream);
vs_status vs_stream_run(vs_stream *stream, vs_work work, vs_slab_consumer consume, void *context,
                        vs_error *err);
void vs_stream_close(vs_stream *stream);

#endif
