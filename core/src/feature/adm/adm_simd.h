/* What the vector kernels of ADM share. Scale 0 is "fine" and has 16-bit rows; the "coarse" scales
 * have 32-bit rows. Kernels run on into the padding, and sums leave those lanes out. */

#ifndef VMAF_FEATURE_ADM_ADM_SIMD_H
#define VMAF_FEATURE_ADM_ADM_SIMD_H

#include "feature/adm/adm_dsp.h"
#include "feature/adm/adm_vector.h"

/* Loops over bands and parts must unroll, so that their arrays become registers. */
#define UNROLLED _Pragma("GCC unroll 4")

VMAF_INLINE int16_t *fine_at(AdmRows rows, int row, int i)
{
    return (int16_t *)adm_row(rows, row) + i;
}

VMAF_INLINE int32_t *coarse_at(AdmRows rows, int row, int i)
{
    return (int32_t *)adm_row(rows, row) + i;
}

/* The middle one of 0, a and b. */
VMAF_INLINE vint median_i16(vint a, vint b)
{
    return vmax_i16(vmin_i16(a, b), vmin_i16(vmax_i16(a, b), vzero()));
}

VMAF_INLINE vint median_i32(vint a, vint b)
{
    return vmax_i32(vmin_i32(a, b), vmin_i32(vmax_i32(a, b), vzero()));
}

/* (a * b + 2^31) >> 32, unsigned. The odd lanes of b come apart, as a constant needs no move. */
VMAF_INLINE vint multiply_q32(vint a, vint b, vint b_odd)
{
#ifdef SIMD_NEON
    (void)b_odd;
    return vmulround_u32(a, b);
#else
    const vint half = vset_i64(INT64_C(1) << 31);
    return vhigh_halves(vadd_i64(vmulwide_u32(a, b), half),
                        vadd_i64(vmulwide_u32(vodd_down(a), b_odd), half));
#endif
}

/* The low 32 bits of (a * b + 2^(shift - 1)) >> shift, signed, for a shift of 1 to 32. */
VMAF_INLINE vint multiply_rounded(vint a, vint b, vint b_odd, int shift)
{
#ifdef SIMD_NEON
    (void)b_odd;
    return veven_32(
        vbits(vrshlq_s64(vmull_s32(vget_low_s32(a), vget_low_s32(b)), vdupq_n_s64(-shift))),
        vbits(vrshlq_s64(vmull_high_s32(a, b), vdupq_n_s64(-shift))));
#else
    const vint half = vset_i64(INT64_C(1) << (shift - 1));
    const vint even = vadd_i64(vmulwide_i32(a, b), half);
    const vint odd = vadd_i64(vmulwide_i32(vodd_down(a), b_odd), half);
    return vmerge_32(vshrv_u64(even, vset_i64(shift)), vshlv_i64(odd, vset_i64(32 - shift)));
#endif
}

/* The members of AdmDsp. */
void SIMD_NAME(vmaf_adm_transform)(const AdmScale *scale, const void *const input[ADM_INPUT_ROWS],
                                   int input_begin, AdmRows line, void *approximation,
                                   AdmRows bands);
void SIMD_NAME(vmaf_adm_reference_energy)(const AdmScale *scale, AdmRows ref,
                                          uint64_t cubes[ADM_BANDS]);
void SIMD_NAME(vmaf_adm_invert)(const AdmScale *scale, AdmRows ref, AdmRows divisors);
void SIMD_NAME(vmaf_adm_restore)(const AdmScale *scale, AdmRows ref, AdmRows divisors, AdmRows dist,
                                 AdmRows restored);
void SIMD_NAME(vmaf_adm_weigh)(const AdmScale *scale, double gain_limit, AdmRows dist,
                               AdmRows restored, const AdmPartRow parts[ADM_PARTS]);
void SIMD_NAME(vmaf_adm_masked_energy)(const AdmScale *scale, AdmRows part,
                                       const AdmMaskerRows *masker, AdmRows line,
                                       uint64_t cubes[ADM_BANDS]);

#endif
