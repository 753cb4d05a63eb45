#include "cuda/kernel.cuh"
#include "cuda/tile.cuh"
#include "feature/ciede/ciede_cuda.h"
#include "feature/ciede/ciede_math.h"

/* The last chroma sample also covers an odd row or column left over. */
struct Clamp {
    __device__ __forceinline__ int operator()(int i, int n) const
    {
        return min(i, n - 1);
    }
};

/* The samples of a plane that cover luma columns x to x + 3 of row y, 16 bits each, first lowest.
 */
template <typename Sample>
static __device__ __forceinline__ uint64_t load_samples(const VmafCudaPlane *planes, int p, int x,
                                                        int y)
{
    const bool narrow = planes[p].w < planes[0].w, low = planes[p].h < planes[0].h;
    VmafQuad<Sample> quad[1];
    vmaf_load_quads(planes[p], x >> narrow & ~3, y >> low, 0, quad, Clamp{});
    const uint32_t left = quad->at[0] | uint32_t(quad->at[1]) << 16,
                   right = quad->at[2] | uint32_t(quad->at[3]) << 16;
    if (!narrow)
        return uint64_t(right) << 32 | left;
    const uint32_t pair = x & 4 ? right : left;
    return uint64_t(__byte_perm(pair, 0, 0x3232)) << 32 | __byte_perm(pair, 0, 0x1010);
}

static __device__ __forceinline__ CiedeLab colour_at(const uint64_t samples[3], int i, unsigned bpc)
{
    const auto sample = [&](int p) { return float(uint16_t(samples[p] >> 16 * i)); };
    return ciede_lab(ciede_rgb(sample(0), sample(1), sample(2), bpc));
}

static __device__ __forceinline__ uint64_t thread_sum(const CiedeArgs &args, int x, int y)
{
    uint64_t ref[3], dist[3], sum = 0;
#pragma unroll
    for (int p = 0; p < 3; p++) {
        if (args.bpc > 8) {
            ref[p] = load_samples<uint16_t>(args.ref, p, x, y);
            dist[p] = load_samples<uint16_t>(args.dist, p, x, y);
        } else {
            ref[p] = load_samples<uint8_t>(args.ref, p, x, y);
            dist[p] = load_samples<uint8_t>(args.dist, p, x, y);
        }
    }
    /* One pixel is several hundred instructions: unrolling would only fill their cache. */
#pragma unroll 1
    for (int i = 0; i < min(4, args.ref[0].w - x); i++) {
        const CiedeLab a = colour_at(ref, i, args.bpc), b = colour_at(dist, i, args.bpc);
        sum += __float2uint_rn(ciede_difference(a.l, b.l, ciede_chroma(a, b)));
    }
    return sum;
}

VMAF_KERNEL(ciede_sum, CiedeArgs, VMAF_WARP_SIZE *CIEDE_BLOCK_ROWS)
{
    const int x = blockIdx.x * CIEDE_BLOCK_COLUMNS + 4 * threadIdx.x,
              y = blockIdx.y * CIEDE_BLOCK_ROWS + threadIdx.y;
    const bool inside = x < args.ref[0].w && y < args.ref[0].h;
    const uint64_t sum = vmaf_block_sum(inside ? thread_sum(args, x, y) : 0);
    if (vmaf_thread_rank() == 0)
        vmaf_atomic_add(args.difference, sum);
}
