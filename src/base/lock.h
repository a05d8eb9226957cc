/* Taking a lock that is held only for moments, so that sleeping on it would cost more than waiting.
 */
#ifndef VS_BASE_LOCK_H
#define VS_BASE_LOCK_H

#include <pthread.h>
#include <sched.h>

static inline void vs_lock_awake(pthread_mutex_t *lock) {
    while (pthread_mutex_trylock(lock) != 0) sched_yield();
}

#endif
