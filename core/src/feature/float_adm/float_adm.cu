/* One scale in one kernel: transform, split, masking and sums, in shared memory and registers. */

#include "feature/float_adm/float_adm_cuda.h"
#include "feature/plane/plane.cuh"

constexpr int WIDTH = FLOAT_ADM_TILE_COLUMNS + 2, HEIGHT = FLOAT_ADM_GROUP_ROWS + 2;
constexpr int WARPS = FLOAT_ADM_BLOCK_WARPS, THREADS = WIDTH * WARPS, ROWS = HEIGHT / WARPS;
constexpr int INPUT_WIDTH = 2 * WIDTH + 2;
static_assert(WIDTH == VMAF_WARP_SIZE && ROWS * WARPS == HEIGHT,
              "a thread has ROWS positions of a column");

struct Tile {
    union {
        float filtered[2][2][HEIGHT][INPUT_WIDTH]; /* by picture; low and high pass */
        float terms[WARPS][HEIGHT][WIDTH];
    };
    float totals[FLOAT_ADM_PARTS][HEIGHT][WIDTH];
    FloatAdmEnergy energies[WARPS];
};

/* Positions outside the bands read somewhere harmless, and are never used. */
static __device__ __forceinline__ int fold(int i, int n)
{
    return min(max(adm_mirror(i, n), 0), n - 1);
}

/* A thread walks down a column of one picture, so that it loads each input once. */
static __device__ __forceinline__ void filter_down(const FloatAdmArgs &args, Tile &tile, int left,
                                                   int top)
{
    const int picture = vmaf_thread_rank() / INPUT_WIDTH, column = vmaf_thread_rank() % INPUT_WIDTH;
    if (picture >= 2)
        return;
    const PlaneSource &input = args.inputs[picture];
    const int x = fold(2 * left - 1 + column, input.plane.w);
    float samples[2 * HEIGHT + 2];
    plane_with_reader<PLANE_FLOATS | PLANE_PICTURES>(args.inputs[0], [&](auto read) {
#pragma unroll
        for (int i = 0; i < 2 * HEIGHT + 2; i++)
            samples[i] = read(input, x, fold(2 * top - 1 + i, input.plane.h));
    });
#pragma unroll
    for (int row = 0; row < HEIGHT; row++) {
        const float *window = samples + 2 * row;
        tile.filtered[picture][0][row][column] = FLOAT_ADM_LOW(window);
        tile.filtered[picture][1][row][column] = FLOAT_ADM_HIGH(window);
    }
}

/* Each of the first `count` warps sums one plane of terms, by column, into one energy. */
static __device__ __forceinline__ void add_terms(Tile &tile, FloatAdmEnergy *energies, int count)
{
    const int lane = threadIdx.x, warp = threadIdx.y;
    uint64_t *bins = tile.energies[warp].bins;
    if (lane < FLOAT_ADM_BINS)
        bins[lane] = 0;
    __syncthreads();
    if (warp < count) {
        float sum = 0;
#pragma unroll
        for (int row = 1; row <= FLOAT_ADM_GROUP_ROWS; row++)
            sum += tile.terms[warp][row][lane];
        uint64_t amount;
        const unsigned bin = float_adm_bin(sum, &amount);
        if (amount)
            vmaf_atomic_add(&bins[bin], amount);
    }
    __syncthreads();
    if (warp < count && lane < FLOAT_ADM_BINS && bins[lane])
        vmaf_atomic_add(&energies[warp].bins[lane], bins[lane]);
}

static __device__ __forceinline__ float threshold_at(const FloatAdmArgs &args,
                                                     const float (&totals)[HEIGHT][WIDTH], int x,
                                                     int y, int left, int top)
{
    const int above = adm_mirror(y - 1, args.y.size) - top,
              below = adm_mirror(y + 1, args.y.size) - top;
    float columns[3];
#pragma unroll
    for (int k = 0; k < 3; k++) {
        const int column = adm_mirror(x + k - 1, args.x.size) - left;
        columns[k] = (totals[above][column] + totals[y - top][column]) + totals[below][column];
    }
    return FLOAT_ADM_THRESHOLD(columns, totals[y - top][x - left]);
}

