/* The compute layer: buffers that stay on a device, named kernels, and in-order queues with events.
 * The same calls serve CUDA, OpenCL and the host, in the manner of OpenMM's common compute layer.
 *
 * A queue serves one thread at a time, and many queues of a device run side by side. Commands are
 * only recorded, and a device is sure to get them only at a mark or a wait. So they return at once
 * and report nothing: the queue keeps its first failure, skips all later commands,
 * and gives that failure at the next wait. So a pipeline is a plain list of commands with one
 * check. */
#ifndef VS_COMPUTE_QUEUE_H
#define VS_COMPUTE_QUEUE_H

#include "base/trace.h"
#include "compute/device_context.h"
#include "math/simd_dispatch.h"

typedef struct vs_queue vs_queue;

/* Starts the device if need be. The host runs its kernels on `pool`, or without one on the calling
 * thread. Queues and buffers are kept from job to job, so this costs next to nothing. Close the
 * queue after a failure too. */
vs_status vs_queue_open(vs_device_context *device, vs_pool *pool, vs_queue **out, vs_error *err);
/* Waits for the commands, and releases every buffer and download that the queue still has. */
void vs_queue_close(vs_queue *queue);
/* Waits for the commands so far, and returns the first failure. Its message names the device. */
vs_status vs_queue_finish(vs_queue *queue, vs_error *err);

/* A point among a queue's commands. */
typedef struct {
    uint64_t stretches; /* that come before it */
} vs_event;

/* Marks the end of the commands so far, and makes sure that the device starts on them. Call it
 * before the host turns to other work. */
vs_event vs_queue_mark(vs_queue *queue);
/* As vs_queue_finish(), but for the commands before the event only. */
vs_status vs_queue_wait(vs_queue *queue, vs_event event, vs_error *err);

/* Its contents are undefined. NULL once the queue has failed; all commands accept that. Other
 * queues of the device may launch kernels that read it, once this one has waited for its
 * contents. */
vs_buffer *vs_buffer_new(vs_queue *queue, size_t bytes);
/* Commands already given may still use it. Accepts NULL. */
void vs_buffer_free(vs_queue *queue, vs_buffer *buffer);
/* Lets a buffer outlast the queue, which has been waited for. Its downloads stay valid, and one
 * queue at a time may make more. Release it with vs_memory_give_back() when none is read any
 * more. */
void vs_buffer_detach(vs_queue *queue, vs_buffer *buffer);
/* A new buffer with a copy of the bytes, which the caller may change as soon as this returns. */
vs_buffer *vs_upload(vs_queue *queue, const void *bytes, size_t size);
/* The same for the first bytes of a buffer that exists. */
void vs_buffer_write(vs_queue *queue, vs_buffer *buffer, const void *bytes, size_t size);
/* This saves the copy: `write` puts the bytes where the device will take them from. It is not
 * called if the queue has failed. */
typedef void vs_upload_writer(void *context, void *bytes);
void vs_buffer_write_with(vs_queue *queue, vs_buffer *buffer, size_t size, vs_upload_writer *write,
                          void *context);
/* Sets the buffer's first `count` words of four bytes. */
void vs_buffer_fill(vs_queue *queue, vs_buffer *buffer, uint32_t word, size_t count);
/* Where the host will find the buffer's first `size` bytes once it has waited. They stay there
 * until the queue is closed, even if the buffer is freed, provided that no later command writes to
 * the buffer: the host as a device makes no copy. NULL once the queue has failed. */
const void *vs_download(vs_queue *queue, vs_buffer *buffer, size_t size);
const void *vs_download_part(vs_queue *queue, vs_buffer *buffer, size_t offset, size_t size);
/* Pins the memory for a later download now, while the device has work, since that takes as long as
 * the kernels may. The size need only be a guess. */
void vs_expect_download(vs_queue *queue, size_t most);
/* Gives up a download before the queue is closed. Accepts NULL. */
void vs_download_free(vs_queue *queue, const void *bytes);

/* A kernel's first parameter is `int first_group`, which the queue supplies and GROUP_INDEX
 * adds. */
typedef struct {
    const char *source; /* static text; it is compiled once for each device, and kept */
    const char *name;
    vs_host_group_fn *on_host;
    int group_size; /* that suits a GPU; the kernel must be right with any size from 1 up to it */
} vs_named_kernel;

typedef struct {
    const void *value;
    size_t size; /* 0 where `value` is a vs_buffer; a kernel gets a null pointer for NULL */
} vs_argument;

#define VS_VALUE(lvalue) ((vs_argument){&(lvalue), sizeof(lvalue)})
#define VS_BUFFER(buffer) ((vs_argument){(const vs_buffer *){buffer}, 0})

/* `operations` is a rough count for one group. By it the groups are cut into launches that are
 * short enough for a display's watchdog, and into shares for the host's threads. */
void vs_launch_with(vs_queue *queue, vs_named_kernel kernel, size_t groups, double operations,
                    const vs_argument *arguments, size_t count);
#define vs_launch(queue, kernel, groups, operations, ...)                                          \
    vs_launch_with(queue, kernel, groups, operations, (const vs_argument[]){__VA_ARGS__},          \
                   VS_COUNT(((const vs_argument[]){__VA_ARGS__})))

/* The same for a kernel of a program that the caller has taken, which is NULL on the host. Here the
 * groups may be larger than asked for, to fill the device's warps. */
void vs_launch_program(vs_queue *queue, vs_program *program, vs_named_kernel kernel, size_t groups,
                       double operations, const vs_argument *arguments, size_t count);

/* Seconds since the queue was opened, as far as it has been waited for. A device's kernels, with
 * its fills, and its transfers are timed in unbroken stretches. */
typedef struct {
    double start, compile, kernels, transfers;
} vs_queue_times;

vs_queue_times vs_queue_times_of(const vs_queue *queue);
/* From now on the stretches also go to a trace, in the lane of this number. */
void vs_queue_trace(vs_queue *queue, vs_trace *trace, int lane);

/* Unless a trace is made, transfers are then timed as part of the kernels around them, and through
 * OpenCL so is the time until their results are waited for. Timing is what a driver is slow at when
 * many threads share it. The queue must have had no command yet. */
void vs_queue_time_coarsely(vs_queue *queue);

/* For commands that are built from those above. The second counts `seconds` as compiling, and makes
 * `failure`, unless it is NULL, the queue's. The last two tell where the commands run. */
bool vs_queue_has_failed(const vs_queue *queue);
void vs_queue_note_compile(vs_queue *queue, double seconds, const vs_error *failure);
vs_device_context *vs_queue_device(const vs_queue *queue);
size_t vs_queue_threads(const vs_queue *queue);

#endif
