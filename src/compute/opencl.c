/* Running kernels through OpenCL 1.2. Releases go unchecked: nothing could follow from a
 * failure. */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "base/system.h"
#include "compute/backend.h"
#include "compute/opencl_api.h"
#include "embedded.h"

/* No kernel needs denormals, and allowing for them makes a reciprocal several instructions. */
#define BUILD_OPTIONS "-cl-std=CL1.2 -w -cl-denorms-are-zero"
#define EXACT_OPTIONS BUILD_OPTIONS " -cl-fp32-correctly-rounded-divide-sqrt"

/* A kernel whose groups have this many operations takes milliseconds. */
#define LONG_GROUP 1e8
#define SHORTEST_PAUSE 50e-6 /* s */
#define LONGEST_PAUSE 2e-3

typedef struct {
    cl_device_id id;
    cl_context context;
    bool rounds_correctly;
    cl_command_queue for_memory; /* on which new memory is placed or mapped */
    /* All queues of a CPU compute through this. One kernel fills the processor anyway, and PoCL can
     * abort when launches of different sizes overlap. */
    cl_command_queue common;
} opencl_context;

typedef struct {
    const opencl_context *device;
    /* Each is made when it is first needed. NVIDIA's driver takes half as long again over a command
     * that it is to time. */
    cl_command_queue timed, untimed;
    double collected; /* when the latest untimed stretch was measured, as vs_now() counts */
} opencl_queue;

static vs_status check(cl_int code, const char *call, vs_error *err) {
    if (code == CL_SUCCESS) return VS_OK;
    bool exhausted = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
                     code == CL_OUT_OF_HOST_MEMORY;
    return vs_fail(err, VS_ERR_DEVICE, "%s failed with OpenCL error %d%s", call, code,
                   exhausted ? " (out of memory or resources)" : "");
}

