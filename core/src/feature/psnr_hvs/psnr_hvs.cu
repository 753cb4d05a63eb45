/* The errors of all blocks, and then their running sum in single precision, bit for bit.
 *
 * Between two powers of two that sum is integer arithmetic on HvsStep, which is associative. So
 * each group works out its step for the exponents that the sum is likely to have when it gets
 * there, and one warp chains those. It looks inside a group only where the exponent changes or was
 * not foreseen: a poor estimate costs time, never exactness. */

#include "cuda/kernel.cuh"
#include "cuda/tile.cuh"
#include "feature/psnr_hvs/psnr_hvs_cuda.h"

constexpr int LANES = VMAF_WARP_SIZE, THREADS = LANES * HVS_BLOCK_WARPS;
constexpr int FRACTION_BITS = 23;
constexpr uint32_t TOO_FAR = 1 << FRACTION_BITS; /* a step that changes any sum's exponent */
static_assert(HVS_GROUP_BLOCKS == LANES, "a lane has one block");

using Block = float[HVS_AREA];

template <typename Sample>
static __device__ __forceinline__ void load_samples(VmafCudaPlane plane, int x, int y,
                                                    int (&samples)[HVS_AREA])
{
#pragma unroll
    for (int i = 0; i < HVS_AREA; i++) {
        const auto *row = static_cast<const Sample *>(vmaf_cuda_row(plane, y + i / HVS_SIDE)) + x;
        samples[i] = hvs_sample(row[i % HVS_SIDE]);
    }
}

/* Sets the differences of a block's coefficients, and returns its mask. */
static __device__ __forceinline__ float analyse(const HvsArgs &args, int block,
                                                int (&gaps)[HVS_AREA])
{
    const HvsPlane &plane = args.planes[blockIdx.y];
    const int x = block % plane.columns * HVS_STEP, y = block / plane.columns * HVS_STEP;
    float mask = 0;
#pragma unroll
    for (int p = 0; p < 2; p++) {
        int values[HVS_AREA];
        if (args.bpc > 8)
            load_samples<uint16_t>(plane.pictures[p], x, y, values);
        else
            load_samples<uint8_t>(plane.pictures[p], x, y, values);
        mask = fmaxf(mask, hvs_analyse(values, &args.weights[blockIdx.y]));
#pragma unroll
        for (int i = 0; i < HVS_AREA; i++)
            gaps[i] = p ? gaps[i] - values[i] : values[i];
    }
    return mask;
}

static __device__ __forceinline__ VmafQuad<float> &quad_of(const HvsPlane &plane, int group, int i)
{
    return *reinterpret_cast<VmafQuad<float> *>(plane.errors[group].quads[i / 4][threadIdx.x]);
}

VMAF_KERNEL(psnr_hvs_errors, HvsArgs, THREADS)
{
    const HvsPlane &plane = args.planes[blockIdx.y];
    const int group = blockIdx.x * HVS_BLOCK_WARPS + threadIdx.y;
    if (group >= plane.n_groups)
        return;
    const int block = group * LANES + threadIdx.x;
    int gaps[HVS_AREA] = {}; /* past the last block, errors are 0 */
    const float mask = block < plane.n_blocks ? analyse(args, block, gaps) : 0;

    float total = 0;
#pragma unroll
    for (int i = 0; i < HVS_AREA; i += 4) {
        VmafQuad<float> quad;
#pragma unroll
        for (int k = 0; k < 4; k++) {
            quad.at[k] = hvs_error(gaps[i + k], 0, mask, &args.weights[blockIdx.y], i + k);
            total += quad.at[k];
        }
        quad_of(plane, group, i) = quad;
    }
    total = vmaf_warp_sum(total);
    if (threadIdx.x == 0)
        plane.totals[group] = total;
}

static __device__ __forceinline__ void load_errors(const HvsPlane &plane, int group, Block &errors)
{
#pragma unroll
    for (int i = 0; i < HVS_AREA; i += 4) {
        const VmafQuad<float> quad = quad_of(plane, group, i);
        for (int k = 0; k < 4; k++)
            errors[i + k] = quad.at[k];
    }
}

/* From here on, a sum is held as the bits of its float, which grow with it. */
static __device__ __forceinline__ uint32_t add_in_order(uint32_t sum, const Block &errors)
{
    float value = __uint_as_float(sum);
#pragma unroll
    for (int i = 0; i < HVS_AREA; i++)
        value += errors[i];
    return __float_as_uint(value);
}

