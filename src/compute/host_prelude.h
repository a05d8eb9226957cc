/* What kernels may use, in C; see cl/prelude.cl. The compiler's flags choose the vectors. */
#ifndef VS_COMPUTE_HOST_PRELUDE_H
#define VS_COMPUTE_HOST_PRELUDE_H

#include <tgmath.h>
#undef I /* complex.h's */

#include "compute/tiled_kernel.h"
#include "math/lanes.h"

#define SPECIALISED 0
#define GROUPED 0
#define TILE_ROWS VS_HOST_TILE_SIDE
#define TILE_LAYERS VS_HOST_TILE_SIDE
#define FUNCTION static inline __attribute__((always_inline, unused))
#define KERNEL FUNCTION void
#define GLOBAL
#define LOCAL
#define LOCAL_POINTER
#define UNROLL _Pragma("GCC unroll 16")
/* A short loop that is to become one vector must not be unrolled first. */
#define VECTOR_LOOP _Pragma("GCC unroll 1")
#define COLUMN_LOOP VECTOR_LOOP
#define GROUP_INDEX first_group
#define ITEM_INDEX 0
#define GROUP_SIZE 1
#define LOWEST_BIT __builtin_ctz
#define FOR_ITEMS(i, count) for (int i = ITEM_INDEX; i < (count); i += GROUP_SIZE)
#define BARRIER() ((void)0)

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef vs_float4 float4;
_Static_assert(sizeof(ulong) == 8, "a kernel's ulong has 64 bits");

/* clang-format off */
#define FLOAT_FROM_BITS(word) ((union { uint bits; float value; }){.bits = (word)}.value)
#define BITS_OF_FLOAT(number) ((union { uint bits; float value; }){.value = (number)}.bits)

/* As on a device, each argument is evaluated once. */
#define min(a, b) __extension__({ __auto_type min_a = (a); __auto_type min_b = (b); VS_MIN(min_a, min_b); })
#define max(a, b) __extension__({ __auto_type max_a = (a); __auto_type max_b = (b); VS_MAX(max_a, max_b); })
/* clang-format on */

/* Groups run on many threads, so global memory needs real atomics. */
#define SHARED_LOAD(p) __atomic_load_n(p, __ATOMIC_RELAXED)
#define SHARED_STORE(p, v) __atomic_store_n(p, v, __ATOMIC_RELAXED)
#define atomic_add(p, v) __atomic_fetch_add(p, v, __ATOMIC_RELAXED)
#define atomic_inc(p) atomic_add(p, 1)
#define atomic_or(p, v) __atomic_fetch_or(p, v, __ATOMIC_RELAXED)
#define atomic_min(p, v) _Generic(*(p), int : atomic_min_int, uint : atomic_min_uint)(p, v)
#define atomic_cmpxchg(p, expected, v)                                                             \
    _Generic(*(p), int : atomic_cmpxchg_int, uint : atomic_cmpxchg_uint)(p, expected, v)

#define DEFINE_ATOMICS(type)                                                                       \
    FUNCTION type atomic_cmpxchg_##type(type *p, type expected, type v) {                          \
        __atomic_compare_exchange_n(p, &expected, v, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);   \
        return expected;                                                                           \
    }                                                                                              \
    FUNCTION type atomic_min_##type(type *p, type v) {                                             \
        type old = SHARED_LOAD(p);                                                                 \
        for (type found; v < old && (found = atomic_cmpxchg_##type(p, old, v)) != old;)            \
            old = found;                                                                           \
        return old;                                                                                \
    }
DEFINE_ATOMICS(int)
DEFINE_ATOMICS(uint)

FUNCTION uint local_add(uint *p, uint v) {
    uint old = *p;
    *p = old + v;
    return old;
}

FUNCTION uint local_cmpxchg(uint *p, uint expected, uint v) {
    uint old = *p;
    if (old == expected) *p = v;
    return old;
}

/* Defines `function` as the vs_host_group_fn of a kernel, given the kernel's arguments after
 * first_group: VS_HOST_KERNEL(vs_host_scale, scale, VALUE_AT(0, float), BUFFER_AT(1)) */
#define VS_HOST_KERNEL(function, kernel, ...)                                                      \
    static void function(int group, void *const *arguments) { kernel(group, __VA_ARGS__); }
#define VALUE_AT(index, type) (*(const type *)arguments[index])
#define BUFFER_AT(index) (*(void *const *)arguments[index])

/* From here on, `lanes` are those of the kernels, which hold floats. */
#undef LANES
#define LANES ((int)(sizeof(floats) / sizeof(float)))
#define LANE_NUMBERS                                                                               \
    floats_load((const float[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
#define lanes floats
#define lanes_of floats_of
#define lanes_min floats_min
#define lanes_max floats_max
#define lanes_root floats_sqrt
#define lanes_load floats_load
#define lanes_mad floats_mad
#define lanes_if_below floats_if_below
#define lanes_inverse floats_inverse
#define lanes_inverse_root(v) floats_inverse(floats_sqrt(v))
#define lanes_store(v, to) floats_store(to, v)

FUNCTION uint bits_above(const lanes row[32 / LANES], float threshold) {
    uint bits = 0;
    UNROLL
    for (int i = 0; i < 32 / LANES; i++) {
        bits |= floats_below(lanes_of(threshold), row[i]) << (i * LANES);
    }
    return bits;
}

#endif
