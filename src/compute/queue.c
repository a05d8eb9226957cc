/* A queue's commands fall into numbered stretches, each of kernels only or of transfers only. They
 * are what is timed and waited for, and they tell when a freed buffer is out of use. The host has
 * none, since it does each command at once. */
#include "compute/queue.h"

#include <assert.h>
#include <limits.h>

#include "base/system.h"
#include "compute/launch_config.h"

#define EXPECTED_WITHIN 8 /* a download that is smaller by this factor is another one */
#define COPIED_AT_ONCE ((size_t)1 << 18)

struct vs_queue {
    vs_device_context *open;
    const vs_backend *backend;
    bool on_host;
    vs_pool *pool;
    vs_native_queue native; /* whose first stretches are those not yet waited for */
    vs_buffer *buffers;
    vs_buffer *pinned_ahead; /* among those, and held for a download to come */
    vs_error failure, failure_to_submit;

    bool is_timed_coarsely;
    vs_activity activity; /* of the stretch that is still open */
    double operations;    /* of a group of the latest launch */
    uint64_t begun, done; /* stretches */
    double busy_until;    /* the end of the last that is done, as vs_now() counts */
    vs_queue_times times;
    vs_trace *trace;
    int lane;
};

bool vs_queue_has_failed(const vs_queue *queue) { return queue->failure.status != VS_OK; }
vs_device_context *vs_queue_device(const vs_queue *queue) { return queue->open; }
vs_queue_times vs_queue_times_of(const vs_queue *queue) { return queue->times; }

size_t vs_queue_threads(const vs_queue *queue) {
    return queue->pool ? vs_pool_threads(queue->pool) : 1;
}

void vs_queue_trace(vs_queue *queue, vs_trace *trace, int lane) {
    queue->trace = trace;
    queue->lane = lane;
}

void vs_queue_time_coarsely(vs_queue *queue) {
    assert(!queue->begun);
    queue->is_timed_coarsely = !queue->trace && !queue->open->timeline;
}

void vs_queue_note_compile(vs_queue *queue, double seconds, const vs_error *failure) {
    queue->times.compile += seconds;
    if (failure && !vs_queue_has_failed(queue)) queue->failure = *failure;
}

static bool succeeded(vs_queue *queue, vs_status status) {
    return vs_in_context(status, queue->open->device->id, &queue->failure) == VS_OK;
}

/* Calls the backend unless the queue has failed, and tells whether all is still well. */
#define CALL(queue, primitive, ...)                                                                \
    (!vs_queue_has_failed(queue) &&                                                                \
     succeeded(queue, (queue)->backend->primitive((queue)->native.handle, __VA_ARGS__,             \
                                                  &(queue)->failure)))

static vs_status status_of(const vs_queue *queue, vs_error *err) {
    if (vs_queue_has_failed(queue) && err) *err = queue->failure;
    return queue->failure.status;
}

/* Stretches. */

static vs_submission *latest_stretch(const vs_queue *queue) {
    return queue->native.stretches.at[queue->begun - queue->done - 1];
}

static void end_stretch(vs_queue *queue, bool is_followed) {
    vs_submission *latest = latest_stretch(queue);
    latest->stretch.is_followed = is_followed;
    latest->stretch.operations = queue->operations;
    vs_submit(&queue->open->submitter, latest);
    queue->activity = VS_IDLE;
}

/* False without memory. */
static bool begin_stretch(vs_queue *queue, vs_activity activity) {
    if (queue->begun - queue->done == queue->native.stretches.count) {
        vs_submission *added = calloc(1, sizeof *added);
        if (!added || !vs_list_push(&queue->native.stretches, added)) {
            free(added);
            return false;
        }
    }
    const vs_stretch *before = queue->activity == VS_IDLE ? NULL : &latest_stretch(queue)->stretch;
    if (before) end_stretch(queue, true);
    queue->begun++;
    vs_submission *latest = latest_stretch(queue);
    vs_clear_commands(&latest->stretch);
    latest->stretch.follows = before;
    latest->stretch.is_timed_coarsely = queue->is_timed_coarsely;
    latest->activity = queue->activity = activity;
    latest->queue = queue->native.handle;
    latest->failure = &queue->failure_to_submit;
    return true;
}

