/* Both filters and both energies in one kernel. */

#include "cuda/tile.cuh"
#include "cuda/total.cuh"
#include "feature/ansnr/ansnr_cuda.h"

constexpr int THREADS = VMAF_WARP_SIZE * ANSNR_BLOCK_WARPS;
constexpr int ROWS = ANSNR_TILE_ROWS / ANSNR_BLOCK_WARPS; /* of a thread */
constexpr int QUADS = ANSNR_TILE_COLUMNS / 4 + 2, HEIGHT = ANSNR_TILE_ROWS + 2 * ANSNR_REACH;

using Tile = VmafQuad<int>[HEIGHT][QUADS];

struct AnsnrFold {
    __device__ __forceinline__ int operator()(int i, int n) const
    {
        return min(max(ansnr_mirror(i, n), 0), n - 1);
    }
};

template <typename Sample>
static __device__ __forceinline__ void load(const AnsnrArgs &args, Tile &ref, Tile &dist)
{
    for (int i = vmaf_thread_rank(); i < HEIGHT * QUADS; i += THREADS) {
        const int row = i / QUADS, quad = i % QUADS;
        const int x = int(blockIdx.x) * ANSNR_TILE_COLUMNS + 4 * (quad - 1);
        const int y = int(blockIdx.y) * ANSNR_TILE_ROWS + row - ANSNR_REACH;
        VmafQuad<Sample> quads[2][1];
        vmaf_load_quads(args.ref, x, y, 0, quads[0], AnsnrFold());
        vmaf_load_quads(args.dist, x, y, 0, quads[1], AnsnrFold());
        const VmafQuad<Sample> a = quads[0][0], b = quads[1][0];
        ref[row][quad] = {{a.at[0], a.at[1], a.at[2], a.at[3]}};
        dist[row][quad] = {{b.at[0], b.at[1], b.at[2], b.at[3]}};
    }
}

/* What a row adds to the outputs `dy` rows above and below it. */
template <int REACH, int TAP(int, int)>
static __device__ __forceinline__ int filter_across(const VmafQuad<int> (&row)[3], int x, int dy)
{
    const auto sample = [&](int dx) { return row[(4 + x + dx) / 4].at[(4 + x + dx) % 4]; };
    int sum = TAP(0, dy) * sample(0);
#pragma unroll
    for (int dx = 1; dx <= REACH; dx++)
        sum += TAP(dx, dy) * (sample(-dx) + sample(dx));
    return sum;
}

/* Adds the thread's filtered samples to `out`. */
template <int REACH, int TAP(int, int)>
static __device__ __forceinline__ void filter(const Tile &tile, int (&out)[ROWS][4])
{
#pragma unroll
    for (int from = -REACH; from < ROWS + REACH; from++) {
        const VmafQuad<int> *quads =
            &tile[int(threadIdx.y) * ROWS + ANSNR_REACH + from][threadIdx.x];
        const VmafQuad<int> row[] = {quads[0], quads[1], quads[2]};
#pragma unroll
        for (int i = 0; i < ROWS * 4; i++) {
            const int y = i / 4, x = i % 4, dy = y > from ? y - from : from - y;
            if (dy <= REACH)
                out[y][x] += filter_across<REACH, TAP>(row, x, dy);
        }
    }
}

static __device__ __forceinline__ void add_energy(AnsnrEnergy *total, AnsnrEnergy energy)
{
    vmaf_add_to_total(&total->low, energy.low);
    vmaf_add_to_total(&total->high, energy.high);
}

VMAF_KERNEL(ansnr_energies, AnsnrArgs, THREADS)
{
    __shared__ Tile tiles[2];
    if (args.bpc > 8)
        load<uint16_t>(args, tiles[0], tiles[1]);
    else
        load<uint8_t>(args, tiles[0], tiles[1]);
    __syncthreads();

    int ref[ROWS][4] = {}, dist[ROWS][4] = {};
    filter<1, ansnr_ref_tap>(tiles[0], ref);
    filter<ANSNR_REACH, ansnr_dist_tap>(tiles[1], dist);

    const int left = blockIdx.x * ANSNR_TILE_COLUMNS + 4 * threadIdx.x;
    const int top = blockIdx.y * ANSNR_TILE_ROWS + ROWS * threadIdx.y;
    AnsnrSums sums = {};
#pragma unroll
    for (int i = 0; i < ROWS * 4; i++) {
        const int y = i / 4, x = i % 4;
        if (left + x < args.ref.w && top + y < args.ref.h) {
            ansnr_add_square(&sums.signal, ansnr_signal(ref[y][x], args.bpc));
            ansnr_add_square(&sums.noise, ansnr_noise(ref[y][x], dist[y][x]));
        }
    }
    add_energy(&args.sums->signal, sums.signal);
    add_energy(&args.sums->noise, sums.noise);
}
