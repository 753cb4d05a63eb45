/* The exact total of each scale's largest banding values, by radix selection. No value is negative,
 * so their bits are ordered as they are. */

#include "cuda/kernel.cuh"
#include "feature/cambi/cambi_cuda.h"

constexpr unsigned BINS = 1 << CAMBI_DIGIT_BITS, THREAD_BINS = BINS / CAMBI_POOL_THREADS;

/* Counts the next digit of the block's values that start with `prefix`. With the last digit, also
 * returns the thread's total of those that start with more. */
static __device__ __forceinline__ CambiTotal count_digits(const float *values, unsigned n_values,
                                                          unsigned prefix, int digit,
                                                          uint32_t *scale_histogram)
{
    __shared__ unsigned histogram[BINS];
    for (unsigned bin = threadIdx.x; bin < BINS; bin += CAMBI_POOL_THREADS)
        histogram[bin] = 0;
    __syncthreads();

    CambiTotal total = {};
    const unsigned begin = blockIdx.x * CAMBI_POOL_VALUES,
                   end = min(begin + CAMBI_POOL_VALUES, n_values);
    for (unsigned i = begin + 4 * threadIdx.x; i < end; i += 4 * CAMBI_POOL_THREADS) {
        const float4 loaded = __ldg(reinterpret_cast<const float4 *>(values + i));
        const float quad[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
        for (unsigned j = 0; j < 4; j++) {
            const unsigned digits = __float_as_uint(quad[j]) >> digit * CAMBI_DIGIT_BITS;
            if (i + j < end && digits / BINS == prefix)
                atomicAdd(&histogram[digits % BINS], 1U);
            if (i + j < end && digits / BINS > prefix && digit == 0)
                cambi_total_add(&total, quad[j], 1);
        }
    }
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < BINS; bin += CAMBI_POOL_THREADS) {
        if (histogram[bin])
            atomicAdd(&scale_histogram[bin], histogram[bin]);
    }
    return total;
}

/* True in all threads of the last block to get here, which then sees the others' atomics. */
static __device__ __forceinline__ bool is_last_block(CambiSelection *selection, unsigned n_blocks)
{
    __threadfence();
    __syncthreads();
    /* The count wraps to 0, ready for the next digit. */
    const bool last =
        threadIdx.x == 0 && atomicInc(&selection->n_blocks_done, n_blocks - 1) == n_blocks - 1;
    __threadfence();
    return __syncthreads_or(last);
}

/* The sum of `value` over the block's earlier threads. */
static __device__ __forceinline__ unsigned sum_before(unsigned value)
{
    __shared__ unsigned warp_sums[CAMBI_POOL_THREADS / VMAF_WARP_SIZE];
    const unsigned lane = threadIdx.x % VMAF_WARP_SIZE, warp = threadIdx.x / VMAF_WARP_SIZE;
    unsigned sum = value;
    for (unsigned distance = 1; distance < VMAF_WARP_SIZE; distance *= 2) {
        const unsigned earlier = __shfl_up_sync(VMAF_ALL_LANES, sum, distance);
        sum += lane >= distance ? earlier : 0;
    }
    if (lane == VMAF_WARP_SIZE - 1)
        warp_sums[warp] = sum;
    __syncthreads();
    for (unsigned i = 0; i < warp; i++)
        sum += warp_sums[i];
    return sum - value;
}

/* Empties the histogram from the top, and appends the digit at which `n_pooled` values are reached.
 * A bin of the last digit is a single value, so its share goes straight into `total`. */
static __device__ __forceinline__ void choose_digit(CambiSelection *selection, unsigned n_pooled,
                                                    unsigned prefix, int digit, CambiTotal *total)
{
    const unsigned highest = BINS - 1 - threadIdx.x * THREAD_BINS;
    unsigned counts[THREAD_BINS], sum = 0, n_above = selection->n_above;
#pragma unroll
    for (unsigned i = 0; i < THREAD_BINS; i++)
        sum += counts[i] = atomicExch(&selection->histogram[highest - i], 0U);
    n_above += sum_before(sum);
#pragma unroll
    for (unsigned i = 0; i < THREAD_BINS; i++) {
        const unsigned digits = prefix * BINS + highest - i;
        if (n_above < n_pooled && digit == 0) {
            cambi_total_add(total, __uint_as_float(digits), min(counts[i], n_pooled - n_above));
        } else if (n_above < n_pooled && n_above + counts[i] >= n_pooled) {
            selection->prefix = digits;
            selection->n_above = n_above;
        }
        n_above += counts[i];
    }
}

VMAF_KERNEL(cambi_pool, CambiPoolArgs, CAMBI_POOL_THREADS)
{
    const CambiCudaScale &scale = args.scales[blockIdx.y];
    CambiSelection *selection = &args.selections[blockIdx.y];
    const unsigned n_values = selection->n_values,
                   n_blocks = (n_values + CAMBI_POOL_VALUES - 1) / CAMBI_POOL_VALUES;
    if (blockIdx.x >= n_blocks)
        return;

    const unsigned prefix = selection->prefix;
    CambiTotal total =
        count_digits(scale.values, n_values, prefix, args.digit, selection->histogram);
    /* The pixels that are not listed are 0, and add nothing. */
    if (is_last_block(selection, n_blocks))
        choose_digit(selection, min(scale.n_pooled, n_values), prefix, args.digit, &total);
    if (args.digit)
        return;
    const uint64_t whole = vmaf_block_sum(total.whole), fraction = vmaf_block_sum(total.fraction);
    if (threadIdx.x == 0) {
        vmaf_atomic_add(&args.totals[blockIdx.y].whole, whole);
        vmaf_atomic_add(&args.totals[blockIdx.y].fraction, fraction);
    }
}