vs_event vs_queue_mark(vs_queue *queue) {
    if (queue->activity != VS_IDLE && !vs_queue_has_failed(queue)) end_stretch(queue, false);
    return (vs_event){queue->begun};
}

static void account(vs_queue *queue, vs_activity activity, double began, double seconds) {
    *(activity == VS_KERNELS ? &queue->times.kernels : &queue->times.transfers) += seconds;
    queue->busy_until = began + seconds;
    vs_trace_span span = {activity == VS_KERNELS ? "kernel" : "transfer",
                          queue->on_host ? NULL : queue->open->device->id, queue->lane, began,
                          seconds};
    vs_trace_add(queue->trace, span);
    vs_trace_add(queue->open->timeline, span);
}

/* Tells whether all is still well. */
static bool give_command(vs_queue *queue, vs_command command) {
    if (vs_queue_has_failed(queue)) return false;
    if (queue->on_host) {
        const double began = vs_now();
        if (!CALL(queue, run, &(vs_stretch){.commands = {.at = &command, .count = 1}}))
            return false;
        account(queue, VS_KERNELS, began, vs_now() - began);
        return true;
    }
    const bool copies = command.kind == VS_UPLOAD || command.kind == VS_DOWNLOAD;
    const vs_activity activity = copies && !queue->is_timed_coarsely ? VS_TRANSFERS : VS_KERNELS;
    return ((queue->activity == activity || begin_stretch(queue, activity)) &&
            vs_add_command(&latest_stretch(queue)->stretch, &command)) ||
           succeeded(queue, vs_no_memory(&queue->failure));
}

/* Waits until the driver has the first so many stretches, and takes on a failure to give it one. */
static void await_submissions(vs_queue *queue, size_t count) {
    for (size_t i = 0; i < count; i++) vs_await_submission(queue->native.stretches.at[i]);
    if (vs_queue_has_failed(queue) || !queue->native.stretches.at[count - 1]->was_refused) return;
    queue->failure = queue->failure_to_submit;
    succeeded(queue, queue->failure.status);
}

/* Gives the buffers that nothing holds or uses any more to the device's other queues. */
static void give_back_unused(vs_queue *queue) {
    for (vs_buffer **link = &queue->buffers, *buffer; (buffer = *link);) {
        if (buffer->holders || buffer->last_used > queue->done) {
            link = &buffer->next;
            continue;
        }
        *link = buffer->next;
        vs_memory_give_back(&queue->open->buffers, buffer);
    }
}

vs_status vs_queue_wait(vs_queue *queue, vs_event event, vs_error *err) {
    assert(event.stretches <= queue->begun);
    if (event.stretches <= queue->done) return status_of(queue, err);
    vs_submission **stretches = queue->native.stretches.at;
    size_t over = event.stretches - queue->done, pending = queue->begun - queue->done;
    await_submissions(queue, over);
    if (!CALL(queue, wait, &stretches[over - 1]->stretch)) return status_of(queue, err);
    for (size_t i = 0; i < over; i++) {
        vs_stretch *stretch = &stretches[i]->stretch;
        double delay, seconds;
        stretch->was_awaited = i + 1 == over;
        if (!CALL(queue, measure, stretch, &delay, &seconds)) return status_of(queue, err);
        account(queue, stretches[i]->activity, VS_MAX(stretch->given + delay, queue->busy_until),
                seconds);
    }
    /* The others move to the front, by swaps that keep the finished ones' events for reuse. */
    for (size_t i = over; i < pending; i++) {
        vs_submission *finished = stretches[i - over];
        stretches[i - over] = stretches[i];
        stretches[i] = finished;
    }
    queue->done = event.stretches;
    give_back_unused(queue);
    return VS_OK;
}

vs_status vs_queue_finish(vs_queue *queue, vs_error *err) {
    return vs_queue_wait(queue, vs_queue_mark(queue), err);
}

