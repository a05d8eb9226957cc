/* SIMD vectors as wide as the compiler's flags allow, for *.simd.c files: `lanes` of doubles for
 * the exact geometry, and `floats` for kernels. Each lane is rounded as a scalar would be, so every
 * width gives the same bits. Comparisons give one bit for each lane. */
#ifndef VS_MATH_LANES_H
#define VS_MATH_LANES_H

#include <stdint.h>

#include "math/table.h"
#include "math/vec.h"

/* NATIVE(op, suffix) is the instruction, with ps for floats and pd for doubles. */
#if defined(__AVX512F__)
#include <immintrin.h>
#define LANES 8
#define NATIVE(op, suffix) _mm512_##op##_##suffix
#define COMPARED(a, sign, b, predicate, suffix) _mm512_cmp_##suffix##_mask(a, b, predicate)
#elif defined(__AVX2__)
#include <immintrin.h>
#define LANES 4
#define NATIVE(op, suffix) _mm256_##op##_##suffix
#elif defined(__x86_64__)
#include <emmintrin.h>
#define LANES 2
#define NATIVE(op, suffix) _mm_##op##_##suffix
#else
#define LANES 2
#endif

/* clang-format off */
#ifdef NATIVE
#define EACH_LANE(v, native, scalar) return native
#ifndef COMPARED
#define COMPARED(a, sign, b, predicate, suffix) NATIVE(movemask, suffix)((__typeof__(a))(a sign b))
#endif
#else
#define EACH_LANE(v, native, scalar)                                                               \
    for (size_t i = 0; i < sizeof v / sizeof v[0]; i++) v[i] = (scalar);                           \
    return v
#define COMPARED(a, sign, b, predicate, suffix) __extension__({                                    \
    unsigned bits = 0;                                                                             \
    for (size_t i = 0; i < sizeof a / sizeof a[0]; i++) bits |= (unsigned)(a[i] sign b[i]) << i;   \
    bits; })
#endif

#define DEFINE_VECTOR(name, mask, real, integer, suffix)                                           \
    typedef real name __attribute__((vector_size(8 * LANES)));                                     \
    typedef integer mask __attribute__((vector_size(8 * LANES)));                                  \
    static inline name name##_of(real value) { return value - (name){0}; }                         \
    static inline name name##_sqrt(name a) { EACH_LANE(a, NATIVE(sqrt, suffix)(a), sqrt(a[i])); }  \
    static inline name name##_min(name a, name b) {                                                \
        EACH_LANE(a, NATIVE(min, suffix)(a, b), VS_MIN(a[i], b[i])); }                             \
    static inline name name##_max(name a, name b) {                                                \
        EACH_LANE(a, NATIVE(max, suffix)(a, b), VS_MAX(a[i], b[i])); }                             \
    static inline unsigned name##_below(name a, name b) {                                          \
        return (unsigned)COMPARED(a, <, b, _CMP_LT_OQ, suffix); }                                  \
    static inline unsigned name##_equal(name a, name b) {                                          \
        return (unsigned)COMPARED(a, ==, b, _CMP_EQ_OQ, suffix); }                                 \
    static inline name name##_where(mask chosen, name a, name otherwise) {                         \
        return (name)((chosen & (mask)a) | (~chosen & (mask)otherwise)); }                         \
    static inline name name##_load(const real *from) {                                             \
        name v; memcpy(&v, from, sizeof v); return v; }                                            \
    static inline void name##_store(real *to, name v) { memcpy(to, &v, sizeof v); }

DEFINE_VECTOR(lanes, lane_mask, double, int64_t, pd)
DEFINE_VECTOR(floats, float_mask, float, int32_t, ps)
/* clang-format on */

#if LANES == 8
#define lanes_least _mm512_reduce_min_pd
#define floats_least _mm512_reduce_min_ps
#define floats_mad _mm512_fmadd_ps
#define floats_if_below(v, limit, chosen, otherwise)                                               \
    _mm512_mask_blend_ps((__mmask16)floats_below(v, floats_of(limit)), otherwise, chosen)
/* A division this wide takes longer than all else in a pair's energy, so one Newton step refines
 * the processor's estimate. */
static inline floats floats_inverse(floats v) {
    floats rough = _mm512_rcp14_ps(v);
    return rough * _mm512_fnmadd_ps(v, rough, floats_of(2));
}
static inline floats floats_inverse_root(floats v) {
    floats rough = _mm512_rsqrt14_ps(v);
    return rough * _mm512_fnmadd_ps(v * rough, rough * 0.5f, floats_of(1.5f));
}
#else
static inline double lanes_least(lanes v) {
    return VS_MIN(VS_MIN(v[0], v[LANES / 2]), VS_MIN(v[LANES / 2 - 1], v[LANES - 1]));
}
static inline float floats_least(floats v) {
    float least = v[0];
    for (int i = 1; i < 2 * LANES; i++) least = VS_MIN(least, v[i]);
    return least;
}
#if LANES == 4
#define floats_mad _mm256_fmadd_ps
#else
static inline floats floats_mad(floats a, floats b, floats c) { return a * b + c; }
#endif
static inline floats floats_if_below(floats v, float limit, floats chosen, floats otherwise) {
    return floats_where(v < limit, chosen, otherwise);
}
static inline floats floats_inverse(floats v) { return 1.0f / v; }
static inline floats floats_inverse_root(floats v) { return 1.0f / floats_sqrt(v); }
#endif

