/* Which of an engine's devices compute a grid, and with which kernel. */
#include "api/engine.h"

#include "base/hash.h"
#include "base/system.h"

/* Rough figures behind the automatic choices. */
#define HOST_OPERATIONS_PER_SECOND 1e11 /* on one thread, as a task counts them */
#define GPU_START_SECONDS 0.5
#define GPU_LAUNCH_SECONDS 1e-3
#define OPERATIONS_WORTH_SHARING 1e10
#define OPERATIONS_WORTH_COMPILING 3e13

static double operations_of(const vs_tiled_kernel *task) {
    return task->layer_operations * task->layers;
}

static double operations_of_job(const vs_stream_plan *plan) {
    return operations_of(plan->task) + plan->later_operations;
}

static bool is_small(const vs_engine *engine, const vs_tiled_kernel *task) {
    return engine->screening && operations_of(task) < OPERATIONS_WORTH_SHARING;
}

/* The turn-th of a backend's GPUs, round and round. */
static const vs_device *sibling_gpu(const vs_device *gpu, size_t turn) {
    const vs_backend_devices *found = vs_devices_of(gpu->backend);
    size_t count = 0;
    for (size_t i = 0; i < found->devices.count; i++) count += found->devices.at[i].type == VS_GPU;
    for (size_t i = 0, seen = 0; count && i < found->devices.count; i++)
        if (found->devices.at[i].type == VS_GPU && seen++ == turn % count)
            return &found->devices.at[i];
    return gpu;
}

void vs_engine_share_gpus(vs_engine *engine, size_t rank, size_t ranks) {
    vs_choice *choice = &engine->choice;
    engine->node_rank = rank;
    size_t gpus = 0, seen = 0, kept = 0;
    for (size_t i = 0; i < choice->count; i++) gpus += choice->devices[i]->type == VS_GPU;
    if (!gpus || ranks < 2) return;
    bool any_of_its_kind = gpus == 1 && !strchr(engine->devices_asked, ':');
    size_t shares = VS_MIN(gpus, ranks);
    for (size_t i = 0; i < choice->count; i++) {
        const vs_device *device = choice->devices[i];
        if (device->type != VS_GPU)
            choice->devices[kept++] = device;
        else if (seen++ % shares == rank % shares)
            choice->devices[kept++] = any_of_its_kind ? sibling_gpu(device, rank) : device;
    }
    choice->count = kept;
}

/* From here to pick(), the lock is held. */
static vs_engine_device *load_of(const vs_engine *engine, const vs_device *device) {
    for (size_t i = 0; i < engine->devices.count; i++)
        if (engine->devices.at[i].open->device == device) return &engine->devices.at[i];
    return NULL;
}

static vs_status add_unless_failed(vs_engine *engine, const vs_device *device, vs_stream_plan *plan,
                                   vs_error *err) {
    vs_engine_device *load = load_of(engine, device);
    vs_device_context *open = load ? load->open : NULL;
    if (!open) {
        VS_TRY(vs_device_context_new(device, engine->cache_folder, &open, err));
        if (!vs_list_push(&engine->devices, (vs_engine_device){.open = open})) {
            vs_device_context_free(open);
            return vs_no_memory(err);
        }
    }
    if (!atomic_load(&open->failed)) plan->devices[plan->device_count++] = open;
    return VS_OK;
}

static vs_status add_best(vs_engine *engine, bool only_gpu, vs_stream_plan *plan, vs_error *err) {
    const vs_device *device = vs_devices_by_merit(0);
    if (engine->node_rank && device->type == VS_GPU)
        VS_TRY(add_unless_failed(engine, sibling_gpu(device, engine->node_rank), plan, err));
    for (size_t i = 0; !plan->device_count && (device = vs_devices_by_merit(i)); i++)
        if (!only_gpu || device->type == VS_GPU)
            VS_TRY(add_unless_failed(engine, device, plan, err));
    return VS_OK;
}

/* One thread waits for a device to start and compile; the others have better things to do. */
static bool is_starting(const vs_engine_device *load) {
    return load->active_grids && load->operations == 0 && load->open->device != vs_host_device();
}

/* Outside a screening, the job that is under way may be the very one that asks, for its helium. */
static bool is_ready(const vs_engine *engine, const vs_engine_device *load) {
    return !is_starting(load) || (!engine->screening && load->open->started);
}

static bool gpu_would_be_sooner(vs_engine *engine, const vs_stream_plan *plan) {
    const vs_engine_device *host = load_of(engine, vs_host_device());
    bool timed = engine->screening && host && host->operations > 0;
    double seconds =
        operations_of_job(plan) / (double)plan->threads *
        (timed ? host->kernel_seconds / host->operations : 1 / HOST_OPERATIONS_PER_SECOND);
    if (seconds < GPU_LAUNCH_SECONDS) return false;
    for (size_t i = 0; i < engine->devices.count; i++) {
        const vs_engine_device *load = &engine->devices.at[i];
        if (load->open->device->type == VS_GPU && !atomic_load(&load->open->failed))
            return is_ready(engine, load) || seconds > GPU_START_SECONDS;
    }
    if (seconds > GPU_START_SECONDS) return true;
    /* Nobody knows what is to come, so a GPU starts once it would have repaid already. That is
     * soon, since only one thread waits for it. */
    double threads = (double)vs_pool_threads(engine->pool);
    engine->seconds_a_gpu_would_save +=
        (seconds - GPU_LAUNCH_SECONDS) * (double)plan->threads / threads;
    if (!engine->screening || engine->gpu_sought ||
        engine->seconds_a_gpu_would_save < GPU_START_SECONDS / 4)
        return false;
    engine->gpu_sought = true;
    pthread_mutex_unlock(&engine->lock);
    vs_devices_by_merit(0); /* loads the drivers, which no other thread should wait for */
    pthread_mutex_lock(&engine->lock);
    return true;
}

