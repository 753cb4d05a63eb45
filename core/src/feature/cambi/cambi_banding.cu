/* The banding of every pixel of every scale. A warp slides the window down a tile, a lane to a
 * column, and each lane keeps a histogram of its window. A row enters and leaves it as one bit mask
 * for each code, so the cost follows the number of codes in the row and not the window's area. */

#include "cuda/kernel.cuh"
#include "feature/cambi/cambi_cuda.h"

constexpr int LANES = VMAF_WARP_SIZE;
constexpr unsigned UNCOUNTED = CAMBI_BAND_CODES;

static_assert(CAMBI_TILE_SIDE == LANES, "a tile's columns are lanes, and its rows bits of a word");
static_assert(CAMBI_BAND_CODES > 2 * CAMBI_MAX_STEP, "a band needs room between its margins");

/* The pixels of one code among 32 neighbours in a row. */
struct alignas(16) Group {
    unsigned pixels, word, increment;
};

struct Shared {
    /* Two 16-bit counts to a word, and a bank to a lane. What one borrows from the other while a
     * row is replaced is paid back by the end of that row. */
    unsigned counts[CAMBI_BAND_CODES / 2][LANES];
    Group groups[2 * LANES];
};

/* What a warp works on. A pixel's bin is its code less `base`. */
struct Tile {
    VmafCudaPlane codes;
    int x, top; /* the lane's column, and the first row */
    int base;
    unsigned first_scored, n_scored; /* bins */

    /* UNCOUNTED for a pixel that is rough, beyond the band's margins or outside the plane. */
    __device__ __forceinline__ unsigned bin(int column, int y) const
    {
        if (unsigned(column) >= unsigned(codes.w) || unsigned(y) >= unsigned(codes.h))
            return UNCOUNTED;
        const int code = __ldg(static_cast<const uint16_t *>(vmaf_cuda_row(codes, y)) + column);
        return min(unsigned(code - base), UNCOUNTED);
    }

    __device__ __forceinline__ bool scores(unsigned bin) const
    {
        return bin - first_scored < n_scored;
    }
};

/* For any n. */
static __device__ __forceinline__ unsigned lanes_below(int n)
{
    return __funnelshift_lc(VMAF_ALL_LANES, 0, max(n, 0));
}

/* Writes a group for each bin that some lane has, and returns their number. */
static __device__ __forceinline__ int list_groups(Group *groups, unsigned bin, int sign)
{
    const unsigned pixels = __match_any_sync(VMAF_ALL_LANES, bin), below = lanes_below(threadIdx.x);
    const bool leads = bin != UNCOUNTED && !(pixels & below);
    const unsigned leaders = __ballot_sync(VMAF_ALL_LANES, leads);
    if (leads)
        groups[__popc(leaders & below)] = {pixels, bin / 2, unsigned(sign) << bin % 2 * 16};
    return __popc(leaders);
}

/* Moves the windows down a row within 32 columns, of which this lane's window has `covered`. */
static __device__ __forceinline__ void replace(Shared &shared, unsigned entering, unsigned leaving,
                                               unsigned covered)
{
    if (entering == leaving)
        entering = leaving = UNCOUNTED;
    if (__all_sync(VMAF_ALL_LANES, entering == leaving))
        return;
    int n = list_groups(shared.groups, entering, 1);
    n += list_groups(shared.groups + n, leaving, -1);
    __syncwarp();
    /* No other lane has these words: an atomic is one instruction that nothing waits for. */
    for (int i = 0; i < n; i++) {
        const Group group = shared.groups[i];
        atomicAdd(&shared.counts[group.word][threadIdx.x],
                  __popc(group.pixels & covered) * group.increment);
    }
    __syncwarp();
}

