/* The arithmetic of CAMBI, shared by the C reference and the CUDA kernel. */

#ifndef VMAF_FEATURE_CAMBI_CAMBI_MATH_H
#define VMAF_FEATURE_CAMBI_CAMBI_MATH_H

#include "base/common.h"

enum {
    CAMBI_SCALES = 5,
    CAMBI_MAX_STEP = 32,
    CAMBI_MAX_WINDOW = 255, /* so that a count of its pixels fits a word */
    CAMBI_MASK_RADIUS = 3,
    CAMBI_ROUGH = 1 << 14, /* added to the 10-bit code of a pixel that is not in a flat area */
    CAMBI_FRACTION_BITS = 24,
};

/* Which steps between 10-bit codes the eye can see. Step d has index d - 1. */
typedef struct CambiVisibility {
    int n_steps;
    int darkest[CAMBI_MAX_STEP], brightest[CAMBI_MAX_STEP]; /* the codes that show it, inclusive */
    float weight[CAMBI_MAX_STEP];
    int top; /* the largest of `brightest` */
} CambiVisibility;

/* A sum of banding values, with their whole and fractional parts apart. A value is 0 or a float of
 * at least 0.5, so the sum is exact in any order. */
typedef struct CambiTotal {
    uint64_t whole, fraction; /* the latter in Q24 */
} CambiTotal;

/* From 0 to 1024. A sample beyond its depth counts as the peak. */
VMAF_INLINE int cambi_to_10_bits(int sample, int bpc)
{
    sample = VMAF_MIN(sample, (1 << bpc) - 1);
    return bpc <= 10 ? sample << (10 - bpc) : (sample + (1 << (bpc - 11))) >> (bpc - 10);
}

/* The code that occurs twice, or else the smallest; rough if the centre is. */
VMAF_INLINE int cambi_mode(int before, int centre, int after)
{
    const int a = before & ~CAMBI_ROUGH, b = centre & ~CAMBI_ROUGH, c = after & ~CAMBI_ROUGH;
    const int smallest = VMAF_MIN(a, VMAF_MIN(b, c));
    return (a == b || a == c ? a : b == c ? b : smallest) | (centre & CAMBI_ROUGH);
}

/* The banding at a pixel whose window has `same` flat pixels of its code, and `other` of a code
 * that is step `index` away. The first product is exact. */
VMAF_INLINE float cambi_step_banding(const CambiVisibility *visibility, const float *reciprocals,
                                     int index, int code, int same, int other)
{
    if (code < visibility->darkest[index] || code > visibility->brightest[index])
        return 0;
    return visibility->weight[index] * (float)same * (float)other * reciprocals[same + other];
}

VMAF_INLINE void cambi_total_add(CambiTotal *total, float value, uint64_t times)
{
    const int32_t whole = (int32_t)value;
    total->whole += times * whole;
    total->fraction += times * (int32_t)((value - (float)whole) * (1 << CAMBI_FRACTION_BITS));
}

#endif
