/* From pictures to SpEED's residuals. Shrinking keeps one sample in 256, so only the samples under
 * its taps are ever read or prescaled. */

#include "feature/plane/plane.cuh"
#include "feature/speed/speed_cuda.h"

/* Filters `source` down, a column to a thread, and then across, at every step-th row and column.
 * Stores finish(x, y, the result). */
template <typename Source, typename Finish>
static __device__ __forceinline__ void filter(const SpeedFilter &f, int step, Source source,
                                              Finish finish)
{
    __shared__ float columns[SPEED_FILTER_THREADS];
    const int n = f.taps.n, thread = threadIdx.x, y = blockIdx.y;
    const int per_block = SPEED_FILTER_THREADS / n, first = blockIdx.x * per_block;
    const int n_outputs = min(per_block, f.w - first);

    if (thread < n_outputs * n) {
        const int x = vmaf_mirror(step * (first + thread / n) + thread % n - n / 2, f.from_w);
        float sum = -0.0F; /* adding to it changes nothing, not even a zero's sign */
        for (int k = 0; k < n; k++)
            sum += f.taps.at[k] * source(x, vmaf_mirror(step * y + k - n / 2, f.from_h));
        columns[thread] = sum;
    }
    __syncthreads();
    if (thread < n_outputs) {
        float sum = -0.0F;
        for (int k = 0; k < n; k++)
            sum += f.taps.at[k] * columns[thread * n + k];
        f.out[(blockIdx.z * f.h + y) * f.w + first + thread] = finish(first + thread, y, sum);
    }
}

VMAF_KERNEL(speed_shrink, SpeedShrinkArgs, SPEED_FILTER_THREADS)
{
    constexpr int KINDS = PLANE_PICTURES | PLANE_DIFFERENCES;
    const PlaneSource &source = args.sources[blockIdx.z];
    const auto shrink = [&](auto sample) {
        filter(args.filter, SPEED_SHRINK, sample, [](int, int, float value) { return value; });
    };
    if (args.prescaler.taps)
        shrink([&](int x, int y) { return plane_resampled<KINDS>(source, args.prescaler, x, y); });
    else
        plane_with_reader<KINDS>(
            source, [&](auto read) { shrink([&](int x, int y) { return read(source, x, y); }); });
}

VMAF_KERNEL(speed_residual, SpeedResidualArgs, SPEED_FILTER_THREADS)
{
    const int w = args.filter.from_w;
    const float *plane = args.shrunk + blockIdx.z * args.filter.from_h * w;
    const auto shrunk = [&](int x, int y) { return __ldg(plane + y * w + x); };
    filter(args.filter, 1, shrunk, [&](int x, int y, float mean) { return shrunk(x, y) - mean; });
}
