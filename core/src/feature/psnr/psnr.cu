#include "cuda/kernel.cuh"
#include "feature/psnr/psnr_cuda.h"

/* The squared error of the first `bytes` bytes of a word; any count is allowed. */
template <int SAMPLE_SIZE>
static __device__ __forceinline__ uint64_t word_sse(uint32_t a, uint32_t b, int bytes)
{
    const uint32_t mask = bytes >= 4 ? ~0U : bytes <= 0 ? 0 : (1U << 8 * bytes) - 1;
    a &= mask;
    b &= mask;
    if (SAMPLE_SIZE == 1)
        return __dp4a(a, a, __dp4a(b, b, 0U)) - 2 * __dp4a(a, b, 0U);
    const uint32_t low = abs(int(a & 0xffff) - int(b & 0xffff)),
                   high = abs(int(a >> 16) - int(b >> 16));
    return uint64_t(low) * low + uint64_t(high) * high;
}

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
        sum += word_sse<SAMPLE_SIZE>(a.x, b.x, bytes) + word_sse<SAMPLE_SIZE>(a.y, b.y, bytes - 4) +
               word_sse<SAMPLE_SIZE>(a.z, b.z, bytes - 8) +
               word_sse<SAMPLE_SIZE>(a.w, b.w, bytes - 12);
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
