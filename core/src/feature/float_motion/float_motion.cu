#include "cuda/total.cuh"
#include "feature/float_motion/float_motion_cuda.h"
#include "feature/float_motion/float_motion_math.h"
#include "feature/plane/plane.cuh"

constexpr int ROWS = FLOAT_MOTION_TILE_ROWS, TAPS = FLOAT_MOTION_TAPS;
using Lines = PlaneLines<ROWS>;

static __device__ __forceinline__ void filter_column(const FloatMotionArgs &args, int x, int top,
                                                     Lines &lines)
{
    float differences[1][ROWS + TAPS - 1], column[ROWS] = {};
    plane_load_columns<PLANE_DIFFERENCES>(&args.differences[blockIdx.z], x, top - TAPS / 2,
                                          differences);
#pragma unroll
    for (int j = 0; j < ROWS + TAPS - 1; j++)
        PlaneFilter<TAPS>{args.taps}.add<1>(j, differences[0][j], column);
    lines.set(0, column);
}

/* Subtracts, filters and sums. */
VMAF_KERNEL(float_motion_full, FloatMotionArgs, PLANE_TILE_THREADS)
{
    __shared__ Lines lines;
    const VmafCudaPlane size = args.differences[blockIdx.z].plane;
    const VmafCudaPlane filtered = args.filtered[blockIdx.z].plane;
    const int margin = plane_tile_margin(TAPS), columns = plane_tile_columns(TAPS);
    const int left = blockIdx.x * columns, top = blockIdx.y * ROWS;
    if (left >= size.w || top >= size.h) /* the grid is sized for luma */
        return;
    filter_column(args, left - margin + int(threadIdx.x), top, lines);
    __syncthreads();

    int64_t sum = 0;
#pragma unroll
    for (int first = 0; first < ROWS; first += PLANE_RUN_ROWS) {
        const int x = left + Lines::run_column(), y = top + first + Lines::run_row();
        if (Lines::run_column() >= columns || x >= size.w || y >= size.h)
            break;
        float run[PLANE_RUN] = {};
        lines.filter_run(PlaneFilter<TAPS>{args.taps}, margin, first, run);
        if (filtered.data)
            plane_store_run(filtered, x, y, run);
#pragma unroll
        for (int i = 0; i < PLANE_RUN; i++)
            sum += x + i < size.w ? float_motion_term(run[i]) : 0;
    }
    vmaf_add_to_total(&args.sums->full[blockIdx.z], sum);
}

VMAF_KERNEL(float_motion_half, FloatMotionArgs, VMAF_WARP_SIZE *PLANE_RESAMPLE_WARPS)
{
    const Resampler &halver = args.halvers[blockIdx.z];
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int64_t term = 0;
    if (x < halver.x.n && y < halver.y.n)
        term = float_motion_term(
            plane_resampled<PLANE_FLOATS>(args.filtered[blockIdx.z], halver, x, y));
    vmaf_add_to_total(&args.sums->half[blockIdx.z], term);
}