/* Tries the two smallest sums with this exponent. If one outgrows it, so do all larger ones. */
static __device__ __forceinline__ HvsStep step_of(const Block &errors, uint32_t exponent)
{
    const uint32_t even = exponent << FRACTION_BITS, odd = even + 1;
    return {min(add_in_order(even, errors) - even, TOO_FAR),
            min(add_in_order(odd, errors) - odd, TOO_FAR)};
}

static __device__ __forceinline__ uint32_t take(HvsStep step, uint32_t sum)
{
    return sum + (sum & 1 ? step.if_odd : step.if_even);
}

/* The steps of all lanes up to this one, as one. */
static __device__ __forceinline__ HvsStep scan(HvsStep step)
{
#pragma unroll
    for (unsigned distance = 1; distance < VMAF_WARP_SIZE; distance *= 2) {
        const uint32_t if_even = __shfl_up_sync(VMAF_ALL_LANES, step.if_even, distance);
        const uint32_t if_odd = __shfl_up_sync(VMAF_ALL_LANES, step.if_odd, distance);
        if (threadIdx.x >= distance)
            step = {take(step, if_even), take(step, 1 + if_odd) - 1};
    }
    return {min(step.if_even, TOO_FAR), min(step.if_odd, TOO_FAR)};
}

VMAF_KERNEL(psnr_hvs_forecast, HvsArgs, THREADS)
{
    const HvsPlane &plane = args.planes[blockIdx.y];
    const int group = blockIdx.x * HVS_BLOCK_WARPS + threadIdx.y;
    if (group >= plane.n_groups)
        return;
    Block errors;
    load_errors(plane, group, errors);
    float estimate = 0;
    for (int earlier = threadIdx.x; earlier < group; earlier += LANES)
        estimate += plane.totals[earlier];

    /* The running sum tends to lose small errors. This covers 0.54 to 1.06 times the estimate. */
    const uint32_t most = __float_as_uint(1.0625F * vmaf_warp_sum(estimate));
    const uint32_t exponent = max(most >> FRACTION_BITS, 1U) - 1;
    const HvsForecast forecast = {
        exponent, {scan(step_of(errors, exponent)), scan(step_of(errors, exponent + 1))}};
    if (threadIdx.x == LANES - 1)
        plane.forecasts[group] = forecast;
}

/*
 * Moves `sum` over one run of errors from each lane, in order. `step_for(exponent)` is the calling
 * lane's step. Where that does not do, the whole warp calls `add_run(sum, lane)` for the new sum.
 */
template <typename StepFor, typename AddRun>
static __device__ __forceinline__ uint32_t add_lanes(uint32_t sum, StepFor step_for, AddRun add_run)
{
    for (int first = 0; first < LANES;) {
        const uint32_t exponent = sum >> FRACTION_BITS;
        const uint32_t after =
            take(scan(int(threadIdx.x) >= first ? step_for(exponent) : HvsStep{}), sum);
        /* Sums only grow, so the lanes that keep the exponent come first. */
        const int kept = __popc(__ballot_sync(VMAF_ALL_LANES, after >> FRACTION_BITS == exponent));
        if (kept)
            sum = __shfl_sync(VMAF_ALL_LANES, after, kept - 1);
        if (kept < LANES)
            sum = add_run(sum, kept);
        first = kept + 1;
    }
    return sum;
}

static __device__ __forceinline__ uint32_t add_group(uint32_t sum, const HvsPlane &plane, int group)
{
    Block errors;
    load_errors(plane, group, errors);
    return add_lanes(
        sum, [&](uint32_t exponent) { return step_of(errors, exponent); },
        [&](uint32_t start, int lane) {
            return __shfl_sync(VMAF_ALL_LANES, add_in_order(start, errors), lane);
        });
}

static __device__ __forceinline__ HvsStep foreseen_step(HvsForecast forecast, uint32_t exponent)
{
    if (exponent == forecast.exponent)
        return forecast.steps[0];
    return exponent == forecast.exponent + 1 ? forecast.steps[1] : HvsStep{TOO_FAR, TOO_FAR};
}

VMAF_KERNEL(psnr_hvs_sum, HvsArgs, LANES)
{
    const HvsPlane &plane = args.planes[blockIdx.y];
    uint32_t sum = 0;
    for (int first = 0; first < plane.n_groups; first += LANES) {
        const int group = first + threadIdx.x;
        const HvsForecast forecast = plane.forecasts[min(group, plane.n_groups - 1)];
        sum = add_lanes(
            sum,
            [&](uint32_t exponent) {
                return group < plane.n_groups ? foreseen_step(forecast, exponent) : HvsStep{};
            },
            [&](uint32_t start, int lane) { return add_group(start, plane, first + lane); });
    }
    if (threadIdx.x == 0)
        args.sums->error[blockIdx.y] = __uint_as_float(sum);
}
