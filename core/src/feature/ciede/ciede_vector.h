/* The operations of ciede_real.h on a vector of floats. */

#ifndef VMAF_FEATURE_CIEDE_CIEDE_VECTOR_H
#define VMAF_FEATURE_CIEDE_CIEDE_VECTOR_H

#include "feature/simd/simd.h"

typedef vfloat Real;

#define real_of vset_f32
#define real_fma vfma_f32
#define real_sqrt vsqrt_f32
#define real_min vmin_f32
#define real_max vmax_f32
#define real_if_above(x, limit, a, b) vselect_f32(vgt_f32(x, vset_f32(limit)), a, b)

VMAF_INLINE Real real_mantissa(Real x)
{
#if VEC_BYTES <= 32
    return vas_f32(vor(vand(vbits(x), vset_i32(0x7fffff)), vset_i32(0x3f800000)));
#else
    return vas_f32(
        _mm512_ternarylogic_epi32(vbits(x), vset_i32(0x7fffff), vset_i32(0x3f800000), 0xea));
#endif
}

VMAF_INLINE Real real_by_exponent(Real x, const float *table, unsigned size)
{
    const vint index = vshr_u32(vbits(x), 23);
#ifdef SIMD_NEON
    const uint8x16_t bytes = vbyte_indices(vand(index, vset_i32((int32_t)size - 1)));
    return vas_f32(size == 8 ? vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)table), bytes)
                             : vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)table), bytes));
#elif defined(SIMD_AVX2)
    const Real low = _mm256_permutevar8x32_ps(vload_f32(table), index);
    if (size == 8)
        return low;
    const Real high = _mm256_permutevar8x32_ps(vload_f32(table + 8), index);
    return _mm256_blendv_ps(low, high, vas_f32(vshl_i32(index, 28)));
#else
    return _mm512_permutexvar_ps(index, size == 8 ? _mm512_broadcast_f32x8(_mm256_loadu_ps(table))
                                                  : vload_f32(table));
#endif
}

#endif
