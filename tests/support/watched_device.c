#include "support/watched_device.h"

watched_device watched;

static void raise_to(atomic_size_t *most, size_t value) {
    for (size_t seen = *most; seen < value && !atomic_compare_exchange_weak(most, &seen, value);) {
    }
}

/* The driver is treated as what it is, whatever the device claims to be. */
static vs_status watch_open(const vs_device *device, void **context, vs_error *err) {
    (void)device;
    return watched.real->backend->open(watched.real, context, err);
}

static vs_status watch_allocate(void *context, vs_memory *memory, vs_error *err) {
    watched.allocations++;
    if (memory->kind == VS_DEVICE_MEMORY) {
        raise_to(&watched.most_on_device,
                 atomic_fetch_add(&watched.on_device, memory->size) + memory->size);
        raise_to(&watched.largest_on_device, memory->size);
    }
    if (atomic_fetch_add(&watched.allocated, memory->size) + memory->size > watched.room)
        return vs_fail(err, VS_ERR_DEVICE, "no room");
    return watched.real->backend->allocate(context, memory, err);
}

static void watch_release(void *context, const vs_memory *memory) {
    watched.real->backend->release(context, memory);
    watched.allocated -= memory->size;
    if (memory->kind == VS_DEVICE_MEMORY) watched.on_device -= memory->size;
}

static vs_status watch_find(void *context, void *program, const char *name, vs_function *function,
                            vs_error *err) {
    watched.functions++;
    return watched.real->backend->find_function(context, program, name, function, err);
}

static vs_status watch_run(void *queue, vs_stretch *stretch, vs_error *err) {
    for (size_t i = 0; i < stretch->commands.count; i++) {
        const vs_command *command = &stretch->commands.at[i];
        if (command->kind != VS_LAUNCH) continue;
        watched.launches++;
        if (watched.on_launch) watched.on_launch(&command->launch);
    }
    return watched.real->backend->run(queue, stretch, err);
}

vs_device *watch(const vs_device *device, size_t room) {
    watched.real = device;
    watched.device = *device;
    watched.backend = *device->backend;
    watched.backend.open = watch_open;
    watched.backend.allocate = watch_allocate;
    watched.backend.release = watch_release;
    watched.backend.find_function = watch_find;
    watched.backend.run = watch_run;
    watched.device.backend = &watched.backend;
    watched.room = room;
    watched.most_on_device = watched.largest_on_device = 0;
    return &watched.device;
}

vs_device *watch_as_gpu(const vs_device *device, size_t memory) {
    vs_device *gpu = watch(device, SIZE_MAX);
    gpu->type = VS_GPU;
    gpu->info.memory = memory;
    gpu->largest_buffer = memory / 4;
    return gpu;
}
