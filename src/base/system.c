#include "base/system.h"

#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "base/list.h"

#define DEFAULT_STACK (8u << 20)
#define THREAD_HEAP (64u << 20) /* of addresses, which glibc reserves for each thread's malloc */

double vs_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static uint64_t kilobytes_in(const char *path, const char *key) {
    char line[256];
    return 1024 * strtoull(vs_system_value(path, key, line, sizeof line), NULL, 10);
}

/* What `ulimit -v` or `ulimit -d` allows. Both count what is mapped, whether it is touched or
 * not. */
typedef struct {
    uint64_t limit;       /* UINT64_MAX for none */
    const char *used;     /* its key in /proc/self/status */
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
    limits[0] = (mapping_limit){soft_limit(RLIMIT_AS), "VmSize", stack + THREAD_HEAP};
    limits[1] = (mapping_limit){soft_limit(RLIMIT_DATA), "VmData", stack};
}

size_t vs_usable_cores(void) {
    cpu_set_t allowed;
    long online = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                      ? CPU_COUNT(&allowed)
                      : sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t quota = vs_cgroup_cores(""), cores = VS_MIN((uint64_t)VS_MAX(online, 1), quota);
    mapping_limit limits[2];
    get_mapping_limits(limits);
    /* On a large machine the threads alone could use up such a limit, so they get a quarter. */
    for (size_t i = 0; i < VS_COUNT(limits); i++)
        cores = VS_MIN(cores, 1 + limits[i].limit / 4 / limits[i].each_thread);
    return cores;
}

uint64_t vs_memory_share(size_t threads, size_t processes) {
    uint64_t bytes = kilobytes_in("/proc/meminfo", "MemAvailable");
    if (!bytes) bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t in_group = vs_cgroup_memory_left("");
    bytes = VS_MIN(bytes, in_group) / VS_MAX(processes, 1);
    mapping_limit limits[2];
    get_mapping_limits(limits);
    for (const mapping_limit *own = limits; own < limits + VS_COUNT(limits); own++) {
        uint64_t taken =
            kilobytes_in("/proc/self/status", own->used) + (threads - 1) * own->each_thread;
        bytes = VS_MIN(bytes, own->limit - VS_MIN(own->limit, taken));
    }
    return bytes;
}

uint64_t vs_free_memory(void) { return vs_memory_share(vs_usable_cores(), 1); }

void vs_processor_name(char *name, size_t size) {
    char line[256];
    const char *model = vs_system_value("/proc/cpuinfo", "model name", line, sizeof line);
    snprintf(name, size, "%s", *model ? model : "CPU");
}