#define CALL(function, ...) VS_TRY(check(vs_opencl.function(__VA_ARGS__), #function, err))
#define MAKE(result, function, ...)                                                                \
    do {                                                                                           \
        cl_int code;                                                                               \
        (result) = vs_opencl.function(__VA_ARGS__, &code);                                         \
        VS_TRY(check(code, #function, err));                                                       \
    } while (0)

static vs_status open_device(const vs_device *device, void **out, vs_error *err) {
    opencl_context *opened = *out = calloc(1, sizeof *opened);
    if (!opened) return vs_no_memory(err);
    opened->id = device->handle;
    cl_platform_id platform;
    CALL(clGetDeviceInfo, opened->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    MAKE(opened->context, clCreateContext, properties, 1, &opened->id, NULL, NULL);
    opened->rounds_correctly = !device->rounds_roughly;
    MAKE(opened->for_memory, clCreateCommandQueue, opened->context, opened->id, 0);
    if (device->type == VS_CPU)
        MAKE(opened->common, clCreateCommandQueue, opened->context, opened->id,
             CL_QUEUE_PROFILING_ENABLE);
    return VS_OK;
}

static void close_device(void *opaque) {
    opencl_context *device = opaque;
    if (device->for_memory) vs_opencl.clReleaseCommandQueue(device->for_memory);
    if (device->common) vs_opencl.clReleaseCommandQueue(device->common);
    if (device->context) vs_opencl.clReleaseContext(device->context);
    free(device);
}

static vs_status build(const opencl_context *device, cl_program program, bool exact,
                       vs_error *err) {
    const char *options = exact && device->rounds_correctly ? EXACT_OPTIONS : BUILD_OPTIONS;
    cl_int code = vs_opencl.clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    if (code != CL_BUILD_PROGRAM_FAILURE) return check(code, "clBuildProgram", err);
    size_t size;
    CALL(clGetProgramBuildInfo, program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = vs_new_array(char, size);
    bool logged = log && vs_opencl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG,
                                                         size, log, NULL) == CL_SUCCESS;
    vs_set_error(err, VS_ERR_DEVICE, "the kernel does not compile: %s", logged ? log : "no log");
    free(log);
    return VS_ERR_DEVICE;
}

static vs_status compile(void *opaque, const char *source, bool exact, void **program,
                         vs_binary *binary, vs_error *err) {
    const opencl_context *device = opaque;
    MAKE(*program, clCreateProgramWithSource, device->context, 1, &source, NULL);
    VS_TRY(build(device, *program, exact, err));
    CALL(clGetProgramInfo, *program, CL_PROGRAM_BINARY_SIZES, sizeof binary->size, &binary->size,
         NULL);
    if (!binary->size) return VS_OK;
    if (!(binary->at = malloc(binary->size))) return vs_no_memory(err);
    CALL(clGetProgramInfo, *program, CL_PROGRAM_BINARIES, sizeof binary->at, &binary->at, NULL);
    return VS_OK;
}

static vs_status load(void *opaque, vs_bytes binary, bool exact, void **program, vs_error *err) {
    const opencl_context *device = opaque;
    const unsigned char *bytes = binary.at;
    MAKE(*program, clCreateProgramWithBinary, device->context, 1, &device->id, &binary.size, &bytes,
         NULL);
    return build(device, *program, exact, err);
}

static void unload(void *opaque, void *program) {
    (void)opaque;
    vs_opencl.clReleaseProgram(program);
}

static vs_status find_function(void *opaque, void *program, const char *name, vs_function *function,
                               vs_error *err) {
    const opencl_context *device = opaque;
    MAKE(function->handle, clCreateKernel, program, name);
    CALL(clGetKernelWorkGroupInfo, function->handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
         sizeof(size_t), &function->largest_group, NULL);
    CALL(clGetKernelWorkGroupInfo, function->handle, device->id,
         CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof(size_t), &function->group_multiple,
         NULL);
    return VS_OK;
}

static void release_function(void *function) { vs_opencl.clReleaseKernel(function); }

/* OpenCL offers pinned memory as a buffer that stays mapped. */
static vs_status allocate(void *opaque, vs_memory *memory, vs_error *err) {
    const opencl_context *device = opaque;
    bool pinned = memory->kind == VS_PINNED_MEMORY;
    MAKE(memory->handle, clCreateBuffer, device->context,
         CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0), memory->size, NULL);
    cl_mem buffer = memory->handle;
    if (pinned) {
        MAKE(memory->bytes, clEnqueueMapBuffer, device->for_memory, buffer, CL_TRUE,
             CL_MAP_READ | CL_MAP_WRITE, 0, memory->size, 0, NULL, NULL);
        return VS_OK;
    }
    /* Drivers put off allocating until a buffer is first used, which is too late to make room. */
    CALL(clEnqueueMigrateMemObjects, device->for_memory, 1, &buffer,
         CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    CALL(clFinish, device->for_memory);
    return VS_OK;
}

static void release(void *opaque, const vs_memory *memory) {
    const opencl_context *device = opaque;
    if (memory->bytes) {
        vs_opencl.clEnqueueUnmapMemObject(device->for_memory, memory->handle, memory->bytes, 0,
                                          NULL, NULL);
        vs_opencl.clFinish(device->for_memory);
    }
    if (memory->handle) vs_opencl.clReleaseMemObject(memory->handle);
}

static vs_status open_queue(void *opaque, void **out, vs_error *err) {
    const opencl_context *device = opaque;
    opencl_queue *queue = *out = calloc(1, sizeof *queue);
    if (!queue) return vs_no_memory(err);
    queue->device = device;
    queue->timed = device->common;
    return VS_OK;
}

static void close_queue(void *opaque) {
    opencl_queue *queue = opaque;
    const cl_command_queue both[] = {queue->timed, queue->untimed};
    for (size_t i = 0; i < VS_COUNT(both); i++) {
        if (both[i]) vs_opencl.clFinish(both[i]);
        if (both[i] && !queue->device->common) vs_opencl.clReleaseCommandQueue(both[i]);
    }
    free(queue);
}

static vs_status enqueue(cl_command_queue queue, const vs_command *command, cl_event *event,
                         vs_error *err) {
    const vs_launch_request *launch = &command->launch;
    const size_t items = launch->groups * launch->group_size;
    for (cl_uint i = 0; i < launch->count; i++)
        CALL(clSetKernelArg, launch->function, i, launch->sizes[i], launch->values[i]);
    if (command->kind == VS_UPLOAD)
        CALL(clEnqueueWriteBuffer, queue, command->memory, CL_FALSE, command->offset, command->size,
             command->bytes, 0, NULL, event);
    else if (command->kind == VS_DOWNLOAD)
        CALL(clEnqueueReadBuffer, queue, command->memory, CL_FALSE, command->offset, command->size,
             command->bytes, 0, NULL, event);
    else if (command->kind == VS_FILL)
        CALL(clEnqueueFillBuffer, queue, command->memory, &command->word, sizeof command->word,
             command->offset, command->size, 0, NULL, event);
    else
        CALL(clEnqueueNDRangeKernel, queue, launch->function, 1, NULL, &items, &launch->group_size,
             0, NULL, event);
    return VS_OK;
}

static void release_events(void *device, vs_stretch *stretch) {
    (void)device;
    if (stretch->began) vs_opencl.clReleaseEvent(stretch->began);
    if (stretch->ended) vs_opencl.clReleaseEvent(stretch->ended);
    stretch->began = stretch->ended = NULL;
}

static bool is_timed(const opencl_queue *queue, const vs_stretch *stretch) {
    return !stretch->is_timed_coarsely || queue->device->common;
}

/* OpenCL's events belong to commands, and each costs time. So only a stretch's first and last get
 * one, and a stretch that has one command, or is not timed, has no event `began`. */
static vs_status run(void *opaque, vs_stretch *stretch, vs_error *err) {
    opencl_queue *queue = opaque;
    const bool timed = is_timed(queue, stretch);
    cl_command_queue *commands = timed ? &queue->timed : &queue->untimed;
    if (!*commands)
        MAKE(*commands, clCreateCommandQueue, queue->device->context, queue->device->id,
             timed ? CL_QUEUE_PROFILING_ENABLE : 0);
    release_events(NULL, stretch);
    stretch->given = vs_now();
    for (size_t i = 0; i < stretch->commands.count; i++) {
        void **kept = i + 1 == stretch->commands.count ? &stretch->ended
                      : i == 0 && timed                ? &stretch->began
                                                       : NULL;
        cl_event event = NULL;
        VS_TRY(enqueue(*commands, &stretch->commands.at[i], kept ? &event : NULL, err));
        if (kept) *kept = event;
    }
    if (!stretch->is_followed) CALL(clFlush, *commands);
    return VS_OK;
}

/* NVIDIA's driver keeps a core busy while it waits, which other threads have better use for. */
static vs_status sleep_until(cl_event event, vs_error *err) {
    for (const double began = vs_now();;) {
        cl_int state;
        CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        if (state <= CL_COMPLETE) return VS_OK;
        const double pause = VS_MIN(VS_MAX((vs_now() - began) / 4, SHORTEST_PAUSE), LONGEST_PAUSE);
        nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * pause)}, NULL);
    }
}

