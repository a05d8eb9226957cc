/* What kernels may use, in OpenCL C 1.2. cuda/prelude.cuh and src/compute/host_prelude.h say the
 * same in CUDA and in C. The runtime defines LANES, TILE_ROWS, TILE_LAYERS, GROUPED and
 * LOCAL_BYTES, the local memory that the device has. Every kernel's first parameter is
 * `int first_group`, because a long launch is cut into several. */
#pragma OPENCL FP_CONTRACT OFF

#define FUNCTION static inline __attribute__((always_inline))
#define KERNEL __kernel void
#define GLOBAL __global
#define LOCAL __local
#define LOCAL_POINTER __local
#define UNROLL _Pragma("unroll")
#define VECTOR_LOOP UNROLL
#define COLUMN_LOOP
#define GROUP_INDEX (first_group + (int)get_group_id(0))
#define ITEM_INDEX ((int)get_local_id(0))
#define GROUP_SIZE ((int)get_local_size(0))
/* The items of a group share the values of i, and on the host the loop becomes SIMD. */
#define FOR_ITEMS(i, count) for (int i = ITEM_INDEX; i < (count); i += GROUP_SIZE)
/* After it, each item of a group sees what the others wrote, to local and to global memory. */
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define FLOAT_FROM_BITS(bits) as_float((uint)(bits))
#define LOWEST_BIT(word) (31 - (int)clz((word) & -(word)))
#define BITS_OF_FLOAT(value) as_uint((float)(value))

/* atomic_add, atomic_inc, atomic_min, atomic_or and atomic_cmpxchg serve global memory. These two
 * serve local memory, for which the host needs no atomics. All return the old value. */
#define local_add atomic_add
#define local_cmpxchg atomic_cmpxchg

/* For a global uint that other items write at the same time. CHECK_RACES tells a simulator that
 * this race is meant. */
#ifdef CHECK_RACES
#define SHARED_LOAD(p) atomic_or((volatile __global uint *)(p), 0u)
#define SHARED_STORE(p, v) ((void)atomic_xchg((volatile __global uint *)(p), (uint)(v)))
#else
#define SHARED_LOAD(p) (*(volatile __global const uint *)(p))
#define SHARED_STORE(p, v) ((void)(*(volatile __global uint *)(p) = (v)))
#endif

/* The native ones promise no accuracy, and are too coarse on Intel's CPU runtime. */
#ifdef __NV_CL_C_VERSION
/* NVIDIA's native_recip() allows for denormals whatever the options, which costs a quarter more. */
FUNCTION float lanes_inverse(float v) {
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(v));
    return inverse;
}
#define lanes_inverse_root native_rsqrt
#elif defined(__AMDGCN__)
#define lanes_inverse native_recip
#define lanes_inverse_root native_rsqrt
#else
#define lanes_inverse(v) (1.0f / (v))
#define lanes_inverse_root rsqrt
#endif

#if LANES == 1
typedef float lanes;
#define LANE_NUMBERS 0.0f
#define lanes_min fmin
#define lanes_mad fma /* a b + c, fused or not */
#define lanes_store(v, to) (*(to) = (v))
/* Only named kernels use these three, and they have one lane on every device. */
#define lanes_load(from) (*(from))
#define lanes_max fmax
#define lanes_root sqrt

FUNCTION uint bits_above(const lanes row[32], float threshold) {
    uint bits = 0;
    UNROLL
    for (int i = 0; i < 32; i++) bits |= (uint)(row[i] > threshold) << i;
    return bits;
}
#else
/* fmin()'s care for NaN costs a CPU extra instructions. */
#define lanes_min(a, b) ((a) < (b) ? (a) : (b))
#define lanes_mad mad
#if LANES == 16
typedef float16 lanes;
typedef uint16 lane_bits;
#define as_lane_bits as_uint16
#define lanes_store(v, to) vstore16(v, 0, to)
#define LANE_NUMBERS (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define LANE_BITS                                                                                  \
    (uint16)(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768)
#define FOLD_TO_EIGHT(bits) ((bits).lo | (bits).hi)
#else
typedef float8 lanes;
typedef uint8 lane_bits;
#define as_lane_bits as_uint8
#define lanes_store(v, to) vstore8(v, 0, to)
#define LANE_NUMBERS (float8)(0, 1, 2, 3, 4, 5, 6, 7)
#define LANE_BITS (uint8)(1, 2, 4, 8, 16, 32, 64, 128)
#define FOLD_TO_EIGHT(bits) (bits)
#endif

FUNCTION uint bits_above(const lanes row[32 / LANES], float threshold) {
    lane_bits bits = 0;
    UNROLL
    for (int i = 0; i < 32 / LANES; i++) {
        bits |= as_lane_bits(row[i] > threshold) & (LANE_BITS << (uint)(i * LANES));
    }
    uint8 eight = FOLD_TO_EIGHT(bits);
    uint4 four = eight.lo | eight.hi;
    uint2 two = four.lo | four.hi;
    return two.x | two.y;
}
#endif

#define lanes_of(value) ((lanes)(value))

/* As a macro it would become a branch, one for each point of a column. */
FUNCTION lanes lanes_if_below(lanes v, float limit, lanes chosen, lanes otherwise) {
    return v < limit ? chosen : otherwise;
}
