#include "compute/memory_cache.h"

#include "base/system.h"

#define SMALLEST_CLASS 4096
/* Bounds on what is idle. */
#define SHARE_OF_GPU_KEPT 0.25
#define SHARE_OF_DEVICE_FILLED 0.9 /* with those in use; the driver needs the rest */
#define PINNED_KEPT_PER_THREAD (64u << 20)
#define PLAIN_KEPT_PER_THREAD (16u << 20)
/* A buffer may be half as large again as is needed, and larger by these. On a GPU a looser fit
 * means that fewer buffers are ever allocated. */
#define SHARE_OF_GPU_WASTED (1.0 / 4096)
#define PINNED_WASTED (1u << 20)
#define CLOSE_FIT 2 /* times what is needed; the search for a buffer ends at one this close */
#define RESERVE_BYTES (32u << 20)
#define SHARE_OF_GPU_RESERVED (1.0 / 256) /* at most, since a small one has small jobs */

size_t vs_size_class(size_t needed) {
    if (needed > SIZE_MAX / 2) return needed;
    size_t step = SMALLEST_CLASS;
    while (step <= needed / 8) step *= 2;
    return vs_ceil_div(VS_MAX(needed, 1), step) * step;
}

void vs_memory_cache_init(vs_memory_cache *cache, const vs_device *device) {
    *cache = (vs_memory_cache){.device = device, .cores = vs_usable_cores()};
    pthread_mutex_init(&cache->lock, NULL);
}

/* Unless some of it is taken. */
static void release_reserve(vs_memory_cache *cache) {
    pthread_mutex_lock(&cache->lock);
    const vs_memory unused = cache->reserve_taken ? (vs_memory){0} : cache->reserve;
    if (unused.size) cache->reserve = (vs_memory){0};
    pthread_mutex_unlock(&cache->lock);
    if (unused.size) cache->device->backend->release(cache->context, &unused);
}

void vs_memory_cache_start(vs_memory_cache *cache, void *context) {
    const vs_device *device = cache->device;
    cache->context = context;
    if (device->type != VS_GPU) return;
    cache->reserve = (vs_memory){
        .kind = VS_PINNED_MEMORY,
        .size = (size_t)VS_MIN(RESERVE_BYTES, SHARE_OF_GPU_RESERVED * (double)device->info.memory)};
    if (device->backend->allocate(context, &cache->reserve, NULL)) release_reserve(cache);
}

/* A part is never handed back, so a buffer that is released leaves a gap. */
static bool take_from_reserve(vs_memory_cache *cache, vs_buffer *buffer) {
    const size_t size = buffer->memory.size;
    pthread_mutex_lock(&cache->lock);
    buffer->is_reserved = buffer->memory.kind == VS_PINNED_MEMORY &&
                          size <= cache->reserve.size - cache->reserve_taken;
    if (buffer->is_reserved) {
        buffer->memory.bytes = cache->reserve.bytes + cache->reserve_taken;
        cache->reserve_taken += size;
    }
    pthread_mutex_unlock(&cache->lock);
    return buffer->is_reserved;
}

void vs_memory_cache_free(vs_memory_cache *cache) {
    cache->reserve_taken = 0;
    vs_memory_cache_flush(cache);
    pthread_mutex_destroy(&cache->lock);
}

void vs_memory_cache_add_thread(vs_memory_cache *cache) {
    pthread_mutex_lock(&cache->lock);
    cache->threads = VS_MIN(cache->threads + 1, cache->cores);
    pthread_mutex_unlock(&cache->lock);
}

static void release_list(vs_memory_cache *cache, vs_buffer *list) {
    for (vs_buffer *buffer; (buffer = list);) {
        list = buffer->next;
        if (!buffer->is_reserved) cache->device->backend->release(cache->context, &buffer->memory);
        pthread_mutex_lock(&cache->lock);
        if (buffer->memory.kind == VS_DEVICE_MEMORY) cache->device_bytes -= buffer->memory.size;
        pthread_mutex_unlock(&cache->lock);
        free(buffer);
    }
}

/* Takes the longest idle buffers off the list until the rest fit. The lock is held. */
static vs_buffer *trim(vs_memory_cache *cache, vs_memory_kind kind, uint64_t bound) {
    if (cache->idle_bytes[kind] <= bound) return NULL;
    vs_buffer **link = &cache->idle[kind];
    uint64_t kept = 0;
    for (; kept + (*link)->memory.size <= bound; link = &(*link)->next)
        kept += (*link)->memory.size;
    vs_buffer *surplus = *link;
    *link = NULL;
    cache->idle_bytes[kind] = kept;
    return surplus;
}

