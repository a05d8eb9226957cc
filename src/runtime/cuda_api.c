#include "runtime/cuda_api.h"

#include <dlfcn.h>
#include <stdio.h>

vs_cuda_calls vs_cuda;

typedef struct {
    const char *name;
    void *address_of_pointer;
} symbol;

#define CUDA_SYMBOL(name, suffix, parameters) {#name suffix, &vs_cuda.name},
static const symbol driver_symbols[] = {CUDA_DRIVER_CALLS(CUDA_SYMBOL)};
static const symbol nvrtc_symbols[] = {NVRTC_CALLS(CUDA_SYMBOL)};

static vs_status find_symbols(void *library, const symbol *symbols, size_t count, vs_error *err) {
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return vs_fail(err, VS_ERR_DEVICE, "CUDA is too old (no %s); it needs 11.4 or later",
                           symbols[i].name);
        memcpy(symbols[i].address_of_pointer, &address, sizeof address);
    }
    return VS_OK;
}

vs_status vs_cuda_check(int code, const char *call, vs_error *err) {
    if (code == 0) return VS_OK;
    const char *text = NULL;
    if (vs_cuda.cuGetErrorString(code, &text) != 0 || !text) text = "unknown error";
    return vs_fail(err, VS_ERR_DEVICE, "%s failed with CUDA error %d: %s", call, code, text);
}

/* Tries the driver's own major version first, since it cannot run what a later NVRTC makes. */
vs_status vs_cuda_open_nvrtc(int driver_major, vs_error *err) {
    static const char *const folders[] = {"", "/usr/local/cuda/lib64/"};
    for (int major = driver_major; major >= 11; major--) {
        for (size_t i = 0; i < VS_COUNT(folders); i++) {
            char name[64];
            snprintf(name, sizeof name, "%slibnvrtc.so.%d%s", folders[i], major,
                     major == 11 ? ".2" : "");
            void *library = dlopen(name, RTLD_LAZY);
            if (library) return find_symbols(library, nvrtc_symbols, VS_COUNT(nvrtc_symbols), err);
        }
    }
    return vs_fail(err, VS_ERR_DEVICE,
                   "NVRTC (libnvrtc.so.%d) was not found; install it, or add its folder to "
                   "LD_LIBRARY_PATH",
                   driver_major);
}

static vs_status describe(int index, vs_device *device, vs_error *err) {
    int group, constant, shared, bus, slot;
    size_t memory;
    CUDA_CALL(cuDeviceGet, &device->ordinal, index);
    int id = device->ordinal;
    CUDA_CALL(cuDeviceGetName, device->name, sizeof device->name, id);
    CUDA_CALL(cuDeviceGetUuid, device->uuid, id);
    CUDA_CALL(cuDeviceTotalMem, &memory, id);
    CUDA_CALL(cuDeviceGetAttribute, &group, CUDA_MAX_THREADS_PER_BLOCK, id);
    CUDA_CALL(cuDeviceGetAttribute, &shared, CUDA_MAX_SHARED_MEMORY_PER_BLOCK, id);
    CUDA_CALL(cuDeviceGetAttribute, &constant, CUDA_TOTAL_CONSTANT_MEMORY, id);
    CUDA_CALL(cuDeviceGetAttribute, &device->group_multiple, CUDA_WARP_SIZE, id);
    CUDA_CALL(cuDeviceGetAttribute, &device->info.compute_units, CUDA_MULTIPROCESSOR_COUNT, id);
    CUDA_CALL(cuDeviceGetAttribute, &bus, CUDA_PCI_BUS_ID, id);
    CUDA_CALL(cuDeviceGetAttribute, &slot, CUDA_PCI_DEVICE_ID, id);
    device->info.memory = memory;
    device->largest_buffer = memory / 4;
    device->largest_group = (size_t)group;
    device->constant_memory = (uint64_t)constant;
    device->local_memory = (uint64_t)shared;
    device->pci_address = bus * 256 + slot + 1;
    return VS_OK;
}

static vs_status list(vs_found *found, vs_error *err) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!driver)
        return vs_fail(err, VS_ERR_DEVICE, "NVIDIA's driver (libcuda.so.1) is not installed");
    VS_TRY(find_symbols(driver, driver_symbols, VS_COUNT(driver_symbols), err));
    int count, version, major, minor;
    CUDA_CALL(cuInit, 0);
    CUDA_CALL(cuDeviceGetCount, &count);
    CUDA_CALL(cuDriverGetVersion, &version);
    VS_TRY(vs_cuda_open_nvrtc(version / 1000, err));
    if (vs_cuda.nvrtcVersion(&major, &minor) != 0)
        return vs_fail(err, VS_ERR_DEVICE, "NVRTC does not tell its version");
    for (int i = 0; i < count; i++) {
        vs_device device = {.type = VS_GPU, .vendor = "NVIDIA Corporation"};
        VS_TRY(describe(i, &device, err));
        snprintf(device.driver, sizeof device.driver, "CUDA %d.%d (NVRTC %d.%d)", version / 1000,
                 version % 1000 / 10, major, minor);
        if (!vs_list_push(&found->devices, device)) return vs_no_memory(err);
    }
    return VS_OK;
}

void vs_cuda_list(vs_found *found) {
    vs_error why = {.message = "the driver finds no device"};
    list(found, &why);
    snprintf(found->missing, sizeof found->missing, "%.255s", why.message);
}

static vs_status compile_failure(void *program, int code, vs_error *err) {
    size_t size = 0;
    char *log = vs_cuda.nvrtcGetProgramLogSize(program, &size) ? NULL : vs_new_array(char, size);
    bool logged = log && vs_cuda.nvrtcGetProgramLog(program, log) == 0;
    vs_set_error(err, VS_ERR_DEVICE, "the kernel does not compile (NVRTC error %d): %s", code,
                 logged ? log : "no log");
    free(log);
    return VS_ERR_DEVICE;
}

vs_status vs_cuda_compile(const char *source, int architecture, vs_binary *binary, vs_error *err) {
    char target[48];
    snprintf(target, sizeof target, "--gpu-architecture=sm_%d", architecture);
    const char *options[] = {target, "--fmad=false", "--ftz=true"};
    void *program;
    int code = vs_cuda.nvrtcCreateProgram(&program, source, "grid.cu", 0, NULL, NULL);
    if (code) return vs_fail(err, VS_ERR_DEVICE, "nvrtcCreateProgram failed with error %d", code);
    vs_status status = VS_OK;
    code = vs_cuda.nvrtcCompileProgram(program, VS_COUNT(options), options);
    if (!code) code = vs_cuda.nvrtcGetCUBINSize(program, &binary->size);
    if (!code && !(binary->at = malloc(binary->size))) status = vs_no_memory(err);
    if (!code && !status) code = vs_cuda.nvrtcGetCUBIN(program, binary->at);
    if (code) status = compile_failure(program, code, err);
    vs_cuda.nvrtcDestroyProgram(&program);
    return status;
}
