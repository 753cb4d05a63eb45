/* The one filter of the VIF kernels, which serves both directions.
 *
 * Its inputs are words, paired along the direction of the filter, so that one multiplication
 * applies two taps and one load feeds an even and an odd output. Words are stored less 2^15, to be
 * signed. Taps sum to 2^16, so a result is its true value less 2^31, modulo 2^32: in other words,
 * its high word is ready to be filtered again. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_FILTER_H
#define VMAF_FEATURE_VIF_VIF_SIMD_FILTER_H

#include "feature/vif/vif_math.h"
#include "feature/vif/vif_simd_ops.h"

enum {
    MAX_TAP_PAIRS = 2 * VIF_MAX_RADIUS + 2
};

/* 32-bit values for LANES_16 columns, or for two rows. */
typedef struct Split {
    vint even, odd;
} Split;

/* All but `taps` must be known at compile time. */
typedef struct Filter {
    int scale;
    int reach;  /* of the first input before the first output; even, and at least the radius */
    int passes; /* a tap too large for a signed word is applied in halves */
    const vint *taps; /* taps[i] is for the pair that ends i - reach from the output */
} Filter;

/* `taps` is room for MAX_TAP_PAIRS. An array inside the Filter would keep Clang from seeing that
 * its other fields are constant. */
VMAF_INLINE Filter make_filter(int scale, int reach, vint *taps)
{
    const int passes = vif_tap(scale, 0) > INT16_MAX ? 2 : 1;
    UNROLLED
    for (int i = 0; i < 2 * reach + 2; i++) {
        taps[i] = vopaque(vset_pair((int)vif_tap(scale, i - reach - 1) / passes,
                                    (int)vif_tap(scale, i - reach) / passes));
    }
    return (Filter){scale, reach, passes, taps};
}

VMAF_INLINE vint apply_pair(const Filter *f, int i, vint sum, vint pair)
{
    const int offset = i - f->reach;
    if (offset < -vif_radius(f->scale) || offset - 1 > vif_radius(f->scale))
        return sum;
    if (f->passes == 2)
        sum = vdot_i16(sum, pair, f->taps[i]);
    return vopaque(vdot_i16(sum, pair, f->taps[i]));
}

/* Adds n filtered inputs to their sums. An input's pairs are `step` bytes apart. */
VMAF_INLINE void filter(const Filter *f, int n, const void *const *inputs, ptrdiff_t step,
                        Split *sums)
{
    UNROLLED
    for (int k = 0; k <= f->reach; k++) {
        UNROLLED
        for (int i = 0; i < n; i++) {
            const vint pair = vopaque(vload((const char *)inputs[i] + k * step));
            sums[i].even = apply_pair(f, 2 * k + 1, sums[i].even, pair);
            sums[i].odd = apply_pair(f, 2 * k, sums[i].odd, pair);
        }
    }
}

/* Where sums start: at 0; at a half, to round; or also with the missing 2^31, to be unsigned. */
#define START_ROUNDED 0x8000
#define START_UNSIGNED INT32_MIN

VMAF_INLINE Split start_at(int32_t value)
{
    return (Split){vset_i32(value), vset_i32(value)};
}

/* vif_round() of a filtered 32-bit input, less 2^31, from the sums of its two words. The low word's
 * must start at START_UNSIGNED + START_ROUNDED. */
VMAF_INLINE Split join_words(Split low, Split high)
{
    return (Split){vadd_i32(high.even, vshr_u32(low.even, 16)),
                   vadd_i32(high.odd, vshr_u32(low.odd, 16))};
}

/* From an unsigned word to a filter's input, and back. */
VMAF_INLINE vint flip(vint words)
{
    return vxor(words, vset_i16(INT16_MIN));
}

#endif
