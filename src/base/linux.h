/* What only Linux and its C library offer. The rest of the library keeps clear of these calls and
 * of /proc and /sys, so a port to another system replaces linux.c. Other folders reach it through
 * system.h. */
#ifndef VS_BASE_LINUX_H
#define VS_BASE_LINUX_H

#include <stddef.h>
#include <stdint.h>

/* The limits that a container or a batch system sets through control groups, of version 1 or 2.
 * Both are the least over the process's group and those above it, or UINT64_MAX without a limit.
 * `root` is put before every path in /proc and /sys; it is "" except in tests. */

/* The quota of processor time, in whole cores and rounded up. */
uint64_t vs_cgroup_cores(const char *root);
/* The bytes that can still be taken. File cache counts as free, since the kernel gives it up. */
uint64_t vs_cgroup_memory_left(const char *root);

/* The cores that this thread may be scheduled on; at least one. */
size_t vs_allowed_cores(void);
/* The bytes that the machine can give without swapping. */
uint64_t vs_available_memory(void);
/* The bytes that the process has mapped, as RLIMIT_AS or RLIMIT_DATA counts them. */
uint64_t vs_mapped_memory(int resource);
/* Only advice, so a refusal changes nothing. The range must be of whole huge pages. */
void vs_advise_huge_pages(void *start, size_t bytes);
/* Begins to write a file's changes to its disk, so that a later sync has less to wait for. This too
 * is only advice. */
void vs_begin_writeback(int descriptor);

uint64_t vs_installed_memory(void);
/* Gives the system back what each thread's heap holds unused. */
void vs_trim_heaps(void);
/* The number by which profilers and `top` know the calling thread. */
int vs_thread_id(void);
/* The processor's model, or "CPU". */
void vs_processor_name(char *name, size_t size);

#endif
