/* Asks Linux about the control groups, the machine and the process. It does without list.h, whose
 * arrays call on it for huge pages. */
#include "base/linux.h"

#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NO_LIMIT UINT64_MAX
#define V1_NO_LIMIT (UINT64_C(1) << 62) /* version 1 writes no limit as a number above this */

/* Gives the limit that the group in `folder` sets by itself. */
typedef uint64_t (*limit_reader)(const char *folder);

/* The rest of the first line of a file in /proc or /sys that starts with `key`, less the separator;
 * "" if there is none. It lies in `line`. */
static const char *value_in(const char *path, const char *key, char *line, int size) {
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

static uint64_t number_in(const char *folder, const char *file, const char *key, uint64_t absent) {
    char path[PATH_MAX + 32], line[256], *end;
    snprintf(path, sizeof path, "%s/%s", folder, file);
    const char *value = value_in(path, key, line, sizeof line);
    long long number = strtoll(value, &end, 10);
    return end == value || number < 0 ? absent : (uint64_t)number;
}

static uint64_t cores_for(uint64_t quota, uint64_t period) {
    return quota && quota != NO_LIMIT && period ? howmany(quota, period) : NO_LIMIT;
}

static uint64_t cores_v1(const char *folder) {
    return cores_for(number_in(folder, "cpu.cfs_quota_us", "", NO_LIMIT),
                     number_in(folder, "cpu.cfs_period_us", "", 0));
}

static uint64_t cores_v2(const char *folder) {
    char path[PATH_MAX + 32], line[256], *period;
    snprintf(path, sizeof path, "%s/cpu.max", folder);
    uint64_t quota = strtoull(value_in(path, "", line, sizeof line), &period, 10);
    return cores_for(quota, strtoull(period, NULL, 10));
}

static uint64_t memory_left(uint64_t limit, uint64_t used, uint64_t cache) {
    if (limit >= V1_NO_LIMIT) return NO_LIMIT;
    used -= MIN(used, cache);
    return limit - MIN(limit, used);
}

/* The hierarchical limit covers groups above, which a container may not see. */
static uint64_t memory_v1(const char *folder) {
    uint64_t own = number_in(folder, "memory.limit_in_bytes", "", NO_LIMIT),
             above = number_in(folder, "memory.stat", "hierarchical_memory_limit ", NO_LIMIT);
    return memory_left(MIN(own, above), number_in(folder, "memory.usage_in_bytes", "", 0),
                       number_in(folder, "memory.stat", "total_active_file ", 0) +
                           number_in(folder, "memory.stat", "total_inactive_file ", 0));
}

/* Past memory.max a process is killed, and past memory.high it is all but stopped. */
static uint64_t memory_v2(const char *folder) {
    uint64_t max = number_in(folder, "memory.max", "", NO_LIMIT),
             high = number_in(folder, "memory.high", "", NO_LIMIT);
    return memory_left(MIN(max, high), number_in(folder, "memory.current", "", 0),
                       number_in(folder, "memory.stat", "active_file ", 0) +
                           number_in(folder, "memory.stat", "inactive_file ", 0));
}

/* Whether the word is one of those that commas separate. */
static bool lists(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list;; at++) {
        if (strncmp(at, word, length) == 0 && (!at[length] || at[length] == ',')) return true;
        if (!(at = strchr(at, ','))) return false;
    }
}

static FILE *open_own(const char *root, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/proc/self/%s", root, name);
    return fopen(path, "re");
}

/* The process's group in the hierarchy of a controller. Version 2 has one, under the name "". */
static bool find_group(const char *root, const char *controller, char group[PATH_MAX]) {
    FILE *file = open_own(root, "cgroup");
    bool found = false;
    for (char line[PATH_MAX]; file && !found && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
        found = path && lists(controllers, controller);
        if (found) snprintf(group, PATH_MAX, "%s", path);
    }
    if (file) fclose(file);
    return found;
}

/* A mount shows the groups from `top` down, and in a container `top` is often the group itself. */
static uint64_t least_in_mount(const char *root, const char *mount, const char *top,
                               const char *group, limit_reader read_limit) {
    size_t hidden = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(group, top, hidden) != 0 || (group[hidden] && group[hidden] != '/'))
        return NO_LIMIT;
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%s%s%s", root, mount, group + hidden);
    if (length >= (int)sizeof folder) return NO_LIMIT;
    char *below = folder + strlen(root) + strlen(mount);
    uint64_t least = NO_LIMIT;
    for (char *end = folder + length; end; end = strrchr(below, '/')) {
        *end = '\0';
        uint64_t limit = read_limit(folder);
        least = MIN(least, limit);
    }
    return least;
}

static uint64_t least_limit(const char *root, const char *controller, limit_reader read_limit) {
    char group[PATH_MAX], line[PATH_MAX];
    FILE *mounts = find_group(root, controller, group) ? open_own(root, "mountinfo") : NULL;
    uint64_t least = NO_LIMIT;
    while (mounts && fgets(line, sizeof line, mounts)) {
        char top[1024], mount[1024], type[16], options[256];
        const char *tail = strstr(line, " - ");
        if (!tail || sscanf(line, "%*s %*s %*s %1023s %1023s", top, mount) != 2 ||
            sscanf(tail, " - %15s %*s %255s", type, options) != 2)
            continue;
        if (*controller ? strcmp(type, "cgroup") != 0 || !lists(options, controller)
                        : strcmp(type, "cgroup2") != 0)
            continue;
        uint64_t limit = least_in_mount(root, mount, top, group, read_limit);
        least = MIN(least, limit);
    }
    if (mounts) fclose(mounts);
    return least;
}

uint64_t vs_cgroup_cores(const char *root) {
    uint64_t v1 = least_limit(root, "cpu", cores_v1), v2 = least_limit(root, "", cores_v2);
    return MIN(v1, v2);
}

uint64_t vs_cgroup_memory_left(const char *root) {
    uint64_t v1 = least_limit(root, "memory", memory_v1), v2 = least_limit(root, "", memory_v2);
    return MIN(v1, v2);
}

size_t vs_allowed_cores(void) {
    cpu_set_t allowed;
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)MAX(cores, 1);
}

static uint64_t kilobytes_in(const char *path, const char *key) {
    char line[256];
    return 1024 * strtoull(value_in(path, key, line, sizeof line), NULL, 10);
}

uint64_t vs_installed_memory(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t vs_available_memory(void) {
    uint64_t bytes = kilobytes_in("/proc/meminfo", "MemAvailable");
    return bytes ? bytes : vs_installed_memory();
}

uint64_t vs_mapped_memory(int resource) {
    return kilobytes_in("/proc/self/status", resource == RLIMIT_AS ? "VmSize" : "VmData");
}

void vs_advise_huge_pages(void *start, size_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }

void vs_begin_writeback(int descriptor) {
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

void vs_trim_heaps(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* gettid() came with glibc 2.30, which is newer than that of many clusters. */
int vs_thread_id(void) { return (int)syscall(SYS_gettid); }

void vs_processor_name(char *name, size_t size) {
    char line[256];
    const char *model = value_in("/proc/cpuinfo", "model name", line, sizeof line);
    snprintf(name, size, "%s", *model ? model : "CPU");
}
