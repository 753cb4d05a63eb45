/* One launch scores a scale and makes the next. A thread filters a column of its block's tile, and
 * then a run of one row; each keeps its whole window in registers. */

#include "cuda/kernel.cuh"
#include "cuda/tile.cuh"
#include "feature/vif/vif_cuda.h"

constexpr int THREADS = VIF_BLOCK_THREADS, ROWS = VIF_BLOCK_ROWS, RUN = 8;
constexpr int WARPS = THREADS / VMAF_WARP_SIZE;

/* What the vertical filter is applied to. MEANS has the reference in its low half. */
enum Line {
    MEANS,
    REF_SQUARES,
    DIST_SQUARES,
    PRODUCTS,
    LINES
};

template <int SCALE_, typename Sample_> struct Tile {
    using Sample = Sample_;
    static constexpr int SCALE = SCALE_, RADIUS = VIF_MAX_RADIUS >> SCALE;
    static constexpr int MARGIN = VIF_BLOCK_MARGIN(SCALE), COLUMNS = VIF_BLOCK_COLUMNS(SCALE);
    static constexpr int HEIGHT = ROWS + 2 * RADIUS;
    static constexpr bool BYTES = sizeof(Sample) == 1, HALVES = SCALE + 1 < VIF_SCALES;

    /* Scaled to 16 bits, except that bytes are only widened. */
    VmafQuad<uint16_t> samples[2][HEIGHT][THREADS / 4];
    /* Eight lanes read the same quad of eight rows; the spare quad puts those in different banks.
     */
    VmafQuad<uint32_t> lines[LINES][ROWS][THREADS / 4 + 1];
    uint32_t even_rows[ROWS / 2][THREADS]; /* like MEANS, under the next scale's filter */
};

/* Of one thread. A block adds at most 960 terms, and logarithms are below 2^16. */
struct Totals {
    int32_t held, kept[VIF_MAX_LIMITS], n_flat;
    int64_t flat_variance;
};

/* The filter at `centre`, for values of 16 bits. Two of them share a multiplication. */
template <int SCALE> static __device__ __forceinline__ uint32_t filter(const uint32_t *centre)
{
    uint32_t sum = vif_tap(SCALE, 0) * centre[0];
#pragma unroll
    for (int k = 1; k <= VIF_MAX_RADIUS >> SCALE; k++)
        sum += vif_tap(SCALE, k) * (centre[-k] + centre[k]);
    return sum;
}

/* The same for values of 32 bits, rounded. */
template <int SCALE> static __device__ __forceinline__ uint32_t filter_wide(const uint32_t *centre)
{
    uint64_t sum = 0;
#pragma unroll
    for (int k = -(VIF_MAX_RADIUS >> SCALE); k <= VIF_MAX_RADIUS >> SCALE; k++)
        sum += uint64_t(vif_tap(SCALE, k)) * centre[k];
    return vif_round(sum);
}

/* The rounded means of both pictures in one word. Bytes lack their scaling to 16 bits. */
template <int SCALE, bool BYTES>
static __device__ __forceinline__ uint32_t filter_pair(const uint32_t *ref, const uint32_t *dist)
{
    constexpr uint32_t GAIN = BYTES ? 256 : 1, HALF = 1 << 15;
    return __byte_perm(filter<SCALE>(ref) * GAIN + HALF, filter<SCALE>(dist) * GAIN + HALF, 0x7632);
}

template <typename T> static __device__ __forceinline__ void load(const VifArgs &args, T &tile)
{
    const int lane = threadIdx.x % VMAF_WARP_SIZE, warp = threadIdx.x / VMAF_WARP_SIZE;
    const int x = int(blockIdx.x) * T::COLUMNS - T::MARGIN + 4 * lane;
    const int top = int(blockIdx.y) * ROWS - T::RADIUS;
    const int shift = T::BYTES || T::SCALE ? 0 : 16 - args.depth;
    constexpr int N = (T::HEIGHT + WARPS - 1) / WARPS;
    VmafQuad<typename T::Sample> quads[2][N];
    vmaf_load_quads(args.input[0], x, top + warp, WARPS, quads[0]);
    vmaf_load_quads(args.input[1], x, top + warp, WARPS, quads[1]);
#pragma unroll
    for (int k = 0; k < 2 * N; k++) {
        const int p = k / N, y = k % N * WARPS + warp;
        VmafQuad<uint16_t> scaled;
#pragma unroll
        for (int i = 0; i < 4; i++)
            scaled.at[i] = quads[p][k % N].at[i] << shift;
        if (T::HEIGHT % WARPS == 0 || y < T::HEIGHT)
            tile.samples[p][y][lane] = scaled;
    }
}

