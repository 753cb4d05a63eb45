/* The last step of a reduction: a block's share of a frame's sum. */
#ifndef VMAF_CUDA_TOTAL_CUH
#define VMAF_CUDA_TOTAL_CUH

#include "cuda/kernel.cuh"

/* Adds every thread's `value` to a 64-bit integer, with one atomic. As for vmaf_block_sum(), the
 * whole block calls it, and T holds the block's sum. */
template <typename Total, typename T>
static __device__ __forceinline__ void vmaf_add_to_total(Total *total, T value)
{
    value = vmaf_block_sum(value);
    if (vmaf_thread_rank() == 0)
        vmaf_atomic_add(total, value);
}

#endif
