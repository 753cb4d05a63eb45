#include "feature/cambi/cambi_dsp.h"
#include "feature/cambi/cambi_vector.h"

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
static void track_level(uint16_t *columns, const uint16_t *row, const uint16_t *below, int w)
{
    for (int x = 0; x < w; x += LANES_16) {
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

static int find_edges(uint32_t *edges, const uint16_t *row, int w, int limit)
{
    vint position = vshl_i32(vload_u16_as_32(lane_numbers), 16);
    int n = 0;
    for (int x = 0; x <= w; x += LANES_32) {
        const vint code = vmin_i32(vload_u16_as_32(row + x), vset_i32(limit));
        const vint left = vmin_i32(vload_u16_as_32(row + x - 1), vset_i32(limit));
        const vmask32 differs = vgt_i32(vxor(code, left), vzero());
        vstore(edges + n, vcompress_32(differs, vor(position, code)));
        n += vmask_count_32(differs);
        position = vadd_i32(position, vset_i32(LANES_32 << 16));
    }
    while (n && (int)(edges[n - 1] >> 16) > w)
        n--;
    return n;
}

/* Whole aligned vectors, so that a load can take its data from the store of an earlier run. */
VMAF_INLINE void count_signed(CambiWindow window, const CambiRun *runs, int n_runs, bool add)
{
    const int r = window.radius;
    const vint first_left = vsub_i16(vload(lane_numbers), vset_i16((int16_t)r));
    for (const CambiRun *run = runs; run < runs + n_runs; run++) {
        uint16_t *counts = window.counts + run->code * window.stride;
        const vint start = vset_i16((int16_t)run->start), end = vset_i16((int16_t)run->end);
        const int stop = VMAF_MIN(run->end + r, window.w);
        for (int x = VMAF_MAX(run->start - r, 0) & -LANES_16; x < stop; x += LANES_16) {
            const vint left = vadd_i16(first_left, vset_i16((int16_t)x));
            const vint right = vadd_i16(left, vset_i16((int16_t)(2 * r + 1)));
            const vint overlap = vsubs_u16(vmin_i16(end, right), vmax_i16(start, left));
            const vint old = vload(counts + x);
            vstore(counts + x, add ? vadd_i16(old, overlap) : vsub_i16(old, overlap));
        }
    }
}

static void count(const CambiWindow *window, const CambiRun *runs, int n_runs, int sign)
{
    if (sign > 0)
        count_signed(*window, runs, n_runs, true);
    else
        count_signed(*window, runs, n_runs, false);
}

/* A run's pixels share a code, so their counts lie side by side and need no gather. This packs them
 * into lists: the codes, the counts of the same code, and those of the other code for each step. */
VMAF_INLINE int list_counts(CambiWindow window, const CambiRun *runs, int n_runs, int n_steps)
{
    const CambiVisibility *visibility = window.visibility;
    const ptrdiff_t stride = window.stride;
    int n = 0;
    for (const CambiRun *run = runs; run < runs + n_runs; run++) {
        const int code = run->code, length = run->end - run->start;
        if (!cambi_can_band(visibility, code))
            continue;
        const uint16_t *counts = window.counts + code * stride + run->start;
        for (int x = 0; x < length; x += LANES_16) {
            uint16_t *list = window.lists + n + x;
            vstore(list, vset_i16((int16_t)code));
            vstore(list + stride, vload(counts + x));
            for (int d = 1; d <= n_steps; d++)
                vstore(list + (d + 1) * stride,
                       vmax_u16(vload(counts + x + d * stride), vload(counts + x - d * stride)));
        }
        n += length;
    }
    return n;
}

/* Lanes that are not `valid` hold garbage, which must not index the reciprocals. */
VMAF_INLINE vfloat listed_banding(const CambiWindow *window, const uint16_t *list, vmask32 valid,
                                  int n_steps)
{
    const CambiVisibility *visibility = window->visibility;
    const vint code = vload_u16_as_32(list);
    const vint same = vkeep_32(valid, vload_u16_as_32(list + window->stride));
    vfloat worst = vset_f32(0);
    for (int i = 0; i < n_steps; i++) {
        const vmask32 hidden = vmask_or(vgt_i32(vset_i32(visibility->darkest[i]), code),
                                        vgt_i32(code, vset_i32(visibility->brightest[i])));
        const vint other =
            vkeep_32(vmask_clear(valid, hidden), vload_u16_as_32(list + (i + 2) * window->stride));
        if (!vany_32(vgt_i32(other, vzero())))
            continue;
        const vfloat reciprocal = vas_f32(vgather_32(window->reciprocals, vadd_i32(same, other)));
        const vfloat weighted = vset_f32(visibility->weight[i]) * vi32_to_f32(same);
        worst = vmax_f32(worst, weighted * vi32_to_f32(other) * reciprocal);
    }
    return worst;
}

VMAF_INLINE int banding_of_steps(float *out, const CambiWindow *window, const CambiRun *runs,
                                 int n_runs, int n_steps)
{
    const int n = list_counts(*window, runs, n_runs, n_steps);
    for (int i = 0; i < n; i += LANES_32)
        vstore_f32(out + i, listed_banding(window, window->lists + i, vfirst_32(n - i), n_steps));
    return n;
}

static int banding(float *out, const CambiWindow *window, const CambiRun *runs, int n_runs)
{
    const int n_steps = window->visibility->n_steps;
    return n_steps == 4 ? banding_of_steps(out, window, runs, n_runs, 4)
                        : banding_of_steps(out, window, runs, n_runs, n_steps);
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
                                            halve,   mode,      find_edges,  count,
                                            banding, add_above, keep_between};
