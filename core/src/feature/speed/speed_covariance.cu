/* The covariance of a residual's patches. Rounding decides whether a plane has a score, so each
 * entry is summed in the CPU's order, by one thread. A warp has the 5x5 entries that relate one row
 * of a patch to another, and no other warp competes for its multiprocessor's double precision. */

#include "cuda/kernel.cuh"
#include "feature/speed/speed_cuda.h"

constexpr int LANE_SAMPLES = 4, SPAN = LANE_SAMPLES * VMAF_WARP_SIZE;
constexpr int SPAN_PATCHES = SPAN - SPEED_SIDE + 1;

/* The two samples of a patch whose covariance a lane finds. */
struct Entry {
    int row[2], column[2];
};

/* Calls add() with the entry's samples of each patch, in raster order. The warp stages a span of
 * two rows as T, and the next span is on its way while it adds. */
template <typename T, typename Add>
static __device__ __forceinline__ void for_each_patch(const SpeedFitArgs &args, const Entry &entry,
                                                      Add add)
{
    __shared__ T staged[2][SPAN];
    const int w = args.w, across = w - SPEED_SIDE + 1, down = args.h - SPEED_SIDE + 1;
    const float *residual = args.residuals + blockIdx.z * args.h * w;
    float next[2 * LANE_SAMPLES];
    const auto load = [&](int x, int y) {
#pragma unroll
        for (int i = 0; i < 2 * LANE_SAMPLES; i++)
            next[i] = __ldg(residual + (y + entry.row[i % 2]) * w +
                            min(x + int(i / 2 * VMAF_WARP_SIZE + threadIdx.x), w - 1));
    };

    load(0, 0);
    for (int x = 0, y = 0; y < down;) {
#pragma unroll
        for (int i = 0; i < 2 * LANE_SAMPLES; i++)
            staged[i % 2][i / 2 * VMAF_WARP_SIZE + threadIdx.x] = next[i];
        __syncwarp();
        const int n = min(across - x, SPAN_PATCHES);
        x = x + n < across ? x + n : 0;
        y += !x;
        load(x, min(y, down - 1));
#pragma unroll 8
        for (int p = 0; p < n; p++)
            add(staged[0][p + entry.column[0]], staged[1][p + entry.column[1]]);
        __syncwarp();
    }
}

VMAF_KERNEL(speed_covariance, SpeedFitArgs, VMAF_WARP_SIZE)
{
    int lower = 0, upper = blockIdx.x;
    while (upper > lower)
        upper -= ++lower;
    const int lane = threadIdx.x % SPEED_AREA;
    const Entry entry = {{lower, upper}, {lane / SPEED_SIDE, lane % SPEED_SIDE}};
    const int n = (args.w - SPEED_SIDE + 1) * (args.h - SPEED_SIDE + 1);

    float total_a = 0, total_b = 0;
    for_each_patch<float>(args, entry, [&](float a, float b) { total_a += a, total_b += b; });
    const double mean_a = total_a / float(n), mean_b = total_b / float(n);
    double sum = 0;
    for_each_patch<double>(args, entry,
                           [&](double a, double b) { sum += (a - mean_a) * (b - mean_b); });

    const int a = SPEED_SIDE * lower + entry.column[0], b = SPEED_SIDE * upper + entry.column[1];
    if (threadIdx.x < SPEED_AREA && b <= a)
        args.covariances[blockIdx.z][a][b] = args.covariances[blockIdx.z][b][a] = float(sum / n);
}
