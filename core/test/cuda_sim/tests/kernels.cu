// Kernels with a bug that can be switched on. Those that check themselves add 1 to data[0] for each
// thread that sees the right value.
#include "cuda/kernel.cuh"
#include "tests/test_args.h"

__constant__ int squares[4] = {0, 1, 4, 9};

static __device__ void vote(const TestArgs &args, bool is_right)
{
    atomicAdd(args.data, is_right);
}

template <int size> static __device__ int *tile()
{
    __shared__ __align__(16) int words[size];
    return words;
}

VMAF_KERNEL(exchange, TestArgs, TEST_THREADS)
{
    int *words = tile<TEST_THREADS>();
    words[threadIdx.x] = threadIdx.x + squares[blockIdx.x % 4];
    if (!args.planted)
        __syncthreads();
    vote(args, words[threadIdx.x ^ 64] == int(threadIdx.x ^ 64) + squares[blockIdx.x % 4]);
}

VMAF_KERNEL(reuse_tile, TestArgs, TEST_THREADS)
{
    int *words = tile<TEST_THREADS>();
    int sum = 0;
    for (int round = 1; round <= 2; round++) {
        words[threadIdx.x] = round;
        __syncthreads();
        sum += words[threadIdx.x ^ 64];
        if (!args.planted)
            __syncthreads();
    }
    vote(args, sum == 3);
}

VMAF_KERNEL(warp_exchange, TestArgs, TEST_THREADS)
{
    __shared__ unsigned words[TEST_THREADS];
    words[threadIdx.x] = threadIdx.x;
    if (!args.planted)
        __syncwarp();
    vote(args, words[threadIdx.x ^ 1] == (threadIdx.x ^ 1));
}

// Every block leaves zeros behind, so only fresh garbage shows the missing initialisation.
VMAF_KERNEL(count_in_shared, TestArgs, TEST_THREADS)
{
    int *count = tile<1>();
    if (threadIdx.x == 0 && (!args.planted || blockIdx.x != 1))
        *count = 0;
    __syncthreads();
    atomicAdd(count, 1);
    __syncthreads();
    vote(args, *count == TEST_THREADS);
    __syncthreads();
    *count = 0;
}

VMAF_KERNEL(early_return, TestArgs, TEST_THREADS)
{
    if (args.planted && threadIdx.x == 5)
        return;
    vote(args, __syncthreads_count(threadIdx.x < 7) == 7 && __syncthreads_or(threadIdx.x == 9));
}

VMAF_KERNEL(divergent_barrier, TestArgs, TEST_THREADS)
{
    if (args.planted && threadIdx.x < 32)
        vote(args, __syncthreads_and(true));
    else
        vote(args, !__syncthreads_and(threadIdx.x != 3));
}

VMAF_KERNEL(wide_mask, TestArgs, TEST_THREADS)
{
    const bool low = threadIdx.x % 32 < 16;
    vote(args, !low || __shfl_sync(args.planted ? ~0u : 0xffff, threadIdx.x % 32, 3) == 3);
}

VMAF_KERNEL(narrow_mask, TestArgs, TEST_THREADS)
{
    const unsigned mask = threadIdx.x % 32 < 16 || args.planted ? 0xffff : 0xffff0000;
    vote(args, __ballot_sync(mask, true) == mask);
}

VMAF_KERNEL(vector_load, TestArgs, TEST_THREADS)
{
    const int4 *address = reinterpret_cast<const int4 *>(args.data + (args.planted ? 6 : 4));
#ifdef __clang__ // which does not check the alignment of a plain structure copy
    const int4 words = __ldg(address);
#else
    const int4 words = *address;
#endif
    vote(args, words.x + words.w == 0);
}

VMAF_KERNEL(store, TestArgs, 1)
{
    args.data[args.index] = 7;
}

VMAF_KERNEL(load, TestArgs, 1)
{
    args.data[0] = __ldg(args.data + args.index);
}

VMAF_KERNEL(store_shared, TestArgs, 1)
{
    tile<5>()[args.index] = 7;
}

// Marks the element of each thread of a launch in three dimensions.
VMAF_KERNEL(mark, TestArgs, TEST_THREADS)
{
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    args.data[block * blockDim.x * blockDim.y * blockDim.z + vmaf_thread_rank()]++;
}
