/* One picture's moments, and its share of the next scale, for a step of VIF on x86: four rows of a
 * tile. A lane stands for four neighbouring columns, which are spread over a Quad. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_STEP_H
#define VMAF_FEATURE_VIF_VIF_SIMD_STEP_H

#include "feature/vif/vif_simd_filter.h"
#include "feature/vif/vif_simd_load.h"

/* What is filtered. A product is filtered as its two words; the low one follows the high one. */
enum Plane {
    SAMPLES,
    SQUARE,
    CROSS = SQUARE + 2, /* the product with the reference */
    PLANES = CROSS + 2,
    HALVED = PLANES, /* a line only: SAMPLES with the next scale's taps, at even rows */
    LINES,
};

/* Two rows, as load_pairs() has them. Bytes stay as they are, and their products have no low words.
 * Other samples are scaled to 16 bits. */
typedef struct Pairs {
    Quad planes[PLANES];
} Pairs;

enum {
    STEP_ROWS = 4, /* what one filter_down() makes */
    PAIRS_VECTORS = sizeof(Pairs) / sizeof(vint),
};

typedef Line Lines[STEP_ROWS];
typedef Tail Tails[STEP_ROWS];

typedef struct Statistics {
    Quad mean[STEP_ROWS], variance[STEP_ROWS];
} Statistics;

/* What all pictures and steps use in turn. */
typedef struct Shared {
    vint own_taps[MAX_TAP_PAIRS], next_taps[MAX_TAP_PAIRS];
    Columns columns;
    Lines lines[LINES];
    Statistics ref, dist;
    Quad covariance[STEP_ROWS];
    unsigned textured; /* bit y is set unless row y of the reference is all flat */
} Shared;

typedef struct Step {
    const void *const *rows; /* from one reach above the step, as are the pairs */
    Pairs *pairs;            /* from one reach right of the tile */
    const Pairs *ref_pairs;  /* NULL for the reference itself */
    int first_new;           /* the pairs before this one are left from the step above */
    Tails *tails;
    uint16_t *const *halved;
    int x;         /* the tile's first column; the first tile lies outside, and only leaves tails */
    bool measures; /* or else it only halves */
} Step;

/* What must be known at compile time. */
typedef struct Kind {
    int scale;
    bool wide; /* samples are words */
} Kind;

VMAF_INLINE int reach_of(int scale)
{
    return VMAF_MAX(vif_radius(scale), 2);
}

VMAF_INLINE void store_product(Kind kind, vint a, vint b, Quad *product, int i)
{
    product[0].at[i] = flip(kind.wide ? vmulhi_u16(a, b) : vmul_i16(a, b));
    if (kind.wide)
        product[1].at[i] = flip(vmul_i16(a, b));
}

VMAF_INLINE void read_rows(Kind kind, const Step *s, const Columns *columns)
{
    ROLLED
    for (ptrdiff_t k = s->first_new; k < STEP_ROWS / 2 + reach_of(kind.scale); k++) {
        Quad samples = load_pairs(columns, &s->rows[2 * k], kind.wide);
        Quad *planes = s->pairs[k].planes;
        if (kind.scale == 0) /* other scales are still in cache */
            prefetch_pairs(columns, &s->rows[2 * k], kind.wide);
        UNROLLED
        for (int i = 0; i < 4; i++) {
            if (kind.wide && kind.scale == 0)
                samples.at[i] = vmul_i16(samples.at[i], columns->to_16_bits);
            const vint v = samples.at[i];
            planes[SAMPLES].at[i] = kind.wide ? flip(v) : v;
            store_product(kind, v, v, &planes[SQUARE], i);
        }
        if (!s->ref_pairs)
            continue;
        UNROLLED
        for (int i = 0; i < 4; i++) {
            const vint v = s->ref_pairs[k].planes[SAMPLES].at[i];
            store_product(kind, samples.at[i], kind.wide ? flip(v) : v, &planes[CROSS], i);
        }
    }
}

/* Fills the lines of SAMPLES, or every other one of HALVED. The sums of bytes lack a factor of 256.
 */
VMAF_INLINE void samples_down(Kind kind, const Filter *f, const Step *s, int plane, Shared *shared)
{
    const Quad start = start_at(kind.wide ? START_ROUNDED : START_LOW / 256);
    for (ptrdiff_t half = 0; half < 2; half = next_rolled(half, 1)) {
        Quad sums[] = {start, start};
        filter_down(f, &s->pairs->planes[SAMPLES].at[2 * half], PAIRS_VECTORS, sums);
        UNROLLED
        for (int y = 0; y < STEP_ROWS; y += plane == HALVED ? 2 : 1) {
            const vint a = sums[0].at[y], b = sums[1].at[y];
            write_half(&shared->lines[plane][y].halves[half], &s->tails[plane][y].halves[half],
                       kind.wide ? vhigh_words(a, b) : vmiddle_words(a, b));
        }
    }
}

VMAF_INLINE void product_down(Kind kind, const Filter *f, const Quad *product, Lines *lines,
                              Tails *tails)
{
    const Quad start = start_at(kind.wide ? START_LOW : 0);
    for (ptrdiff_t half = 0; half < 2; half = next_rolled(half, 1)) {
        Quad sums[] = {start, start};
        if (kind.wide) {
            filter_down(f, &product[1].at[2 * half], PAIRS_VECTORS, sums);
            sums[0] = carry_from(sums[0]);
            sums[1] = carry_from(sums[1]);
        }
        filter_down(f, &product[0].at[2 * half], PAIRS_VECTORS, sums);
        UNROLLED
        for (int y = 0; y < STEP_ROWS; y++) {
            const vint a = sums[0].at[y], b = sums[1].at[y];
            write_half(&lines[0][y].halves[half], &tails[0][y].halves[half], vhigh_words(a, b));
            write_half(&lines[1][y].halves[half], &tails[1][y].halves[half],
                       flip(vlow_words(a, b)));
        }
    }
}

