#include "analysis/engine.h"

#include <math.h>

#include "base/system.h"

#define MAX_THREADS 4096
#define PROGRAM_MEMORY (8u << 20) /* code, stacks and the structure */

/* Rough figures behind the automatic choices. */
#define HOST_OPERATIONS_PER_SECOND 1e11 /* on one thread, as a task counts them */
#define GPU_START_SECONDS 0.5
#define GPU_LAUNCH_SECONDS 1e-3
#define OPERATIONS_WORTH_COMPILING 3e13

vs_status vs_engine_new(const vs_engine_options *given, vs_engine **out, vs_error *err) {
    vs_engine_options options = VS_ENGINE_OPTIONS_INIT;
    *out = NULL;
    VS_TRY(vs_take_options(given, &options, sizeof options, err));
    if (options.threads > MAX_THREADS)
        return vs_fail(err, VS_ERR_ARGUMENT, "%zu threads is past the limit of %d", options.threads,
                       MAX_THREADS);
    vs_engine *engine = calloc(1, sizeof *engine);
    if (!engine) return vs_no_memory(err);
    pthread_mutex_init(&engine->lock, NULL);
    pthread_cond_init(&engine->released, NULL);
    engine->memory = options.memory ? options.memory : vs_free_memory();
    engine->devices_asked = strdup(options.devices ? options.devices : "auto");
    engine->cache_folder =
        options.cache_dir ? strdup(options.cache_dir) : vs_cache_default_folder();
    vs_status status = engine->devices_asked && engine->cache_folder
                           ? vs_choose_devices(engine->devices_asked, &engine->choice, err)
                           : vs_no_memory(err);
    if (!status)
        status =
            vs_pool_new(options.threads ? options.threads : vs_usable_cores(), &engine->pool, err);
    if (status) return vs_engine_free(engine), status;
    *out = engine;
    return VS_OK;
}

void vs_engine_free(vs_engine *engine) {
    if (!engine) return;
    vs_pool_free(engine->pool);
    for (size_t i = 0; i < engine->devices.count; i++) vs_open_device_free(engine->devices.at[i]);
    pthread_cond_destroy(&engine->released);
    pthread_mutex_destroy(&engine->lock);
    free(engine->devices.at);
    free(engine->devices_asked);
    free(engine->cache_folder);
    free(engine);
}

vs_status vs_engine_reserve(vs_engine *engine, uint64_t least, uint64_t most, uint64_t *granted,
                            vs_error *err) {
    if (least + PROGRAM_MEMORY > engine->memory)
        return vs_fail(
            err, VS_ERR_MEMORY,
            "the analysis needs about %.0f MB of memory, and the budget is %.0f MB; allow "
            "more, or use a wider spacing",
            ceil((double)(least + PROGRAM_MEMORY) / 0x1p20), (double)engine->memory / 0x1p20);
    uint64_t budget = engine->memory - PROGRAM_MEMORY;
    pthread_mutex_lock(&engine->lock);
    while (engine->reserved + least > budget) pthread_cond_wait(&engine->released, &engine->lock);
    *granted = VS_MIN(VS_MAX(least, most), budget - engine->reserved);
    engine->reserved += *granted;
    pthread_mutex_unlock(&engine->lock);
    return VS_OK;
}

void vs_engine_release(vs_engine *engine, uint64_t granted) {
    pthread_mutex_lock(&engine->lock);
    engine->reserved -= granted;
    pthread_cond_broadcast(&engine->released);
    pthread_mutex_unlock(&engine->lock);
}

/* This and the next three are called with the lock held. */
static vs_status add_unless_failed(vs_engine *engine, const vs_device *device, vs_stream_plan *plan,
                                   vs_error *err) {
    vs_open_device *open = NULL;
    for (size_t i = 0; i < engine->devices.count; i++)
        if (engine->devices.at[i]->device == device) open = engine->devices.at[i];
    if (!open) {
        VS_TRY(vs_open_device_new(device, engine->cache_folder, &open, err));
        if (!vs_list_push(&engine->devices, open))
            return vs_open_device_free(open), vs_no_memory(err);
    }
    if (!atomic_load(&open->failed)) plan->devices[plan->device_count++] = open;
    return VS_OK;
}

static bool gpu_would_be_sooner(const vs_engine *engine, const vs_stream_plan *plan) {
    double delay = GPU_START_SECONDS;
    for (size_t i = 0; i < engine->devices.count; i++)
        if (engine->devices.at[i]->device->type == VS_GPU) delay = GPU_LAUNCH_SECONDS;
    return plan->task->layer_operations * plan->task->layers >
           delay * HOST_OPERATIONS_PER_SECOND * (double)plan->threads;
}

static vs_status add_best(vs_engine *engine, bool only_gpu, vs_stream_plan *plan, vs_error *err) {
    const vs_device *device;
    for (size_t i = 0; !plan->device_count && (device = vs_devices_by_merit(i)); i++)
        if (!only_gpu || device->type == VS_GPU)
            VS_TRY(add_unless_failed(engine, device, plan, err));
    return VS_OK;
}

static vs_status pick(vs_engine *engine, vs_stream_plan *plan, vs_error *err) {
    const vs_choice *choice = &engine->choice;
    for (size_t i = 0; i < choice->count; i++)
        VS_TRY(add_unless_failed(engine, choice->devices[i], plan, err));
    if (choice->kind == VS_CHOICE_GPU) return add_best(engine, false, plan, err);
    if (choice->kind == VS_CHOICE_AUTO) {
        if (gpu_would_be_sooner(engine, plan)) VS_TRY(add_best(engine, true, plan, err));
        if (!plan->device_count) return add_unless_failed(engine, vs_host_device(), plan, err);
    }
    return VS_OK;
}

vs_status vs_engine_pick_devices(vs_engine *engine, vs_stream_plan *plan, vs_warnings *warnings,
                                 vs_error *err) {
    plan->device_count = 0;
    pthread_mutex_lock(&engine->lock);
    vs_status status = pick(engine, plan, err);
    pthread_mutex_unlock(&engine->lock);
    if (status) return status;
    if (!plan->device_count)
        return vs_fail(err, VS_ERR_DEVICE, "no device of '%s' works any more",
                       engine->devices_asked);
    const vs_device *first = plan->devices[0]->device;
    if (engine->choice.kind == VS_CHOICE_GPU && first->type != VS_GPU)
        return vs_warn(warnings, err, "no GPU is available, so the grid ran on %s (%s)", first->id,
                       first->name);
    return VS_OK;
}

bool vs_worth_specialising(const vs_task *task) {
    return task->layer_operations * task->layers > OPERATIONS_WORTH_COMPILING;
}
