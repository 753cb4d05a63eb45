/* One launch takes a scale from samples to sums of cubes. The bands never leave the registers: only
 * the maskers and the sums of a row pass through shared memory. */

#include "cuda/kernel.cuh"
#include "cuda/tile.cuh"
#include "feature/adm/adm_cuda.h"

constexpr int COLUMNS = ADM_THREAD_COLUMNS, SUPPORT = 2 * COLUMNS + 2;
constexpr int THREADS = ADM_ROW_THREADS * ADM_TILE_ROWS, GAIN_TERMS = ADM_PARTS * ADM_BANDS;

template <typename Sample> constexpr bool IS_FINE = sizeof(Sample) < sizeof(int32_t);

struct Shared {
    uint32_t around[ADM_PARTS][ADM_TILE_ROWS][ADM_TILE_COLUMNS];
    /* The reference's terms, then one gain limit's. The odd length spreads rows over the banks. */
    uint64_t cubes[ADM_BANDS + GAIN_TERMS][ADM_TILE_ROWS][ADM_ROW_THREADS + 1];
};

struct Position {
    int x, y;
    bool counts, aligned;
    int32_t ref[ADM_BANDS], dist[ADM_BANDS], restored[ADM_BANDS];
    /* Under the current gain limit. */
    int32_t parts[ADM_PARTS][ADM_BANDS];
    uint32_t centre[ADM_PARTS];
};

struct Filtered {
    int32_t low, high;
};

static __device__ __forceinline__ int tile_left(const AdmTileArgs &args)
{
    return args.left + int(blockIdx.x) * ADM_OWNED_COLUMNS;
}

static __device__ __forceinline__ int tile_top(const AdmTileArgs &args)
{
    return args.top + int(blockIdx.y) * ADM_OWNED_ROWS;
}

static __device__ __forceinline__ bool overlap(AdmSpan a, AdmSpan b)
{
    return a.begin < b.end && b.begin < a.end;
}

static __device__ __forceinline__ bool is_owned(int column)
{
    return adm_contains({1, 1 + ADM_OWNED_COLUMNS}, int(threadIdx.x) * COLUMNS + column) &&
           adm_contains({1, 1 + ADM_OWNED_ROWS}, threadIdx.y);
}

/* Both filters of u - offset. At scale 0 that is within 2^15, and the taps' sizes sum to less than
 * 2^16, so 32 bits hold the results; the steps to them may wrap. */
template <bool FINE>
static __device__ __forceinline__ Filtered filter(const int32_t *u, uint32_t offset, int shift)
{
    if (!FINE)
        return {adm_low_pass(u, shift), adm_high_pass(u, shift)};
    constexpr uint32_t t0 = ADM_TAP_0, t1 = ADM_TAP_1, t2 = ADM_TAP_2, t3 = uint32_t(ADM_TAP_3);
    const uint32_t half = 1U << (shift - 1);
    const uint32_t low = half - (t0 + t1 + t2 + t3) * offset, high = half;
    static_assert(t3 - t2 + t1 - t0 == 0, "the high pass ignores the offset");
    return {int32_t(low + t0 * u[0] + t1 * u[1] + t2 * u[2] + t3 * u[3]) >> shift,
            int32_t(high + t3 * u[0] - t2 * u[1] + t1 * u[2] - t0 * u[3]) >> shift};
}

/* The samples under the positions that start at (x, y), by column. */
template <typename Sample>
static __device__ __forceinline__ void load(VmafCudaPlane plane, int x, int y,
                                            int32_t (&samples)[SUPPORT][ADM_TAPS])
{
    /* adm_mirror(), for the indices from -1 on. */
    const auto fold = [](int i, int n) { return min(abs(i), 2 * n - 1 - i); };
    VmafQuad<Sample> quads[ADM_TAPS];
    vmaf_load_quads(plane, 2 * x, 2 * y - 1, 1, quads, fold);
    const unsigned before = fold(2 * x - 1, plane.w), after = fold(2 * (x + COLUMNS), plane.w);
#pragma unroll
    for (int j = 0; j < ADM_TAPS; j++) {
        const auto *row =
            static_cast<const Sample *>(vmaf_cuda_row(plane, fold(2 * y - 1 + j, plane.h)));
        samples[0][j] = row[before];
#pragma unroll
        for (int i = 0; i < 2 * COLUMNS; i++)
            samples[1 + i][j] = quads[j].at[i];
        samples[SUPPORT - 1][j] = row[after];
    }
}

