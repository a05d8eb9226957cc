#include "compute/device_context.h"

#include "compute/launch_config.h"

#define SPECIALISED_PROGRAMS_KEPT 16
/* The rest is for the driver, for the rounding of buffers and for idle ones. */
#define SHARE_OF_MEMORY_FOR_JOBS 0.6

vs_status vs_device_context_new(const vs_device *device, const char *cache_folder,
                                vs_device_context **out, vs_error *err) {
    vs_device_context *open = *out = calloc(1, sizeof *open);
    if (!open) return vs_no_memory(err);
    bool host = vs_device_is_host(device);
    open->device = device;
    open->cache_folder = cache_folder;
    open->config = vs_default_config(device);
    if (!host) vs_fetch_config(device, cache_folder, &open->config);
    open->started = host;
    open->memory.size =
        host ? UINT64_MAX : (uint64_t)(SHARE_OF_MEMORY_FOR_JOBS * (double)device->info.memory);
    vs_memory_cache_init(&open->buffers, device);
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&open->testing, &recursive);
    pthread_mutexattr_destroy(&recursive);
    pthread_mutex_init(&open->compiling, NULL);
    pthread_mutex_init(&open->lock, NULL);
    open->submitter.backend = device->backend;
    pthread_mutex_init(&open->submitter.lock, NULL);
    return VS_OK;
}

static void free_programs(const vs_device_context *open, vs_program *list) {
    for (vs_program *program; (program = list);) {
        list = program->next;
        if (program->handle) open->device->backend->unload(open->context, program->handle);
        free(program->recipe.defines);
        free(program);
    }
}

void vs_device_context_free(vs_device_context *open) {
    if (!open) return;
    for (size_t i = 0; i < open->idle_queues.count; i++)
        vs_return_queue(open, open->idle_queues.at[i], false);
    free_programs(open, open->programs);
    vs_memory_cache_free(&open->buffers);
    if (open->context) open->device->backend->close(open->context);
    pthread_mutex_destroy(&open->compiling);
    pthread_mutex_destroy(&open->testing);
    pthread_mutex_destroy(&open->lock);
    pthread_mutex_destroy(&open->submitter.lock);
    free(open->idle_queues.at);
    free(open);
}

static vs_status start(vs_device_context *open, vs_error *err) {
    const vs_backend *backend = open->device->backend;
    void *context = NULL;
    vs_status status = backend->open(open->device, &context, err);
    if (status) {
        if (context) backend->close(context);
        return status;
    }
    open->context = context;
    vs_memory_cache_start(&open->buffers, context);
    open->started = true;
    return VS_OK;
}

vs_status vs_device_context_start(vs_device_context *open, vs_error *err) {
    if (open->started) return VS_OK;
    pthread_mutex_lock(&open->compiling);
    vs_status status = open->started ? VS_OK : start(open, err);
    pthread_mutex_unlock(&open->compiling);
    return vs_in_context(status, open->device->id, err);
}

vs_status vs_record_timeline(vs_device_context *open, vs_trace *timeline, vs_error *err) {
    const vs_backend *backend = open->device->backend;
    open->timeline = timeline;
    if (!timeline || !backend->align_clock) return VS_OK;
    return vs_in_context(backend->align_clock(open->context, err), open->device->id, err);
}

static char *finished(vs_text text) {
    if (!text.failed) return text.at;
    free(text.at);
    return NULL;
}

static vs_text device_defines(const vs_device *device, int lanes) {
    vs_text defines = {0};
    vs_text_add(&defines, "#define LANES %d\n#define GROUPED %d\n#define LOCAL_BYTES %d\n", lanes,
                lanes == 1, (int)VS_MIN(device->local_memory, 1 << 30));
    return defines;
}

vs_program_recipe vs_named_recipe(const vs_device *device, const char *source) {
    return (vs_program_recipe){source, finished(device_defines(device, 1)), .exact = true};
}

vs_program_recipe vs_tiled_recipe(const vs_device *device, vs_launch_config config,
                                  const vs_tiled_kernel *task, bool specialised) {
    vs_text defines = device_defines(device, config.lanes);
    /* The size of a group is named because a self-test's verdict holds for that size only. */
    vs_text_add(&defines,
                "/* for groups of %d */\n#define TILE_ROWS %d\n#define TILE_LAYERS %d\n"
                "#define SPECIALISED %d\n%s%s",
                config.group_size, config.tile_rows, config.tile_layers, specialised,
                task->generic_defines, specialised ? task->specialised_defines : "");
    return (vs_program_recipe){task->source, finished(defines), .specialised = specialised};
}

char *vs_program_text(const vs_device *device, vs_program_recipe recipe) {
    vs_text text = {0};
    vs_text_add(&text, "%s%s%s", recipe.defines, device->backend->prelude, recipe.source);
    return finished(text);
}

/* Takes the program of a recipe off the list, and moves old specialised ones that nothing uses to
 * `dropped`. The lock is held. */
static vs_program *unlink_program(vs_device_context *open, vs_program_recipe recipe,
                                  vs_program **dropped) {
    vs_program *found = NULL, *program;
    int passed = 0;
    for (vs_program **link = &open->programs; (program = *link);) {
        bool wanted = program->recipe.source == recipe.source &&
                      strcmp(program->recipe.defines, recipe.defines) == 0;
        bool idle = program->recipe.specialised && !program->users;
        if (wanted) {
            *link = program->next;
            found = program;
        } else if (idle && ++passed >= SPECIALISED_PROGRAMS_KEPT) {
            *link = program->next;
            program->next = *dropped;
            *dropped = program;
        } else {
            link = &program->next;
        }
    }
    return found;
}

