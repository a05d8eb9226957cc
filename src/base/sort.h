/* A stable radix sort, for lists that are sorted so often that qsort() would show in a profile. */
#ifndef VS_BASE_SORT_H
#define VS_BASE_SORT_H

#include <stdint.h>

#include "base/list.h"

/* A key that puts numbers in ascending order. */
static inline uint64_t vs_key_of(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

/* Puts items in the order of their keys. False without memory. */
bool vs_sort_by_keys(void *items, size_t count, size_t size, const uint64_t *keys);

/* A stable radix sort of numbers by their upper halves, so that the lower ones can carry indices.
 * `spare` is as long as `keys`. Returns whichever of the two ends up sorted. */
uint64_t *vs_sort_upper_halves(uint64_t *keys, uint64_t *spare, size_t count);

#endif
