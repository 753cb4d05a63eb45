/* VIF in vectors. A band is cut into tiles one vector of words wide, so that all the work on a tile
 * stays in the first-level cache. The reference's tile is measured once, and each distorted
 * picture's after it. */

#include <string.h>

#include "feature/vif/vif_dsp.h"
#include "feature/vif/vif_simd_terms.h"

enum {
    ROWS = VIF_BAND_ROWS,
    PAIRS = VIF_WINDOW_ROWS / 2,
    PREFETCH_COLUMNS = 200,
};

/* A vertically filtered row as filter inputs, for the previous tile and this one. Lines move one
 * vector up in memory with each tile, which turns `now` into `before` without a copy. */
typedef struct Line {
    vint before, now;
} Line;

typedef struct ProductLines {
    Line low, high;
} ProductLines;

typedef struct Lines {
    struct {
        Line mean;
        ProductLines square;
    } rows[ROWS];
    Line halved[ROWS / 2];
    ProductLines cross[ROWS];
} Lines;

/* One picture's tile. `pairs` has two rows in each 32-bit lane, and starts `reach` rows above the
 * band and `reach` columns right of the tile. */
typedef struct Tile {
    Split pairs[PAIRS];
    Split mean[ROWS], variance[ROWS];
} Tile;

typedef struct Scratch {
    Tile ref, dist;
    /* The first-level cache is full, so steps that follow each other share their room. */
    union {
        struct {
            Split low[PAIRS], high[PAIRS]; /* the words of a product of pairs */
        };
        struct {
            Explained explained[2];
            Powers powers;
        };
    };

    Split covariance[ROWS];
    unsigned textured; /* bit y is set unless row y is all flat */
    vint pictures[];   /* for each, Totals and then room for Lines to move in */
} Scratch;

/* Where the work stands. The fields up to `wide` are known at compile time. */
typedef struct Walk {
    int scale, reach;
    bool wide; /* samples are words; otherwise the low words of their products are zero */
    Filter own, next;
    int depth, width, n_rows;
    int x; /* the tile's first column; the first tile lies outside, and only fills the lines */
    vmask32 even_inside, odd_inside;
} Walk;

static size_t picture_size(int width)
{
    return sizeof(Totals) + sizeof(Lines) + sizeof(vint) * (width / LANES_16 + 2);
}

static size_t scratch_size(int width, int n_dist)
{
    return sizeof(Scratch) + picture_size(width) * (1 + n_dist);
}

VMAF_INLINE Totals *totals_of(const Walk *w, Scratch *t, int picture)
{
    return (Totals *)((char *)t->pictures + picture_size(w->width) * picture);
}

VMAF_INLINE Lines *lines_of(const Walk *w, Scratch *t, int picture)
{
    return (Lines *)((vint *)(totals_of(w, t, picture) + 1) + (w->x + LANES_16) / LANES_16);
}

VMAF_INLINE int count_pairs(const Walk *w)
{
    return (w->n_rows + 1) / 2 + w->reach;
}

VMAF_INLINE Split pair_up(const Walk *w, vint upper, vint lower)
{
    const int shift = w->wide ? 16 - w->depth : 8;
    if (w->scale == 0) {
        upper = vshl_i16(upper, shift);
        lower = vshl_i16(lower, shift);
    }
    return (Split){flip(vlow_words(upper, lower)), flip(vhigh_words(upper, lower))};
}

/* A vector at the picture's edge holds every column that a tap can reach by reflection. */
VMAF_INLINE void load_edge_pairs(const Walk *w, const void *const *rows, int first, Split *pairs)
{
    const int count = VMAF_MIN(w->width, LANES_16);
    const int start = first < 0 ? 0 : w->width - count;
    uint16_t order[LANES_16];
    for (int i = 0; i < LANES_16; i++)
        order[i] = (unsigned)(vmaf_mirror(first + i, w->width) - start) % LANES_16;
    ROLLED
    for (int i = 0; i < count_pairs(w); i++) {
        vint two[2];
        for (int k = 0; k < 2; k++) {
            const void *row = rows[2 * i + k];
            two[k] = count == LANES_16 ? vload_samples(row, start, w->wide)
                                       : vload_samples_part(row, start, w->wide, count);
            two[k] = vpermute_16(two[k], vload(order));
        }
        pairs[i] = pair_up(w, two[0], two[1]);
    }
}

