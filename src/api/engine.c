#include "api/engine.h"

#include <math.h>

#include "base/system.h"

#define MAX_THREADS 4096
#define PROGRAM_MEMORY (8u << 20) /* code, stacks and the structure */
#define SHARE_FOR_FILES 0.25

vs_status vs_engine_new(const vs_engine_options *options, vs_engine **out, vs_error *err) {
    vs_engine_options asked = VS_ENGINE_OPTIONS_INIT;
    *out = NULL;
    VS_TRY(vs_take_options(options, &asked, sizeof asked, err));
    if (asked.threads > MAX_THREADS)
        return vs_fail(err, VS_ERR_ARGUMENT, "%zu threads is past the limit of %d", asked.threads,
                       MAX_THREADS);
    vs_engine *engine = calloc(1, sizeof *engine);
    if (!engine) return vs_no_memory(err);
    pthread_mutex_init(&engine->lock, NULL);
    engine->kept =
        (vs_grid_store){.enabled = !asked.keep_no_grids, .host_memory = &engine->analyses};
    pthread_mutex_init(&engine->kept.lock, NULL);
    engine->devices_asked = strdup(asked.devices ? asked.devices : "auto");
    engine->cache_folder = asked.cache_dir ? strdup(asked.cache_dir) : vs_cache_default_folder();
    vs_status status = engine->devices_asked && engine->cache_folder
                           ? vs_choose_devices(engine->devices_asked, &engine->choice, err)
                           : vs_no_memory(err);
    size_t threads = asked.threads ? asked.threads : vs_usable_cores();
    /* Choosing devices may have loaded their drivers, whose memory is then no longer free. */
    engine->memory = asked.memory ? asked.memory : vs_memory_share(threads, 1);
    engine->analyses.size = engine->memory - VS_MIN(engine->memory, PROGRAM_MEMORY);
    if (!status) status = vs_pool_new(threads, &engine->pool, err);
    if (status) {
        vs_engine_free(engine);
        return status;
    }
    engine->kept.pool = engine->pool;
    *out = engine;
    return VS_OK;
}

void vs_engine_free(vs_engine *engine) {
    if (!engine) return;
    vs_pool_free(engine->pool);
    vs_grid_store_free(&engine->kept);
    for (size_t i = 0; i < engine->devices.count; i++)
        vs_device_context_free(engine->devices.at[i].open);
    pthread_mutex_destroy(&engine->lock);
    vs_messages_free(&engine->notices);
    free(engine->devices.at);
    free(engine->devices_asked);
    free(engine->cache_folder);
    free(engine);
}

vs_status vs_engine_refuse(const vs_engine *engine, double bytes, const char *advice,
                           vs_error *err) {
    double needed = (bytes + PROGRAM_MEMORY) / (1 - engine->share_for_files);
    return vs_fail(err, VS_ERR_MEMORY,
                   "the analysis needs about %.0f MB of memory, and the budget is %.*f MB; %s",
                   ceil(needed / 0x1p20), engine->memory < 1 << 20, (double)engine->memory / 0x1p20,
                   advice);
}

vs_status vs_engine_reserve(vs_engine *engine, uint64_t least, uint64_t most, uint64_t *granted,
                            vs_error *err) {
    if (least > engine->analyses.size)
        return vs_engine_refuse(engine, (double)least,
                                "allow more or, if the grid is fine, use a wider spacing", err);
    *granted = vs_budget_take(&engine->analyses, engine->pool, least, most);
    vs_trim_kept_grids(&engine->kept);
    return VS_OK;
}

void vs_engine_release(vs_engine *engine, uint64_t granted) {
    /* Each thread's heap would otherwise stay as large as its largest analysis. */
    if (engine->screening && granted > engine->analyses.size / vs_pool_threads(engine->pool))
        vs_trim_heaps();
    vs_budget_give_back(&engine->analyses, engine->pool, granted);
}

vs_status vs_engine_begin_screening(vs_engine *engine, vs_error *err) {
    engine->screening = engine->kept.for_batch = true;
    engine->share_for_files = SHARE_FOR_FILES;
    engine->files.size = (uint64_t)(SHARE_FOR_FILES * (double)engine->memory);
    if (engine->files.size >= engine->analyses.size)
        return vs_fail(err, VS_ERR_MEMORY, "a memory budget of %.0f MB is too small for a batch",
                       (double)engine->memory / 0x1p20);
    engine->analyses.size -= engine->files.size;
    return VS_OK;
}
