#include "cuda/kernel.cuh"
#include "cuda/squared_error.cuh"
#include "feature/worst_block/worst_block_cuda.h"

constexpr int ROW_STEP = VMAF_WARP_SIZE / WORST_BLOCK_WARP_LOADS;

/* The squared error of load number `load` in every ROW_STEP-th row of a block. Places outside the
 * plane read inside it and count no bytes, so that no branch lies between the loads. */
template <int SAMPLE_SIZE>
static __device__ __forceinline__ uint64_t thread_sse(VmafCudaPlane ref, VmafCudaPlane dist,
                                                      int load, int first_row)
{
    const int bytes = ref.w * SAMPLE_SIZE - 16 * load, at = bytes > 0 ? load : 0;
    uint64_t sum = 0;
#pragma unroll
    for (int k = 0; k < WORST_BLOCK_SIDE; k += ROW_STEP) {
        const int y = min(first_row + k, ref.h - 1);
        const uint4 a = __ldg(static_cast<const uint4 *>(vmaf_cuda_row(ref, y)) + at);
        const uint4 b = __ldg(static_cast<const uint4 *>(vmaf_cuda_row(dist, y)) + at);
        const uint64_t sse = vmaf_squared_error<SAMPLE_SIZE>(a, b, bytes);
        sum += first_row + k < ref.h ? sse : 0;
    }
    return sum;
}

VMAF_KERNEL(worst_block_search, WorstBlockArgs, VMAF_WARP_SIZE *WORST_BLOCK_WARPS)
{
    const int lane = threadIdx.x, warp = blockIdx.x * WORST_BLOCK_WARPS + threadIdx.y;
    const int load = warp * WORST_BLOCK_WARP_LOADS + lane % WORST_BLOCK_WARP_LOADS;
    const int first_row = blockIdx.y * WORST_BLOCK_SIDE + lane / WORST_BLOCK_WARP_LOADS;
    const bool wide = args.sample_size == 2;

    uint64_t sse = wide ? thread_sse<2>(args.ref, args.dist, load, first_row)
                        : thread_sse<1>(args.ref, args.dist, load, first_row);
    for (unsigned distance = WORST_BLOCK_WARP_LOADS; distance < VMAF_WARP_SIZE; distance *= 2)
        sse += __shfl_xor_sync(VMAF_ALL_LANES, sse, distance);
    if (wide) /* a block is then two loads across */
        sse += __shfl_xor_sync(VMAF_ALL_LANES, sse, 1);

    /* A block outside the plane has no error, and so loses to the first. */
    unsigned long long key = worst_block_key(sse, load >> wide, blockIdx.y);
    for (int distance = 1; distance < WORST_BLOCK_WARP_LOADS; distance *= 2)
        key = max(key, __shfl_xor_sync(VMAF_ALL_LANES, key, distance));
    if (lane == 0)
        atomicMax(reinterpret_cast<unsigned long long *>(args.worst), key);
}