/* Sets the bands of one picture, and stores its approximation. */
template <typename Sample>
static __device__ __forceinline__ void transform(const AdmTileArgs &args, int picture,
                                                 Position (&at)[COLUMNS])
{
    constexpr bool FINE = IS_FINE<Sample>;
    const int shift = sizeof(Sample) == 1 ? 8 : args.scale.vertical_shift;
    int32_t samples[SUPPORT][ADM_TAPS], low[SUPPORT], high[SUPPORT];
    load<Sample>(args.input[picture], at[0].x, at[0].y, samples);
#pragma unroll
    for (int i = 0; i < SUPPORT; i++) {
        const Filtered column = filter<FINE>(samples[i], (1U << shift) / 2, shift);
        low[i] = column.low;
        high[i] = column.high;
    }

    const VmafCudaPlane next = args.approximation[picture];
#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
        const Filtered of_low = filter<FINE>(low + 2 * i, 0, args.scale.horizontal_shift);
        const Filtered of_high = filter<FINE>(high + 2 * i, 0, args.scale.horizontal_shift);
        int32_t *bands = picture ? at[i].dist : at[i].ref;
        bands[ADM_H] = of_high.low;
        bands[ADM_V] = of_low.high;
        bands[ADM_D] = of_high.high;
        if (next.data && is_owned(i) && at[i].x < next.w)
            static_cast<int32_t *>(vmaf_cuda_row(next, at[i].y))[at[i].x] = of_low.low;
    }
}

/* The steps that no gain limit affects. */
static __device__ __forceinline__ void restore(const AdmScale &scale, Position (&at)[COLUMNS],
                                               Shared &shared)
{
    uint64_t cubes[ADM_BANDS] = {};
#pragma unroll
    for (Position &p : at) {
        p.aligned = adm_aligned(p.ref[ADM_H], p.ref[ADM_V], p.dist[ADM_H], p.dist[ADM_V]);
#pragma unroll
        for (int b = 0; b < ADM_BANDS; b++) {
            p.restored[b] = adm_restore(p.ref[b], adm_divisor(p.ref[b]), p.dist[b]);
            cubes[b] += p.counts ? adm_reference_cube(&scale, p.ref[b]) : 0;
        }
    }
#pragma unroll
    for (int b = 0; b < ADM_BANDS; b++)
        shared.cubes[b][threadIdx.y][threadIdx.x] = cubes[b];
}

/* Splits a position into its parts, and publishes what they add to the neighbours' thresholds. */
static __device__ __forceinline__ void split(const AdmScale &scale, double gain_limit, Position &p,
                                             int column, Shared &shared)
{
#pragma unroll
    for (int b = 0; b < ADM_BANDS; b++) {
        const int32_t r = p.restored[b], t = p.dist[b];
        p.parts[ADM_RESTORED][b] = p.aligned ? adm_enhance(r, t, gain_limit) : r;
        p.parts[ADM_ADDITIVE][b] = int32_t(int64_t(t) - p.parts[ADM_RESTORED][b]);
    }
#pragma unroll
    for (int part = 0; part < ADM_PARTS; part++) {
        uint32_t around = 0, centre = 0;
#pragma unroll
        for (int b = 0; b < ADM_BANDS; b++) {
            const AdmMasker masker = adm_masker(&scale, b, p.parts[part][b]);
            around += masker.around;
            centre += masker.centre;
        }
        shared.around[part][threadIdx.y][column] = around;
        p.centre[part] = centre - around;
    }
}

/* What `part` takes from the other part. adm_masked_cube() depends on its low 32 bits only. */
static __device__ __forceinline__ int32_t threshold(const AdmScale &scale, const Position &p,
                                                    int column, int part, const Shared &shared)
{
    /* The neighbours' places in the tile, mirrored at the edges of the band. */
    const int row = threadIdx.y;
    const int xs[] = {column + (p.x ? -1 : 1), column, column + (p.x + 1 < scale.x.size)};
    const int ys[] = {row + (p.y ? -1 : 1), row, row + (p.y + 1 < scale.y.size)};
    uint32_t sum = p.centre[part];
#pragma unroll
    for (int k = 0; k < 9; k++)
        sum += shared.around[part][ys[k / 3]][xs[k % 3]];
    return int32_t(sum);
}

static __device__ __forceinline__ void mask(const AdmTileArgs &args, const AdmScale &scale,
                                            const Position (&at)[COLUMNS], int part, Shared &shared)
{
    uint64_t cubes[ADM_BANDS] = {};
#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
        const Position &p = at[i];
        if (!p.counts || part >= args.n_parts)
            continue;
        const int32_t limit =
            threshold(scale, p, threadIdx.x * COLUMNS + i, ADM_PARTS - 1 - part, shared);
#pragma unroll
        for (int b = 0; b < ADM_BANDS; b++)
            cubes[b] += adm_masked_cube(&scale, b, p.parts[part][b], limit);
    }
