#include "compute/stream.h"

#include <assert.h>

#include "base/system.h"
#include "compute/tiled_launch.h"

/* Large enough to hide the cost of a launch, and small enough to pin in a moment. */
#define GOOD_SLAB_BYTES (1u << 20)
#define MIN_SLAB_BYTES (1u << 16)
#define SLABS_IN_QUEUE 2 /* a device computes one while the host consumes the other */

typedef struct {
    size_t device; /* in the plan */
    vs_queue *handle;
    vs_queue_times at_start; /* which leaves the upload of the inputs out of the report */
    size_t slabs;
    double consume_time;
} queue_state;

typedef struct {
    size_t number;
    const void *bytes;
    vs_event ready;
} ordered_slab;

struct vs_stream {
    const vs_stream_plan *plan;
    vs_stream_report *report;
    vs_tiled_launch launches[VS_MAX_DEVICES];
    VS_LIST(queue_state) queues;
    int slab_layers;
    size_t slab_count;

    vs_work work;
    vs_slab_consumer consume;
    void *context;
    atomic_size_t next_slab;
    vs_device_context *_Atomic failed;
};

/* A queue's thread also consumes its slabs. A device that is the processor needs the threads
 * itself. */
static size_t queues_wanted(const vs_device *device, const vs_stream_plan *plan) {
    const size_t threads = plan->threads;
    if (vs_device_is_host(device)) return threads;
    return device->type == VS_CPU ? VS_MIN(vs_ceil_div(threads, 4), 4)
                                  : VS_MIN(threads - plan->spared_threads, 8);
}

/* More share the work evenly, but each costs a driver several calls, which its threads take in
 * turn. */
static size_t slabs_wanted(const vs_device *device, const vs_stream_plan *plan) {
    return queues_wanted(device, plan) * (vs_device_is_host(device) ? 3 : 2);
}

/* Each slab of a queue has a buffer on both sides of the bus. */
static uint64_t queue_memory(const vs_tiled_kernel *task, size_t layers) {
    return (uint64_t)2 * SLABS_IN_QUEUE * vs_size_class(layers * task->layer_bytes) +
           task->inputs[0].size + task->inputs[1].size;
}

static size_t good_bytes(const vs_tiled_kernel *task) {
    return VS_MAX(task->slab_bytes, GOOD_SLAB_BYTES);
}

static size_t good_layers(const vs_tiled_kernel *task, size_t tile_layers) {
    size_t tiles = VS_MAX(good_bytes(task) / task->layer_bytes / tile_layers, 1);
    return VS_MIN(tiles * tile_layers, (size_t)task->layers);
}

uint64_t vs_stream_least_memory(const vs_tiled_kernel *task, size_t device_count) {
    return device_count * queue_memory(task, 1);
}

uint64_t vs_stream_most_memory(const vs_tiled_kernel *task, size_t device_count, size_t threads) {
    size_t layers = good_layers(task, VS_HOST_TILE_SIDE);
    size_t queues = VS_MIN(threads, vs_ceil_div((size_t)task->layers, VS_HOST_TILE_SIDE));
    return (queues + device_count - 1) * queue_memory(task, layers);
}

static size_t layers_allowed_by(const vs_device *device, const vs_tiled_kernel *task) {
    /* Kernels index their output with an int. */
    uint64_t bytes = VS_MIN(device->largest_buffer, (uint64_t)1 << 31) / 4 * 3;
    return bytes / task->layer_bytes;
}

static vs_status size_slabs(vs_stream *stream, size_t slabs, vs_error *err) {
    const vs_stream_plan *plan = stream->plan;
    const vs_tiled_kernel *task = plan->task;
    size_t tile = 1, all = (size_t)task->layers;
    for (size_t i = 0; i < plan->device_count; i++)
        tile = VS_MAX(tile, (size_t)plan->devices[i]->config.tile_layers);
    size_t even = VS_MAX(all / slabs, MIN_SLAB_BYTES / task->layer_bytes);
    size_t layers = VS_MIN(good_layers(task, tile), vs_ceil_div(VS_MAX(even, 1), tile) * tile);
    for (size_t i = 0; i < plan->device_count; i++) {
        const vs_device *device = plan->devices[i]->device;
        layers = VS_MIN(layers, VS_MAX(all / plan->device_count, 1));
        layers = VS_MIN(layers, layers_allowed_by(device, task));
        if (!layers)
            return vs_fail(err, VS_ERR_MEMORY,
                           "one layer of the grid is too large for %s; use a wider spacing",
                           device->id);
    }
    while (layers > 1 && plan->device_count * queue_memory(task, layers) > plan->memory)
        layers /= 2;
    assert(layers >= 1 && layers <= all);
    stream->slab_layers = (int)layers;
    stream->slab_count = vs_ceil_div(all, layers);
    return VS_OK;
}

