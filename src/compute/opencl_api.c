#include "compute/opencl_api.h"

#include <dlfcn.h>

#include "base/list.h"

#define LOADER "libOpenCL.so.1"

vs_opencl_calls vs_opencl;

#define OPENCL_SYMBOL(name) {#name, &vs_opencl.name},
static const struct {
    const char *name;
    void *address_of_pointer;
} symbols[] = {OPENCL_CALLS(OPENCL_SYMBOL)};

vs_status vs_opencl_load(vs_error *err) {
    void *loader = dlopen(LOADER, RTLD_LAZY);
    if (!loader)
        return vs_fail(err, VS_ERR_DEVICE,
                       "no OpenCL loader; install ocl-icd-libopencl1 and your GPU's driver (%s)",
                       dlerror());
    for (size_t i = 0; i < VS_COUNT(symbols); i++) {
        /* The process's own symbols come first, as they would if the loader were linked, since
         * Oclgrind and profilers put theirs there with LD_PRELOAD. */
        void *address = dlsym(RTLD_DEFAULT, symbols[i].name);
        if (!address) address = dlsym(loader, symbols[i].name);
        if (!address)
            return vs_fail(err, VS_ERR_DEVICE,
                           LOADER " is too old (no %s); it needs OpenCL 1.2 or later",
                           symbols[i].name);
        memcpy(symbols[i].address_of_pointer, &address, sizeof address);
    }
    return VS_OK;
}
