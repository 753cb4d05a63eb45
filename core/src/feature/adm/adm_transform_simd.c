/* The wavelet transform, entirely in multiplies of word pairs.
 *
 * The vertical pass writes a line of words. At the coarse scales its results have 32 bits, and are
 * kept as a line of upper words and one of lower words, the latter less 2^15 so that they are
 * signed. The taps' sizes add up to 54822, so no sum of four products leaves 32 bits. */

#include "feature/adm/adm_simd.h"

enum Filter {
    LOW_PASS,
    HIGH_PASS,
    FILTERS
};

enum {
    LOWER_WORDS = FILTERS, /* added to a filter, gives the line of its lower words */
    TAP_SUM = ADM_TAP_0 + ADM_TAP_1 + ADM_TAP_2 + ADM_TAP_3, /* of the low pass; the other's is 0 */
};

/* For each output, the words under taps 0 and 1 and those under taps 2 and 3. */
typedef struct Pairs {
    vint first, second;
} Pairs;

VMAF_INLINE vint filter_words(enum Filter filter, Pairs u, vint start)
{
    const bool low = filter == LOW_PASS;
    const vint first = low ? vset_pair(ADM_TAP_0, ADM_TAP_1) : vset_pair(ADM_TAP_3, -ADM_TAP_2);
    const vint second = low ? vset_pair(ADM_TAP_2, ADM_TAP_3) : vset_pair(ADM_TAP_1, -ADM_TAP_0);
    return vdot_i16(vdot_i16(start, u.first, first), u.second, second);
}

/* Filters 32-bit values and drops 15 or 16 bits, all of them from the lower words' sum. The bias of
 * those words is worth half the taps' sum in the upper ones. */
VMAF_INLINE vint filter_halves(enum Filter filter, Pairs upper, Pairs lower, int shift)
{
    const vint whole = filter_words(filter, upper, vset_i32(filter == LOW_PASS ? TAP_SUM / 2 : 0));
    const vint fraction = filter_words(filter, lower, vset_i32(1 << (shift - 1)));
    return vadd_i32(shift == 16 ? whole : vadd_i32(whole, whole), vshr_i32(fraction, shift));
}

VMAF_INLINE Pairs zip_low(const vint rows[ADM_TAPS])
{
    return (Pairs){vzip_lo_16(rows[0], rows[1]), vzip_lo_16(rows[2], rows[3])};
}

VMAF_INLINE Pairs zip_high(const vint rows[ADM_TAPS])
{
    return (Pairs){vzip_hi_16(rows[0], rows[1]), vzip_hi_16(rows[2], rows[3])};
}

/* A vertical pass over `count` columns, of which `readable` exist. */
typedef struct Columns {
    const uint8_t *rows[ADM_INPUT_ROWS];
    int count, readable;
    AdmRows line;
} Columns;

/* Filters the n <= LANES_16 columns from i on. Bytes are centred by way of the sum's start. */
VMAF_INLINE void picture_step(const Columns *c, int i, int n, bool wide, int depth)
{
    vint rows[ADM_TAPS];
    UNROLLED
    for (int j = 0; j < ADM_TAPS; j++) {
        rows[j] = n == LANES_16 ? vload_samples(c->rows[j], i, wide)
                                : vload_samples_part(c->rows[j], i, wide, n);
        if (wide)
            rows[j] = vsub_i16(rows[j], vset_i16((int16_t)(1 << (depth - 1))));
    }
    UNROLLED
    for (int f = 0; f < FILTERS; f++) {
        const int centring = !wide && f == LOW_PASS ? 128 * TAP_SUM : 0;
        const vint start = vset_i32((1 << (depth - 1)) - centring), shift = vset_i32(depth);
        const vint a = vshrv_i32(filter_words(f, zip_low(rows), start), shift);
        const vint b = vshrv_i32(filter_words(f, zip_high(rows), start), shift);
        vstore(fine_at(c->line, f, i), vpack_i32_to_i16(a, b));
    }
}

VMAF_INLINE void vertical_picture(Columns c, bool wide, int depth)
{
    const int whole = VMAF_MIN(c.count, c.readable - LANES_16 + 1);
    int i = 0;
    for (; i < whole; i += LANES_16) {
        UNROLLED
        for (int j = ADM_TAPS; j < ADM_INPUT_ROWS; j++)
            __builtin_prefetch(c.rows[j] + (i << wide), 0, 2);
        picture_step(&c, i, LANES_16, wide, depth);
    }
    if (i < c.count)
        picture_step(&c, i, c.count - i, wide, depth);
}

VMAF_INLINE void store_halves(AdmRows line, int filter, int i, vint upper, vint lower)
{
    vstore(fine_at(line, filter, i), upper);
    vstore(fine_at(line, LOWER_WORDS + filter, i), vxor(lower, vset_i16(INT16_MIN)));
}

/* Scale 1 reads words, and drops no bits. */
VMAF_INLINE void vertical_words(Columns c)
{
    for (int i = 0; i < c.count; i += LANES_16) {
        vint rows[ADM_TAPS];
        UNROLLED
        for (int j = 0; j < ADM_TAPS; j++)
            rows[j] = vload_once((const int16_t *)c.rows[j] + i);
        UNROLLED
        for (int f = 0; f < FILTERS; f++) {
            const vint a = filter_words(f, zip_low(rows), vzero());
            const vint b = filter_words(f, zip_high(rows), vzero());
            store_halves(c.line, f, i, vpack_high_words(a, b), vpack_low_words(a, b));
        }
    }
}

