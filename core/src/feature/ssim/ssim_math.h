/* The arithmetic of SSIM at one position. Also compiled as CUDA C++. */

#ifndef VMAF_FEATURE_SSIM_SSIM_MATH_H
#define VMAF_FEATURE_SSIM_SSIM_MATH_H

#include <math.h>

#include "base/common.h"

enum {
    SSIM_WINDOW = 11,
    SSIM_HALO = SSIM_WINDOW - 1,
    SSIM_LOW_PASS = 9, /* taps of the filter between two levels */
};

/* What is averaged over a plane. The last is the product of the others. */
typedef enum SsimTerm {
    SSIM_LUMINANCE,
    SSIM_CONTRAST,
    SSIM_STRUCTURE,
    SSIM_INDEX,
    SSIM_TERMS,
} SsimTerm;

/* A term is held as its deficit, 1 - term, in Q24. That is exactly 0 for identical planes, and sums
 * of it do not depend on their order. */
#define SSIM_UNIT 0x1p24F

/* For samples on the 8-bit scale. */
#define SSIM_C1 (0.01F * 255 * (0.01F * 255))
#define SSIM_C2 (0.03F * 255 * (0.03F * 255))
#define SSIM_C3 (SSIM_C2 / 2)

/* The two filters of an array `v`, for any type with an FMA(scalar, value, sum). Columns are
 * filtered before rows.
 *
 * The window's taps add up to 1.000002, which shows in the scores. So does rounding, in flat areas:
 * the terms are added from the smallest up, and the two largest are rounded as in libvmaf. */
// clang-format off
#define SSIM_BLUR(v, FMA)                                       \
    (FMA(0.109361F, (v)[3] + (v)[7],                            \
     FMA(0.036001F, (v)[2] + (v)[8],                            \
     FMA(0.007599F, (v)[1] + (v)[9],                            \
         0.001028F * ((v)[0] + (v)[10])))) +                    \
     0.266012F * (v)[5] + 0.213006F * ((v)[4] + (v)[6]))
#define SSIM_SMOOTH(v, FMA)                                     \
    FMA(0.602914F, (v)[4],                                      \
    FMA(0.266846F, (v)[3] + (v)[5],                             \
    FMA(-0.078201F, (v)[2] + (v)[6],                            \
    FMA(-0.016828F, (v)[1] + (v)[7],                            \
        0.026727F * ((v)[0] + (v)[8])))))
// clang-format on

VMAF_INLINE float ssim_blur(const float v[SSIM_WINDOW])
{
    return SSIM_BLUR(v, fmaf);
}

VMAF_INLINE float ssim_smooth(const float v[SSIM_LOW_PASS])
{
    return SSIM_SMOOTH(v, fmaf);
}

/* Reflects an index into 0..n-1, repeating the edge: 1 0 | 0 1 2 ... Needs -n <= i < 2n. */
VMAF_INLINE int ssim_mirror(int i, int n)
{
    return i < 0 ? -1 - i : i >= n ? 2 * n - 1 - i : i;
}

/* The blurred planes x (the reference) and y, their squares and their product. */
enum {
    SSIM_X,
    SSIM_XX,
    SSIM_Y,
    SSIM_YY,
    SSIM_XY,
    SSIM_MOMENTS,
};

/* The moments of one pair of samples, before the blur, `step` values apart. */
VMAF_INLINE void ssim_set_moments(float x, float y, float *moments, ptrdiff_t step)
{
    moments[SSIM_X * step] = x;
    moments[SSIM_XX * step] = x * x;
    moments[SSIM_Y * step] = y;
    moments[SSIM_YY * step] = y * y;
    moments[SSIM_XY * step] = x * y;
}

/* Not fused: whether a variance rounds to 0 decides the structure term in flat areas. */
VMAF_INLINE float ssim_variance(float mean, float mean_square)
{
    const float variance = mean_square - mean * mean;
    return VMAF_MAX(variance, 0);
}

/* Adds to the deficits whose bit is set in `terms`. */
VMAF_INLINE void ssim_add_deficits(const float m[SSIM_MOMENTS], unsigned terms,
                                   int64_t deficits[SSIM_TERMS])
{
    const float var_x = ssim_variance(m[SSIM_X], m[SSIM_XX]);
    const float var_y = ssim_variance(m[SSIM_Y], m[SSIM_YY]);
    const float raw = m[SSIM_XY] - m[SSIM_X] * m[SSIM_Y];
    const float covariance = var_x * var_y > 0 ? raw : VMAF_MAX(raw, 0);
    const float deviations = sqrtf(var_x * var_y), variances = var_x + var_y;
    const float shift = m[SSIM_X] - m[SSIM_Y];

    /* Each deficit is a gap over a scale. cs is the product of contrast and structure. */
    const float l_gap = shift * shift, cs_gap = fmaf(-2, covariance, variances);
    const float l_scale = fmaf(m[SSIM_X], m[SSIM_X], fmaf(m[SSIM_Y], m[SSIM_Y], SSIM_C1));
    const float c_scale = variances + SSIM_C2;
    const float gap[] = {l_gap, fmaf(-2, deviations, variances), deviations - covariance,
                         fmaf(l_gap, c_scale - cs_gap, cs_gap * l_scale)};
    const float scale[] = {l_scale, c_scale, deviations + SSIM_C3, l_scale * c_scale};
    for (int t = 0; t < SSIM_TERMS; t++) {
        if (terms >> t & 1)
            deficits[t] += llrintf(gap[t] / scale[t] * SSIM_UNIT);
    }
}

#endif