/* Filters p * q down the thread's column. The product of two bytes has 16 bits, and the taps' Q16
 * stands in for its scaling, so nothing is rounded. */
template <typename T>
static __device__ __forceinline__ void filter_products(const uint32_t *p, const uint32_t *q,
                                                       Line line, T &tile)
{
    uint32_t products[T::HEIGHT];
#pragma unroll
    for (int y = 0; y < T::HEIGHT; y++)
        products[y] = p[y] * q[y];
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        const uint32_t *centre = products + T::RADIUS + y;
        tile.lines[line][y][threadIdx.x / 4].at[threadIdx.x % 4] =
            T::BYTES ? filter<T::SCALE>(centre) : filter_wide<T::SCALE>(centre);
    }
}

template <typename T>
static __device__ __forceinline__ void filter_column(const VifArgs &args, T &tile)
{
    const int quad = threadIdx.x / 4, i = threadIdx.x % 4;
    uint32_t ref[T::HEIGHT], dist[T::HEIGHT];
#pragma unroll
    for (int y = 0; y < T::HEIGHT; y++) {
        ref[y] = tile.samples[0][y][quad].at[i];
        dist[y] = tile.samples[1][y][quad].at[i];
    }
    if constexpr (T::HALVES) {
#pragma unroll
        for (int y = 0; y < ROWS; y += 2)
            tile.even_rows[y / 2][threadIdx.x] =
                filter_pair<T::SCALE + 1, T::BYTES>(ref + T::RADIUS + y, dist + T::RADIUS + y);
    }
    if (!args.n_limits)
        return;
#pragma unroll
    for (int y = 0; y < ROWS; y++)
        tile.lines[MEANS][y][quad].at[i] =
            filter_pair<T::SCALE, T::BYTES>(ref + T::RADIUS + y, dist + T::RADIUS + y);
    filter_products(ref, ref, REF_SQUARES, tile);
    filter_products(dist, dist, DIST_SQUARES, tile);
    filter_products(ref, dist, PRODUCTS, tile);
}

/* A warp makes a row of the next scale, two columns to a lane. */
template <typename T>
static __device__ __forceinline__ void halve(const VifArgs &args, const T &tile)
{
    static_assert(WARPS == ROWS / 2);
    constexpr int RADIUS = T::RADIUS / 2, WIDTH = 2 * RADIUS + 3;
    const int column = threadIdx.x % VMAF_WARP_SIZE * 4, row = threadIdx.x / VMAF_WARP_SIZE;
    const int x = (blockIdx.x * T::COLUMNS + column) / 2, y = blockIdx.y * (ROWS / 2) + row;
    if (column >= T::COLUMNS || x >= args.halved[0].w || y >= args.halved[0].h)
        return;
#pragma unroll
    for (int p = 0; p < 2; p++) {
        uint32_t window[WIDTH];
#pragma unroll
        for (int i = 0; i < WIDTH; i++)
            window[i] = uint16_t(tile.even_rows[row][T::MARGIN - RADIUS + column + i] >> 16 * p);
        /* After an odd width, the second column lands in the padding. */
        static_cast<uint32_t *>(vmaf_cuda_row(args.halved[p], y))[x / 2] =
            filter_pair<T::SCALE + 1, false>(window + RADIUS, window + RADIUS + 2);
    }
}

/* A run of one line, with its margins. */
template <typename T> struct Window {
    static constexpr int WIDTH = RUN + 2 * T::MARGIN;
    uint32_t at[WIDTH];

    __device__ __forceinline__ Window(const T &tile, Line line, int column, int row)
    {
#pragma unroll
        for (int first = 0; first < WIDTH; first += 4) {
            const VmafQuad<uint32_t> quad = tile.lines[line][row][(column + first) / 4];
#pragma unroll
            for (int i = 0; i < 4; i++)
                at[first + i] = quad.at[i];
        }
    }
};

