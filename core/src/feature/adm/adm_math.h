/* The arithmetic of one wavelet position, for the C kernels and for CUDA.
 *
 * `o` is a coefficient of the reference and `t` that of the distorted picture. They have 6, 21, 19
 * and 18 fractional bits at scales 0 to 3, and stay within ADM_FINE_MAX at scale 0 and within
 * 2.11e9 elsewhere. Every wrap and every uneven rounding here is part of libvmaf's scores. */

#ifndef VMAF_FEATURE_ADM_ADM_MATH_H
#define VMAF_FEATURE_ADM_ADM_MATH_H

#include "feature/adm/adm_geometry.h"

enum {
    ADM_FINE_MAX = 22930,

    /* Daubechies' low-pass filter, Q15. */
    ADM_TAP_0 = 15826,
    ADM_TAP_1 = 27411,
    ADM_TAP_2 = 7345,
    ADM_TAP_3 = -4240,

    /* A masker's share in the threshold of each neighbour, 1/30, and in its own, 1/15: Q17 at
     * scale 0 and Q32 elsewhere. */
    ADM_FINE_AROUND = 4369,
    ADM_FINE_CENTRE = 8738,
    ADM_COARSE_AROUND = 143165577,
    ADM_COARSE_CENTRE = 286331153,
};

/* The square of the cosine of one degree, in single precision. */
#define ADM_COS2_ALIGNED 0x1.ffd814p-1

/* The two parts of a distorted coefficient. Each masks the other. */
enum AdmPart {
    ADM_RESTORED,
    ADM_ADDITIVE,
    ADM_PARTS
};

/* How many bits the steps of a sum of cubes drop. */
typedef struct AdmCubeShifts {
    int square, cube, row;
} AdmCubeShifts;

typedef struct AdmBandScale {
    float weight;
    uint32_t fixed_weight; /* at scale 0 Q21, or Q23 for D, and below 2^16; elsewhere Q32 */
    int threshold_shift;   /* brings a threshold to the format of adm_magnitude() */
    AdmCubeShifts masked;
    int masked_bits; /* fractional bits of the masked energy */
} AdmBandScale;

/* All that is constant within a scale. */
typedef struct AdmScale {
    int index;
    AdmAxis x, y;
    int vertical_shift, horizontal_shift; /* at scale 0 the first is the sample depth */
    AdmBandScale bands[ADM_BANDS];
    AdmCubeShifts reference;
    int reference_bits; /* fractional bits of the reference's energy */
} AdmScale;

VMAF_INLINE int64_t adm_abs(int64_t x)
{
    return x < 0 ? -x : x;
}

VMAF_INLINE uint32_t adm_abs_32(int32_t x)
{
    return x < 0 ? 0U - (uint32_t)x : (uint32_t)x;
}

/* Half of 2^shift, for a shift of 0 to 32. */
VMAF_INLINE uint32_t adm_half(int shift)
{
    return shift ? 1U << (shift - 1) : 0;
}

/* x / 2^shift, to the nearest and upward from a half. */
VMAF_INLINE int64_t adm_round(int64_t x, int shift)
{
    return (x + adm_half(shift)) >> shift;
}

VMAF_INLINE uint64_t adm_round_unsigned(uint64_t x, int shift)
{
    return (x + adm_half(shift)) >> shift;
}

VMAF_INLINE int32_t adm_low_pass(const int32_t u[ADM_TAPS], int shift)
{
    return (int32_t)adm_round((int64_t)ADM_TAP_0 * u[0] + (int64_t)ADM_TAP_1 * u[1] +
                                  (int64_t)ADM_TAP_2 * u[2] + (int64_t)ADM_TAP_3 * u[3],
                              shift);
}

VMAF_INLINE int32_t adm_high_pass(const int32_t u[ADM_TAPS], int shift)
{
    return (int32_t)adm_round((int64_t)ADM_TAP_3 * u[0] - (int64_t)ADM_TAP_2 * u[1] +
                                  (int64_t)ADM_TAP_1 * u[2] - (int64_t)ADM_TAP_0 * u[3],
                              shift);
}

VMAF_INLINE double adm_inner_product(int64_t a_h, int64_t a_v, int64_t b_h, int64_t b_v)
{
    return (float)(int64_t)((uint64_t)(a_h * b_h) + (uint64_t)(a_v * b_v));
}

/* Whether the two (H, V) vectors are within one degree, which marks a change of contrast. */
VMAF_INLINE bool adm_aligned(int32_t o_h, int32_t o_v, int32_t t_h, int32_t t_v)
{
    const double dot = adm_inner_product(o_h, o_v, t_h, t_v);
    const double oo = adm_inner_product(o_h, o_v, o_h, o_v);
    const double tt = adm_inner_product(t_h, t_v, t_h, t_v);
    return dot >= 0 && dot * dot >= ADM_COS2_ALIGNED * oo * tt;
}

