/* VIF on NEON. A band is cut into strips that stay in the first-level cache. Every filter, down or
 * along, is a chain of widening multiply-adds of unsigned words; a 32-bit input is filtered as its
 * two words. The terms are those of the other instruction sets, a row of the strip at a time. */

#include "feature/vif/vif_dsp.h"
#include "feature/vif/vif_simd_terms.h"

enum {
    VECTORS = VIF_BAND_ROWS, /* of words in a row of a strip: what a LogQueue holds */
    STRIP = VECTORS * LANES_16,
    SPAN = STRIP + 2 * VIF_MAX_RADIUS,
};

/* Samples scaled to 16 bits, or a word of their products. It starts one radius above the band and
 * one left of the strip. */
typedef uint16_t Plane[VIF_WINDOW_ROWS][SPAN];

typedef struct Product {
    Plane high, low; /* the low words of bytes' products are zero, and are left out */
} Product;

/* A Split holds the first four columns of a vector and then the last four. */
typedef struct Statistics {
    Split mean[VECTORS], variance[VECTORS];
} Statistics;

typedef struct Scratch {
    Plane ref, dist;
    Product square, cross;
    uint16_t high[SPAN], low[SPAN]; /* a row that has been filtered down */
    Statistics ref_rows[VIF_BAND_ROWS], dist_row;
    unsigned textured[VIF_BAND_ROWS]; /* bit i is set unless vector i is all flat */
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

/* Vector i of the product that was last filtered down. */
VMAF_INLINE Split covariance_along(const Strip *s, const Scratch *t, int i, Split p, Split q)
{
    const int at = s->radius + i * LANES_16, count = s->width - i * LANES_16;
    const uint32x4x2_t mean = weigh_halves(s->scale, t->high + at, t->low + at, 1);
    return (Split){central_moment(mean.val[0], p.even, q.even, count),
                   central_moment(mean.val[1], p.odd, q.odd, count - LANES_32)};
}

VMAF_INLINE int count_vectors(const Strip *s)
{
    return (s->width + LANES_16 - 1) / LANES_16;
}

VMAF_INLINE void find_statistics(const Strip *s, Plane plane, int y, Scratch *t, Statistics *row)
{
    mean_down(s, s->scale, plane, y, t);
    for (int i = 0; i < count_vectors(s); i++) {
        const uint32x4x2_t mean = weigh(s->scale, &t->high[s->radius + i * LANES_16], 1, false);
        row->mean[i] = (Split){vbits(mean.val[0]), vbits(mean.val[1])};
    }
    product_down(s, &t->square, y, t);
    for (int i = 0; i < count_vectors(s); i++)
        row->variance[i] = covariance_along(s, t, i, row->mean[i], row->mean[i]);
}

static void add_reference_row(Scratch *t, int y, int n_vectors, Totals *totals)
{
    int count = 0;
    t->textured[y] = 0;
    for (int i = 0; i < n_vectors; i++) {
        const bool any =
            queue_held(t->ref_rows[y].variance[i], &t->powers.noise.values[count], totals);
        t->textured[y] |= (unsigned)any << i;
        count += 2 * any;
    }
    totals->held = vadd_i32(totals->held, queue_total(&t->powers.noise, count));
}

/* `covariances` are there only for the vectors that are textured. */
static void add_distorted_row(const VifState *state, Scratch *t, int y, int n_vectors,
                              const Split *covariances, Totals *totals)
{
    const bool short_cut = takes_short_cut(state);
    int count = 0;
    for (int i = 0; i < n_vectors; i++) {
        const RowMoments m = {&t->ref_rows[y].variance[i], &t->dist_row.variance[i],
                              &covariances[i]};
        add_flat(*m.ref_variance, *m.dist_variance, totals);
        if (t->textured[y] >> i & 1) {
            Explained explained;
            find_explained(m, &explained);
            find_powers(state, state->n_limits, short_cut, m, &explained, &t->powers, count);
            count += 2;
        }
    }
    add_kept(state->n_limits, &t->powers, count, totals);
}

VMAF_INLINE void measure_distorted(const VifState *state, const Strip *s, Scratch *t,
                                   Totals *totals)
{
    multiply(s, t->dist, t->dist, &t->square);
    multiply(s, t->ref, t->dist, &t->cross);
    for (int y = 0; y < s->band->n_rows; y++) {
        Split covariances[VECTORS];
        find_statistics(s, t->dist, y, t, &t->dist_row);
        if (t->textured[y])
            product_down(s, &t->cross, y, t);
        for (unsigned rest = t->textured[y]; rest; rest &= rest - 1) {
            const int i = __builtin_ctz(rest);
            covariances[i] = covariance_along(s, t, i, t->ref_rows[y].mean[i], t->dist_row.mean[i]);
        }
        add_distorted_row(state, t, y, count_vectors(s), covariances, totals);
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
        add_reference_row(t, y, count_vectors(s), &ref);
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
