#include "base/sort.h"

#define DIGITS 256

bool vs_sort_by_keys(void *items, size_t count, size_t size, const uint64_t *keys) {
    uint32_t *indices = vs_new_array(uint32_t, 2 * count), *order = indices,
             *spare = indices + count;
    char *unsorted = reallocarray(NULL, count + 1, size);
    const bool allocated = indices && unsorted && count <= UINT32_MAX;
    uint64_t varying = 0;
    for (uint32_t i = 0; allocated && i < count; i++) {
        order[i] = i;
        varying |= keys[i] ^ keys[0];
    }
    for (int shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift) % DIGITS == 0) continue;
        uint32_t starts[DIGITS + 1] = {0}, *from = order;
        for (size_t i = 0; i < count; i++) starts[(keys[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[(keys[from[i]] >> shift) % DIGITS]++] = from[i];
        order = spare;
        spare = from;
    }
    if (varying) memcpy(unsorted, items, count * size);
    for (size_t i = 0; varying && i < count; i++)
        memcpy((char *)items + i * size, unsorted + order[i] * size, size);
    free(indices);
    free(unsorted);
    return allocated;
}
