/* The arithmetic of float_adm, shared by the C reference and the CUDA kernel. The filter and the
 * alignment test round as libvmaf's do, since a last bit there can flip a decision. */

#ifndef VMAF_FEATURE_FLOAT_ADM_FLOAT_ADM_MATH_H
#define VMAF_FEATURE_FLOAT_ADM_FLOAT_ADM_MATH_H

#include <math.h>
#include <string.h>

#include "feature/adm/adm_geometry.h"

/* The db2 wavelet's low pass. */
#define FLOAT_ADM_TAP_0 0.482962913144690F
#define FLOAT_ADM_TAP_1 0.836516303737469F
#define FLOAT_ADM_TAP_2 0.224143868041857F
#define FLOAT_ADM_TAP_3 (-0.129409522550921F)

/* These three take floats or vectors of them. */
#define FLOAT_ADM_LOW(u)                                                                  \
    (((FLOAT_ADM_TAP_0 * (u)[0] + FLOAT_ADM_TAP_1 * (u)[1]) + FLOAT_ADM_TAP_2 * (u)[2]) + \
     FLOAT_ADM_TAP_3 * (u)[3])
#define FLOAT_ADM_HIGH(u)                                                                 \
    (((FLOAT_ADM_TAP_3 * (u)[0] - FLOAT_ADM_TAP_2 * (u)[1]) + FLOAT_ADM_TAP_1 * (u)[2]) - \
     FLOAT_ADM_TAP_0 * (u)[3])
/* From the sums of three rows in three columns; the centre counts twice. */
#define FLOAT_ADM_THRESHOLD(columns, centre) \
    (((((columns)[0] + (columns)[1]) + (columns)[2]) + (centre)) * (1.0F / 30))

#define FLOAT_ADM_COS2_ONE_DEGREE 0x1.ffd814p-1F
#define FLOAT_ADM_TINY 1e-30F

enum {
    FLOAT_ADM_RESTORED,
    FLOAT_ADM_ADDITIVE,
    FLOAT_ADM_PARTS,
};

/* Terms span too many orders of magnitude for fixed point, and float sums depend on their order. So
 * each column adds up a group of rows, top down, and those sums are added exactly: as integers, in
 * a bin for each range of exponents. */
enum {
    FLOAT_ADM_GROUP_ROWS = 16,
    FLOAT_ADM_BIN_EXPONENTS = 16,
    FLOAT_ADM_BINS = 256 / FLOAT_ADM_BIN_EXPONENTS,
};

typedef struct FloatAdmEnergy {
    uint64_t bins[FLOAT_ADM_BINS];
} FloatAdmEnergy;

/* The bin of a number that is not negative. *amount is below 2^39, which leaves room for the 2^22
 * groups of the largest picture. */
VMAF_INLINE unsigned float_adm_bin(float value, uint64_t *amount)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof(bits));
    const unsigned exponent = bits >> 23 & 255;
    *amount = exponent
                  ? (uint64_t)((bits & 0x7fffff) | 0x800000) << exponent % FLOAT_ADM_BIN_EXPONENTS
                  : 0;
    return exponent / FLOAT_ADM_BIN_EXPONENTS;
}

/* Whether the distorted detail points the reference's way, to within a degree. */
VMAF_INLINE bool float_adm_aligned(const float o[ADM_BANDS], const float t[ADM_BANDS])
{
    const float dot = o[ADM_H] * t[ADM_H] + o[ADM_V] * t[ADM_V];
    const float oo = o[ADM_H] * o[ADM_H] + o[ADM_V] * o[ADM_V],
                tt = t[ADM_H] * t[ADM_H] + t[ADM_V] * t[ADM_V];
    return dot >= 0 && dot * dot >= FLOAT_ADM_COS2_ONE_DEGREE * oo * tt;
}

/* The part of t that restores o. Aligned detail may be amplified up to the gain limit. */
VMAF_INLINE float float_adm_restored(float o, float t, bool aligned, float gain_limit)
{
    const float ratio = t / (o + FLOAT_ADM_TINY), positive = ratio > 0 ? ratio : 0;
    const float r = (positive < 1 ? positive : 1) * o, amplified = r * gain_limit;
    if (aligned && r > 0)
        return amplified < t ? amplified : t;
    return aligned && r < 0 ? (amplified > t ? amplified : t) : r;
}

/* The weighted magnitudes of both parts in each band, and their totals, by which they mask. */
VMAF_INLINE void float_adm_split(const float o[ADM_BANDS], const float t[ADM_BANDS],
                                 const float weights[ADM_BANDS], float gain_limit,
                                 float parts[FLOAT_ADM_PARTS][ADM_BANDS + 1])
{
    const bool aligned = float_adm_aligned(o, t);
    for (int b = 0; b < ADM_BANDS; b++) {
        const float restored = float_adm_restored(o[b], t[b], aligned, gain_limit);
        parts[FLOAT_ADM_RESTORED][b] = fabsf(weights[b] * restored);
        parts[FLOAT_ADM_ADDITIVE][b] = fabsf(weights[b] * (t[b] - restored));
    }
    for (int p = 0; p < FLOAT_ADM_PARTS; p++)
        parts[p][ADM_BANDS] = (parts[p][ADM_H] + parts[p][ADM_V]) + parts[p][ADM_D];
}

VMAF_INLINE float float_adm_unmasked(float magnitude, float threshold)
{
    const float left = magnitude - threshold;
    return left > 0 ? left : 0;
}

#endif
