/* VIF on NEON. A band is cut into strips that stay in the first-level cache. Every filter, down or
 * along, is a chain of widening multiply-adds of unsigned words; a 32-bit input is filtered as its
 * two words. The terms are those of the other instruction sets, half a row of the strip at a time.
 */

#include "feature/vif/vif_dsp.h"
#include "feature/vif/vif_simd_terms.h"

enum {
    QUAD_COLUMNS = 4 * LANES_32,
    STRIP = QUEUE_QUADS * QUAD_COLUMNS * 2, /* a row's terms are added in two goes */
    QUADS = STRIP / QUAD_COLUMNS,
    SPAN = STRIP + 2 * VIF_MAX_RADIUS,
};

/* Samples scaled to 16 bits, or a word of their products. It starts one radius above the band and
 * one left of the strip. */
typedef uint16_t Plane[VIF_WINDOW_ROWS][SPAN];

typedef struct Product {
    Plane high, low; /* the low words of bytes' products are zero, and are left out */
} Product;

/* The lanes of a Quad are neighbouring columns, in order. */
typedef struct Statistics {
    Quad mean[QUADS], variance[QUADS];
} Statistics;

typedef struct Scratch {
    Plane ref, dist;
    Product square, cross;
    uint16_t high[SPAN], low[SPAN]; /* a row that has been filtered down */
    Statistics ref_rows[VIF_BAND_ROWS], dist_row;
    Inverses inverses[VIF_BAND_ROWS][QUADS];
    unsigned textured[VIF_BAND_ROWS]; /* bit i is set unless Quad i is all flat */
    Powers powers;
} Scratch;

/* `scale`, `radius` and `wide` are known at compile time. */
typedef struct Strip {
    int scale, radius;
    bool wide; /* samples are words */
    const VifBand *band;
    int x, width;
} Strip;

static size_t scratch_size(int width, int n_dist)
{
    (void)width;
    (void)n_dist;
    return sizeof(Scratch);
}

/* The words `step` apart around `centre`, or with `evens` every other column of them. The taps sum
 * to 2^16, so the result fits its lane. */
VMAF_INLINE uint32x4x2_t weigh(int scale, const uint16_t *centre, ptrdiff_t step, bool evens)
{
    uint32x4x2_t sum = {{vdupq_n_u32(0), vdupq_n_u32(0)}};
    UNROLLED
    for (int k = -vif_radius(scale); k <= vif_radius(scale); k++) {
        const uint16_t *from = centre + k * step;
        const uint16x8_t words = evens ? vld2q_u16(from).val[0] : vld1q_u16(from);
        const uint16x8_t tap = vdupq_n_u16((uint16_t)vif_tap(scale, k));
        sum.val[0] = vmlal_u16(sum.val[0], vget_low_u16(words), vget_low_u16(tap));
        sum.val[1] = vmlal_high_u16(sum.val[1], words, tap);
    }
    return sum;
}

VMAF_INLINE uint16x8_t round_to_words(uint32x4x2_t sum)
{
    return vrshrn_high_n_u32(vrshrn_n_u32(sum.val[0], 16), sum.val[1], 16);
}

/* vif_round() of a filtered 32-bit input. */
VMAF_INLINE uint32x4x2_t weigh_halves(int scale, const uint16_t *high, const uint16_t *low,
                                      ptrdiff_t step)
{
    const uint32x4x2_t a = weigh(scale, high, step, false), b = weigh(scale, low, step, false);
    return (uint32x4x2_t){
        {vrsraq_n_u32(a.val[0], b.val[0], 16), vrsraq_n_u32(a.val[1], b.val[1], 16)}};
}

VMAF_INLINE int span(const Strip *s)
{
    return s->width + 2 * s->radius;
}

static __attribute__((noinline)) vint load_mirrored(const VifBand *band, const void *row, int x)
{
    const int last = band->width - 1 + vif_radius(band->scale);
    uint16_t words[LANES_16];
    for (int i = 0; i < LANES_16; i++) {
        const int at = vmaf_mirror(VMAF_MIN(x + i, last), band->width);
        words[i] = band->depth > 8 ? ((const uint16_t *)row)[at] : ((const uint8_t *)row)[at];
    }
    return vload(words);
}

