/* What analyses share: threads, open devices and the memory budget. */
#ifndef VS_ANALYSIS_ENGINE_H
#define VS_ANALYSIS_ENGINE_H

#include "runtime/stream.h"

struct vs_engine {
    vs_pool *pool;
    vs_choice choice;
    char *devices_asked, *cache_folder;
    uint64_t memory;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t released;
    uint64_t reserved;
    VS_LIST(vs_open_device *) devices;
};

/* Takes at least `least` bytes of the budget and up to `most`, waiting for other analyses if need
 * be. Refuses at once what can never fit. */
vs_status vs_engine_reserve(vs_engine *engine, uint64_t least, uint64_t most, uint64_t *granted,
                            vs_error *err);
void vs_engine_release(vs_engine *engine, uint64_t granted);

/* Sets the plan's devices for its task, leaving out those that have failed. */
vs_status vs_engine_pick_devices(vs_engine *engine, vs_stream_plan *plan, vs_warnings *warnings,
                                 vs_error *err);

/* Whether compiling for this very task repays. */
bool vs_worth_specialising(const vs_task *task);

#endif