static vs_status blame(vs_stream *stream, size_t device, vs_status status) {
    vs_device_context *open = stream->plan->devices[device], *none = NULL;
    /* The first to fail is the one whose message is kept. */
    if (status == VS_ERR_DEVICE) atomic_compare_exchange_strong(&stream->failed, &none, open);
    return status;
}

/* A device's first queue uploads the inputs, for the others too. */
static vs_status add_queue(vs_stream *stream, size_t device, bool first, vs_error *err) {
    if (!vs_list_push(&stream->queues, (queue_state){.device = device})) return vs_no_memory(err);
    queue_state *queue = &stream->queues.at[stream->queues.count - 1];
    VS_TRY(vs_queue_open(stream->plan->devices[device], NULL, &queue->handle, err));
    if (first) vs_upload_inputs(queue->handle, &stream->launches[device]);
    VS_TRY(vs_queue_finish(queue->handle, err));
    queue->at_start = vs_queue_times_of(queue->handle);
    return VS_OK;
}

/* Dealt out in turns, so that each device gets one before any gets two. */
static vs_status add_queues(vs_stream *stream, vs_error *err) {
    const vs_stream_plan *plan = stream->plan;
    size_t affordable = plan->memory / queue_memory(plan->task, (size_t)stream->slab_layers);
    size_t most =
        VS_MIN(stream->slab_count, VS_MAX(plan->device_count, VS_MIN(affordable, plan->threads)));
    for (size_t turn = 0; turn < plan->threads; turn++)
        for (size_t i = 0; i < plan->device_count && stream->queues.count < most; i++)
            if (turn < queues_wanted(plan->devices[i]->device, plan))
                VS_TRY(blame(stream, i, add_queue(stream, i, turn == 0, err)));
    return VS_OK;
}

static vs_status prepare(vs_stream *stream, vs_error *err) {
    const vs_stream_plan *plan = stream->plan;
    vs_stream_report *report = stream->report;
    double began = vs_now();
    size_t slabs = 0;
    for (size_t i = 0; i < plan->device_count; i++) {
        vs_device_context *open = plan->devices[i];
        vs_tiled_launch *launch = &stream->launches[i];
        VS_TRY(blame(stream, i, vs_device_context_start(open, err)));
        double started = vs_now();
        VS_TRY(
            blame(stream, i, vs_prepare_tiled(open, plan->task, plan->specialised, launch, err)));
        report->compile_time += vs_now() - started;
        report->uses[i] = (vs_device_use){.id = open->device->id,
                                          .name = open->device->name,
                                          .specialised = plan->specialised && launch->program};
        slabs += slabs_wanted(open->device, plan);
    }
    VS_TRY(size_slabs(stream, VS_MAX(slabs, 1), err));
    VS_TRY(add_queues(stream, err));
    report->start_time = vs_now() - began - report->compile_time;
    return VS_OK;
}

vs_status vs_stream_open(const vs_stream_plan *plan, vs_stream_report *report, vs_stream **out,
                         vs_error *err) {
    *report = (vs_stream_report){0};
    vs_stream *stream = *out = calloc(1, sizeof *stream);
    if (!stream) return vs_no_memory(err);
    stream->plan = plan;
    stream->report = report;
    vs_status status = prepare(stream, err);
    report->failed = stream->failed;
    if (!status) return VS_OK;
    vs_stream_close(stream);
    *out = NULL;
    return status;
}

size_t vs_stream_slab_count(const vs_stream *stream) { return stream->slab_count; }

