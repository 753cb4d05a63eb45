#include "cuda/kernel.cuh"
#include "cuda/squared_error.cuh"
#include "feature/psnr/psnr_cuda.h"

template <int SAMPLE_SIZE>
static __device__ __forceinline__ uint64_t thread_sse(VmafCudaPlane ref, VmafCudaPlane dist)
{
    const int column = blockIdx.x * VMAF_WARP_SIZE + threadIdx.x,
              bytes = ref.w * SAMPLE_SIZE - 16 * column;
    const int top = blockIdx.y * PSNR_BLOCK_ROWS, bottom = min(top + PSNR_BLOCK_ROWS, ref.h);
    uint64_t sum = 0;
    for (int y = top + threadIdx.y; y < bottom && bytes > 0; y += PSNR_BLOCK_WARPS) {
        const uint4 a = __ldg(static_cast<const uint4 *>(vmaf_cuda_row(ref, y)) + column);
        const uint4 b = __ldg(static_cast<const uint4 *>(vmaf_cuda_row(dist, y)) + column);
        sum += vmaf_squared_error<SAMPLE_SIZE>(a, b, bytes);
    }
    return sum;
}

VMAF_KERNEL(psnr_sse, PsnrArgs, VMAF_WARP_SIZE *PSNR_BLOCK_WARPS)
{
    const VmafCudaPlane ref = args.ref[blockIdx.z], dist = args.dist[blockIdx.z];
    /* The grid is sized for luma. */
    if (int(blockIdx.x) * PSNR_BLOCK_BYTES >= ref.w * args.sample_size ||
        int(blockIdx.y) * PSNR_BLOCK_ROWS >= ref.h)
        return;
    const uint64_t sum =
        vmaf_block_sum(args.sample_size == 1 ? thread_sse<1>(ref, dist) : thread_sse<2>(ref, dist));
    if (vmaf_thread_rank() == 0)
        vmaf_atomic_add(&args.sse[blockIdx.z], sum);
}
