/* The parts of the CUDA driver API that are used, found with dlopen so that neither building nor
 * running needs them. Handles are void pointers, and every call returns 0 or a code. */
#ifndef VS_COMPUTE_CUDA_API_H
#define VS_COMPUTE_CUDA_API_H

#include "compute/nvrtc.h"

typedef unsigned long long cuda_address;

/* X(name, suffix of the exported symbol, parameters) */
#define CUDA_DRIVER_CALLS(X)                                                                       \
    X(cuInit, "", (unsigned))                                                                      \
    X(cuGetErrorString, "", (int, const char **))                                                  \
    X(cuDriverGetVersion, "", (int *))                                                             \
    X(cuDeviceGetCount, "", (int *))                                                               \
    X(cuDeviceGet, "", (int *, int))                                                               \
    X(cuDeviceGetName, "", (char *, int, int))                                                     \
    X(cuDeviceGetUuid, "_v2", (void *, int))                                                       \
    X(cuDeviceGetAttribute, "", (int *, int, int))                                                 \
    X(cuDeviceTotalMem, "_v2", (size_t *, int))                                                    \
    X(cuDevicePrimaryCtxRetain, "", (void **, int))                                                \
    X(cuDevicePrimaryCtxRelease, "_v2", (int))                                                     \
    X(cuCtxPushCurrent, "_v2", (void *))                                                           \
    X(cuCtxPopCurrent, "_v2", (void **))                                                           \
    X(cuModuleLoadData, "", (void **, const void *))                                               \
    X(cuModuleUnload, "", (void *))                                                                \
    X(cuModuleGetFunction, "", (void **, void *, const char *))                                    \
    X(cuFuncGetAttribute, "", (int *, int, void *))                                                \
    X(cuMemAlloc, "_v2", (cuda_address *, size_t))                                                 \
    X(cuMemFree, "_v2", (cuda_address))                                                            \
    X(cuMemHostRegister, "_v2", (void *, size_t, unsigned))                                        \
    X(cuMemHostUnregister, "", (void *))                                                           \
    X(cuMemcpyHtoDAsync, "_v2", (cuda_address, const void *, size_t, void *))                      \
    X(cuMemcpyDtoHAsync, "_v2", (void *, cuda_address, size_t, void *))                            \
    X(cuMemsetD32Async, "", (cuda_address, unsigned, size_t, void *))                              \
    X(cuStreamCreate, "", (void **, unsigned))                                                     \
    X(cuStreamDestroy, "_v2", (void *))                                                            \
    X(cuStreamSynchronize, "", (void *))                                                           \
    X(cuEventCreate, "", (void **, unsigned))                                                      \
    X(cuEventDestroy, "_v2", (void *))                                                             \
    X(cuEventRecord, "", (void *, void *))                                                         \
    X(cuEventSynchronize, "", (void *))                                                            \
    X(cuEventElapsedTime, "", (float *, void *, void *))                                           \
    X(cuLaunchKernel, "",                                                                          \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,       \
       void **, void **))

#define CUDA_DECLARE(name, suffix, parameters) int(*name) parameters; /* NOLINT: a declarator */
typedef struct {
    CUDA_DRIVER_CALLS(CUDA_DECLARE)
} vs_cuda_calls;

/* Filled by vs_cuda_list(), which runs once, before any device can be opened. */
extern vs_cuda_calls vs_cuda;

enum {
    CUDA_MAX_THREADS_PER_BLOCK = 1,
    CUDA_MAX_SHARED_MEMORY_PER_BLOCK = 8,
    CUDA_WARP_SIZE = 10,
    CUDA_MULTIPROCESSOR_COUNT = 16,
    CUDA_PCI_BUS_ID = 33,
    CUDA_PCI_DEVICE_ID = 34,
    CUDA_CAPABILITY_MAJOR = 75,
    CUDA_CAPABILITY_MINOR = 76,
    CUDA_FUNCTION_MAX_THREADS = 0,
    CUDA_STREAM_NON_BLOCKING = 1
};

void vs_cuda_list(vs_backend_devices *found);
vs_status vs_cuda_check(int code, const char *call, vs_error *err);
#define CUDA_CALL(name, ...) VS_TRY(vs_cuda_check(vs_cuda.name(__VA_ARGS__), #name, err))

/* The compiler that suits this GPU and the driver. */
vs_status vs_cuda_choose_nvrtc(int ordinal, vs_nvrtc *nvrtc, vs_error *err);

#endif