VMAF_INLINE void load_pairs(const Walk *w, const VifRows *picture, Split *pairs)
{
    const void *const *rows = picture->window + VIF_MAX_RADIUS - w->reach;
    const int first = w->x + w->reach;
    if (first < 0 || first + LANES_16 > w->width) {
        load_edge_pairs(w, rows, first, pairs);
        return;
    }

    ROLLED
    for (int i = 0; i < count_pairs(w); i++) {
        const char *upper = *rows++;
        const char *lower = *rows++;

        pairs[i] =
            pair_up(w, vload_samples(upper, first, w->wide), vload_samples(lower, first, w->wide));
    }
}

/* The hardware does not follow this many rows at once, and a burst of prefetches would stall. So
 * each of a tile's rows fetches two of the window's, for a later tile. Other scales are still in
 * cache. */
VMAF_INLINE void prefetch_rows(const Walk *w, const VifRows *rows, int y)
{
    const int ahead = VMAF_MIN(w->x + PREFETCH_COLUMNS, w->width - 1) << w->wide;
    if (w->scale == 0) {
        __builtin_prefetch((const char *)rows->window[y] + ahead, 0, 2);
        __builtin_prefetch((const char *)rows->window[ROWS + y] + ahead, 0, 2);
    }
}

VMAF_INLINE void store_product(ProductLines *lines, vint even, vint odd)
{
    lines->low.now = flip(vlow_words(even, odd));
    lines->high.now = vhigh_words(even, odd);
}

VMAF_INLINE void multiply(const Walk *w, const Split *p, const Split *q, Scratch *t)
{
    ROLLED
    for (int i = 0; i < count_pairs(w); i++) {
        const Split a = {flip(p[i].even), flip(p[i].odd)};
        const Split b = {flip(q[i].even), flip(q[i].odd)};
        t->high[i] = (Split){flip(vmulhi_u16(a.even, b.even)), flip(vmulhi_u16(a.odd, b.odd))};
        if (w->wide)
            t->low[i] = (Split){flip(vmul_i16(a.even, b.even)), flip(vmul_i16(a.odd, b.odd))};
    }
}

/* Filters the last product into rows 2i and 2i + 1. */
VMAF_INLINE void product_down(const Walk *w, const Scratch *t, int i, ProductLines *upper,
                              ProductLines *lower)
{
    const void *inputs[] = {&t->high[i].even, &t->high[i].odd, &t->low[i].even, &t->low[i].odd};
    const Split low = start_at(START_UNSIGNED + START_ROUNDED);
    Split sums[] = {start_at(0), start_at(0), low, low};
    filter(&w->own, w->wide ? 4 : 2, inputs, sizeof(Split), sums);
    const Split even = w->wide ? join_words(sums[2], sums[0]) : sums[0];
    const Split odd = w->wide ? join_words(sums[3], sums[1]) : sums[1];
    store_product(upper, even.even, odd.even);
    store_product(lower, even.odd, odd.odd);
}

/* The filter inputs for an even row and the odd one below it. */
VMAF_INLINE Split mean_down(const Filter *f, const Split *pairs)
{
    const void *inputs[] = {&pairs->even, &pairs->odd};
    Split sums[] = {start_at(START_ROUNDED), start_at(START_ROUNDED)};
    filter(f, 2, inputs, sizeof(Split), sums);
    return (Split){vhigh_words(sums[0].even, sums[1].even), vhigh_words(sums[0].odd, sums[1].odd)};
}

VMAF_INLINE const void *line_start(const Walk *w, const Line *line)
{
    return (const char *)line + sizeof(uint16_t) * (LANES_16 - 2 * w->reach);
}

VMAF_INLINE void halve_along(const Walk *w, const Lines *lines, const VifRows *rows)
{
    ROLLED
    for (int y = 0; y < w->n_rows / 2; y++) {
        const void *input = line_start(w, &lines->halved[y]);
        Split sum = start_at(START_UNSIGNED + START_ROUNDED);
        filter(&w->next, 1, &input, sizeof(uint32_t), &sum);
        vstore_32_as_16(rows->halved[y] + w->x / 2, vshr_u32(sum.even, 16));
    }
}

/* Columns outside the picture get zeros, which add to no total. */
VMAF_INLINE Split covariances(const Walk *w, Split mean_pq, Split p, Split q)
{
    return (Split){vkeep_32(w->even_inside, covariance(mean_pq.even, p.even, q.even)),
                   vkeep_32(w->odd_inside, covariance(mean_pq.odd, p.odd, q.odd))};
}

