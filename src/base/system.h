/* What the machine offers: a clock, cores and memory. */
#ifndef VS_BASE_SYSTEM_H
#define VS_BASE_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

#include "base/linux.h"

/* Seconds since some fixed moment. */
double vs_now(void);

/* These three honour the limits that a container, a batch system or `ulimit` sets. */
size_t vs_usable_cores(void);
/* The bytes for a process that is about to start `threads` threads, and that is one of `processes`
 * which share the machine. */
uint64_t vs_memory_share(size_t threads, size_t processes);
/* The same for a process that is alone, with a thread on each usable core. */
uint64_t vs_free_memory(void);

#endif
