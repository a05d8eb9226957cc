#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/lock.h"
#include "base/system.h"

/* The stages of an analysis follow each other faster than a sleeping thread wakes. */
#define SPIN_SECONDS 1e-3

typedef struct loop {
    struct loop *next;
    vs_loop_body body;
    void *context;
    size_t count;
    int depth;
    int workers; /* under the pool's lock, like `error` */
    vs_error error;
    atomic_size_t claimed;
} loop;

struct vs_pool {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    atomic_uint changes; /* counts loops begun and ended */
    loop *loops;         /* oldest first */
    bool closing;
    size_t started;
    pthread_t threads[];
};

static _Thread_local int nesting;

static void announce(vs_pool *pool) {
    atomic_fetch_add(&pool->changes, 1);
    pthread_cond_broadcast(&pool->wake);
}

/* This and work_on() are entered and left with the lock held. */
static void await_change(vs_pool *pool) {
    unsigned seen = atomic_load(&pool->changes);
    pthread_mutex_unlock(&pool->lock);
    double until = vs_now() + SPIN_SECONDS;
    while (atomic_load(&pool->changes) == seen && vs_now() < until) sched_yield();
    vs_lock_awake(&pool->lock);
    if (atomic_load(&pool->changes) == seen) pthread_cond_wait(&pool->wake, &pool->lock);
}

static void work_on(vs_pool *pool, loop *work) {
    work->workers++;
    pthread_mutex_unlock(&pool->lock);
    int outer = nesting;
    nesting = work->depth;
    vs_error error;
    vs_status status = VS_OK;
    for (size_t i; !status && (i = atomic_fetch_add(&work->claimed, 1)) < work->count;)
        status = work->body(work->context, i, &error);
    if (status) atomic_store(&work->claimed, work->count);
    nesting = outer;
    vs_lock_awake(&pool->lock);
    error.status = status;
    if (status && !work->error.status) work->error = error;
    if (--work->workers == 0) announce(pool);
}

/* A waiting thread helps only loops deeper than its own, which bounds its stack. */
static void help_or_wait(vs_pool *pool, int depth) {
    loop *work = pool->loops;
    while (work && (work->depth <= depth || atomic_load(&work->claimed) >= work->count))
        work = work->next;
    if (work)
        work_on(pool, work);
    else
        await_change(pool);
}

static void *serve(void *argument) {
    vs_pool *pool = argument;
    vs_lock_awake(&pool->lock);
    while (!pool->closing) help_or_wait(pool, 0);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

vs_status vs_pool_run(vs_pool *pool, size_t count, vs_loop_body body, void *context,
                      vs_error *err) {
    if (pool->started == 0 || count <= 1) {
        vs_status status = VS_OK;
        nesting++;
        for (size_t i = 0; i < count && !status; i++) status = body(context, i, err);
        nesting--;
        return status;
    }
    loop work = {.body = body, .context = context, .count = count, .depth = nesting + 1};
    vs_lock_awake(&pool->lock);
    loop **link = &pool->loops;
    while (*link) link = &(*link)->next;
    *link = &work;
    announce(pool);
    work_on(pool, &work);
    while (work.workers) help_or_wait(pool, work.depth);
    for (link = &pool->loops; *link != &work;) link = &(*link)->next;
    *link = work.next;
    pthread_mutex_unlock(&pool->lock);
    if (work.error.status && err) *err = work.error;
    return work.error.status;
}

void vs_pool_await(vs_pool *pool, bool (*attempt)(void *context), void *context) {
    vs_lock_awake(&pool->lock);
    while (!attempt(context)) help_or_wait(pool, nesting);
    announce(pool);
    pthread_mutex_unlock(&pool->lock);
}

vs_status vs_pool_new(size_t threads, vs_pool **out, vs_error *err) {
    vs_pool *pool = calloc(1, sizeof *pool + threads * sizeof(pthread_t));
    *out = NULL;
    if (!pool) return vs_no_memory(err);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    for (; pool->started + 1 < threads; pool->started++) {
        if (pthread_create(&pool->threads[pool->started], NULL, serve, pool) == 0) continue;
        vs_pool_free(pool);
        return vs_fail(err, VS_ERR_MEMORY, "cannot start %zu threads; ask for fewer", threads);
    }
    *out = pool;
    return VS_OK;
}

void vs_pool_free(vs_pool *pool) {
    if (!pool) return;
    vs_lock_awake(&pool->lock);
    pool->closing = true;
    announce(pool);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->started; i++) pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t vs_pool_threads(const vs_pool *pool) { return pool->started + 1; }