void vs_memory_cache_flush(vs_memory_cache *cache) {
    for (vs_memory_kind kind = 0; kind < VS_MEMORY_KINDS; kind++) {
        pthread_mutex_lock(&cache->lock);
        vs_buffer *all = trim(cache, kind, 0);
        pthread_mutex_unlock(&cache->lock);
        release_list(cache, all);
    }
    release_reserve(cache);
}

vs_buffer **vs_best_fit(const vs_device *device, vs_buffer **list, vs_memory_kind kind,
                        size_t needed) {
    double wasted = device->type == VS_CPU     ? 0
                    : kind == VS_PINNED_MEMORY ? PINNED_WASTED
                                               : SHARE_OF_GPU_WASTED * (double)device->info.memory;
    double largest = VS_MAX(1.5 * (double)needed + wasted, (double)vs_size_class(needed));
    vs_buffer **best = NULL;
    for (vs_buffer **link = list; *link; link = &(*link)->next) {
        const vs_memory *memory = &(*link)->memory;
        if (!(*link)->holders && memory->kind == kind && memory->size >= needed &&
            (double)memory->size <= largest && (!best || memory->size < (*best)->memory.size))
            best = link;
        if (best && (*best)->memory.size / CLOSE_FIT <= needed) break;
    }
    return best;
}

vs_buffer *vs_memory_take_idle(vs_memory_cache *cache, vs_memory_kind kind, size_t needed) {
    pthread_mutex_lock(&cache->lock);
    vs_buffer **link = vs_best_fit(cache->device, &cache->idle[kind], kind, needed);
    vs_buffer *buffer = link ? *link : NULL;
    if (buffer) {
        *link = buffer->next;
        cache->idle_bytes[kind] -= buffer->memory.size;
    }
    pthread_mutex_unlock(&cache->lock);
    return buffer;
}

/* Waiting for an allocation to fail is not enough: an OpenCL driver may grant more than the device
 * has, and then page, or fail at a launch. */
static void make_room(vs_memory_cache *cache, size_t size) {
    double memory = (double)cache->device->info.memory;
    pthread_mutex_lock(&cache->lock);
    cache->device_bytes += size;
    double in_use = (double)(cache->device_bytes - cache->idle_bytes[VS_DEVICE_MEMORY]);
    double left = VS_MAX(SHARE_OF_DEVICE_FILLED * memory - in_use, 0);
    vs_buffer *surplus = trim(cache, VS_DEVICE_MEMORY, (uint64_t)left);
    pthread_mutex_unlock(&cache->lock);
    release_list(cache, surplus);
}

vs_status vs_memory_allocate(vs_memory_cache *cache, vs_memory_kind kind, size_t needed,
                             vs_buffer **out, vs_error *err) {
    vs_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer) return vs_no_memory(err);
    size_t rounded = VS_MIN(vs_size_class(needed), cache->device->largest_buffer);
    buffer->memory = (vs_memory){.kind = kind, .size = VS_MAX(rounded, needed)};
    if (kind == VS_DEVICE_MEMORY) make_room(cache, buffer->memory.size);
    vs_status status = take_from_reserve(cache, buffer)
                           ? VS_OK
                           : cache->device->backend->allocate(cache->context, &buffer->memory, err);
    if (status)
        release_list(cache, buffer);
    else
        *out = buffer;
    return status;
}

static uint64_t bound_on(const vs_memory_cache *cache, vs_memory_kind kind) {
    const vs_device *device = cache->device;
    if (device->type == VS_CPU) return (uint64_t)cache->threads * PLAIN_KEPT_PER_THREAD;
    return kind == VS_PINNED_MEMORY ? (uint64_t)cache->threads * PINNED_KEPT_PER_THREAD
                                    : (uint64_t)(SHARE_OF_GPU_KEPT * (double)device->info.memory);
}

void vs_memory_give_back(vs_memory_cache *cache, vs_buffer *buffer) {
    vs_memory_kind kind = buffer->memory.kind;
    vs_buffer *surplus = buffer;
    buffer->holders = 0;
    buffer->next = NULL;
    pthread_mutex_lock(&cache->lock);
    uint64_t bound = bound_on(cache, kind);
    if (buffer->memory.size <= bound) {
        buffer->next = cache->idle[kind];
        cache->idle[kind] = buffer;
        cache->idle_bytes[kind] += buffer->memory.size;
        surplus = trim(cache, kind, bound);
    }
    pthread_mutex_unlock(&cache->lock);
    release_list(cache, surplus);
}
