/* What every .cu file starts from: the form of a kernel, and sums over a warp and a block. */
#ifndef VMAF_CUDA_KERNEL_CUH
#define VMAF_CUDA_KERNEL_CUH

#include <stdint.h>

/*
 * Starts the definition of kernel `name`, whose one parameter is `const Args args` and whose blocks
 * have at most `max_threads` threads. Names are unique across modules. The simulator brings its own
 * definition.
 */
#ifndef VMAF_KERNEL
#define VMAF_KERNEL(name, Args, max_threads)                  \
    extern "C" __global__ void __launch_bounds__(max_threads) \
        name(const __grid_constant__ Args args)
#endif

constexpr unsigned VMAF_WARP_SIZE = 32;
constexpr unsigned VMAF_ALL_LANES = 0xffffffff;

/* The calling thread's index in its block, in the order that forms warps. */
static __device__ __forceinline__ unsigned vmaf_thread_rank()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

/*
 * The sum of `value` over a whole warp, in every lane. T is a 32- or 64-bit integer that holds the
 * sum, or double; the order of the additions is fixed.
 */
template <typename T> static __device__ __forceinline__ T vmaf_warp_sum(T value)
{
    static_assert(sizeof(T) >= 4, "widen the value first");
#if __CUDA_ARCH__ >= 800
    constexpr bool is_integer = T(1) / 2 == 0;
    if constexpr (is_integer && sizeof(T) == 4)
        return __reduce_add_sync(VMAF_ALL_LANES, value);
    else
#endif
    {
        for (unsigned distance = VMAF_WARP_SIZE / 2; distance; distance /= 2)
            value += __shfl_xor_sync(VMAF_ALL_LANES, value, distance);
        return value;
    }
}

/*
 * The sum of `value` over a block of whole warps, in the thread of rank 0 only; T as above. Every
 * thread of the block calls it. It acts as a barrier, and may be called again at once.
 */
template <typename T> static __device__ __forceinline__ T vmaf_block_sum(T value)
{
    __shared__ T warp_sums[VMAF_WARP_SIZE];
    const unsigned rank = vmaf_thread_rank();
    const unsigned warps = blockDim.x * blockDim.y * blockDim.z / VMAF_WARP_SIZE;

    value = vmaf_warp_sum(value);
    if (rank % VMAF_WARP_SIZE == 0)
        warp_sums[rank / VMAF_WARP_SIZE] = value;
    __syncthreads();
    value = rank < warps ? warp_sums[rank] : T(0);
    __syncthreads();
    return rank < VMAF_WARP_SIZE ? vmaf_warp_sum(value) : T(0);
}

/* atomicAdd for int64_t and uint64_t, which CUDA has only for unsigned long long. */
static __device__ __forceinline__ void vmaf_atomic_add(uint64_t *sum, uint64_t value)
{
    atomicAdd(reinterpret_cast<unsigned long long *>(sum), value);
}

static __device__ __forceinline__ void vmaf_atomic_add(int64_t *sum, int64_t value)
{
    vmaf_atomic_add(reinterpret_cast<uint64_t *>(sum), static_cast<uint64_t>(value));
}

#endif