VMAF_INLINE void variance_along(const Walk *w, const Lines *lines, int y, Tile *tile)
{
    const void *inputs[] = {line_start(w, &lines->rows[y].mean),
                            line_start(w, &lines->rows[y].square.low),
                            line_start(w, &lines->rows[y].square.high)};
    Split sums[] = {start_at(START_UNSIGNED), start_at(START_UNSIGNED + START_ROUNDED),
                    start_at(0)};
    filter(&w->own, 3, inputs, sizeof(uint32_t), sums);
    tile->mean[y] = sums[0];
    tile->variance[y] = covariances(w, join_words(sums[1], sums[2]), sums[0], sums[0]);
}

VMAF_INLINE Split covariance_along(const Walk *w, const Lines *lines, int y, const Scratch *t)
{
    const void *inputs[] = {line_start(w, &lines->cross[y].low),
                            line_start(w, &lines->cross[y].high)};
    Split sums[] = {start_at(START_UNSIGNED + START_ROUNDED), start_at(0)};
    filter(&w->own, 2, inputs, sizeof(uint32_t), sums);
    return covariances(w, join_words(sums[0], sums[1]), t->ref.mean[y], t->dist.mean[y]);
}

VMAF_INLINE void halve(const Walk *w, const Tile *tile, Lines *lines, const VifRows *rows)
{
    ROLLED
    for (int y = 0; y < w->n_rows / 2; y++)
        lines->halved[y].now = mean_down(&w->next, &tile->pairs[y]).even;
    if (w->x >= 0)
        halve_along(w, lines, rows);
}

VMAF_INLINE void variance_down(const Walk *w, const Tile *tile, Lines *lines, Scratch *t)
{
    multiply(w, tile->pairs, tile->pairs, t);
    ROLLED
    for (int y = 0; y < w->n_rows; y += 2) {
        const Split mean = mean_down(&w->own, &tile->pairs[y / 2]);
        lines->rows[y].mean.now = mean.even;
        lines->rows[y + 1].mean.now = mean.odd;
        product_down(w, t, y / 2, &lines->rows[y].square, &lines->rows[y + 1].square);
    }
}

VMAF_INLINE void covariance_down(const Walk *w, Lines *lines, Scratch *t)
{
    multiply(w, t->ref.pairs, t->dist.pairs, t);
    ROLLED
    for (int y = 0; y < w->n_rows; y += 2)
        product_down(w, t, y / 2, &lines->cross[y], &lines->cross[y + 1]);
}

VMAF_INLINE void reference_along(const Walk *w, const VifRows *rows, const Lines *lines, Scratch *t,
                                 Totals *totals)
{
    unsigned textured = 0;
    int count = 0;
    ROLLED
    for (int y = 0; y < w->n_rows; y++) {
        prefetch_rows(w, rows, y);
        variance_along(w, lines, y, &t->ref);
    }
    ROLLED
    for (int y = 0; y < w->n_rows; y++) {
        const bool any = queue_held(t->ref.variance[y], &t->powers.noise.values[count], totals);
        textured |= (unsigned)any << y;
        count += 2 * any;
    }
    t->textured = textured;
    totals->held = vadd_i32(totals->held, queue_total(&t->powers.noise, count));
}

VMAF_INLINE RowMoments moments_of(const Scratch *t, int y)
{
    return (RowMoments){&t->ref.variance[y], &t->dist.variance[y], &t->covariance[y]};
}

/* A row that is all flat needs only its variance. */
VMAF_INLINE void distorted_along(const Walk *w, const VifRows *rows, const Lines *lines, Scratch *t)
{
    const unsigned textured = t->textured;
    ROLLED
    for (int y = 0; y < w->n_rows; y++) {
        prefetch_rows(w, rows, y);
        variance_along(w, lines, y, &t->dist);
        if (textured >> y & 1)
            t->covariance[y] = covariance_along(w, lines, y, t);
    }
}

