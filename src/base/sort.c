#include "base/sort.h"

#define DIGITS 256
#define WIDE_DIGIT_BITS 11 /* three such digits make half a key */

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

uint64_t *vs_sort_upper_halves(uint64_t *keys, uint64_t *spare, size_t count) {
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) differing |= keys[i] ^ keys[0];
    for (int low = 32; low < 64 && differing >> low; low += WIDE_DIGIT_BITS) {
        size_t starts[(1 << WIDE_DIGIT_BITS) + 1] = {0}, mask = (1 << WIDE_DIGIT_BITS) - 1;
        for (size_t i = 0; i < count; i++) starts[(keys[i] >> low & mask) + 1]++;
        for (size_t digit = 0; digit < mask; digit++) starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++) spare[starts[keys[i] >> low & mask]++] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}
