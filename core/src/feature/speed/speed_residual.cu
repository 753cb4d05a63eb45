/* From pictures to SpEED's residuals. Shrinking keeps one sample in 256, so only the samples under
 * its taps are ever read or prescaled. */

#include "cuda/kernel.cuh"
#include "feature/plane/plane_math.h"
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

template <typename Sample>
static __device__ __forceinline__ void shrink(const SpeedShrinkArgs &args)
{
    const VmafCudaPlane plane = args.planes[blockIdx.z], minus = args.minus[blockIdx.z];
    const float unit = plane_sample_unit(args.bpc);
    const auto input = [&](int x, int y) {
        const auto sample = [&](VmafCudaPlane of) {
            return int(__ldg(static_cast<const Sample *>(vmaf_cuda_row(of, y)) + x));
        };
        return float(sample(plane) - (minus.data ? sample(minus) : 128 << (args.bpc - 8))) * unit;
    };
    const auto prescaled = [&](int x, int y) {
        const Resampler &r = args.prescaler;
        float sum = 0, weights = 0;
        for (int j = 0, down = y; j < r.taps; j++, down += r.y.stride) {
            for (int i = 0, across = x; i < r.taps; i++, across += r.x.stride) {
                const float weight = __ldg(r.x.weight + across) * __ldg(r.y.weight + down);
                sum += input(__ldg(r.x.index + across), __ldg(r.y.index + down)) * weight;
                weights += weight;
            }
        }
        return r.normalise ? sum / weights : sum;
    };
    const auto as_it_is = [](int, int, float value) { return value; };
    if (args.prescaler.taps)
        filter(args.filter, SPEED_SHRINK, prescaled, as_it_is);
    else
        filter(args.filter, SPEED_SHRINK, input, as_it_is);
}

VMAF_KERNEL(speed_shrink, SpeedShrinkArgs, SPEED_FILTER_THREADS)
{
    if (args.bpc > 8)
        shrink<uint16_t>(args);
    else
        shrink<uint8_t>(args);
}

VMAF_KERNEL(speed_residual, SpeedResidualArgs, SPEED_FILTER_THREADS)
{
    const int w = args.filter.from_w;
    const float *plane = args.shrunk + blockIdx.z * args.filter.from_h * w;
    const auto shrunk = [&](int x, int y) { return __ldg(plane + y * w + x); };
    filter(args.filter, 1, shrunk, [&](int x, int y, float mean) { return shrunk(x, y) - mean; });
}
