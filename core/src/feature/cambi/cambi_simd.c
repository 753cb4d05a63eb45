#include "feature/cambi/cambi_dsp.h"
#include "feature/cambi/cambi_vector.h"
#include "libvmaf/frames.h"

static const uint16_t lane_numbers[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                          11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                          22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

/* Above 10 bits, the average with 0 rounds the last bit away without overflow. */
VMAF_INLINE vint to_10_bits(vint samples, int bpc)
{
    const vint valid = vmin_u16(samples, vset_i16((int16_t)((1 << bpc) - 1)));
    return bpc <= 10 ? vshl_i16(valid, 10 - bpc) : vavg_u16(vshr_u16(valid, bpc - 11), vzero());
}

static void convert(uint16_t *out, const void *samples, int w, int bpc, bool wide)
{
    int x = 0;
    for (; x + LANES_16 <= w; x += LANES_16)
        vstore(out + x, to_10_bits(vload_samples(samples, x, wide), bpc));
    if (x < w)
        vstore(out + x, to_10_bits(vload_samples_part(samples, x, wide, w - x), bpc));
}

static void smooth(uint16_t *out, const uint16_t *row, const uint16_t *below, int w)
{
    for (int x = 0; x < w; x += LANES_16) {
        const vint upper = vadd_i16(vload(row + x), vload(row + x + 1));
        const vint lower = vadd_i16(vload(below + x), vload(below + x + 1));
        vstore(out + x, vshr_u16(vadd_i16(upper, lower), 2));
    }
}

/* Adding a state's history to it shifts that history, and drops the oldest row. */
static void track_level(uint16_t *columns, const uint16_t *row, const uint16_t *below, int w,
                        const void *ahead)
{
    for (int x = 0; x < w; x += LANES_16) {
        __builtin_prefetch((const uint16_t *)ahead + x, 0, 2);
        const vint here = vload(row + x), state = vload(columns + x);
        const vint changes = vor(vxor(here, vload(row + x + 1)), vxor(here, vload(below + x)));
        const vint level = vkeep_16(veq_i16(changes, vzero()), vset_i16(CAMBI_NEWEST_LEVEL + 1));
        const vint shifted = vadd_i16(state, vclear(state, vset_i16(CAMBI_LEVEL_COUNT)));
        vstore(columns + x, vadd_i16(vsub_i16(shifted, vshr_u16(state, 15)), level));
    }
}

/* The counts add up to 49 at most, so they never carry into the histories. */
static void mark_rough(uint16_t *out, const uint16_t *row, const uint16_t *columns, int w,
                       int threshold)
{
    for (int x = 0; x < w; x += LANES_16) {
        vint sum = vzero();
        for (int i = -CAMBI_MASK_RADIUS; i <= CAMBI_MASK_RADIUS; i++)
            sum = vadd_i16(sum, vload(columns + x + i));
        const vmask16 rough =
            vgt_i16(vset_i16((int16_t)(threshold + 1)), vand(sum, vset_i16(CAMBI_LEVEL_COUNT)));
        vstore(out + x, vor(vload(row + x), vkeep_16(rough, vset_i16(CAMBI_ROUGH))));
    }
}

static void halve(uint16_t *out, const uint16_t *row, int w)
{
    for (ptrdiff_t x = 0; x < w; x += LANES_16)
        vstore(out + x, veven_u15(vload(row + 2 * x), vload(row + 2 * x + LANES_16)));
}

static void mode(uint16_t *out, const uint16_t *before, const uint16_t *centre,
                 const uint16_t *after, int w)
{
    const vint rough = vset_i16(CAMBI_ROUGH);
    for (int x = 0; x < w; x += LANES_16) {
        const vint marked = vload(centre + x), b = vclear(marked, rough);
        const vint a = vclear(vload(before + x), rough), c = vclear(vload(after + x), rough);
        /* The larger of a and b, unless it is alone, when the smallest wins. */
        const vint low = vmin_u16(a, b), high = vmax_u16(a, b);
        const vmask16 twice = vmask_or(veq_i16(high, low), veq_i16(high, c));
        vstore(out + x, vor(vselect_16(twice, high, vmin_u16(low, c)), vand(marked, rough)));
    }
}

/* The runs of the block at x, as a bit for the first and for the last column of each. */
typedef struct Edges {
    uint32_t firsts, lasts;
    int x;
} Edges;

VMAF_INLINE Edges find_edges(const uint16_t *row, int x, vint limit)
{
    uint32_t counted = 0, repeats = 0;
    for (int i = 0; i < CAMBI_BLOCK; i += LANES_16) {
        const vint codes = vload(row + x + i);
        counted |= vmask_bits_16(vgt_i16(limit, codes)) << i;
        repeats |= vmask_bits_16(veq_i16(codes, vload(row + x + i - 1))) << i;
    }
    return (Edges){counted & ~(repeats & ~1U), counted & ~(repeats >> 1), x};
}

/* One loop takes the runs of all blocks, since the number in each cannot be predicted. */
static int find_runs(CambiRun *runs, const CambiWindow *window, const uint16_t *row)
{
    const vint limit = vset_i16((int16_t)(cambi_last_counted(window->visibility) + 1));
    Edges blocks[VMAF_MAX_DIMENSION / CAMBI_BLOCK], *block = blocks;
    int n = 0;
    for (int x = 0; x < window->w; x += CAMBI_BLOCK) {
        *block = find_edges(row, x, limit);
        n += __builtin_popcount(block->firsts);
        block += block->firsts != 0;
    }
    block = blocks;
    for (int i = 0; i < n; i++, block += !block->firsts) {
        const int start = __builtin_ctz(block->firsts), end = __builtin_ctz(block->lasts) + 1;
        runs[i] =
            (CambiRun){cambi_count_index(window, row[block->x + start], block->x), start, end};
        block->firsts &= block->firsts - 1;
        block->lasts &= block->lasts - 1;
    }
    return n;
}

/* Every run changes the same number of aligned vectors, so there is no branch to predict. */
VMAF_INLINE void count_runs(CambiWindow window, const CambiRun *runs, int n_runs, int n_columns,
                            bool add)
{
    const vint first_right = vadd_i16(vload(lane_numbers), vset_i16(1));
    const vint first_left = vsub_i16(vload(lane_numbers), vset_i16((int16_t)(2 * window.radius)));
    for (const CambiRun *run = runs; run < runs + n_runs; run++) {
        uint16_t *first = window.counts + run->counts;
        const vint start = vset_i16((int16_t)run->start), end = vset_i16((int16_t)run->end);
        for (int x = 0; x < n_columns; x += LANES_16) {
            const vint left = vadd_i16(first_left, vset_i16((int16_t)x));
            const vint right = vadd_i16(first_right, vset_i16((int16_t)x));
            const vint overlap = vsubs_u16(vmin_i16(end, right), vmax_i16(start, left));
            uint16_t *counts = first + cambi_count_index(&window, 0, x);
            vstore(counts,
                   add ? vadd_i16(vload(counts), overlap) : vsub_i16(vload(counts), overlap));
        }
    }
}

/* Two blocks serve the default window up to 1080p. */
VMAF_INLINE void count_signed(const CambiWindow *window, const CambiRun *runs, int n_runs, bool add)
{
    const int n_columns = CAMBI_BLOCK + 2 * window->radius;
    if (n_columns <= 2 * CAMBI_BLOCK)
        count_runs(*window, runs, n_runs, 2 * CAMBI_BLOCK, add);
    else
        count_runs(*window, runs, n_runs, n_columns, add);
}

static void count(const CambiWindow *window, const CambiRun *runs, int n_runs, int sign)
{
    if (sign > 0)
        count_signed(window, runs, n_runs, true);
    else
        count_signed(window, runs, n_runs, false);
}

/* Sets counts[0] to each pixel's count of its own code, and counts[d] to the larger of those d
 * codes away. The pixels of a code share whole vectors of counts, so this needs no gather. Returns
 * false when no pixel can show banding. */
VMAF_INLINE bool find_counts(vint *counts, const CambiWindow *window, const uint16_t *row, int x,
                             int n_steps)
{
    const vint codes = vload(row + x), limit = vset_i16((int16_t)(window->visibility->top + 1));
    const uint32_t repeats = vmask_bits_16(veq_i16(codes, vload(row + x - 1))) & ~1U;
    uint32_t firsts = vmask_bits_16(vgt_i16(limit, codes)) & ~repeats;
    if (!firsts)
        return false;
    const uint16_t *block = window->counts + cambi_count_index(window, 0, x + window->radius);
    for (int d = 0; d <= n_steps; d++)
        counts[d] = vzero();
    for (; firsts; firsts &= firsts - 1) {
        const ptrdiff_t code = row[x + __builtin_ctz(firsts)];
        const vmask16 pixels = veq_i16(codes, vset_i16((int16_t)code));
        for (ptrdiff_t d = 0; d <= n_steps; d++) {
            const vint larger = vmax_u16(vload(block + (code + d) * CAMBI_BLOCK),
                                         vload(block + (code - d) * CAMBI_BLOCK));
            counts[d] = vselect_16(pixels, larger, counts[d]);
        }
    }
    return true;
}

VMAF_INLINE vfloat step_banding(const CambiWindow *window, int index, vint same, vint other)
{
    if (!vany_32(vgt_i32(other, vzero())))
        return vset_f32(0);
    const vfloat reciprocal = vas_f32(vgather_32(window->reciprocals, vadd_i32(same, other)));
    return window->visibility->weight[index] * vi32_to_f32(same) * vi32_to_f32(other) * reciprocal;
}

/* Raises the banding of the lower and of the upper lanes to that of one step. */
VMAF_INLINE void add_step(vfloat worst[2], const CambiWindow *window, int index, vint codes,
                          vint same, vint other)
{
    if (!vany_16(~veq_i16(other, vzero())))
        return;
    const vint darkest = vset_i16((int16_t)window->visibility->darkest[index]);
    const vint brightest = vset_i16((int16_t)window->visibility->brightest[index]);
    const vmask16 hidden = vmask_or(vgt_i16(darkest, codes), vgt_i16(codes, brightest));
    const vint seen = vkeep_16(~hidden, other);
    worst[0] =
        vmax_f32(worst[0], step_banding(window, index, vwiden_lo_u16(same), vwiden_lo_u16(seen)));
    worst[1] =
        vmax_f32(worst[1], step_banding(window, index, vwiden_hi_u16(same), vwiden_hi_u16(seen)));
}

/* Starts left of the row, where the counts of its first pixel's vector do. */
VMAF_INLINE int banding_of_steps(float *map, float *listed, CambiWindow window, const uint16_t *row,
                                 int n_steps)
{
    int n = 0;
    for (int x = -(window.radius % LANES_16); x < window.w; x += LANES_16) {
        vint counts[CAMBI_MAX_STEP + 1];
        vfloat worst[2] = {0};
        if (find_counts(counts, &window, row, x, n_steps)) {
#pragma GCC unroll 4
            for (int i = 0; i < n_steps; i++)
                add_step(worst, &window, i, vload(row + x), counts[0], counts[i + 1]);
            for (int half = 0; half < 2; half++) {
                const vmask32 banded = vgt_f32(worst[half], vset_f32(0));
                vstore(listed + n, vcompress_32(banded, vbits(worst[half])));
                n += vmask_count_32(banded);
            }
        }
        vstore_f32(map + x, worst[0]);
        vstore_f32(map + x + LANES_32, worst[1]);
    }
    return n;
}

static int banding(float *map, float *listed, const CambiWindow *window, const uint16_t *row)
{
    const int n_steps = window->visibility->n_steps;
    return n_steps == 4 ? banding_of_steps(map, listed, *window, row, 4)
                        : banding_of_steps(map, listed, *window, row, n_steps);
}

VMAF_INLINE vmask32 lanes_above(vfloat values, float floor, size_t remaining)
{
    return vmask_and(vgt_f32(values, vset_f32(floor)),
                     vfirst_32((int)VMAF_MIN(remaining, LANES_32)));
}

/* Either part of a value is below 2^24, so a lane holds the sum of 256. */
static size_t add_above(CambiTotal *total, const float *values, size_t n, float floor)
{
    size_t added = 0;
    for (size_t i = 0; i < n;) {
        vint wholes = vzero(), fractions = vzero();
        for (const size_t end = VMAF_MIN(n, i + (size_t)256 * LANES_32); i < end; i += LANES_32) {
            const vmask32 above = lanes_above(vload_f32(values + i), floor, n - i);
            const vfloat value = vas_f32(vkeep_32(above, vload(values + i)));
            const vint whole = vtrunc_f32(value);
            const vfloat fraction = value - vi32_to_f32(whole);
            wholes = vadd_i32(wholes, whole);
            fractions =
                vadd_i32(fractions, vtrunc_f32(fraction * vset_f32(1 << CAMBI_FRACTION_BITS)));
            added += vmask_count_32(above);
        }
        total->whole += vsum_u32(wholes);
        total->fraction += vsum_u32(fractions);
    }
    return added;
}

static size_t keep_between(float *values, size_t n, float floor, float ceiling)
{
    size_t kept = 0;
    for (size_t i = 0; i < n; i += LANES_32) {
        const vfloat value = vload_f32(values + i);
        const vmask32 between =
            vmask_and(lanes_above(value, floor, n - i), vgt_f32(vset_f32(ceiling), value));
        vstore(values + kept, vcompress_32(between, vbits(value)));
        kept += vmask_count_32(between);
    }
    return kept;
}

const CambiDsp SIMD_NAME(vmaf_cambi_dsp) = {convert, smooth,    track_level, mark_rough,
                                            halve,   mode,      find_runs,   count,
                                            banding, add_above, keep_between};