static int first_layer(const vs_stream *stream, size_t slab) {
    return (int)slab * stream->slab_layers;
}

static int layer_count(const vs_stream *stream, size_t slab) {
    return VS_MIN(stream->slab_layers, stream->plan->task->layers - first_layer(stream, slab));
}

/* Past the last slab, there is nothing to order. */
static ordered_slab order(const vs_stream *stream, const queue_state *queue, size_t number) {
    ordered_slab slab = {.number = number};
    if (number >= stream->slab_count) return slab;
    int layers = layer_count(stream, number);
    size_t layer_bytes = stream->plan->task->layer_bytes;
    vs_buffer *out = vs_buffer_new(queue->handle, (size_t)stream->slab_layers * layer_bytes);
    vs_launch_layers(queue->handle, &stream->launches[queue->device], first_layer(stream, number),
                     layers, out);
    slab.bytes = vs_download(queue->handle, out, (size_t)layers * layer_bytes);
    vs_buffer_free(queue->handle, out);
    slab.ready = vs_queue_mark(queue->handle);
    return slab;
}

static vs_status hand_over(vs_stream *stream, queue_state *queue, ordered_slab slab,
                           vs_error *err) {
    VS_TRY(blame(stream, queue->device, vs_queue_wait(queue->handle, slab.ready, err)));
    double began = vs_now();
    VS_TRY(stream->consume(stream->context, slab.number, first_layer(stream, slab.number),
                           layer_count(stream, slab.number), slab.bytes, err));
    vs_download_free(queue->handle, slab.bytes);
    queue->slabs++;
    queue->consume_time += vs_record_stage(stream->work.trace, "flood fill", &began);
    return vs_work_advance(stream->work, 1 / (double)stream->slab_count, err);
}

static vs_status run_queue(void *context, size_t index, vs_error *err) {
    vs_stream *stream = context;
    queue_state *queue = &stream->queues.at[index];
    vs_queue_trace(queue->handle, stream->work.trace, (int)index);
    /* The host computes a slab as it is ordered, so ordering ahead would only keep it from
     * others. */
    bool ahead = !vs_device_is_host(stream->plan->devices[queue->device]->device);
    /* Each device's first slab is set aside, so that every device named is used. */
    ordered_slab slab =
        order(stream, queue, index < stream->plan->device_count ? index : stream->next_slab++);
    vs_status status = VS_OK;
    while (!status && slab.number < stream->slab_count) {
        ordered_slab next = {0};
        if (ahead) next = order(stream, queue, stream->next_slab++);
        status = hand_over(stream, queue, slab, err);
        if (!status && !ahead) next = order(stream, queue, stream->next_slab++);
        slab = next;
    }
    if (status) stream->next_slab = stream->slab_count;
    vs_queue_trace(queue->handle, NULL, 0);
    return status;
}

vs_status vs_stream_run(vs_stream *stream, vs_work work, vs_slab_consumer consume, void *context,
                        vs_error *err) {
    stream->work = work;
    stream->consume = consume;
    stream->context = context;
    stream->next_slab = stream->plan->device_count;
    vs_status status = vs_pool_run(work.pool, stream->queues.count, run_queue, stream, err);
    vs_stream_report *report = stream->report;
    report->failed = stream->failed;
    for (size_t i = 0; i < stream->queues.count; i++) {
        const queue_state *queue = &stream->queues.at[i];
        vs_device_use *use = &report->uses[queue->device];
        use->slabs += queue->slabs;
        vs_queue_times times = vs_queue_times_of(queue->handle);
        use->kernel_time += times.kernels - queue->at_start.kernels;
        use->transfer_time += times.transfers - queue->at_start.transfers;
        report->consume_time += queue->consume_time;
    }
    return status;
}

void vs_stream_close(vs_stream *stream) {
    if (!stream) return;
    const vs_stream_plan *plan = stream->plan;
    /* The first queues hold the inputs, so they are closed last. */
    for (size_t i = stream->queues.count; i-- > 0;) vs_queue_close(stream->queues.at[i].handle);
    for (size_t i = 0; i < plan->device_count; i++)
        vs_return_program(plan->devices[i], stream->launches[i].program);
    free(stream->queues.at);
    free(stream);
}