static __device__ __forceinline__ float cube(float value)
{
    return value * value * value;
}

/* What a thread knows of its positions. */
struct Column {
    int x, y; /* of the first */
    float bands[ROWS][2][ADM_BANDS];
    bool scored[ROWS];
};

static __device__ __forceinline__ Column filter_across(const FloatAdmArgs &args, const Tile &tile,
                                                       int left, int top)
{
    const int lane = threadIdx.x;
    Column c;
    c.x = left + lane;
    c.y = top + int(threadIdx.y) * ROWS;
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        const int y = c.y + i, row = y - top;
        const bool owned = lane > 0 && lane < WIDTH - 1 && row > 0 && row < HEIGHT - 1;
        c.scored[i] = owned && adm_contains(args.x.region, c.x) && adm_contains(args.y.region, y);
#pragma unroll
        for (int picture = 0; picture < 2; picture++) {
            const float *low = &tile.filtered[picture][0][row][2 * lane],
                        *high = &tile.filtered[picture][1][row][2 * lane];
            const VmafCudaPlane out = args.approximations[picture];
            if (out.data && owned && adm_contains(args.x.live, c.x) && adm_contains(args.y.live, y))
                static_cast<float *>(vmaf_cuda_row(out, y))[c.x] = FLOAT_ADM_LOW(low);
            c.bands[i][picture][ADM_V] = FLOAT_ADM_HIGH(low);
            c.bands[i][picture][ADM_H] = FLOAT_ADM_LOW(high);
            c.bands[i][picture][ADM_D] = FLOAT_ADM_HIGH(high);
        }
    }
    return c;
}

static __device__ __forceinline__ void mask_parts(const FloatAdmArgs &args, Tile &tile,
                                                  const Column &c, float gain_limit, int left,
                                                  int top)
{
    float parts[ROWS][FLOAT_ADM_PARTS][ADM_BANDS + 1];
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        float_adm_split(c.bands[i][0], c.bands[i][1], args.weights, gain_limit, parts[i]);
        for (int p = 0; p < FLOAT_ADM_PARTS; p++)
            tile.totals[p][c.y - top + i][threadIdx.x] = parts[i][p][ADM_BANDS];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
#pragma unroll
        for (int p = 0; p < FLOAT_ADM_PARTS; p++) {
            const float threshold =
                c.scored[i] && args.masking
                    ? threshold_at(args, tile.totals[!p], c.x, c.y + i, left, top)
                    : 0;
            for (int b = 0; b < ADM_BANDS; b++)
                tile.terms[p * ADM_BANDS + b][c.y - top + i][threadIdx.x] =
                    c.scored[i] ? cube(float_adm_unmasked(parts[i][p][b], threshold)) : 0;
        }
    }
}

VMAF_KERNEL(float_adm_scale, FloatAdmArgs, THREADS)
{
    __shared__ Tile tile;
    const int left = args.x.live.begin + int(blockIdx.x) * FLOAT_ADM_TILE_COLUMNS - 1;
    const int top = args.top + int(blockIdx.y) * FLOAT_ADM_GROUP_ROWS - 1;
    filter_down(args, tile, left, top);
    __syncthreads();
    const Column c = filter_across(args, tile, left, top);
    if (!__syncthreads_or(args.n_variants && (c.scored[0] || c.scored[1] || c.scored[2])))
        return;

#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        for (int b = 0; b < ADM_BANDS; b++)
            tile.terms[b][c.y - top + i][threadIdx.x] =
                c.scored[i] ? cube(fabsf(args.weights[b] * c.bands[i][0][b])) : 0;
    }
    add_terms(tile, args.sums->reference, ADM_BANDS);
    for (unsigned v = 0; v < args.n_variants; v++) {
        mask_parts(args, tile, c, args.gain_limits[v], left, top);
        add_terms(tile, reinterpret_cast<FloatAdmEnergy *>(args.sums->masked[v]), WARPS);
    }
}