vs_status vs_queue_open(vs_device_context *device, vs_pool *pool, vs_queue **out, vs_error *err) {
    vs_queue *queue = *out = calloc(1, sizeof *queue);
    if (!queue) return vs_no_memory(err);
    queue->open = device;
    queue->backend = device->device->backend;
    queue->on_host = vs_device_is_host(device->device);
    queue->pool = pool;
    double began = vs_now();
    if (vs_device_context_start(device, &queue->failure) == VS_OK)
        vs_take_queue(device, &queue->native, &queue->failure);
    queue->times.start = vs_now() - began;
    return status_of(queue, err);
}

void vs_queue_close(vs_queue *queue) {
    if (!queue) return;
    bool reusable = vs_queue_finish(queue, NULL) == VS_OK;
    vs_return_queue(queue->open, queue->native, reusable);
    for (vs_buffer *buffer; (buffer = queue->buffers);) {
        queue->buffers = buffer->next;
        vs_memory_give_back(&queue->open->buffers, buffer);
    }
    free(queue);
}

/* Memory. */

static vs_buffer *allocate(vs_queue *queue, vs_memory_kind kind, size_t size) {
    vs_memory_cache *cache = &queue->open->buffers;
    vs_buffer *buffer = NULL;
    /* So that the device works meanwhile. */
    vs_queue_mark(queue);
    if (vs_memory_allocate(cache, kind, size, &buffer, NULL) == VS_OK) return buffer;
    /* Room may be held by what this queue has freed, and by idle buffers of other sizes. */
    if (vs_queue_finish(queue, NULL) != VS_OK) return NULL;
    vs_memory_cache_flush(cache);
    succeeded(queue, vs_memory_allocate(cache, kind, size, &buffer, &queue->failure));
    return buffer;
}

static vs_buffer *take_memory(vs_queue *queue, vs_memory_kind kind, size_t size) {
    vs_buffer *buffer = vs_memory_take_idle(&queue->open->buffers, kind, size);
    if (!buffer && !(buffer = allocate(queue, kind, size))) return NULL;
    buffer->holders = 1;
    buffer->next = queue->buffers;
    return queue->buffers = buffer;
}

vs_buffer *vs_buffer_new(vs_queue *queue, size_t bytes) {
    if (vs_queue_has_failed(queue)) return NULL;
    /* Commands run in order, so a buffer that this queue has freed can serve it again at once. */
    vs_buffer **freed = vs_best_fit(queue->open->device, &queue->buffers, VS_DEVICE_MEMORY, bytes);
    if (!freed) return take_memory(queue, VS_DEVICE_MEMORY, bytes);
    (*freed)->holders = 1;
    return *freed;
}

void vs_buffer_free(vs_queue *queue, vs_buffer *buffer) {
    if (!buffer) return;
    assert(buffer->holders > 0);
    buffer->holders--;
    buffer->last_used = queue->begun;
    if (queue->begun == queue->done) give_back_unused(queue);
}

void vs_buffer_detach(vs_queue *queue, vs_buffer *buffer) {
    assert(queue->begun == queue->done);
    vs_buffer **link = &queue->buffers;
    while (*link != buffer) link = &(*link)->next;
    *link = buffer->next;
}

typedef struct {
    const vs_queue *queue;
    const char *from;
    size_t size;
    char *to;
} upload_copy;

static vs_status copy_piece(void *context, size_t piece, vs_error *err) {
    (void)err;
    const upload_copy *copy = context;
    const size_t first = piece * COPIED_AT_ONCE;
    memcpy(copy->to + first, copy->from + first, VS_MIN(copy->size - first, COPIED_AT_ONCE));
    return VS_OK;
}

/* One thread copies far more slowly than the bus does. */
static void copy_bytes(void *context, void *to) {
    upload_copy *copy = context;
    copy->to = to;
    if (copy->queue->pool && copy->size > 4 * COPIED_AT_ONCE)
        vs_pool_run(copy->queue->pool, vs_ceil_div(copy->size, COPIED_AT_ONCE), copy_piece, copy,
                    NULL);
    else
        memcpy(to, copy->from, copy->size);
}

