/* What kernels may use, in CUDA; see cl/prelude.cl. Contraction is turned off by --fmad=false. */
#define FUNCTION static __device__ __forceinline__
#define KERNEL extern "C" __global__ void
#define GLOBAL
#define LOCAL __shared__
#define UNROLL _Pragma("unroll")
#define GROUP_INDEX ((int)blockIdx.x)
#define ITEM_INDEX ((int)threadIdx.x)
#define GROUP_SIZE ((int)blockDim.x)
#define BARRIER() __syncthreads()
#define FLOAT_FROM_BITS(bits) __uint_as_float(bits)
#define atomic_inc(counter) atomicAdd(counter, 1)
#define atomic_or atomicOr
#define restrict __restrict__

typedef unsigned int uint;

/* CUDA has no constant arguments; the runtime copies the input to this symbol. */
#define FIRST_INPUT const
#if FIRST_INPUT_IS_CONSTANT
__constant__ float4 first_input[4096];
#define FIRST_INPUT_AT(pointer, index) first_input[index]
#else
#define FIRST_INPUT_AT(pointer, index) (pointer)[index]
#endif

typedef float lanes;
#define LANE_NUMBERS 0.0f
#define lanes_min fminf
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
    UNROLL for (int i = 0; i < 32; i++) bits |= (uint)(row[i] > threshold) << i;
    return bits;
}