#pragma unroll
    for (int b = 0; b < ADM_BANDS; b++)
        shared.cubes[ADM_BANDS * (1 + part) + b][threadIdx.y][threadIdx.x] = cubes[b];
}

/* A thread adds one term of one row to the frame's. The reference's go with the first gain limit.
 */
static __device__ __forceinline__ void add_rows(const AdmTileArgs &args, int gain,
                                                const Shared &shared)
{
    static_assert(ADM_ROW_THREADS == ADM_TILE_ROWS && ADM_BANDS + GAIN_TERMS <= ADM_TILE_ROWS);
    const int row = threadIdx.x, term = threadIdx.y;
    if (term >= ADM_BANDS + GAIN_TERMS || (gain && term < ADM_BANDS))
        return;
    uint64_t sum = 0;
#pragma unroll
    for (int i = 0; i < ADM_ROW_THREADS; i++)
        sum += shared.cubes[term][row][i];
    const AdmSpan region = args.scale.y.region;
    const int first = (gain * GAIN_TERMS + term) * adm_length(region);
    if (sum) /* never outside the region */
        vmaf_atomic_add(&args.cubes[first + tile_top(args) + row - region.begin], sum);
}

template <typename Sample> static __device__ __forceinline__ void run_tile(const AdmTileArgs &args)
{
    __shared__ Shared shared;
    /* The arithmetic only asks whether the index is 0, which the compiler now knows. */
    AdmScale scale = args.scale;
    scale.index = !IS_FINE<Sample>;

    const int column = threadIdx.x * COLUMNS;
    const int x = tile_left(args) + column, y = tile_top(args) + int(threadIdx.y);
    Position at[COLUMNS] = {};
#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
        Position &p = at[i];
        p.x = x + i;
        p.y = y;
        p.counts =
            is_owned(i) && adm_contains(scale.x.region, p.x) && adm_contains(scale.y.region, y);
    }
    /* One of a thread's columns may be dead. It is computed from garbage, and feeds no sum. */
    if (overlap(scale.x.live, {x, x + COLUMNS}) && adm_contains(scale.y.live, y)) {
        transform<Sample>(args, 0, at);
        transform<Sample>(args, 1, at);
    }
    const int top = tile_top(args) + 1, left = tile_left(args) + 1;
    if (!args.n_gains || !overlap(scale.x.region, {left, left + ADM_OWNED_COLUMNS}) ||
        !overlap(scale.y.region, {top, top + ADM_OWNED_ROWS}))
        return;

    restore(scale, at, shared);
    for (int gain = 0; gain < args.n_gains; gain++) {
#pragma unroll
        for (int i = 0; i < COLUMNS; i++)
            split(scale, args.gain_limits[gain], at[i], column + i, shared);
        __syncthreads();
        mask(args, scale, at, ADM_RESTORED, shared);
        mask(args, scale, at, ADM_ADDITIVE, shared);
        __syncthreads();
        add_rows(args, gain, shared);
    }
}

VMAF_KERNEL(adm_fine_8, AdmTileArgs, THREADS)
{
    run_tile<uint8_t>(args);
}

VMAF_KERNEL(adm_fine_16, AdmTileArgs, THREADS)
{
    run_tile<uint16_t>(args);
}

VMAF_KERNEL(adm_coarse, AdmTileArgs, THREADS)
{
    run_tile<int32_t>(args);
}

/* A block rounds and adds the rows of one term of one scale. */
VMAF_KERNEL(adm_total, AdmTotalArgs, ADM_TOTAL_THREADS)
{
    const int s = args.first_scale + blockIdx.y, term = blockIdx.x, band = term % ADM_BANDS;
    const int track = term / ADM_BANDS - 1; /* of gain limit and part; -1 is the reference */
    const AdmScale *scale = &args.scales[s];
    const int rows = adm_length(scale->y.region);
    uint64_t sum = 0;
    for (int y = threadIdx.x; y < rows; y += ADM_TOTAL_THREADS) {
        const uint64_t cubes = args.cubes[s][term * rows + y];
        sum += track < 0 ? adm_reference_row(scale, cubes) : adm_masked_row(scale, band, cubes);
    }
    sum = vmaf_block_sum(sum);
    if (threadIdx.x == 0)
        (track < 0 ? args.reference[s]
                   : args.masked[track / ADM_PARTS][s][track % ADM_PARTS])[band] = sum;
}