void vs_buffer_write_with(vs_queue *queue, vs_buffer *buffer, size_t size, vs_upload_writer *write,
                          void *context) {
    if (!size || vs_queue_has_failed(queue)) return;
    assert(size <= buffer->memory.size);
    if (queue->on_host) {
        write(context, buffer->memory.bytes);
        return;
    }
    vs_buffer *staged = take_memory(queue, VS_PINNED_MEMORY, size);
    if (!staged) return;
    write(context, staged->memory.bytes);
    give_command(
        queue, (vs_command){VS_UPLOAD, buffer->memory.handle, staged->memory.bytes, .size = size});
    vs_buffer_free(queue, staged);
}

void vs_buffer_write(vs_queue *queue, vs_buffer *buffer, const void *bytes, size_t size) {
    vs_buffer_write_with(queue, buffer, size, copy_bytes, &(upload_copy){queue, bytes, size, NULL});
}

vs_buffer *vs_upload(vs_queue *queue, const void *bytes, size_t size) {
    vs_buffer *buffer = vs_buffer_new(queue, size);
    vs_buffer_write(queue, buffer, bytes, size);
    return vs_queue_has_failed(queue) ? NULL : buffer;
}

void vs_buffer_fill(vs_queue *queue, vs_buffer *buffer, uint32_t word, size_t count) {
    if (!count || vs_queue_has_failed(queue)) return;
    assert(count * sizeof word <= buffer->memory.size);
    give_command(queue, (vs_command){VS_FILL, buffer->memory.handle, .size = count * sizeof word,
                                     .word = word});
}

void vs_expect_download(vs_queue *queue, size_t most) {
    if (queue->on_host || queue->pinned_ahead || vs_queue_has_failed(queue)) return;
    queue->pinned_ahead = take_memory(queue, VS_PINNED_MEMORY, most);
}

static vs_buffer *staging_for_download(vs_queue *queue, size_t size) {
    vs_buffer *ahead = queue->pinned_ahead;
    if (!ahead || size > ahead->memory.size || size < ahead->memory.size / EXPECTED_WITHIN)
        return take_memory(queue, VS_PINNED_MEMORY, size);
    queue->pinned_ahead = NULL;
    return ahead;
}

const void *vs_download_part(vs_queue *queue, vs_buffer *buffer, size_t offset, size_t size) {
    if (vs_queue_has_failed(queue)) return NULL;
    assert(offset + size <= buffer->memory.size);
    if (queue->on_host) {
        buffer->holders++;
        return buffer->memory.bytes + (size ? offset : 0);
    }
    vs_buffer *staged = staging_for_download(queue, size);
    if (!staged) return NULL;
    char *bytes = staged->memory.bytes;
    if (!size) return bytes;
    const vs_command download = {VS_DOWNLOAD, buffer->memory.handle, bytes, offset, .size = size};
    return give_command(queue, download) ? bytes : NULL;
}

const void *vs_download(vs_queue *queue, vs_buffer *buffer, size_t size) {
    return vs_download_part(queue, buffer, 0, size);
}

void vs_download_free(vs_queue *queue, const void *bytes) {
    vs_buffer *buffer = bytes ? queue->buffers : NULL;
    while (buffer && !(buffer->memory.bytes &&
                       (uintptr_t)bytes - (uintptr_t)buffer->memory.bytes < buffer->memory.size))
        buffer = buffer->next;
    /* On the host, a download from a detached buffer is none of the queue's. */
    assert(buffer || !bytes || queue->on_host);
    vs_buffer_free(queue, buffer);
}

/* Kernels. */

/* The kernel comes with a use of its program, which passes to the queue. */
static vs_status add_kernel(vs_queue *queue, vs_queue_kernel kernel, vs_error *err) {
    vs_device_context *open = queue->open;
    if (!vs_list_push(&queue->native.kernels, kernel)) {
        vs_return_program(open, kernel.program);
        return vs_no_memory(err);
    }
    VS_TRY(vs_build_program(open, kernel.program, err));
    vs_function *function = &queue->native.kernels.at[queue->native.kernels.count - 1].function;
    vs_status status = queue->backend->find_function(open->context, kernel.program->handle,
                                                     kernel.name, function, err);
    return vs_in_context(vs_in_context(status, kernel.name, err), open->device->id, err);
}