static vs_status wait_for(void *queue, const vs_stretch *stretch, vs_error *err) {
    (void)queue;
    if (stretch->operations >= LONG_GROUP) VS_TRY(sleep_until(stretch->ended, err));
    cl_event both[] = {stretch->ended, stretch->began};
    CALL(clWaitForEvents, stretch->began ? 2 : 1, both);
    return VS_OK;
}

static double seconds_between(cl_ulong from, cl_ulong to) {
    return to > from ? 1e-9 * (double)(to - from) : 0;
}

static vs_status ask_for_times(void *queue, const vs_stretch *stretch, double *delay,
                               double *seconds, vs_error *err) {
    /* A driver need not have an event's times until that very event has been waited for. */
    if (!stretch->was_awaited) VS_TRY(wait_for(queue, stretch, err));
    cl_event first = stretch->began ? stretch->began : stretch->ended;
    cl_ulong queued, start, end;
    CALL(clGetEventProfilingInfo, first, CL_PROFILING_COMMAND_QUEUED, sizeof queued, &queued, NULL);
    CALL(clGetEventProfilingInfo, first, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    CALL(clGetEventProfilingInfo, stretch->ended, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *delay = seconds_between(queued, start);
    *seconds = seconds_between(start, end);
    return VS_OK;
}

static vs_status measure(void *opaque, vs_stretch *stretch, double *delay, double *seconds,
                         vs_error *err) {
    opencl_queue *queue = opaque;
    if (is_timed(queue, stretch)) {
        VS_TRY(ask_for_times(queue, stretch, delay, seconds, err));
    } else {
        *delay = fmax(queue->collected - stretch->given, 0);
        queue->collected = vs_now();
        *seconds = queue->collected - stretch->given - *delay;
    }
    /* An event may keep its command's buffers alive. */
    release_events(NULL, stretch);
    return VS_OK;
}

/* Finding the devices of every OpenCL platform. */

#define MAX_FOUND 64

/* From extensions of Khronos's and NVIDIA's. */
#define DEVICE_UUID_KHR 0x106A
#define DEVICE_PCI_BUS_ID_NV 0x4008
#define DEVICE_PCI_SLOT_ID_NV 0x4009

#define ASK(id, what, into)                                                                        \
    (vs_opencl.clGetDeviceInfo(id, what, sizeof(into), &(into), NULL) == CL_SUCCESS)

static bool ask_text(cl_device_id id, cl_device_info what, char *into, size_t size) {
    char whole[1024] = "";
    if (!ASK(id, what, whole)) return false;
    snprintf(into, size, "%.*s", (int)size - 1, whole + strspn(whole, " "));
    return true;
}

static void identify(cl_device_id id, vs_device *device) {
    cl_uint bus, slot;
    char extensions[16384];
    if (!(ASK(id, CL_DEVICE_EXTENSIONS, extensions) && strstr(extensions, "cl_khr_device_uuid") &&
          ASK(id, DEVICE_UUID_KHR, device->uuid)))
        memset(device->uuid, 0, sizeof device->uuid);
    if (strstr(device->vendor, "NVIDIA") && ASK(id, DEVICE_PCI_BUS_ID_NV, bus) &&
        ASK(id, DEVICE_PCI_SLOT_ID_NV, slot))
        device->pci_address = (int)(bus * 256 + (slot >> 3) + 1);
}

/* False for a device that cannot build and run kernels. */
static bool describe(cl_device_id id, vs_device *device) {
    cl_device_type type;
    cl_bool available, compiles;
    cl_device_fp_config arithmetic;
    cl_uint units, width;
    size_t items_along[16];
    char version[96], driver[90];
    *device = (vs_device){.handle = id};
    if (!(ASK(id, CL_DEVICE_TYPE, type) && ASK(id, CL_DEVICE_AVAILABLE, available) &&
          ASK(id, CL_DEVICE_COMPILER_AVAILABLE, compiles) && available && compiles &&
          ASK(id, CL_DEVICE_MAX_COMPUTE_UNITS, units) &&
          ASK(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, width) &&
          ASK(id, CL_DEVICE_SINGLE_FP_CONFIG, arithmetic) &&
          ASK(id, CL_DEVICE_GLOBAL_MEM_SIZE, device->info.memory) &&
          ASK(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->largest_buffer) &&
          ASK(id, CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory) &&
          ASK(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->largest_group) &&
          ASK(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, items_along) &&
          ask_text(id, CL_DEVICE_NAME, device->name, sizeof device->name) &&
          ask_text(id, CL_DEVICE_VENDOR, device->vendor, sizeof device->vendor) &&
          ask_text(id, CL_DEVICE_VERSION, version, sizeof version) &&
          ask_text(id, CL_DRIVER_VERSION, driver, sizeof driver)))
        return false;
    snprintf(device->driver, sizeof device->driver, "%s (%s)", driver, version);
    device->type = type & CL_DEVICE_TYPE_GPU   ? VS_GPU
                   : type & CL_DEVICE_TYPE_CPU ? VS_CPU
                                               : VS_ACCELERATOR;
    device->info.compute_units = (int)units;
    device->largest_group = VS_MIN(device->largest_group, items_along[0]);
    device->vector_width = (int)width;
    device->rounds_roughly = !(arithmetic & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    identify(id, device);
    return true;
}

static void list(vs_backend_devices *found) {
    vs_error why;
    if (vs_opencl_load(&why) != VS_OK) {
        snprintf(found->missing, sizeof found->missing, "%.255s", why.message);
        return;
    }
    cl_platform_id platforms[MAX_FOUND];
    cl_uint platform_count = 0;
    if (vs_opencl.clGetPlatformIDs(MAX_FOUND, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    snprintf(found->missing, sizeof found->missing, "%s",
             platform_count ? "no OpenCL platform has a usable device"
                            : "no OpenCL platform is installed; install your GPU's OpenCL driver, "
                              "or pocl-opencl-icd for the CPU");
    for (cl_uint p = 0; p < VS_MIN(platform_count, MAX_FOUND); p++) {
        cl_device_id ids[MAX_FOUND];
        cl_uint count;
        if (vs_opencl.clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_FOUND, ids, &count) !=
            CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < VS_MIN(count, MAX_FOUND); i++) {
            vs_device device;
            if (describe(ids[i], &device) && !vs_list_push(&found->devices, device))
                snprintf(found->missing, sizeof found->missing, "out of memory");
        }
    }
}

const vs_backend vs_backend_opencl = {
    .name = "opencl",
    .prelude = vs_embedded_prelude_cl,
    .list = list,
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
    .release_events = release_events,
};
