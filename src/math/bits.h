/* Counting the points in a mask of the grid. */
#ifndef VS_MATH_BITS_H
#define VS_MATH_BITS_H

#include <stdint.h>

/* Baseline x86-64 has no instruction for this, and the library's function is slower. */
static inline uint32_t vs_count_points(uint64_t points) {
    points -= points >> 1 & 0x5555555555555555;
    points = (points & 0x3333333333333333) + (points >> 2 & 0x3333333333333333);
    return (uint32_t)(((points + (points >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

#endif