/* The divider works two rows ahead. */
VMAF_INLINE void add_rows(const VifState *s, int n_limits, bool short_cut, int n_rows, Scratch *t,
                          Totals *totals)
{
    const unsigned textured = t->textured;
    int count = 0;
    ROLLED
    for (int y = 0; y < n_rows + 2; y++) {
        if (textured << 2 >> y & 1) {
            find_powers(s, n_limits, short_cut, moments_of(t, y - 2), &t->explained[y & 1],
                        &t->powers, count);
            count += 2;
        }
        if (textured >> y & 1)
            find_explained(moments_of(t, y), &t->explained[y & 1]);
        if (y < n_rows)
            add_flat(t->ref.variance[y], t->dist.variance[y], totals);
    }
    add_kept(n_limits, &t->powers, count, totals);
}

/* One copy serves every scale, with all the registers to itself. */
static __attribute__((noinline)) void add_distorted(const VifState *s, int n_rows, Scratch *t,
                                                    Totals *totals)
{
    const bool short_cut = takes_short_cut(s);
    if (short_cut && s->n_limits == 1)
        add_rows(s, 1, true, n_rows, t, totals);
    else
        add_rows(s, s->n_limits, short_cut, n_rows, t, totals);
}

VMAF_INLINE void measure_tile(const VifState *s, const Walk *w, const VifRows *rows, int picture,
                              Scratch *t)
{
    Tile *tile = picture ? &t->dist : &t->ref;
    Lines *lines = lines_of(w, t, picture);
    load_pairs(w, rows, tile->pairs);
    if (w->scale + 1 < VIF_SCALES)
        halve(w, tile, lines, rows);
    if (w->scale < s->first_scale)
        return;
    variance_down(w, tile, lines, t);
    if (picture)
        covariance_down(w, lines, t);
    if (w->x < 0)
        return;
    if (picture) {
        distorted_along(w, rows, lines, t);
        add_distorted(s, w->n_rows, t, totals_of(w, t, picture));
    } else {
        reference_along(w, rows, lines, t, totals_of(w, t, picture));
    }
}

VMAF_INLINE void walk_band(const VifState *s, const VifBand *band, Scratch *t, VifSums *sums,
                           int scale, bool wide)
{
    const int reach = VMAF_MAX(vif_radius(scale), 2);
    vint own_taps[MAX_TAP_PAIRS];
    vint next_taps[MAX_TAP_PAIRS];
    Walk w = {
        .scale = scale,
        .reach = reach,
        .wide = wide,
        .own = make_filter(scale, reach, own_taps),
        .next = make_filter(VMAF_MIN(scale + 1, VIF_SCALES - 1), reach, next_taps),
        .depth = band->depth,
        .width = band->width,
        .n_rows = band->n_rows,
    };
    for (int i = 0; i <= s->n_dist; i++)
        memset(totals_of(&w, t, i), 0, sizeof(Totals));

    for (w.x = -LANES_16; w.x < w.width; w.x += LANES_16) {
        w.even_inside = vfirst_32((w.width - w.x + 1) / 2);
        w.odd_inside = vfirst_32((w.width - w.x) / 2);
        for (int i = 0; i <= s->n_dist; i++)
            measure_tile(s, &w, &band->pictures[i], i, t);
    }
    for (int i = 0; scale >= s->first_scale && i < s->n_dist; i++)
        add_totals(s, band->width * band->n_rows, totals_of(&w, t, 0), totals_of(&w, t, 1 + i),
                   &sums[i].scales[scale]);
}

/* One copy of the walk for each filter and sample size, each with its own registers. */
#define DEFINE_WALK(name, scale, wide)                                                     \
    static void name(const VifState *s, const VifBand *band, void *scratch, VifSums *sums) \
    {                                                                                      \
        walk_band(s, band, scratch, sums, scale, wide);                                    \
    }

DEFINE_WALK(walk_bytes, 0, false)
DEFINE_WALK(walk_scale0, 0, true)
DEFINE_WALK(walk_scale1, 1, true)
DEFINE_WALK(walk_scale2, 2, true)
DEFINE_WALK(walk_scale3, 3, true)

static void measure_band(const VifState *s, const VifBand *band, void *scratch, VifSums *sums)
{
    static void (*const walks[VIF_SCALES])(const VifState *, const VifBand *, void *, VifSums *) = {
        walk_scale0, walk_scale1, walk_scale2, walk_scale3};
    (band->depth > 8 ? walks[band->scale] : walk_bytes)(s, band, scratch, sums);
}

const VifDsp SIMD_NAME(vmaf_vif_dsp) = {scratch_size, measure_band};