static __device__ __forceinline__ float pixel_banding(const CambiBandingArgs &args,
                                                      const Shared &shared, unsigned bin, int code)
{
    const auto count = [&](unsigned i) {
        return int(shared.counts[i / 2][threadIdx.x] >> i % 2 * 16 & 0xffff);
    };
    const int same = count(bin);
    float worst = 0;
    for (int i = 0; i < args.visibility.n_steps; i++) {
        const int other = max(count(bin + i + 1), count(bin - i - 1));
        worst = max(worst,
                    cambi_step_banding(&args.visibility, args.reciprocals, i, code, same, other));
    }
    return worst;
}

/* Lists the values of the scored pixels, which lie in rows `first` to `last`. */
static __device__ __forceinline__ void slide(const CambiBandingArgs &args, const Tile &tile,
                                             int first, int last, float *values)
{
    __shared__ Shared shared;
    const int lane = threadIdx.x, r = args.radius, span = LANES + 2 * r;
    for (auto &words : shared.counts)
        words[lane] = 0;

    /* The bins that enter and leave as the window reaches row y, `offset` columns into the span. */
    const auto load = [&](int y, int offset) {
        const int x = offset + lane < span ? tile.x - r + offset : -1;
        return make_uint2(tile.bin(x, y + r), y > first ? tile.bin(x, y - r - 1) : UNCOUNTED);
    };
    const int start = max(first - 2 * r, -r);
    uint2 next = load(start, 0);
    for (int y = start; y <= last; y++) {
        const unsigned bin = y >= first ? tile.bin(tile.x, y) : UNCOUNTED;
        for (int offset = 0; offset < span; offset += LANES) {
            const uint2 bins = next;
            const bool ends_row = offset + LANES >= span;
            next = load(y + ends_row, ends_row ? 0 : offset + LANES);
            replace(shared, bins.x, bins.y,
                    lanes_below(lane + 2 * r + 1 - offset) & ~lanes_below(lane - offset));
        }
        const unsigned scored = __ballot_sync(VMAF_ALL_LANES, tile.scores(bin));
        if (tile.scores(bin))
            values[__popc(scored & lanes_below(lane))] =
                pixel_banding(args, shared, bin, tile.base + int(bin));
        values += __popc(scored);
    }
}

static __device__ __forceinline__ Tile block_tile(const CambiBandingArgs &args,
                                                  const CambiCudaScale &scale)
{
    const unsigned index = blockIdx.x - scale.first_tile,
                   across = (scale.codes.w + LANES - 1) / LANES;
    const int margin = args.visibility.n_steps,
              darkest = args.darkest + int(blockIdx.y) * args.band_size;
    return {scale.codes,
            int(index % across * LANES + threadIdx.x),
            int(index / across * CAMBI_TILE_SIDE),
            darkest - margin,
            unsigned(margin),
            unsigned(min(args.band_size, args.visibility.top + 1 - darkest))};
}

VMAF_KERNEL(cambi_banding, CambiBandingArgs, VMAF_WARP_SIZE)
{
    int k = 0;
    while (k + 1 < CAMBI_SCALES && blockIdx.x >= args.scales[k + 1].first_tile)
        k++;
    const Tile tile = block_tile(args, args.scales[k]);

    unsigned rows = 0;
#pragma unroll
    for (int i = 0; i < CAMBI_TILE_SIDE; i++)
        rows |= unsigned(tile.scores(tile.bin(tile.x, tile.top + i))) << i;
    if (!__any_sync(VMAF_ALL_LANES, rows != 0))
        return;

    const unsigned n_values = vmaf_warp_sum(__popc(rows));
    const unsigned place = threadIdx.x ? 0 : atomicAdd(&args.selections[k].n_values, n_values);
    for (int distance = LANES / 2; distance; distance /= 2)
        rows |= __shfl_xor_sync(VMAF_ALL_LANES, rows, distance);
    slide(args, tile, tile.top + __ffs(rows) - 1, tile.top + 31 - __clz(rows),
          args.scales[k].values + __shfl_sync(VMAF_ALL_LANES, place, 0));
}