/* Each queue has its own, since OpenCL keeps a launch's arguments in the kernel. Without a program,
 * the kernel's source is compiled as it is. */
static const vs_function *function_for(vs_queue *queue, vs_program *program,
                                       vs_named_kernel kernel) {
    for (size_t i = 0; i < queue->native.kernels.count; i++) {
        const vs_queue_kernel *known = &queue->native.kernels.at[i];
        bool same_program = program
                                ? known->program == program
                                : known->named && known->program->recipe.source == kernel.source;
        if (same_program && strcmp(known->name, kernel.name) == 0) return &known->function;
    }
    /* So that the device works meanwhile. */
    vs_queue_mark(queue);
    if (vs_queue_has_failed(queue)) return NULL;
    double began = vs_now();
    vs_queue_kernel added = {.program = program, .name = kernel.name, .named = !program};
    vs_error why;
    vs_status status = VS_OK;
    if (program)
        vs_share_program(queue->open, program);
    else
        status = vs_take_program(queue->open, vs_named_recipe(queue->open->device, kernel.source),
                                 &added.program, &why);
    if (!status) status = add_kernel(queue, added, &why);
    vs_queue_note_compile(queue, vs_now() - began, status ? &why : NULL);
    return status ? NULL : &queue->native.kernels.at[queue->native.kernels.count - 1].function;
}

static void set_arguments(vs_launch_request *launch, int *first_group, const vs_argument *arguments,
                          size_t count) {
    static void *const no_buffer = NULL;
    assert(count < VS_MAX_ARGUMENTS);
    launch->count = count + 1;
    launch->values[0] = first_group;
    launch->sizes[0] = sizeof *first_group;
    for (size_t i = 0; i < count; i++) {
        vs_argument argument = arguments[i];
        if (!argument.size) {
            const vs_buffer *buffer = argument.value;
            argument = (vs_argument){buffer ? &buffer->memory.handle : &no_buffer, sizeof(void *)};
        }
        launch->values[i + 1] = (void *)argument.value;
        launch->sizes[i + 1] = argument.size;
    }
}

void vs_launch_program(vs_queue *queue, vs_program *program, vs_named_kernel kernel, size_t groups,
                       double operations, const vs_argument *arguments, size_t count) {
    if (!groups || vs_queue_has_failed(queue)) return;
    assert(groups <= INT_MAX && kernel.group_size >= 1);
    const vs_device *device = queue->open->device;
    vs_launch_request launch = {
        .groups = groups, .on_host = kernel.on_host, .pool = queue->pool, .operations = operations};
    int first_group = 0;
    set_arguments(&launch, &first_group, arguments, count);
    if (queue->on_host) {
        give_command(queue, (vs_command){VS_LAUNCH, .launch = launch});
        return;
    }
    const vs_function *function = function_for(queue, program, kernel);
    if (!function) return;
    size_t items = (size_t)kernel.group_size, multiple = function->group_multiple;
    if (program && items > 1 && multiple) items = vs_ceil_div(items, multiple) * multiple;
    launch.function = function->handle;
    launch.group_size = VS_MIN(items, VS_MIN(function->largest_group, device->largest_group));
    queue->operations = operations;
    size_t most = vs_groups_in_launch(device, operations, launch.group_size);
    for (size_t given = 0; given < groups; given += launch.groups) {
        /* A driver could otherwise join the launches again, in the watchdog's eyes. */
        if (given) vs_queue_mark(queue);
        first_group = (int)given;
        launch.groups = VS_MIN(groups - given, most);
        if (!give_command(queue, (vs_command){VS_LAUNCH, .launch = launch})) return;
    }
}

void vs_launch_with(vs_queue *queue, vs_named_kernel kernel, size_t groups, double operations,
                    const vs_argument *arguments, size_t count) {
    vs_launch_program(queue, NULL, kernel, groups, operations, arguments, count);
}
