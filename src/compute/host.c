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

static vs_status launch(const vs_launch_request *launch, vs_error *err) {
    size_t threads = launch->pool ? vs_pool_threads(launch->pool) : 1;
    double most = (double)VS_MIN(launch->groups, SHARES_PER_THREAD * threads);
    double shares = VS_MIN((double)launch->groups * launch->operations / OPERATIONS_IN_SHARE, most);
    if (threads == 1 || shares < 2) return run_share(&(shared_launch){launch, 1}, 0, err);
    shared_launch shared = {launch, (size_t)shares};
    return vs_pool_run(launch->pool, shared.shares, run_share, &shared, err);
}

/* It has no copies to make, so the commands are launches and fills. */
static vs_status run(void *queue, vs_stretch *stretch, vs_error *err) {
    (void)queue;
    for (size_t i = 0; i < stretch->commands.count; i++) {
        const vs_command command = stretch->commands.at[i];
        uint32_t *words = command.memory;
        if (command.kind == VS_LAUNCH) VS_TRY(launch(&command.launch, err));
        for (size_t k = 0; k < command.size / sizeof *words; k++) words[k] = command.word;
    }
    return VS_OK;
}

const vs_backend vs_backend_host = {
    .name = "host",
    .list = list,
    .allocate = allocate,
    .release = release,
    .run = run,
};