VMAF_INLINE vint filter_columns(enum Filter filter, const Columns *c, int i)
{
    vint upper[2], lower[2];
    UNROLLED
    for (size_t j = 0; j < 2; j++) {
        const vint above = vload_once((const int32_t *)c->rows[2 * j] + i);
        const vint below = vload_once((const int32_t *)c->rows[2 * j + 1] + i);
        upper[j] = vmerge_16(vshr_u32(above, 16), below);
        lower[j] = vxor(vmerge_16(above, vshl_i32(below, 16)), vset_i16(INT16_MIN));
    }
    return filter_halves(filter, (Pairs){upper[0], upper[1]}, (Pairs){lower[0], lower[1]}, 16);
}

/* Scales 2 and 3 read 32-bit values. */
VMAF_INLINE void vertical_halves(Columns c)
{
    for (int i = 0; i < c.count; i += LANES_16) {
        vint a[FILTERS], b[FILTERS];
        UNROLLED
        for (int f = 0; f < FILTERS; f++) {
            a[f] = filter_columns(f, &c, i);
            b[f] = filter_columns(f, &c, i + LANES_32);
        }
        UNROLLED
        for (int f = 0; f < FILTERS; f++)
            store_halves(c.line, f, i, vhigh_words(a[f], b[f]), vlow_words(a[f], b[f]));
    }
}

/* Mirrors the columns that lie outside the input. Zeros follow, lest stale words in the padding
 * send later kernels down their rare paths. */
static void finish_line(int16_t *line, AdmSpan support, int input_size)
{
    if (support.begin < 0)
        line[0] = line[adm_mirror(support.begin, input_size) - support.begin];
    for (int column = input_size; column < support.end; column++)
        line[column - support.begin] = line[adm_mirror(column, input_size) - support.begin];
    vstore(line + adm_length(support), vzero());
    vstore(line + adm_length(support) + LANES_16, vzero());
}

static void vertical(const AdmScale *scale, const void *const input[ADM_INPUT_ROWS],
                     int input_begin, AdmRows line)
{
    const int s = scale->index, depth = scale->vertical_shift, size = scale->x.input_size;
    const AdmSpan support = adm_support(scale->x.live), inside = adm_clip(support, size);
    const ptrdiff_t sample_size = s > 1 ? 4 : s || depth > 8 ? 2 : 1;
    Columns c = {
        .count = adm_length(inside),
        .readable = size - inside.begin,
        .line = {(uint8_t *)fine_at(line, 0, inside.begin - support.begin), line.pitch},
    };
    for (int j = 0; j < (s ? ADM_TAPS : ADM_INPUT_ROWS); j++)
        c.rows[j] = (const uint8_t *)input[j] + (inside.begin - input_begin) * sample_size;

    if (s > 1)
        vertical_halves(c);
    else if (s)
        vertical_words(c);
    else if (depth > 8)
        vertical_picture(c, true, depth);
    else
        vertical_picture(c, false, 8);

    for (int row = 0; row < (s ? ADM_LINE_ROWS : FILTERS); row++)
        finish_line(adm_row(line, row), support, size);
}

/* The inputs of the LANES_32 outputs from i on. */
VMAF_INLINE Pairs line_pairs(AdmRows line, int row, int i)
{
    return (Pairs){vload_once(fine_at(line, row, 2 * i)),
                   vload_once(fine_at(line, row, 2 * i + 2))};
}

/* One vector of a band, from output i on: `across` applied to the line that `down` made. */
VMAF_INLINE vint band_vector(AdmRows line, enum Filter down, enum Filter across, int i, bool fine,
                             int shift)
{
    const Pairs upper = line_pairs(line, down, i);
    if (!fine)
        return filter_halves(across, upper, line_pairs(line, LOWER_WORDS + down, i), shift);
    const vint half = vset_i32(1 << 15);
    return vhigh_words(filter_words(across, upper, half),
                       filter_words(across, line_pairs(line, down, i + LANES_32), half));
}

VMAF_INLINE void horizontal(AdmAxis x, AdmRows line, uint8_t *approximation, AdmRows bands,
                            bool fine, int shift)
{
    const int lanes = fine ? LANES_16 : LANES_32;
    for (int i = 0; approximation && i < adm_length(x.live); i += lanes) {
        vstore(approximation, band_vector(line, LOW_PASS, LOW_PASS, i, fine, shift));
        approximation += VEC_BYTES;
    }
    if (!bands.data)
        return;
    for (int i = x.detail.begin - x.live.begin; i < x.detail.end - x.live.begin; i += lanes) {
        const vint h = band_vector(line, HIGH_PASS, LOW_PASS, i, fine, shift);
        const vint v = band_vector(line, LOW_PASS, HIGH_PASS, i, fine, shift);
        const vint d = band_vector(line, HIGH_PASS, HIGH_PASS, i, fine, shift);
        vstore(adm_row(bands, ADM_H), h);
        vstore(adm_row(bands, ADM_V), v);
        vstore(adm_row(bands, ADM_D), d);
        bands.data += VEC_BYTES;
    }
}

void SIMD_NAME(vmaf_adm_transform)(const AdmScale *scale, const void *const input[ADM_INPUT_ROWS],
                                   int input_begin, AdmRows line, void *approximation,
                                   AdmRows bands)
{
    vertical(scale, input, input_begin, line);
    if (!scale->index)
        horizontal(scale->x, line, approximation, bands, true, 16);
    else if (scale->horizontal_shift == 16)
        horizontal(scale->x, line, approximation, bands, false, 16);
    else
        horizontal(scale->x, line, approximation, bands, false, 15);
}
