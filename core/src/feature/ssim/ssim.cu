/* One level in one kernel: the blurred moments, the sums of their terms, and the next level. */

#include "cuda/total.cuh"
#include "feature/plane/plane.cuh"
#include "feature/ssim/ssim_cuda.h"

constexpr int THREADS = VMAF_WARP_SIZE * SSIM_BLOCK_WARPS;
constexpr int ROWS = SSIM_TILE_ROWS, HEIGHT = ROWS + SSIM_HALO, REACH = SSIM_HALO / 2;
constexpr int LOW_PASS_START = REACH - SSIM_LOW_PASS / 2; /* within a window */
static_assert(ROWS % 2 == 0 && SSIM_TILE_COLUMNS % 2 == 0, "tiles start on samples that are kept");

/* After the vertical filters. */
struct alignas(16) Tile {
    float blurred[SSIM_MOMENTS][ROWS][THREADS];
    float smoothed[2][ROWS / 2][THREADS];
};

/* Beyond one reflection it reads somewhere harmless, which is never used. */
static __device__ __forceinline__ int fold(int i, int n)
{
    return max(ssim_mirror(i, n), 0);
}

template <typename Sample>
static __device__ __forceinline__ int box_sum(VmafCudaPlane plane, int left, int top, int size)
{
    int sum = 0;
    for (int y = top; y < top + size; y++) {
        const auto *row = static_cast<const Sample *>(vmaf_cuda_row(plane, fold(y, plane.h)));
        for (int x = left; x < left + size; x++)
            sum += row[fold(x, plane.w)];
    }
    return sum;
}

VMAF_KERNEL(ssim_reduce, SsimReduceArgs, THREADS)
{
    const VmafCudaPlane picture = args.pictures[blockIdx.z], out = args.reduced[blockIdx.z];
    const int x = blockIdx.x * VMAF_WARP_SIZE + threadIdx.x;
    const int y = blockIdx.y * SSIM_BLOCK_WARPS + threadIdx.y;
    if (x >= out.w || y >= out.h)
        return;
    const int f = args.factor, left = f * x - f / 2, top = f * y - f / 2;
    const int sum = args.bpc > 8 ? box_sum<uint16_t>(picture, left, top, f)
                                 : box_sum<uint8_t>(picture, left, top, f);
    static_cast<float *>(vmaf_cuda_row(out, y))[x] = float(sum) * args.gain;
}

template <typename Sample>
static __device__ __forceinline__ void load_column(const SsimLevelArgs &args, int left, int top,
                                                   float (&column)[2][HEIGHT])
{
    const int x = fold(left - REACH + int(vmaf_thread_rank()), args.inputs[0].w);
#pragma unroll
    for (int row = 0; row < HEIGHT; row++) {
        const int y = fold(top - REACH + row, args.inputs[0].h);
#pragma unroll
        for (int p = 0; p < 2; p++) {
            const float value = plane_sample<Sample>(args.inputs[p], x, y);
            column[p][row] = sizeof(Sample) == sizeof(float) ? value : value * args.gain;
        }
    }
}

static __device__ __forceinline__ void blur_down(const float (&column)[2][HEIGHT], Tile &tile)
{
    float moments[SSIM_MOMENTS * HEIGHT];
#pragma unroll
    for (int row = 0; row < HEIGHT; row++)
        ssim_set_moments(column[0][row], column[1][row], moments + row, HEIGHT);
#pragma unroll
    for (int m = 0; m < SSIM_MOMENTS; m++) {
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            tile.blurred[m][row][vmaf_thread_rank()] = ssim_blur(&moments[m * HEIGHT + row]);
    }
}

static __device__ __forceinline__ void smooth_down(const float (&column)[2][HEIGHT], Tile &tile)
{
#pragma unroll
    for (int row = 0; row < ROWS / 2; row++) {
#pragma unroll
        for (int p = 0; p < 2; p++)
            tile.smoothed[p][row][vmaf_thread_rank()] =
                ssim_smooth(&column[p][2 * row + LOW_PASS_START]);
    }
}

/* Each half of the block writes one picture's next level. */
static __device__ __forceinline__ void smooth_across(const SsimLevelArgs &args, const Tile &tile,
                                                     int left, int top)
{
    const int p = vmaf_thread_rank() / (THREADS / 2), column = vmaf_thread_rank() % (THREADS / 2);
    const VmafCudaPlane out = args.halves[p];
    const int x = left / 2 + column;
    if (column >= SSIM_TILE_COLUMNS / 2 || x >= out.w)
        return;
    for (int row = 0; row < ROWS / 2 && top / 2 + row < out.h; row++)
        static_cast<float *>(vmaf_cuda_row(out, top / 2 + row))[x] =
            ssim_smooth(&tile.smoothed[p][row][2 * column + LOW_PASS_START]);
}

/* One moment of the four windows that start at `blurred`. */
static __device__ __forceinline__ void blur_across(const float *blurred, int moment,
                                                   float (&windows)[4][SSIM_MOMENTS])
{
    float values[16];
#pragma unroll
    for (int i = 0; i < 16; i += 4) {
        const auto quad = *reinterpret_cast<const VmafQuad<float> *>(blurred + i);
        for (int k = 0; k < 4; k++)
            values[i + k] = quad.at[k];
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        windows[i][moment] = ssim_blur(values + i);
}

/* A warp takes a row at a time. Only windows that lie inside the plane count. */
static __device__ __forceinline__ void compare(const SsimLevelArgs &args, const Tile &tile,
                                               int left, int top, int64_t deficits[SSIM_TERMS])
{
    const int column = 4 * threadIdx.x;
    for (int row = threadIdx.y; row < ROWS && column < SSIM_TILE_COLUMNS; row += SSIM_BLOCK_WARPS) {
        if (top + row < REACH || top + row >= args.inputs[0].h - REACH)
            continue;
        float windows[4][SSIM_MOMENTS];
#pragma unroll
        for (int m = 0; m < SSIM_MOMENTS; m++)
            blur_across(&tile.blurred[m][row][column], m, windows);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const int x = left + column + i;
            if (x >= REACH && x < args.inputs[0].w - REACH)
                ssim_add_deficits(windows[i], args.terms, deficits);
        }
    }
}

VMAF_KERNEL(ssim_level, SsimLevelArgs, THREADS)
{
    __shared__ Tile tile;
    const int left = blockIdx.x * SSIM_TILE_COLUMNS, top = blockIdx.y * ROWS;
    float column[2][HEIGHT];
    if (!args.bpc)
        load_column<float>(args, left, top, column);
    else if (args.bpc > 8)
        load_column<uint16_t>(args, left, top, column);
    else
        load_column<uint8_t>(args, left, top, column);
    if (args.halves[0].data)
        smooth_down(column, tile);
    blur_down(column, tile);
    __syncthreads();

    if (args.halves[0].data)
        smooth_across(args, tile, left, top);
    int64_t deficits[SSIM_TERMS] = {};
    compare(args, tile, left, top, deficits);
#pragma unroll
    for (int t = 0; t < SSIM_TERMS; t++) {
        if (args.terms >> t & 1)
            vmaf_add_to_total(&args.deficits[t], deficits[t]);
    }
}
