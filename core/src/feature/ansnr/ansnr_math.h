/* The arithmetic of ANSNR, which is exact. Also compiled as CUDA C++. */

#ifndef VMAF_FEATURE_ANSNR_ANSNR_MATH_H
#define VMAF_FEATURE_ANSNR_ANSNR_MATH_H

#include "base/common.h"

enum {
    ANSNR_REACH = 2,
    ANSNR_ROWS = 2 * ANSNR_REACH + 1,
    ANSNR_REF_GAIN = 16, /* the sum of each filter's taps */
    ANSNR_DIST_GAIN = 571,
};

/* The taps at a distance of dx and dy from the centre. */
VMAF_INLINE int ansnr_ref_tap(int dx, int dy)
{
    return (2 - dx) * (2 - dy);
}

VMAF_INLINE int ansnr_dist_tap(int dx, int dy)
{
    const int taps[3][3] = {{127, 52, 12}, {52, 31, 7}, {12, 7, 2}};
    return taps[dy][dx];
}

/* Reflects an index into 0..n-1, repeating only the last sample: 2 1 | 0 1 ... n-1 | n-1 n-2. */
VMAF_INLINE int ansnr_mirror(int i, int n)
{
    return i < 0 ? -i : i >= n ? 2 * n - 1 - i : i;
}

/* A sum of squares, which can pass 2^64: the low and the high 32 bits of its terms add apart. */
typedef struct AnsnrEnergy {
    uint64_t low, high;
} AnsnrEnergy;

VMAF_INLINE void ansnr_add_square(AnsnrEnergy *energy, int64_t value)
{
    energy->low += (uint64_t)(value * value) & UINT32_MAX;
    energy->high += (uint64_t)(value * value) >> 32;
}

/* The filtered reference less mid-grey, times ANSNR_REF_GAIN. */
VMAF_INLINE int ansnr_signal(int ref, unsigned bpc)
{
    return ref - (ANSNR_REF_GAIN << (bpc - 1));
}

/* The difference of the filtered pictures, times both gains; below 2^30. */
VMAF_INLINE int ansnr_noise(int ref, int dist)
{
    return ANSNR_DIST_GAIN * ref - ANSNR_REF_GAIN * dist;
}

#endif