VMAF_INLINE void load_plane(const Strip *s, const VifRows *rows, Plane plane)
{
    const int shift = s->scale ? 0 : s->wide ? 16 - s->band->depth : 8;
    for (int y = 0; y < s->band->n_rows + 2 * s->radius; y++) {
        const void *row = rows->window[VIF_MAX_RADIUS - s->radius + y];
        for (int i = 0, x = s->x - s->radius; i < span(s); i += LANES_16, x += LANES_16) {
            const vint words = x >= 0 && x + LANES_16 <= s->band->width
                                   ? vload_samples(row, x, s->wide)
                                   : load_mirrored(s->band, row, x);
            vstore(&plane[y][i], vshl_i16(words, shift));
        }
    }
}

VMAF_INLINE void multiply(const Strip *s, Plane p, Plane q, Product *product)
{
    for (int y = 0; y < s->band->n_rows + 2 * s->radius; y++) {
        for (int i = 0; i < span(s); i += LANES_16) {
            const vint a = vload(&p[y][i]), b = vload(&q[y][i]);
            vstore(&product->high[y][i], vmulhi_u16(a, b));
            if (s->wide)
                vstore(&product->low[y][i], vmul_i16(a, b));
        }
    }
}

/* Row y of the band, with the taps of `scale`. */
VMAF_INLINE void mean_down(const Strip *s, int scale, Plane plane, int y, Scratch *t)
{
    for (int i = 0; i < span(s); i += LANES_16)
        vst1q_u16(t->high + i, round_to_words(weigh(scale, plane[s->radius + y] + i, SPAN, false)));
}

VMAF_INLINE void product_down(const Strip *s, const Product *product, int y, Scratch *t)
{
    const uint16_t *high = product->high[s->radius + y], *low = product->low[s->radius + y];
    for (int i = 0; i < span(s); i += LANES_16) {
        const uint32x4x2_t sum = s->wide ? weigh_halves(s->scale, high + i, low + i, SPAN)
                                         : weigh(s->scale, high + i, SPAN, false);
        vst1q_u16(t->low + i, vuzp1q_u16(vas_u16(sum.val[0]), vas_u16(sum.val[1])));
        vst1q_u16(t->high + i, vuzp2q_u16(vas_u16(sum.val[0]), vas_u16(sum.val[1])));
    }
}

/* Loads a picture's strip, and writes its share of the next scale. */
VMAF_INLINE void load_and_halve(const Strip *s, const VifRows *rows, Plane plane, Scratch *t)
{
    load_plane(s, rows, plane);
    for (int y = 0; s->scale + 1 < VIF_SCALES && y < s->band->n_rows / 2; y++) {
        mean_down(s, s->scale + 1, plane, 2 * y, t);
        for (int i = 0; i < s->width; i += 2 * LANES_16)
            vst1q_u16(rows->halved[y] + (s->x + i) / 2,
                      round_to_words(weigh(s->scale + 1, t->high + s->radius + i, 1, true)));
    }
}

/* vif_covariance(). Lanes from `count` on get zeros, which add to no total. */
VMAF_INLINE vint central_moment(uint32x4_t mean_pq, vint mean_p, vint mean_q, int count)
{
    return vkeep_32(vfirst_32(count), vsub_i32(vbits(mean_pq), vmulround_u32(mean_p, mean_q)));
}

/* Quad i of the product that was last filtered down. */
VMAF_INLINE void covariance_along(const Strip *s, const Scratch *t, int i, const Quad *p,
                                  const Quad *q, Quad *out)
{
    for (int k = 0; k < 4; k += 2) {
        const int x = i * QUAD_COLUMNS + k * LANES_32, at = s->radius + x;
        const uint32x4x2_t mean = weigh_halves(s->scale, t->high + at, t->low + at, 1);
        out->at[k] = central_moment(mean.val[0], p->at[k], q->at[k], s->width - x);
        out->at[k + 1] =
            central_moment(mean.val[1], p->at[k + 1], q->at[k + 1], s->width - x - LANES_32);
    }
}

VMAF_INLINE int count_quads(const Strip *s)
{
    return (s->width + QUAD_COLUMNS - 1) / QUAD_COLUMNS;
}

