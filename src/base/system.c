#include "base/system.h"

#include <sys/resource.h>
#include <time.h>

#include "base/list.h"

#define DEFAULT_STACK (8u << 20)
#define THREAD_HEAP (64u << 20) /* of addresses, which glibc reserves for each thread's malloc */

double vs_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* What `ulimit -v` or `ulimit -d` allows. Both count what is mapped, whether it is touched or
 * not. */
typedef struct {
    uint64_t limit; /* UINT64_MAX for none */
    int resource;
    uint64_t each_thread; /* what a thread maps before it holds anything */
} mapping_limit;

static uint64_t soft_limit(int resource) {
    struct rlimit limit;
    bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return limited ? limit.rlim_cur : UINT64_MAX;
}

static void get_mapping_limits(mapping_limit limits[2]) {
    uint64_t stack = soft_limit(RLIMIT_STACK);
    if (stack == UINT64_MAX) stack = DEFAULT_STACK;
    limits[0] = (mapping_limit){soft_limit(RLIMIT_AS), RLIMIT_AS, stack + THREAD_HEAP};
    limits[1] = (mapping_limit){soft_limit(RLIMIT_DATA), RLIMIT_DATA, stack};
}

size_t vs_usable_cores(void) {
    uint64_t allowed = vs_allowed_cores(), quota = vs_cgroup_cores(""),
             cores = VS_MIN(allowed, quota);
    mapping_limit limits[2];
    get_mapping_limits(limits);
    /* On a large machine the threads alone could use up such a limit, so they get a quarter. */
    for (size_t i = 0; i < VS_COUNT(limits); i++)
        cores = VS_MIN(cores, 1 + limits[i].limit / 4 / limits[i].each_thread);
    return cores;
}

uint64_t vs_memory_share(size_t threads, size_t processes) {
    uint64_t bytes = vs_available_memory(), in_group = vs_cgroup_memory_left("");
    bytes = VS_MIN(bytes, in_group) / VS_MAX(processes, 1);
    mapping_limit limits[2];
    get_mapping_limits(limits);
    for (const mapping_limit *own = limits; own < limits + VS_COUNT(limits); own++) {
        uint64_t taken = vs_mapped_memory(own->resource) + (threads - 1) * own->each_thread;
        bytes = VS_MIN(bytes, own->limit - VS_MIN(own->limit, taken));
    }
    return bytes;
}

uint64_t vs_free_memory(void) { return vs_memory_share(vs_usable_cores(), 1); }