static vs_program *new_program(const vs_device *device, vs_program_recipe recipe) {
    char *text = vs_program_text(device, recipe);
    vs_program *program = text ? calloc(1, sizeof *program) : NULL;
    if (program) {
        program->recipe = recipe;
        program->key = vs_cache_key_for(device, text);
    }
    free(text);
    return program;
}

vs_status vs_take_program(vs_device_context *open, vs_program_recipe recipe, vs_program **out,
                          vs_error *err) {
    *out = NULL;
    if (!recipe.defines) return vs_no_memory(err);
    vs_program *dropped = NULL;
    pthread_mutex_lock(&open->lock);
    vs_program *known = unlink_program(open, recipe, &dropped);
    vs_program *program = known ? known : new_program(open->device, recipe);
    if (program) {
        program->users++;
        program->next = open->programs;
        *out = open->programs = program;
    }
    pthread_mutex_unlock(&open->lock);
    free_programs(open, dropped);
    if (known || !program) free(recipe.defines);
    return program ? VS_OK : vs_no_memory(err);
}

static void count_users(vs_device_context *open, vs_program *program, int more) {
    pthread_mutex_lock(&open->lock);
    program->users += more;
    pthread_mutex_unlock(&open->lock);
}

void vs_share_program(vs_device_context *open, vs_program *program) {
    count_users(open, program, 1);
}

void vs_return_program(vs_device_context *open, vs_program *program) {
    if (program) count_users(open, program, -1);
}

/* Gives the program what the backend made if that succeeded, and otherwise unloads it. */
static vs_status adopt(const vs_device_context *open, vs_program *program, void *handle,
                       vs_status status) {
    if (!status)
        program->handle = handle;
    else if (handle)
        open->device->backend->unload(open->context, handle);
    return status;
}

static bool load_from_cache(const vs_device_context *open, vs_program *program) {
    vs_binary binary;
    if (!vs_cache_fetch(open->cache_folder, program->key, &binary)) return false;
    void *handle = NULL;
    vs_status status = open->device->backend->load(
        open->context, (vs_bytes){binary.at, binary.size}, program->recipe.exact, &handle, NULL);
    free(binary.at);
    return adopt(open, program, handle, status) == VS_OK;
}

static vs_status compile(const vs_device_context *open, vs_program *program, vs_error *err) {
    char *text = vs_program_text(open->device, program->recipe);
    if (!text) return vs_no_memory(err);
    vs_binary binary = {0};
    void *handle = NULL;
    vs_status status = open->device->backend->compile(open->context, text, program->recipe.exact,
                                                      &handle, &binary, err);
    if (!status)
        vs_cache_store(open->cache_folder, program->key, (vs_bytes){binary.at, binary.size},
                       VS_CACHE_LIMIT);
    free(binary.at);
    free(text);
    return adopt(open, program, handle, status);
}

vs_status vs_build_program(vs_device_context *open, vs_program *program, vs_error *err) {
    if (program->handle) return VS_OK;
    pthread_mutex_lock(&open->compiling);
    bool ready = program->handle || load_from_cache(open, program);
    vs_status status = ready ? VS_OK : compile(open, program, err);
    pthread_mutex_unlock(&open->compiling);
    return vs_in_context(status, open->device->id, err);
}

vs_status vs_take_queue(vs_device_context *open, vs_native_queue *queue, vs_error *err) {
    pthread_mutex_lock(&open->lock);
    bool idle = open->idle_queues.count;
    *queue = idle ? open->idle_queues.at[--open->idle_queues.count] : (vs_native_queue){0};
    pthread_mutex_unlock(&open->lock);
    if (idle) return VS_OK;
    vs_memory_cache_add_thread(&open->buffers);
    if (vs_device_is_host(open->device)) return VS_OK;
    vs_status status = open->device->backend->open_queue(open->context, &queue->handle, err);
    return vs_in_context(status, open->device->id, err);
}

/* An idle queue keeps no specialised kernel, so that its program can be dropped. */
static void release_kernels(vs_device_context *open, vs_native_queue *queue, bool all) {
    for (size_t i = queue->kernels.count; i-- > 0;) {
        vs_queue_kernel *kernel = &queue->kernels.at[i];
        if (!all && !kernel->program->recipe.specialised) continue;
        if (kernel->function.handle)
            open->device->backend->release_function(kernel->function.handle);
        vs_return_program(open, kernel->program);
        *kernel = queue->kernels.at[--queue->kernels.count];
    }
}

void vs_return_queue(vs_device_context *open, vs_native_queue queue, bool reusable) {
    if (reusable) {
        release_kernels(open, &queue, false);
        pthread_mutex_lock(&open->lock);
        bool kept = vs_list_push(&open->idle_queues, queue);
        pthread_mutex_unlock(&open->lock);
        if (kept) return;
    }
    const vs_backend *backend = open->device->backend;
    if (queue.handle) backend->close_queue(queue.handle);
    release_kernels(open, &queue, true);
    for (size_t i = 0; i < queue.stretches.count; i++) {
        vs_stretch *stretch = &queue.stretches.at[i]->stretch;
        backend->release_events(open->context, stretch);
        vs_clear_commands(stretch);
        free(stretch->commands.at);
        free(queue.stretches.at[i]);
    }
    free(queue.kernels.at);
    free(queue.stretches.at);
}
