/* The one filter of the VIF kernels on x86, which serves both directions.
 *
 * Its inputs are words, paired along the direction of the filter, so that one multiplication
 * applies two taps, and one load feeds four neighbouring outputs. Words are stored less 2^15, to be
 * signed. Taps sum to 2^16, so a result is its true value less 2^31, modulo 2^32: in other words,
 * its high word is ready to be filtered again. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_FILTER_H
#define VMAF_FEATURE_VIF_VIF_SIMD_FILTER_H

#include "feature/vif/vif_math.h"
#include "feature/vif/vif_simd_line.h"

enum {
    MAX_TAP_PAIRS = 2 * VIF_MAX_RADIUS + 2
};

/* All but `taps` must be known at compile time. */
typedef struct Filter {
    int scale;
    int reach; /* of the first input before the first output; even, and at least the radius */
    const vint *taps; /* taps[i] is for the pair that ends i - reach from the output */
} Filter;

/* A tap too large for a signed word is applied in halves. */
VMAF_INLINE int count_passes(int scale)
{
    return vif_tap(scale, 0) > INT16_MAX ? 2 : 1;
}

static inline void fill_taps(int scale, int reach, vint taps[MAX_TAP_PAIRS])
{
    for (int i = 0; i < 2 * reach + 2; i++) {
        taps[i] = vset_pair((int)vif_tap(scale, i - reach - 1) / count_passes(scale),
                            (int)vif_tap(scale, i - reach) / count_passes(scale));
    }
}

/* vdot_i16() in place. GCC would copy a register for every other multiplication. */
VMAF_INLINE vint dot(vint sum, vint pair, vint taps)
{
#ifdef SIMD_AVX512ICL
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(pair), "v"(taps));
    return sum;
#else
    return vopaque(vdot_i16(sum, pair, taps));
#endif
}

VMAF_INLINE vint apply_pair(const Filter *f, int i, vint sum, vint pair)
{
    const int offset = i - f->reach;
    if (offset < -vif_radius(f->scale) || offset - 1 > vif_radius(f->scale))
        return sum;
    if (count_passes(f->scale) == 2)
        sum = dot(sum, pair, f->taps[i]);
    return dot(sum, pair, f->taps[i]);
}

/* Where there are registers for all the taps, loads them once. `held` is room for them. */
VMAF_INLINE Filter hold_taps(Filter f, vint held[MAX_TAP_PAIRS])
{
    if (VEC_REGISTERS < 32)
        return f;
    UNROLLED
    for (int i = 0; i < 2 * f.reach + 2; i++)
        held[i] = vopaque(f.taps[i]);
    f.taps = held;
    return f;
}

/* Filters two neighbouring vectors of columns into four rows. Pairs are `step` vectors apart. */
VMAF_INLINE void filter_down(const Filter *f, const vint *pairs, ptrdiff_t step, Quad sums[2])
{
    UNROLLED
    for (int k = 0; k < f->reach + 2; k++) {
        UNROLLED
        for (int i = 0; i < 2; i++) {
            const vint pair = vopaque(pairs[k * step + i]);
            UNROLLED
            for (int y = 0; y < 4; y++)
                sums[i].at[y] = apply_pair(f, 2 * k + 1 - y, sums[i].at[y], pair);
        }
    }
}

/* Adds a line's filter to four columns a lane, which lag the line by one reach. The last two
 * columns take each tap one pair later than the first two. */
VMAF_INLINE Quad filter_along(const Filter *filter, const Line *line, Tail *tail, Quad sums)
{
    Filter f = *filter;
    RELOAD(f.taps);
    const Reader halves[] = {start_reading(&line->halves[0], &tail->halves[0]),
                             start_reading(&line->halves[1], &tail->halves[1])};
    vint pairs[2] = {vzero(), read_back(halves[0], f.reach / 2)};
    UNROLLED
    for (int k = 0; k <= f.reach; k++) {
        pairs[0] = pairs[1];
        pairs[1] = read_back(halves[(k + 1) % 2], f.reach / 2 - (k + 1) / 2);
        UNROLLED
        for (int i = 0; i < 4; i++) {
            const int out = i % 2 * 2 + i / 2;
            sums.at[out] = apply_pair(&f, 2 * k + 1 - out % 2, sums.at[out], pairs[out / 2]);
        }
    }
    return sums;
}

/* Where sums start: at 0; at a half, to round; or also with the missing 2^31, to be unsigned. */
#define START_ROUNDED 0x8000
#define START_UNSIGNED INT32_MIN

VMAF_INLINE Quad start_at(int32_t value)
{
    const vint v = vset_i32(value);
    return (Quad){{v, v, v, v}};
}

/* A 32-bit input is filtered as its two words. The low one's sums start at START_LOW, and give the
 * start of the high one's, which then end as vif_round() less 2^31. */
#define START_LOW (START_UNSIGNED + START_ROUNDED)

VMAF_INLINE Quad carry_from(Quad low)
{
    UNROLLED
    for (int i = 0; i < 4; i++)
        low.at[i] = vshr_u32(low.at[i], 16);
    return low;
}

/* From an unsigned word to a filter's input, and back. */
VMAF_INLINE vint flip(vint words)
{
    return vxor(words, vset_i16(INT16_MIN));
}

#endif