VMAF_INLINE void find_statistics(const Strip *s, Plane plane, int y, Scratch *t, Statistics *row)
{
    mean_down(s, s->scale, plane, y, t);
    for (int k = 0; k < 4 * count_quads(s); k += 2) {
        const uint32x4x2_t mean = weigh(s->scale, &t->high[s->radius + k * LANES_32], 1, false);
        row->mean[k / 4].at[k % 4] = vbits(mean.val[0]);
        row->mean[k / 4].at[k % 4 + 1] = vbits(mean.val[1]);
    }
    product_down(s, &t->square, y, t);
    for (int i = 0; i < count_quads(s); i++)
        covariance_along(s, t, i, &row->mean[i], &row->mean[i], &row->variance[i]);
}

static void add_reference_row(Scratch *t, int y, int n_quads, Totals *totals)
{
    t->textured[y] = 0;
    for (int i = 0; i < n_quads; i += QUEUE_QUADS) {
        t->textured[y] |= add_held(&t->ref_rows[y].variance[i], VMAF_MIN(n_quads - i, QUEUE_QUADS),
                                   &t->inverses[y][i], &t->powers, totals)
                          << i;
    }
}

static void add_distorted_row(const VifState *state, Scratch *t, int y, int n_quads,
                              const Quad *covariances, Totals *totals)
{
    const Limits limits = sort_limits(state);
    for (int i = 0; i < n_quads; i += QUEUE_QUADS) {
        const Moments m = {&t->ref_rows[y].variance[i], &t->dist_row.variance[i], &covariances[i],
                           &t->inverses[y][i]};
        add_kept(&limits, m, VMAF_MIN(n_quads - i, QUEUE_QUADS),
                 (t->textured[y] >> i) % (1 << QUEUE_QUADS), &t->powers, totals);
    }
}

VMAF_INLINE void measure_distorted(const VifState *state, const Strip *s, Scratch *t,
                                   Totals *totals)
{
    multiply(s, t->dist, t->dist, &t->square);
    multiply(s, t->ref, t->dist, &t->cross);
    for (int y = 0; y < s->band->n_rows; y++) {
        Quad covariances[QUADS];
        find_statistics(s, t->dist, y, t, &t->dist_row);
        if (t->textured[y])
            product_down(s, &t->cross, y, t);
        for (unsigned rest = t->textured[y]; rest; rest &= rest - 1) {
            const int i = __builtin_ctz(rest);
            covariance_along(s, t, i, &t->ref_rows[y].mean[i], &t->dist_row.mean[i],
                             &covariances[i]);
        }
        add_distorted_row(state, t, y, count_quads(s), covariances, totals);
    }
}

VMAF_INLINE void measure_strip(const VifState *state, const Strip *s, Scratch *t, VifSums *sums)
{
    const bool measured = s->scale >= state->first_scale;
    Totals ref = {0};
    load_and_halve(s, &s->band->pictures[0], t->ref, t);
    if (measured)
        multiply(s, t->ref, t->ref, &t->square);
    for (int y = 0; measured && y < s->band->n_rows; y++) {
        find_statistics(s, t->ref, y, t, &t->ref_rows[y]);
        add_reference_row(t, y, count_quads(s), &ref);
    }
    for (int d = 0; d < state->n_dist; d++) {
        load_and_halve(s, &s->band->pictures[1 + d], t->dist, t);
        if (!measured)
            continue;
        Totals dist = {0};
        measure_distorted(state, s, t, &dist);
        add_totals(state, s->width * s->band->n_rows, &ref, &dist, &sums[d].scales[s->scale]);
    }
}

VMAF_INLINE void walk_strips(const VifState *state, const VifBand *band, Scratch *t, VifSums *sums,
                             int scale, bool wide)
{
    for (int x = 0; x < band->width; x += STRIP) {
        const Strip s = {scale, vif_radius(scale), wide, band, x, VMAF_MIN(band->width - x, STRIP)};
        measure_strip(state, &s, t, sums);
    }
}

static void measure_band(const VifState *state, const VifBand *band, void *scratch, VifSums *sums)
{
    if (band->depth == 8)
        walk_strips(state, band, scratch, sums, 0, false);
    else if (band->scale == 0)
        walk_strips(state, band, scratch, sums, 0, true);
    else if (band->scale == 1)
        walk_strips(state, band, scratch, sums, 1, true);
    else if (band->scale == 2)
        walk_strips(state, band, scratch, sums, 2, true);
    else
        walk_strips(state, band, scratch, sums, 3, true);
}

const VifDsp vmaf_vif_dsp_neon = {scratch_size, measure_band};
