#include "base/system.h"

#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/list.h"

double vs_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The rest of the first line that starts with `key`, less the separator; "" if there is none. */
static const char *system_value(const char *path, const char *key, char *line, int size) {
    FILE *file = fopen(path, "re");
    const char *value = "";
    while (file && !*value && fgets(line, size, file)) {
        line[strcspn(line, "\n")] = 0;
        if (strncmp(line, key, strlen(key)) == 0)
            value = line + strlen(key) + strspn(line + strlen(key), " \t:");
    }
    if (file) fclose(file);
    return value;
}

/* The least of a limit over this process's control group and those above it. A limit of two
 * numbers is their ratio. */
static uint64_t group_limit(const char *name) {
    char line[512], group[512], path[600];
    snprintf(group, sizeof group, "/%s", system_value("/proc/self/cgroup", "0::", line, 512));
    uint64_t least = UINT64_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = 0;
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", group, name);
        char *rest;
        uint64_t limit = strtoull(system_value(path, "", line, sizeof line), &rest, 10);
        uint64_t period = strtoull(rest, NULL, 10);
        if (period) limit = vs_ceil_div(limit, period);
        if (limit) least = VS_MIN(least, limit);
    }
    return least;
}

size_t vs_usable_cores(void) {
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t quota = group_limit("cpu.max");
    return VS_MIN((uint64_t)VS_MAX(cores, 1), quota);
}

uint64_t vs_free_memory(void) {
    char line[256];
    uint64_t bytes =
        1024 * strtoull(system_value("/proc/meminfo", "MemAvailable", line, sizeof line), NULL, 10);
    if (!bytes) bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t limit = group_limit("memory.max");
    return VS_MIN(bytes, limit);
}

void vs_processor_name(char *name, size_t size) {
    char line[256];
    const char *model = system_value("/proc/cpuinfo", "model name", line, sizeof line);
    snprintf(name, size, "%s", *model ? model : "CPU");
}
