/* What the machine offers: a clock, cores and memory. */
#ifndef VS_BASE_SYSTEM_H
#define VS_BASE_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

/* Seconds since some fixed moment. */
double vs_now(void);

/* Both honour the limits that a container or a batch system sets. */
size_t vs_usable_cores(void);
uint64_t vs_free_memory(void);

/* The processor's model, or "CPU". */
void vs_processor_name(char *name, size_t size);

#endif