/* 1 / o is about reciprocal / 2^(30 + exponent). */
typedef struct AdmDivisor {
    int32_t reciprocal, exponent;
} AdmDivisor;

VMAF_INLINE AdmDivisor adm_divisor(int32_t o)
{
    /* The divisor is rounded to its 15 leading bits. */
    const uint32_t magnitude = adm_abs_32(o);
#ifdef __CUDA_ARCH__
    AdmDivisor divisor = {0, 17 - __clz(magnitude | 1 << 14)};
#else
    AdmDivisor divisor = {0, 17 - __builtin_clz(magnitude | 1 << 14)};
#endif
    const uint32_t leading = (magnitude + adm_half(divisor.exponent)) >> divisor.exponent;
    const int32_t reciprocal = o ? (int32_t)((1U << 30) / leading) : 0;
    divisor.reciprocal = o < 0 ? -reciprocal : reciprocal;
    return divisor;
}

/* The part of o that survives in t: o times t / o, with the ratio held to 0..1. */
VMAF_INLINE int32_t adm_restore(int32_t o, AdmDivisor divisor, int32_t t)
{
    const int64_t ratio = adm_round((int64_t)divisor.reciprocal * t, 15 + divisor.exponent);
    return (int32_t)adm_round(VMAF_MIN(VMAF_MAX(ratio, 0), 1 << 15) * o, 15);
}

/* At an aligned position, up to `gain_limit` times the restored part counts as restored. */
VMAF_INLINE int32_t adm_enhance(int32_t restored, int32_t t, double gain_limit)
{
    const double limit = restored * gain_limit;
    return (int32_t)(restored > 0 ? VMAF_MIN(limit, t) : restored < 0 ? VMAF_MAX(limit, t) : 0);
}

/* The size of a part after weighting, as it is masked. */
VMAF_INLINE int64_t adm_magnitude(const AdmScale *scale, int band, int32_t part)
{
    const int64_t weighted = (int64_t)scale->bands[band].fixed_weight * part;
    return scale->index ? adm_abs_32((int32_t)adm_round(weighted, 28)) : adm_abs(weighted);
}

/* What one band of a part adds to the other part's threshold. */
typedef struct AdmMasker {
    int32_t around; /* at each of the eight neighbours */
    int32_t centre; /* at its own position */
} AdmMasker;

VMAF_INLINE AdmMasker adm_masker(const AdmScale *scale, int band, int32_t part)
{
    AdmMasker masker;
    if (scale->index) {
        const int64_t size = adm_magnitude(scale, band, part);
        masker.around = (int32_t)adm_round(ADM_COARSE_AROUND * size, 32) - 1;
        masker.centre = (int32_t)adm_round(ADM_COARSE_CENTRE * size, 32) - 1;
    } else {
        const int64_t weighted = (int64_t)scale->bands[band].fixed_weight * part;
        const uint32_t size = adm_abs_32(
            (int16_t)(band == ADM_D ? (weighted + 65535) >> 17 : adm_round(weighted, 15)));
        masker.around = (int16_t)((ADM_FINE_AROUND * size + adm_half(12)) >> 12);
        masker.centre = (int16_t)((ADM_FINE_CENTRE * size + adm_half(12)) >> 12);
    }
    return masker;
}

/* The cube of what the threshold leaves of a part. Terms and rows are summed modulo 2^64. */
VMAF_INLINE uint64_t adm_masked_cube(const AdmScale *scale, int band, int32_t part,
                                     int64_t threshold)
{
    const AdmBandScale *b = &scale->bands[band];
    const int32_t difference =
        (int32_t)(adm_magnitude(scale, band, part) - threshold * (1 << b->threshold_shift));
    const int64_t excess = VMAF_MAX(difference, 0);
    const int32_t square = (int32_t)adm_round(excess * excess, b->masked.square);
    return (uint64_t)adm_round(square * excess, b->masked.cube);
}

/* A whole row's share of the masked energy, which is signed. */
VMAF_INLINE uint64_t adm_masked_row(const AdmScale *scale, int band, uint64_t cubes)
{
    const int shift = scale->bands[band].masked.row;
    return (uint64_t)((int64_t)(cubes + adm_half(shift)) >> shift);
}

VMAF_INLINE uint64_t adm_reference_cube(const AdmScale *scale, int32_t o)
{
    const uint64_t size = adm_abs_32(o);
    const uint64_t square = (size * size >> scale->reference.square) + (scale->index > 0);
    return adm_round_unsigned(square * size, scale->reference.cube);
}

/* A whole row's share of the reference's energy. */
VMAF_INLINE uint64_t adm_reference_row(const AdmScale *scale, uint64_t cubes)
{
    return adm_round_unsigned(cubes, scale->reference.row);
}

#endif
