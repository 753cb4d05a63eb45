#include "cuda/tile.cuh"
#include "cuda/total.cuh"
#include "feature/moment/moment_cuda.h"

template <typename Sample>
static __device__ __forceinline__ void add_tile(VmafCudaPlane plane, PlaneMoments *moments)
{
    const int x = blockIdx.x * MOMENT_TILE_COLUMNS + 4 * threadIdx.x;
    uint32_t sum = 0; /* a tile has 2^13 samples */
    uint64_t squares = 0;
#pragma unroll
    for (int row = 0; row < MOMENT_TILE_ROWS; row += MOMENT_BLOCK_WARPS) {
        const int y = blockIdx.y * MOMENT_TILE_ROWS + row + threadIdx.y;
        VmafQuad<Sample> quad = {};
        if (x < plane.w && y < plane.h)
            quad = static_cast<const VmafQuad<Sample> *>(vmaf_cuda_row(plane, y))[x / 4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const uint32_t sample = x + i < plane.w ? quad.at[i] : 0;
            sum += sample;
            squares += uint64_t(sample) * sample;
        }
    }
    vmaf_add_to_total(&moments->sum, sum);
    vmaf_add_to_total(&moments->squares, squares);
}

VMAF_KERNEL(moment_sums, MomentArgs, VMAF_WARP_SIZE *MOMENT_BLOCK_WARPS)
{
    if (args.bpc > 8)
        add_tile<uint16_t>(args.planes[blockIdx.z], args.moments[blockIdx.z]);
    else
        add_tile<uint8_t>(args.planes[blockIdx.z], args.moments[blockIdx.z]);
}
