/* From luma to the codes of CAMBI's five scales. */

#include "cuda/kernel.cuh"
#include "feature/cambi/cambi_cuda.h"

constexpr int MARK_ROWS = CAMBI_MARK_SIDE + CAMBI_MARK_HALO;

static __device__ __forceinline__ int clamp_index(int i, int n)
{
    return max(min(i, n - 1), 0);
}

static __device__ __forceinline__ uint16_t *code_row(VmafCudaPlane plane, int y)
{
    return static_cast<uint16_t *>(vmaf_cuda_row(plane, y));
}

static __device__ __forceinline__ int right_neighbour(int value)
{
    return __shfl_down_sync(VMAF_ALL_LANES, value, 1);
}

/* Column x from row `top` down, resampled and at 10 bits. Repeating the edges makes a missing
 * neighbour equal, and leaves it out of a mean. */
template <typename Sample>
static __device__ __forceinline__ void load_column(const CambiMarkArgs &args, int x, int top,
                                                   int codes[MARK_ROWS])
{
    x = clamp_index(x, args.w);
    if (args.columns)
        x = __ldg(args.columns + x);
#pragma unroll
    for (int i = 0; i < MARK_ROWS; i++) {
        const int y = clamp_index(top + i, args.h);
        const void *row = vmaf_cuda_row(args.luma, args.rows ? __ldg(args.rows + y) : y);
        codes[i] = cambi_to_10_bits(__ldg(static_cast<const Sample *>(row) + x), args.bpc);
    }
}

/* Leaves the last row and the last lane invalid. */
static __device__ __forceinline__ void smooth(int codes[MARK_ROWS])
{
#pragma unroll
    for (int i = 0; i + 1 < MARK_ROWS; i++) {
        const int pair = codes[i] + codes[i + 1];
        codes[i] = (pair + right_neighbour(pair)) >> 2;
    }
}

/* A lane keeps a column in registers, and a vote gives it the levelness of its neighbours. */
VMAF_KERNEL(cambi_mark, CambiMarkArgs, VMAF_WARP_SIZE *CAMBI_BLOCK_WARPS)
{
    constexpr int R = CAMBI_MASK_RADIUS, SIDE = 2 * R + 1;
    const int lane = threadIdx.x, x = int(blockIdx.x) * CAMBI_MARK_SIDE + lane - R;
    const int top = int(blockIdx.y * CAMBI_BLOCK_WARPS + threadIdx.y) * CAMBI_MARK_SIDE - R;
    if (top + R >= args.h)
        return;
    int codes[MARK_ROWS];
    if (args.bpc > 8)
        load_column<uint16_t>(args, x, top, codes);
    else
        load_column<uint8_t>(args, x, top, codes);
    if (args.dithered)
        smooth(codes);

    const bool inside = x >= 0 && x < args.w;
    const bool stores = inside && lane >= R && lane < R + CAMBI_MARK_SIDE && !(x & args.halved);
    const unsigned neighbours = ((1U << SIDE) - 1) << max(lane - R, 0);
    int level_in_row[MARK_ROWS], n_level = 0;
#pragma unroll
    for (int i = 0; i < CAMBI_MARK_SIDE + 2 * R; i++) {
        const bool level = codes[i] == right_neighbour(codes[i]) && codes[i] == codes[i + 1] &&
                           inside && top + i >= 0 && top + i < args.h;
        level_in_row[i] = __popc(__ballot_sync(VMAF_ALL_LANES, level) & neighbours);
        n_level += level_in_row[i];
        if (i < 2 * R)
            continue;
        const int y = top + i - R;
        if (stores && y < args.h && !(y & args.halved))
            code_row(args.codes, y >> args.halved)[x >> args.halved] =
                codes[i - R] | (n_level > args.flat_threshold ? 0 : CAMBI_ROUGH);
        n_level -= level_in_row[i - 2 * R];
    }
}

VMAF_KERNEL(cambi_filter, CambiFilterArgs, VMAF_WARP_SIZE *CAMBI_BLOCK_WARPS)
{
    const int w = args.out.w, h = args.out.h, x = blockIdx.x * VMAF_WARP_SIZE + threadIdx.x;
    const int top = (blockIdx.y * CAMBI_BLOCK_WARPS + threadIdx.y) * CAMBI_FILTER_ROWS;
    if (x >= w || top >= h)
        return;
    /* The first and last column are their own neighbours, which leaves them as they are. */
    const int reach = x > 0 && x < w - 1 ? args.step : 0;
    int centre[CAMBI_FILTER_ROWS + 2], across[CAMBI_FILTER_ROWS + 2];
#pragma unroll
    for (int i = 0; i < CAMBI_FILTER_ROWS + 2; i++) {
        const int row = clamp_index(top + i - 1, h) * args.step, column = x * args.step;
        const uint16_t *at = code_row(args.in, row) + column;
        centre[i] = __ldg(at);
        across[i] = cambi_mode(__ldg(at - reach), centre[i], __ldg(at + reach));
    }
#pragma unroll
    for (int i = 0; i < CAMBI_FILTER_ROWS; i++) {
        const int y = top + i, mode = cambi_mode(across[i], across[i + 1], across[i + 2]);
        if (y < h)
            code_row(args.out, y)[x] = y > 0 && y < h - 1 ? mode : centre[i + 1];
    }
}