template <typename T>
static __device__ __forceinline__ void find_moments(const T &tile, int column, int row,
                                                    VifMoments (&moments)[RUN])
{
    uint32_t means[2][RUN];
#pragma unroll
    for (int p = 0; p < 2; p++) {
        Window<T> window(tile, MEANS, column, row);
#pragma unroll
        for (uint32_t &pair : window.at)
            pair = uint16_t(pair >> 16 * p);
#pragma unroll
        for (int i = 0; i < RUN; i++)
            means[p][i] = filter<T::SCALE>(window.at + T::MARGIN + i);
    }
    const auto find = [&](Line line, int p, int q, int32_t VifMoments::*moment) {
        const Window<T> window(tile, line, column, row);
#pragma unroll
        for (int i = 0; i < RUN; i++)
            moments[i].*moment = vif_covariance(filter_wide<T::SCALE>(window.at + T::MARGIN + i),
                                                means[p][i], means[q][i]);
    };
    find(REF_SQUARES, 0, 0, &VifMoments::ref_variance);
    find(DIST_SQUARES, 1, 1, &VifMoments::dist_variance);
    find(PRODUCTS, 0, 1, &VifMoments::covariance);
}

static __device__ __forceinline__ void add_position(const VifArgs &args, VifMoments m,
                                                    Totals &totals)
{
    if (vif_is_flat(m)) {
        totals.n_flat++;
        totals.flat_variance += vif_flat_variance(m);
        return;
    }
    totals.held += vif_information_held(args.log_table, m);
    /* With this test made once, the limits share one division. */
    if (m.covariance <= 0 || m.dist_variance <= 0)
        return;
#pragma unroll
    for (int i = 0; i < VIF_MAX_LIMITS; i++) {
        if (i && i >= args.n_limits)
            break;
        totals.kept[i] += vif_information_kept(args.log_table, m, args.gain_limits[i]);
    }
}

template <typename T>
static __device__ __forceinline__ Totals score_run(const VifArgs &args, const T &tile)
{
    const int column = threadIdx.x / ROWS * RUN, row = threadIdx.x % ROWS;
    const int inside = args.input[0].w - int(blockIdx.x) * T::COLUMNS - column;
    Totals totals = {};
    if (column >= T::COLUMNS || inside <= 0 || int(blockIdx.y) * ROWS + row >= args.input[0].h)
        return totals;
    VifMoments moments[RUN];
    find_moments(tile, column, row, moments);
#pragma unroll
    for (int i = 0; i < RUN; i++) {
        if (i < inside)
            add_position(args, moments[i], totals);
    }
    return totals;
}

template <typename Term> static __device__ __forceinline__ void add_block(int64_t *sum, Term term)
{
    term = vmaf_block_sum(term);
    if (threadIdx.x == 0 && term)
        vmaf_atomic_add(sum, term);
}

template <int SCALE, typename Sample>
static __device__ __forceinline__ void run_tile(const VifArgs &args)
{
    __shared__ Tile<SCALE, Sample> tile;
    load(args, tile);
    __syncthreads();
    filter_column(args, tile);
    __syncthreads();
    if constexpr (Tile<SCALE, Sample>::HALVES)
        halve(args, tile);
    if (!args.n_limits)
        return;

    const Totals totals = score_run(args, tile);
    add_block(args.held, totals.held);
    add_block(args.n_flat, totals.n_flat);
    add_block(args.flat_variance, totals.flat_variance);
#pragma unroll
    for (int i = 0; i < VIF_MAX_LIMITS; i++) {
        if (i < args.n_limits)
            add_block(args.kept + i, totals.kept[i]);
    }
}

VMAF_KERNEL(vif_scale0_8, VifArgs, THREADS)
{
    run_tile<0, uint8_t>(args);
}

VMAF_KERNEL(vif_scale0_16, VifArgs, THREADS)
{
    run_tile<0, uint16_t>(args);
}

VMAF_KERNEL(vif_scale1, VifArgs, THREADS)
{
    run_tile<1, uint16_t>(args);
}

VMAF_KERNEL(vif_scale2, VifArgs, THREADS)
{
    run_tile<2, uint16_t>(args);
}

VMAF_KERNEL(vif_scale3, VifArgs, THREADS)
{
    run_tile<3, uint16_t>(args);
}
