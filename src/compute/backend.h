/* The primitives that the compute layer asks of OpenCL, CUDA and the host. Its users see
 * queue.h. */
#ifndef VS_COMPUTE_BACKEND_H
#define VS_COMPUTE_BACKEND_H

#include "base/pool.h"
#include "compute/tiled_kernel.h"

#define VS_MAX_ARGUMENTS 32 /* of a kernel */

typedef struct vs_backend vs_backend;
typedef enum { VS_CPU, VS_ACCELERATOR, VS_GPU } vs_device_type;

typedef struct {
    vs_device_info info; /* points at the fields below */
    char id[24], name[128], vendor[128], driver[192];
    vs_device_type type;
    const vs_backend *backend;
    void *handle;
    int ordinal;
    unsigned char uuid[16]; /* zeros where unknown */
    int pci_address;        /* bus * 256 + device + 1; 0 where unknown */
    uint64_t largest_buffer, local_memory;
    size_t largest_group;
    int group_multiple; /* 0 where only a built kernel can tell */
    int vector_width;
    bool rounds_roughly; /* it cannot round quotients and roots correctly */
} vs_device;

typedef struct {
    VS_LIST(vs_device) devices;
    char missing[256]; /* why there are none */
} vs_backend_devices;

typedef struct {
    void *at; /* for free() */
    size_t size;
} vs_binary;

/* Pinned memory is the host's, but a device can copy to and from it while the host goes on. */
typedef enum { VS_DEVICE_MEMORY, VS_PINNED_MEMORY, VS_MEMORY_KINDS } vs_memory_kind;

typedef struct {
    vs_memory_kind kind;
    size_t size;
    void *handle; /* what a kernel is given: an address on the device, or a cl_mem */
    char *bytes;  /* NULL unless the host can reach it */
} vs_memory;

/* A kernel of a program, for the use of one queue. */
typedef struct {
    void *handle;
    size_t largest_group, group_multiple;
} vs_function;

/* One group of a kernel on the host. Each argument points to its value, which for a buffer is the
 * address of its memory, as in cuLaunchKernel(). */
typedef void vs_host_group_fn(int group, void *const *arguments);

typedef struct {
    size_t groups;
    size_t count; /* of the arguments, of which the first is `int first_group` */
    void *values[VS_MAX_ARGUMENTS];
    size_t sizes[VS_MAX_ARGUMENTS];

    void *function; /* these two serve devices */
    size_t group_size;

    vs_host_group_fn *on_host; /* and these two the host */
    vs_pool *pool;

    double operations; /* of a group, roughly */
} vs_launch_request;

typedef struct {
    enum { VS_UPLOAD, VS_DOWNLOAD, VS_FILL, VS_LAUNCH } kind;
    void *memory;        /* the handle of the device's memory that is copied or filled */
    void *bytes;         /* pinned, for a copy; for a launch, the block that holds its values */
    size_t offset, size; /* in bytes of that memory */
    uint32_t word;       /* that fills it */
    vs_launch_request launch;
} vs_command;

/* A run of a queue's commands that is timed as a whole, by an event at either end. The backend
 * makes the events, and may keep them for the next use of this struct. */
typedef struct vs_stretch {
    VS_LIST(vs_command) commands;
    const struct vs_stretch *follows; /* the one before, if there is no pause between them */
    bool is_followed; /* at once; if not, the device must be sure to start on its commands */
    /* If this is set, a backend for which timing is costly may count from when the stretch was
     * given until it is known to be over. It is the same for all of a queue's stretches that are
     * under way. */
    bool is_timed_coarsely;
    bool was_awaited; /* itself, and not only by way of a later one */
    double
        operations; /* of a group of the queue's latest launch, which tells how long it may run */
    void *began, *ended;
    double given; /* when the driver got its first command, as vs_now() counts */
} vs_stretch;

/* A context, its programs and its memory serve any thread. A queue and its functions serve one at a
 * time. After a failure, what was made is still to be closed.
 *
 * The host does each command at once, so it has only `list`, `allocate`, `release` and `run`. */
struct vs_backend {
    const char *name; /* the "cuda" in cuda:0 */
    const char *prelude;
    void (*list)(vs_backend_devices *found);
    vs_status (*open)(const vs_device *device, void **context, vs_error *err);
    void (*close)(void *context);

    /* `exact` asks for correctly rounded quotients and roots. `binary` may be left empty. */
    vs_status (*compile)(void *context, const char *source, bool exact, void **program,
                         vs_binary *binary, vs_error *err);
    vs_status (*load)(void *context, vs_bytes binary, bool exact, void **program, vs_error *err);
    void (*unload)(void *context, void *program);
    vs_status (*find_function)(void *context, void *program, const char *name,
                               vs_function *function, vs_error *err);
    void (*release_function)(void *function);

    /* The memory comes with its kind and size set. */
    vs_status (*allocate)(void *context, vs_memory *memory, vs_error *err);
    void (*release)(void *context, const vs_memory *memory);

    vs_status (*open_queue)(void *context, void **queue, vs_error *err);
    void (*close_queue)(void *queue); /* waits for its commands */

    /* Gives the driver a stretch, which has at least one command. */
    vs_status (*run)(void *queue, vs_stretch *stretch, vs_error *err);
    vs_status (*wait)(void *queue, const vs_stretch *stretch, vs_error *err);
    /* Of a stretch that is over: the seconds for which it waited to begin once it was given, as far
     * as they are known, and those that it took. */
    vs_status (*measure)(void *queue, vs_stretch *stretch, double *delay, double *seconds,
                         vs_error *err);
    /* Makes the delays known for the next minutes. All queues must be idle. NULL where they always
     * are. */
    vs_status (*align_clock)(void *context, vs_error *err);
    void (*release_events)(void *context, vs_stretch *stretch);
};

extern const vs_backend vs_backend_cuda, vs_backend_opencl, vs_backend_host;

static inline bool vs_device_is_host(const vs_device *device) { return !device->backend->compile; }

#endif
