/* Idle buffers of a device, kept for the next job. A driver takes up to milliseconds to allocate or
 * release one and holds up all queues meanwhile, and the host pays for each page that it first
 * touches. Sizes are rounded up to classes, so that similar jobs can use the same buffers.
 * Safe from several threads. */
#ifndef VS_COMPUTE_MEMORY_CACHE_H
#define VS_COMPUTE_MEMORY_CACHE_H

#include <pthread.h>

#include "compute/backend.h"

typedef struct vs_buffer {
    struct vs_buffer *next; /* in the list of the cache, or of the queue that has it */
    vs_memory memory;
    int holders;        /* the caller and its downloads; 0 once only commands may still use it */
    uint64_t last_used; /* then, the number of the queue's last stretch that may */
    bool is_reserved;   /* it is a part of the cache's reserve */
} vs_buffer;

typedef struct {
    const vs_device *device;
    void *context; /* the backend's */
    pthread_mutex_t lock;
    vs_buffer *idle[VS_MEMORY_KINDS]; /* the latest first */
    uint64_t idle_bytes[VS_MEMORY_KINDS];
    uint64_t device_bytes; /* allocated in the device's memory, idle or not */
    vs_memory reserve;     /* pinned at once, for the first buffers of that kind */
    size_t reserve_taken;
    size_t threads, cores; /* that have been seen to use it at once, and that could */
} vs_memory_cache;

/* At most a quarter more than `needed`, but for the smallest. */
size_t vs_size_class(size_t needed);

void vs_memory_cache_init(vs_memory_cache *cache, const vs_device *device);
/* For a device that has just started. A GPU's first job needs dozens of pinned buffers, and pinning
 * one block for them all takes no longer than pinning a few. Failing that, each is pinned alone. */
void vs_memory_cache_start(vs_memory_cache *cache, void *context);
void vs_memory_cache_free(vs_memory_cache *cache);
/* Raises the bound on the host's memory by the share of one more thread. */
void vs_memory_cache_add_thread(vs_memory_cache *cache);
/* Releases every idle buffer. */
void vs_memory_cache_flush(vs_memory_cache *cache);

/* The link to one of the smallest buffers of a list that have no holders and are of this kind,
 * large enough and not wastefully so. NULL if there is none. */
vs_buffer **vs_best_fit(const vs_device *device, vs_buffer **list, vs_memory_kind kind,
                        size_t needed);

/* NULL if no idle buffer fits. */
vs_buffer *vs_memory_take_idle(vs_memory_cache *cache, vs_memory_kind kind, size_t needed);
/* Idle buffers are released first if the device would otherwise be nearly full. */
vs_status vs_memory_allocate(vs_memory_cache *cache, vs_memory_kind kind, size_t needed,
                             vs_buffer **out, vs_error *err);
/* No command may still use it. Beyond the cache's bound, the longest idle are released. */
void vs_memory_give_back(vs_memory_cache *cache, vs_buffer *buffer);

#endif
