/* Threads that share out loops. Loops may nest and may be started from several threads at once:
 * the thread that starts one works on it, and idle threads join in. */
#ifndef VS_BASE_POOL_H
#define VS_BASE_POOL_H

#include "base/error.h"

typedef struct vs_pool vs_pool;

/* `threads` counts the caller's, so a pool of one starts none. */
vs_status vs_pool_new(size_t threads, vs_pool **out, vs_error *err);
void vs_pool_free(vs_pool *pool);
size_t vs_pool_threads(const vs_pool *pool);

typedef vs_status (*vs_loop_body)(void *context, size_t index, vs_error *err);

/* Calls body for each index below count. The first failure ends the loop and is returned. */
vs_status vs_pool_run(vs_pool *pool, size_t count, vs_loop_body body, void *context, vs_error *err);

/* Helps with loops nested deeper than the caller until `attempt` succeeds, and then lets the other
 * waiters try again. Attempts are made one at a time, and must be brief. */
void vs_pool_await(vs_pool *pool, bool (*attempt)(void *context), void *context);

#endif
