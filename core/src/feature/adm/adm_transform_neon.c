/* The wavelet transform on NEON, in widening multiply-adds. The line between the passes has words
 * at scale 0 and 32-bit values elsewhere. The taps' sizes add up to 54822, so no sum of four
 * products of words leaves 32 bits. */

#include "feature/adm/adm_simd.h"

enum Filter {
    LOW_PASS,
    HIGH_PASS,
    FILTERS
};

static const int16_t taps[FILTERS][ADM_TAPS] = {
    {ADM_TAP_0, ADM_TAP_1, ADM_TAP_2, ADM_TAP_3},
    {ADM_TAP_3, -ADM_TAP_2, ADM_TAP_1, -ADM_TAP_0},
};

VMAF_INLINE int32x4x2_t filter_words(enum Filter filter, const vint u[ADM_TAPS])
{
    int32x4x2_t sum = {{vzero(), vzero()}};
    UNROLLED
    for (int j = 0; j < ADM_TAPS; j++) {
        sum.val[0] = vmlal_n_s16(sum.val[0], vget_low_s16(vas_s16(u[j])), taps[filter][j]);
        sum.val[1] = vmlal_high_n_s16(sum.val[1], vas_s16(u[j]), taps[filter][j]);
    }
    return sum;
}

/* Filters 32-bit values, and rounds 15 or 16 bits away. */
VMAF_INLINE vint filter_values(enum Filter filter, const vint u[ADM_TAPS], int shift)
{
    int64x2_t low = vdupq_n_s64(0), high = low;
    UNROLLED
    for (int j = 0; j < ADM_TAPS; j++) {
        low = vmlal_n_s32(low, vget_low_s32(u[j]), taps[filter][j]);
        high = vmlal_high_n_s32(high, u[j], taps[filter][j]);
    }
    return shift == 16 ? vrshrn_high_n_s64(vrshrn_n_s64(low, 16), high, 16)
                       : vrshrn_high_n_s64(vrshrn_n_s64(low, 15), high, 15);
}

/* A vertical pass over `count` columns, which start at `first` in the rows. */
typedef struct Columns {
    const void *rows[ADM_TAPS];
    int first, count;
    AdmRows line;
} Columns;

/* Filters the n <= LANES_16 columns from i on. */
VMAF_INLINE void picture_step(const Columns *c, int i, int n, bool wide, int depth)
{
    vint u[ADM_TAPS];
    UNROLLED
    for (int j = 0; j < ADM_TAPS; j++)
        u[j] = vsub_i16(vload_samples_part(c->rows[j], c->first + i, wide, n),
                        vset_i16((int16_t)(1 << (depth - 1))));
    UNROLLED
    for (int f = 0; f < FILTERS; f++) {
        const int32x4x2_t sum = filter_words(f, u);
        vstore(fine_at(c->line, f, i), vlow_words(vrshlq_s32(sum.val[0], vset_i32(-depth)),
                                                  vrshlq_s32(sum.val[1], vset_i32(-depth))));
    }
}

VMAF_INLINE void vertical_picture(Columns c, bool wide, int depth)
{
    int i = 0;
    for (; i + LANES_16 <= c.count; i += LANES_16)
        picture_step(&c, i, LANES_16, wide, depth);
    if (i < c.count)
        picture_step(&c, i, c.count - i, wide, depth);
}

/* Scale 1 reads words, and drops no bits. Scales 2 and 3 read 32-bit values. */
VMAF_INLINE void vertical_approximation(Columns c, bool words)
{
    const size_t size = words ? sizeof(int16_t) : sizeof(int32_t);
    for (int i = 0; i < c.count; i += words ? LANES_16 : LANES_32) {
        vint u[ADM_TAPS];
        UNROLLED
        for (int j = 0; j < ADM_TAPS; j++)
            u[j] = vload((const uint8_t *)c.rows[j] + (c.first + i) * size);
        UNROLLED
        for (int f = 0; f < FILTERS; f++) {
            if (words)
                vst1q_s32_x2(coarse_at(c.line, f, i), filter_words(f, u));
            else
                vstore(coarse_at(c.line, f, i), filter_values(f, u, 16));
        }
    }
}

/* Mirrors the columns that lie outside the input. Zeros follow, lest stale values in the padding
 * send later kernels down their rare paths. */