/* Ties go to the one that has worked for less time, so each gets grids by its speed. */
static bool is_less_busy(const vs_engine_device *a, const vs_engine_device *b) {
    if (is_starting(a) != is_starting(b)) return is_starting(b);
    if (a->active_grids != b->active_grids) return a->active_grids < b->active_grids;
    return a->seconds < b->seconds;
}

static void keep_least_busy(const vs_engine *engine, vs_stream_plan *plan) {
    for (; plan->device_count > 1; plan->device_count--) {
        vs_device_context *other = plan->devices[plan->device_count - 1];
        if (is_less_busy(load_of(engine, other->device), load_of(engine, plan->devices[0]->device)))
            plan->devices[0] = other;
    }
}

static vs_status notice_missing_gpu(vs_engine *engine, const vs_device *used, vs_warnings *warnings,
                                    vs_error *err) {
    VS_TRY(vs_warn(warnings, "no_gpu", err, "no GPU is available, so the grid ran on %s (%s)",
                   used->id, used->name));
    if (engine->gpu_missed) return VS_OK;
    engine->gpu_missed = true;
    return vs_add_message(&engine->notices, err, "%s",
                          warnings->texts.at[warnings->texts.count - 1]);
}

static vs_status pick(vs_engine *engine, vs_stream_plan *plan, vs_warnings *warnings,
                      vs_error *err) {
    const vs_choice *choice = &engine->choice;
    for (size_t i = 0; i < choice->count; i++)
        VS_TRY(add_unless_failed(engine, choice->devices[i], plan, err));
    if (choice->kind == VS_CHOICE_GPU) VS_TRY(add_best(engine, false, plan, err));
    if (choice->kind == VS_CHOICE_AUTO) {
        if (gpu_would_be_sooner(engine, plan)) VS_TRY(add_best(engine, true, plan, err));
        if (!plan->device_count) VS_TRY(add_unless_failed(engine, vs_host_device(), plan, err));
    }
    if (!plan->device_count)
        return vs_fail(err, VS_ERR_DEVICE, "no device of '%s' works any more",
                       engine->devices_asked);
    if (is_small(engine, plan->task) || (engine->screening && plan->later_operations > 0))
        keep_least_busy(engine, plan);
    const vs_device *first = plan->devices[0]->device;
    if (choice->kind == VS_CHOICE_GPU && first->type != VS_GPU)
        VS_TRY(notice_missing_gpu(engine, first, warnings, err));
    for (size_t i = 0; i < plan->device_count; i++)
        load_of(engine, plan->devices[i]->device)->active_grids++;
    return VS_OK;
}

vs_status vs_engine_pick_devices(vs_engine *engine, vs_stream_plan *plan, double *booked,
                                 vs_warnings *warnings, vs_error *err) {
    plan->device_count = 0;
    if (is_small(engine, plan->task)) plan->threads = 1;
    pthread_mutex_lock(&engine->lock);
    vs_status status = pick(engine, plan, warnings, err);
    pthread_mutex_unlock(&engine->lock);
    *booked = status ? 0 : vs_now();
    return status;
}

vs_status vs_engine_host(vs_engine *engine, vs_device_context **out, vs_error *err) {
    vs_stream_plan plan = {0};
    pthread_mutex_lock(&engine->lock);
    vs_status status = add_unless_failed(engine, vs_host_device(), &plan, err);
    pthread_mutex_unlock(&engine->lock);
    *out = plan.devices[0];
    return status;
}

void vs_engine_return_devices(vs_engine *engine, const vs_stream_plan *plan,
                              const vs_stream_report *report, double *booked) {
    if (*booked == 0) return;
    double seconds = vs_now() - *booked, slabs = 0;
    *booked = 0;
    for (size_t i = 0; i < plan->device_count; i++) slabs += (double)report->uses[i].slabs;
    pthread_mutex_lock(&engine->lock);
    for (size_t i = 0; i < plan->device_count; i++) {
        vs_engine_device *load = load_of(engine, plan->devices[i]->device);
        const vs_device_use *use = &report->uses[i];
        load->active_grids--;
        load->kernel_seconds += use->kernel_time;
        if (load->operations > 0) load->seconds += seconds;
        if (use->slabs) load->operations += operations_of_job(plan) * (double)use->slabs / slabs;
    }
    pthread_mutex_unlock(&engine->lock);
}

void vs_engine_give_up_on(vs_engine *engine, vs_device_context *open, const vs_error *why) {
    pthread_mutex_lock(&engine->lock);
    if (!atomic_exchange(&open->failed, true))
        vs_add_message(&engine->notices, NULL, "%s; %s gets no more work", why->message,
                       open->device->id);
    pthread_mutex_unlock(&engine->lock);
}

vs_messages vs_engine_take_notices(vs_engine *engine) {
    pthread_mutex_lock(&engine->lock);
    vs_messages notices = engine->notices;
    engine->notices = (vs_messages){0};
    pthread_mutex_unlock(&engine->lock);
    return notices;
}

bool vs_worth_specialising(vs_engine *engine, const vs_tiled_kernel *task) {
    uint64_t key = vs_hash_text(task->specialised_defines, vs_hash_text(task->generic_defines, 0));
    size_t slot = key % VS_KERNELS_WATCHED;
    pthread_mutex_lock(&engine->lock);
    if (engine->kernels[slot].key != key) engine->kernels[slot].operations = 0;
    engine->kernels[slot].key = key;
    double operations = engine->kernels[slot].operations += operations_of(task);
    pthread_mutex_unlock(&engine->lock);
    return operations > OPERATIONS_WORTH_COMPILING;
}
