/* Running kernels through the CUDA driver API. Releases go unchecked: nothing could follow from a
 * failure. */
#include "base/system.h"
#include "compute/cuda_api.h"
#include "embedded.h"

typedef struct {
    int ordinal;
    vs_nvrtc nvrtc;
    void *context;
    /* CUDA tells only the time between two events, so this one ties its clock to vs_now(). */
    void *origin;
    double origin_time;
} cuda_context;

typedef struct {
    const cuda_context *device;
    void *stream;
} cuda_queue;

_Static_assert(sizeof(cuda_address) == sizeof(void *), "a memory's handle is its address");
static cuda_address address_of(const void *handle) { return (cuda_address)(uintptr_t)handle; }

static vs_status leave(int code, const char *call, vs_error *err) {
    void *popped;
    int left = vs_cuda.cuCtxPopCurrent(&popped);
    return code ? vs_cuda_check(code, call, err) : vs_cuda_check(left, "cuCtxPopCurrent", err);
}

/* Makes a call in the device's context. The thread may be the caller's, so whatever context it had
 * is put back. */
#define CALL(device, name, ...)                                                                    \
    do {                                                                                           \
        CUDA_CALL(cuCtxPushCurrent, (device)->context);                                            \
        VS_TRY(leave(vs_cuda.name(__VA_ARGS__), #name, err));                                      \
    } while (0)
#define RELEASE(device, name, what)                                                                \
    do {                                                                                           \
        if ((what) && vs_cuda.cuCtxPushCurrent((device)->context) == 0)                            \
            leave(vs_cuda.name(what), #name, NULL);                                                \
    } while (0)

static vs_status open_device(const vs_device *device, void **out, vs_error *err) {
    cuda_context *opened = *out = calloc(1, sizeof *opened);
    if (!opened) return vs_no_memory(err);
    opened->ordinal = device->ordinal;
    VS_TRY(vs_cuda_choose_nvrtc(device->ordinal, &opened->nvrtc, err));
    CUDA_CALL(cuDevicePrimaryCtxRetain, &opened->context, device->ordinal);
    return VS_OK;
}

static void close_device(void *opaque) {
    cuda_context *device = opaque;
    RELEASE(device, cuEventDestroy, device->origin);
    if (device->context) vs_cuda.cuDevicePrimaryCtxRelease(device->ordinal);
    free(device);
}

/* NVRTC rounds quotients and roots correctly in any case. */
static vs_status load(void *opaque, vs_bytes binary, bool exact, void **program, vs_error *err) {
    (void)exact;
    const cuda_context *device = opaque;
    void *module;
    CALL(device, cuModuleLoadData, &module, binary.at);
    *program = module;
    return VS_OK;
}

static vs_status compile(void *opaque, const char *source, bool exact, void **program,
                         vs_binary *binary, vs_error *err) {
    const cuda_context *device = opaque;
    VS_TRY(vs_nvrtc_compile(&device->nvrtc, source, binary, err));
    return load(opaque, (vs_bytes){binary->at, binary->size}, exact, program, err);
}

static void unload(void *opaque, void *program) {
    const cuda_context *device = opaque;
    RELEASE(device, cuModuleUnload, program);
}

static vs_status find_function(void *opaque, void *program, const char *name, vs_function *function,
                               vs_error *err) {
    const cuda_context *device = opaque;
    int largest;
    CALL(device, cuModuleGetFunction, &function->handle, program, name);
    CALL(device, cuFuncGetAttribute, &largest, CUDA_FUNCTION_MAX_THREADS, function->handle);
    function->largest_group = (size_t)largest;
    return VS_OK;
}

/* A function belongs to its module. */
static void release_function(void *function) { (void)function; }

static vs_status pin(const cuda_context *device, void *bytes, size_t size, vs_error *err) {
    CALL(device, cuMemHostRegister, bytes, size, 0);
    return VS_OK;
}

/* The driver's own pinned memory has small pages, and takes over twice as long to get. */
static vs_status allocate(void *opaque, vs_memory *memory, vs_error *err) {
    const cuda_context *device = opaque;
    if (memory->kind == VS_PINNED_MEMORY) {
        if (!(memory->bytes = vs_aligned_block(memory->size))) return vs_no_memory(err);
        return pin(device, memory->bytes, memory->size, err);
    }
    cuda_address address;
    CALL(device, cuMemAlloc, &address, memory->size);
    memcpy(&memory->handle, &address, sizeof address);
    return VS_OK;
}

static void release(void *opaque, const vs_memory *memory) {
    const cuda_context *device = opaque;
    RELEASE(device, cuMemHostUnregister, memory->bytes);
    free(memory->bytes);
    RELEASE(device, cuMemFree, address_of(memory->handle));
}

static vs_status open_queue(void *opaque, void **out, vs_error *err) {
    cuda_queue *queue = *out = calloc(1, sizeof *queue);
    if (!queue) return vs_no_memory(err);
    queue->device = opaque;
    CALL(queue->device, cuStreamCreate, &queue->stream, CUDA_STREAM_NON_BLOCKING);
    return VS_OK;
}

static void close_queue(void *opaque) {
    cuda_queue *queue = opaque;
    RELEASE(queue->device, cuStreamSynchronize, queue->stream);
    RELEASE(queue->device, cuStreamDestroy, queue->stream);
    free(queue);
}

/* This and the next two need the device's context to be current. */
static vs_status give(void *stream, vs_command *command, vs_error *err) {
    const cuda_address address = address_of(command->memory) + command->offset;
    vs_launch_request *launch = &command->launch;
    if (command->kind == VS_UPLOAD)
        CUDA_CALL(cuMemcpyHtoDAsync, address, command->bytes, command->size, stream);
    else if (command->kind == VS_DOWNLOAD)
        CUDA_CALL(cuMemcpyDtoHAsync, command->bytes, address, command->size, stream);
    else if (command->kind == VS_FILL)
        CUDA_CALL(cuMemsetD32Async, address, command->word, command->size / 4, stream);
    else
        CUDA_CALL(cuLaunchKernel, launch->function, (unsigned)launch->groups, 1, 1,
                  (unsigned)launch->group_size, 1, 1, 0, stream, launch->values, NULL);
    return VS_OK;
}

static vs_status record(void *stream, void **event, vs_error *err) {
    if (!*event) CUDA_CALL(cuEventCreate, event, 0);
    CUDA_CALL(cuEventRecord, *event, stream);
    return VS_OK;
}

/* A stream needs no flush. */
static vs_status give_all(void *stream, vs_stretch *stretch, vs_error *err) {
    stretch->given = vs_now();
    if (!stretch->follows) VS_TRY(record(stream, &stretch->began, err));
    for (size_t i = 0; i < stretch->commands.count; i++)
        VS_TRY(give(stream, &stretch->commands.at[i], err));
    return record(stream, &stretch->ended, err);
}

static vs_status run(void *opaque, vs_stretch *stretch, vs_error *err) {
    const cuda_queue *queue = opaque;
    CUDA_CALL(cuCtxPushCurrent, queue->device->context);
    const vs_status status = give_all(queue->stream, stretch, err);
    const vs_status left = leave(0, "", status ? NULL : err);
    return status ? status : left;
}

static vs_status wait_for(void *opaque, const vs_stretch *stretch, vs_error *err) {
    const cuda_queue *queue = opaque;
    CALL(queue->device, cuEventSynchronize, stretch->ended);
    return VS_OK;
}

static vs_status measure(void *opaque, vs_stretch *stretch, double *delay, double *seconds,
                         vs_error *err) {
    const cuda_queue *queue = opaque;
    void *began = stretch->follows ? stretch->follows->ended : stretch->began;
    float milliseconds;
    CALL(queue->device, cuEventElapsedTime, &milliseconds, began, stretch->ended);
    *delay = 0;
    *seconds = 1e-3 * milliseconds;
    if (!queue->device->origin) return VS_OK;
    CALL(queue->device, cuEventElapsedTime, &milliseconds, queue->device->origin, began);
    *delay = queue->device->origin_time + 1e-3 * milliseconds - stretch->given;
    return VS_OK;
}

/* Times come as floats, which resolve 10 µs only for two minutes from the origin. */
static vs_status align_clock(void *opaque, vs_error *err) {
    cuda_context *device = opaque;
    if (!device->origin) CALL(device, cuEventCreate, &device->origin, 0);
    CALL(device, cuEventRecord, device->origin, NULL);
    CALL(device, cuEventSynchronize, device->origin);
    device->origin_time = vs_now();
    return VS_OK;
}

static void release_events(void *opaque, vs_stretch *stretch) {
    const cuda_context *device = opaque;
    RELEASE(device, cuEventDestroy, stretch->began);
    RELEASE(device, cuEventDestroy, stretch->ended);
}

const vs_backend vs_backend_cuda = {
    .name = "cuda",
    .prelude = vs_embedded_prelude_cuh,
    .list = vs_cuda_list,
    .open = open_device,
    .close = close_device,
    .compile = compile,
    .load = load,
    .unload = unload,
    .find_function = find_function,
    .release_function = release_function,
    .allocate = allocate,
    .release = release,
    .open_queue = open_queue,
    .close_queue = close_queue,
    .run = run,
    .wait = wait_for,
    .measure = measure,
    .align_clock = align_clock,
    .release_events = release_events,
};