VMAF_INLINE void finish_line(uint8_t *line, size_t size, AdmSpan support, int input_size)
{
    if (support.begin < 0)
        memcpy(line, line + (adm_mirror(support.begin, input_size) - support.begin) * size, size);
    for (int column = input_size; column < support.end; column++)
        memcpy(line + (column - support.begin) * size,
               line + (adm_mirror(column, input_size) - support.begin) * size, size);
    memset(line + adm_length(support) * size, 0, 2 * sizeof(vint));
}

VMAF_INLINE void vertical(const AdmScale *scale, const void *const input[ADM_INPUT_ROWS],
                          int input_begin, AdmRows line, bool fine)
{
    const size_t size = fine ? sizeof(int16_t) : sizeof(int32_t);
    const AdmSpan support = adm_support(scale->x.live);
    const AdmSpan inside = adm_clip(support, scale->x.input_size);
    const Columns c = {
        .rows = {input[0], input[1], input[2], input[3]},
        .first = inside.begin - input_begin,
        .count = adm_length(inside),
        .line = {line.data + (inside.begin - support.begin) * size, line.pitch},
    };
    if (fine && scale->vertical_shift == 8)
        vertical_picture(c, false, 8);
    else if (fine)
        vertical_picture(c, true, scale->vertical_shift);
    else if (scale->index == 1)
        vertical_approximation(c, true);
    else
        vertical_approximation(c, false);
    for (int f = 0; f < FILTERS; f++)
        finish_line(adm_row(line, f), size, support, scale->x.input_size);
}

/* The inputs of one vector of outputs, from output i on. The loads part even and odd columns. */
VMAF_INLINE void load_taps(vint u[ADM_TAPS], AdmRows line, enum Filter down, int i, bool fine)
{
    UNROLLED
    for (int j = 0; j < ADM_TAPS; j += 2) {
        if (fine) {
            const int16x8x2_t words = vld2q_s16(fine_at(line, down, 2 * i + j));
            u[j] = vbits(words.val[0]);
            u[j + 1] = vbits(words.val[1]);
        } else {
            const int32x4x2_t values = vld2q_s32(coarse_at(line, down, 2 * i + j));
            u[j] = values.val[0];
            u[j + 1] = values.val[1];
        }
    }
}

VMAF_INLINE vint filter_across(enum Filter filter, const vint u[ADM_TAPS], bool fine, int shift)
{
    if (!fine)
        return filter_values(filter, u, shift);
    const int32x4x2_t sum = filter_words(filter, u);
    return vbits(vrshrn_high_n_s32(vrshrn_n_s32(sum.val[0], 16), sum.val[1], 16));
}

VMAF_INLINE void horizontal(AdmAxis x, AdmRows line, vint *approximation, AdmRows bands, bool fine,
                            int shift)
{
    const int lanes = fine ? LANES_16 : LANES_32, end = x.detail.end - x.live.begin;
    vint low[ADM_TAPS], high[ADM_TAPS];
    for (int i = 0; approximation && i < adm_length(x.live); i += lanes) {
        load_taps(low, line, LOW_PASS, i, fine);
        vstore(approximation + i / lanes, filter_across(LOW_PASS, low, fine, shift));
    }
    for (int i = x.detail.begin - x.live.begin; bands.data && i < end; i += lanes) {
        load_taps(low, line, LOW_PASS, i, fine);
        load_taps(high, line, HIGH_PASS, i, fine);
        vstore(adm_row(bands, ADM_H), filter_across(LOW_PASS, high, fine, shift));
        vstore(adm_row(bands, ADM_V), filter_across(HIGH_PASS, low, fine, shift));
        vstore(adm_row(bands, ADM_D), filter_across(HIGH_PASS, high, fine, shift));
        bands.data += VEC_BYTES;
    }
}

void vmaf_adm_transform_neon(const AdmScale *scale, const void *const input[ADM_INPUT_ROWS],
                             int input_begin, AdmRows line, void *approximation, AdmRows bands)
{
    if (!scale->index) {
        vertical(scale, input, input_begin, line, true);
        horizontal(scale->x, line, approximation, bands, true, 16);
        return;
    }
    vertical(scale, input, input_begin, line, false);
    if (scale->horizontal_shift == 16)
        horizontal(scale->x, line, approximation, bands, false, 16);
    else
        horizontal(scale->x, line, approximation, bands, false, 15);
}
