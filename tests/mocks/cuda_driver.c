/* A CUDA driver of the version in MOCK_DRIVER, such as 13000, with a GPU for each architecture in
 * MOCK_GPUS, such as "70 90". It runs no kernel, but it copies and fills for one thread, and
 * refuses what a real driver would: a call outside a context, and the time of an unfinished
 * event. */
#include <stdio.h>

#include "compute/cuda_api.h"

/* 0 past the last GPU. */
static int architecture_of(int ordinal) {
    char *rest = getenv("MOCK_GPUS");
    long architecture = 0;
    for (int i = 0; rest && i <= ordinal; i++) architecture = strtol(rest, &rest, 10);
    return (int)architecture;
}

int cuDriverGetVersion(int *version) {
    const char *given = getenv("MOCK_DRIVER");
    *version = given ? (int)strtol(given, NULL, 10) : 0;
    return 0;
}

int cuDeviceGetCount(int *count) {
    for (*count = 0; architecture_of(*count);) ++*count;
    return 0;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return 0;
}

int cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "Mock sm_%d", architecture_of(device));
    return 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
    (void)device;
    *bytes = (size_t)1 << 30;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    switch (attribute) {
    case CUDA_CAPABILITY_MAJOR: *value = architecture_of(device) / 10; break;
    case CUDA_CAPABILITY_MINOR: *value = architecture_of(device) % 10; break;
    case CUDA_PCI_BUS_ID: *value = device; break;
    case CUDA_MAX_SHARED_MEMORY_PER_BLOCK: *value = 48 << 10; break;
    default: *value = 32;
    }
    return 0;
}

enum { OUT_OF_MEMORY = 2, INVALID_CONTEXT = 201, INVALID_HANDLE = 400, NOT_READY = 600 };

int mock_contexts_pushed, mock_objects;
/* An event holds its place in the order of recording, or 0. */
static long events_recorded, events_finished;

static int in_context(void) { return mock_contexts_pushed == 1 ? 0 : INVALID_CONTEXT; }

int cuCtxPushCurrent_v2(void) {
    mock_contexts_pushed++;
    return 0;
}

int cuCtxPopCurrent_v2(void) {
    mock_contexts_pushed--;
    return 0;
}

static int make(void **object, size_t size) {
    if (!(*object = calloc(1, size))) return OUT_OF_MEMORY;
    mock_objects++;
    return in_context();
}

static int destroy(void *object) {
    free(object);
    mock_objects -= !in_context();
    return in_context();
}

/* An address on the device is one of the host's, and is passed alike. */
int cuMemAlloc_v2(void **address, size_t size) { return make(address, size); }
int cuMemHostRegister_v2(void) {
    mock_objects++;
    return in_context();
}
int cuMemHostUnregister(void) {
    mock_objects -= !in_context();
    return in_context();
}
int cuStreamCreate(void **stream) { return make(stream, 1); }
int cuEventCreate(void **event) { return make(event, sizeof(long)); }
int cuMemFree_v2(void *address) { return destroy(address); }
int cuStreamDestroy_v2(void *stream) { return destroy(stream); }
int cuEventDestroy_v2(void *event) { return destroy(event); }

static int copy(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
    return in_context();
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t size) { return copy(to, from, size); }
int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t size) { return copy(to, from, size); }

int cuMemsetD32Async(unsigned *to, unsigned word, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = word;
    return in_context();
}

int cuEventRecord(long *event) {
    *event = ++events_recorded;
    return in_context();
}

int cuEventSynchronize(const long *event) {
    events_finished = VS_MAX(events_finished, *event);
    return in_context();
}

/* Each event comes a second after the one that was recorded before it. */
int cuEventElapsedTime(float *milliseconds, const long *began, const long *ended) {
    *milliseconds = 1000 * (float)(*ended - *began);
    if (!*began || *ended <= *began) return INVALID_HANDLE;
    return *ended > events_finished ? NOT_READY : in_context();
}
