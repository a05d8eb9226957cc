/* The host as a device. Its buffers are plain memory, and it does each command at once. */
#include <stdio.h>

#include "base/system.h"
#include "compute/backend.h"

/* Less work than this does not repay handing it to another thread. */
#define OPERATIONS_IN_SHARE 2e5
#define SHARES_PER_THREAD 16 /* groups differ in their work */

static void list(vs_backend_devices *found) {
    vs_device device = {.type = VS_CPU, .largest_buffer = UINT64_MAX};
    vs_processor_name(device.name, sizeof device.name);
    snprintf(device.vendor, sizeof device.vendor, "%.*s", (int)strcspn(device.name, " ("),
             device.name);
    snprintf(device.driver, sizeof device.driver, "voidscope %s", VS_VERSION);
    device.info.compute_units = (int)vs_usable_cores();
    device.info.memory = vs_installed_memory();
    if (!vs_list_push(&found->devices, device))
        snprintf(found->missing, sizeof found->missing, "out of memory");
}

static vs_status allocate(void *context, vs_memory *memory, vs_error *err) {
    (void)context;
    if (!(memory->handle = vs_aligned_block(memory->size))) return vs_no_memory(err);
    memory->bytes = memory->handle;
    return VS_OK;
}

static void release(void *context, const vs_memory *memory) {
    (void)context;
    free(memory->handle);
}

static vs_status fill(void *queue, void *to, uint32_t word, size_t count, vs_error *err) {
    (void)queue;
    (void)err;
    uint32_t *words = to;
    for (size_t i = 0; i < count; i++) words[i] = word;
    return VS_OK;
}

typedef struct {
    const vs_launch_request *launch;
    size_t shares;
} shared_launch;

static vs_status run_share(void *context, size_t share, vs_error *err) {
    (void)err;
    const shared_launch *shared = context;
    const vs_launch_request *launch = shared->launch;
    int first_group = *(const int *)launch->values[0];
    size_t end = launch->groups * (share + 1) / shared->shares;
    for (size_t group = launch->groups * share / shared->shares; group < end; group++)
        launch->on_host(first_group + (int)group, launch->values + 1);
    return VS_OK;
}

static vs_status launch(void *queue, vs_launch_request *launch, vs_error *err) {
    (void)queue;
    size_t threads = launch->pool ? vs_pool_threads(launch->pool) : 1;
    double most = (double)VS_MIN(launch->groups, SHARES_PER_THREAD * threads);
    double shares = VS_MIN((double)launch->groups * launch->operations / OPERATIONS_IN_SHARE, most);
    if (threads == 1 || shares < 2) return run_share(&(shared_launch){launch, 1}, 0, err);
    shared_launch shared = {launch, (size_t)shares};
    return vs_pool_run(launch->pool, shared.shares, run_share, &shared, err);
}

const vs_backend vs_backend_host = {
    .name = "host",
    .list = list,
    .allocate = allocate,
    .release = release,
    .fill = fill,
    .launch = launch,
};