static inline lanes lanes_abs(lanes v) { return (lanes)((lane_mask)v & INT64_MAX); }

/* Stores the chosen lanes side by side. It may write over a whole vector's room. */
static inline void lanes_pack(double *to, lanes v, unsigned chosen) {
#if LANES == 8
    lanes_store(to, _mm512_mask_compress_pd(v, (__mmask8)chosen, v));
#else
    for (int i = 0; i < LANES; to += chosen >> i++ & 1) *to = v[i];
#endif
}

static inline void floats_pack(float *to, floats v, unsigned chosen) {
#if LANES == 8
    floats_store(to, _mm512_mask_compress_ps(v, (__mmask16)chosen, v));
#else
    for (int i = 0; i < 2 * LANES; to += chosen >> i++ & 1) *to = v[i];
#endif
}

static inline size_t lanes_count(unsigned chosen) {
    return LANES == 2 ? (chosen + 1) / 2 : (size_t)__builtin_popcount(chosen);
}

/* The lanes from row `first` on that are before row `count`. */
static inline unsigned lanes_before(size_t first, size_t count) {
    return (1U << VS_MIN(count - first, LANES)) - 1;
}

/* The lane, if any, that holds `row` in the vector from row `first` on. */
static inline unsigned lanes_only(size_t first, size_t row) {
    return (unsigned)(row - first < LANES) << row % LANES;
}

/* The first row that holds the value, in a column that is padded to whole vectors; else `count`. */
static inline size_t lanes_find(const double *column, size_t count, double value) {
    for (size_t first = 0; first < count; first += 64) {
        uint64_t equal = 0;
        for (size_t i = first; i < VS_MIN(count, first + 64); i += LANES)
            equal |= (uint64_t)lanes_equal(lanes_load(column + i), lanes_of(value)) << (i - first);
        if (equal) return first + (size_t)__builtin_ctzll(equal);
    }
    return count;
}

/* Turns a record of four doubles for each lane into four vectors. */
static inline void lanes_transpose(const double *const records[LANES], lanes columns[4]) {
#if LANES == 8
    lanes both[4]; /* two records each */
    for (int i = 0; i < 4; i++)
        both[i] =
            _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(records[i + i / 2 * 2])),
                               _mm256_loadu_pd(records[i + i / 2 * 2 + 2]), 1);
    const lanes even[] = {_mm512_unpacklo_pd(both[0], both[1]),
                          _mm512_unpacklo_pd(both[2], both[3])},
                odd[] = {_mm512_unpackhi_pd(both[0], both[1]),
                         _mm512_unpackhi_pd(both[2], both[3])};
    columns[0] = _mm512_shuffle_f64x2(even[0], even[1], 0x88);
    columns[1] = _mm512_shuffle_f64x2(odd[0], odd[1], 0x88);
    columns[2] = _mm512_shuffle_f64x2(even[0], even[1], 0xdd);
    columns[3] = _mm512_shuffle_f64x2(odd[0], odd[1], 0xdd);
#else
    for (int column = 0; column < 4; column++) {
        lanes values = {0};
        for (int i = 0; i < LANES; i++) values[i] = records[i][column];
        columns[column] = values;
    }
#endif
}

/* The row of each lane, in the vector from row `first` on. */
static inline lanes lanes_rows(size_t first) {
    static const double steps[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return lanes_load(steps) + (double)(int64_t)first;
}

/* A three-vector in each lane. */
typedef struct {
    lanes x, y, z;
} lanes3;

static inline lanes3 lanes3_of(vec3 a) {
    return (lanes3){lanes_of(a.x), lanes_of(a.y), lanes_of(a.z)};
}
static inline lanes3 lanes3_sub(lanes3 a, lanes3 b) {
    return (lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline lanes3 lanes3_scale(lanes3 a, lanes k) { return (lanes3){a.x * k, a.y * k, a.z * k}; }
static inline lanes3 lanes3_step(lanes3 a, lanes3 b, lanes k) {
    return (lanes3){a.x + b.x * k, a.y + b.y * k, a.z + b.z * k};
}
static inline lanes3 lanes3_abs(lanes3 a) {
    return (lanes3){lanes_abs(a.x), lanes_abs(a.y), lanes_abs(a.z)};
}
static inline lanes lanes3_dot(lanes3 a, lanes3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline lanes lanes_at(vs_table table, int column, size_t row) {
    return lanes_load(vs_column(table, column) + row);
}

/* From three columns in a row. */
static inline lanes3 lanes3_at(vs_table table, int column, size_t row) {
    return (lanes3){lanes_at(table, column, row), lanes_at(table, column + 1, row),
                    lanes_at(table, column + 2, row)};
}

static inline void lanes3_store(vs_table table, int column, size_t row, lanes3 v) {
    lanes_store(vs_column(table, column) + row, v.x);
    lanes_store(vs_column(table, column + 1) + row, v.y);
    lanes_store(vs_column(table, column + 2) + row, v.z);
}

/* Copies the chosen of a vector's rows, in the first `columns`. Returns how many they are. */
static inline size_t lanes_copy_rows(vs_table to, size_t to_row, vs_table from, size_t from_row,
                                     int columns, unsigned chosen) {
    for (int column = 0; column < columns; column++)
        lanes_pack(vs_column(to, column) + to_row, lanes_at(from, column, from_row), chosen);
    return lanes_count(chosen);
}

#endif