VMAF_INLINE void store_quad(Quad *p, Quad v)
{
    UNROLLED
    for (int i = 0; i < 4; i++)
        p->at[i] = v.at[i];
}

VMAF_INLINE void mean_along(const Filter *f, const Line *lines, Tail *tails, Quad *means)
{
    for (ptrdiff_t y = 0; y < STEP_ROWS; y = next_rolled(y, 1))
        store_quad(&means[y], filter_along(f, &lines[y], &tails[y], start_at(START_UNSIGNED)));
}

/* vif_covariance() from a mean_pq that lacks 2^31; the product is made to lack it too. */
VMAF_INLINE vint covariance(vint mean_pq, const vint *mean_p, const vint *mean_q)
{
    const vint rounding = vset_i64(INT64_MIN + (1LL << 31));
    const vint even = vmulwide_u32(*mean_p, *mean_q);
    const vint odd = vmulwide_u32(vload_odd_32(mean_p), vload_odd_32(mean_q));
    return vsub_i32(mean_pq, vhigh_halves(vadd_i64(even, rounding), vadd_i64(odd, rounding)));
}

/* From the lines of a product and the means of its factors, for row y if bit y of `wanted` is set.
 * All the low words go first, so that no filter waits for the one before it. */
VMAF_INLINE void covariance_along(const Filter *f, Lines *lines, Tails *tails, unsigned wanted,
                                  const Quad *p, const Quad *q, Quad *out)
{
    for (ptrdiff_t y = 0; y < STEP_ROWS; y = next_rolled(y, 1)) {
        if (wanted >> y & 1) {
            store_quad(&out[y], carry_from(filter_along(f, &lines[1][y], &tails[1][y],
                                                        start_at(START_LOW))));
        } else {
            skip_line(&lines[0][y], &tails[0][y]);
            skip_line(&lines[1][y], &tails[1][y]);
        }
    }
    for (ptrdiff_t y = 0; y < STEP_ROWS; y = next_rolled(y, 1)) {
        if (!(wanted >> y & 1))
            continue;
        const Quad pq = filter_along(f, &lines[0][y], &tails[0][y], out[y]);
        UNROLLED
        for (int i = 0; i < 4; i++)
            out[y].at[i] = covariance(pq.at[i], &p[y].at[i], &q[y].at[i]);
    }
}

VMAF_INLINE void find_moments(Kind kind, const Step *s, Shared *shared)
{
    vint held[MAX_TAP_PAIRS];
    const Filter f = hold_taps((Filter){kind.scale, reach_of(kind.scale), shared->own_taps}, held);
    const int end = s->ref_pairs ? PLANES : CROSS;
    samples_down(kind, &f, s, SAMPLES, shared);
    for (ptrdiff_t plane = SQUARE; plane < end; plane = next_rolled(plane, 2))
        product_down(kind, &f, &s->pairs->planes[plane], &shared->lines[plane], &s->tails[plane]);
    if (s->x < 0)
        return;

    Statistics *own = s->ref_pairs ? &shared->dist : &shared->ref;
    mean_along(&f, shared->lines[SAMPLES], s->tails[SAMPLES], own->mean);
    for (ptrdiff_t plane = SQUARE; plane < end; plane = next_rolled(plane, 2)) {
        /* A row that is all flat needs only its variance. */
        const bool cross = plane == CROSS;
        covariance_along(
            &f, &shared->lines[plane], &s->tails[plane], cross ? shared->textured : ~0U, own->mean,
            cross ? shared->ref.mean : own->mean, cross ? shared->covariance : own->variance);
    }
}

VMAF_INLINE Filter next_filter(Kind kind, const Shared *shared, vint held[MAX_TAP_PAIRS])
{
    return hold_taps((Filter){kind.scale + 1, reach_of(kind.scale), shared->next_taps}, held);
}

VMAF_INLINE void halve_down(Kind kind, const Step *s, Shared *shared)
{
    vint held[MAX_TAP_PAIRS];
    const Filter f = next_filter(kind, shared, held);
    samples_down(kind, &f, s, HALVED, shared);
}

VMAF_INLINE void halve_along(Kind kind, const Step *s, Shared *shared)
{
    vint held[MAX_TAP_PAIRS];
    const Filter f = next_filter(kind, shared, held);
    UNROLLED
    for (int y = 0; y < STEP_ROWS; y += 2) {
        const Quad sums =
            filter_along(&f, &shared->lines[HALVED][y], &s->tails[HALVED][y], start_at(START_LOW));
        uint16_t *out = s->halved[y / 2] + s->x / 2;
        __builtin_prefetch(out + TILE_COLUMNS, 1);
        vstore(out, vhigh_words(sums.at[0], sums.at[2]));
    }
}

/* Other work comes between the writing and the reading of each line. A shifted load of a store that
 * is still under way would stall. */
VMAF_INLINE void take_step(Kind kind, Step s, Shared *shared)
{
    const bool halves = kind.scale + 1 < VIF_SCALES;
    read_rows(kind, &s, &shared->columns);
    if (halves)
        halve_down(kind, &s, shared);
    if (s.measures)
        find_moments(kind, &s, shared);
    if (s.x < 0) {
        for (int i = 0; i < LINES * STEP_ROWS; i++)
            skip_line(&shared->lines[i / STEP_ROWS][i % STEP_ROWS],
                      &s.tails[i / STEP_ROWS][i % STEP_ROWS]);
    } else if (halves) {
        halve_along(kind, &s, shared);
    }
}

#endif
