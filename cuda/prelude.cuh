/* What kernels may use, in CUDA; see cl/prelude.cl. Contraction is turned off by --fmad=false. */
#define FUNCTION static __device__ __forceinline__
#define KERNEL extern "C" __global__ void
#define GLOBAL
#define LOCAL __shared__
#define LOCAL_POINTER
#define UNROLL _Pragma("unroll")
#define VECTOR_LOOP UNROLL
#define COLUMN_LOOP
#define GROUP_INDEX (first_group + (int)blockIdx.x)
#define ITEM_INDEX ((int)threadIdx.x)
#define GROUP_SIZE ((int)blockDim.x)
#define FOR_ITEMS(i, count) for (int i = ITEM_INDEX; i < (count); i += GROUP_SIZE)
#define BARRIER() __syncthreads()
#define FLOAT_FROM_BITS(bits) __uint_as_float(bits)
#define LOWEST_BIT(word) (__ffs(word) - 1)
#define BITS_OF_FLOAT(value) __float_as_uint(value)
#define restrict __restrict__

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long long ulong;

#define atomic_add atomicAdd
#define atomic_inc(p) atomicAdd(p, 1)
#define atomic_min atomicMin
#define atomic_or atomicOr
#define atomic_cmpxchg atomicCAS
#define local_add atomicAdd
#define local_cmpxchg atomicCAS
#define SHARED_LOAD(p) (*(volatile const uint *)(p))
#define SHARED_STORE(p, v) ((void)(*(volatile uint *)(p) = (v)))

typedef float lanes;
#define LANE_NUMBERS 0.0f
#define lanes_min fminf
#define lanes_max fmaxf
#define lanes_root sqrtf
#define lanes_load(from) (*(from))
#define lanes_inverse(v) __fdividef(1.0f, v)
#define lanes_inverse_root rsqrtf
#define lanes_store(v, to) (*(to) = (v))
#define lanes_of(value) (value)
#define lanes_mad fmaf

FUNCTION lanes lanes_if_below(lanes v, float limit, lanes chosen, lanes otherwise) {
    return v < limit ? chosen : otherwise;
}

FUNCTION uint bits_above(const lanes row[32], float threshold) {
    uint bits = 0;
    UNROLL
    for (int i = 0; i < 32; i++) bits |= (uint)(row[i] > threshold) << i;
    return bits;
}
