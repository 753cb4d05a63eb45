/* Vector forms of plane_math.h, and operations that the vector layer lacks. */

#ifndef VMAF_FEATURE_PLANE_PLANE_VECTOR_H
#define VMAF_FEATURE_PLANE_PLANE_VECTOR_H

#include "feature/plane/plane_math.h"
#include "feature/simd/simd.h"

/* Vectors that a loop handles side by side, to hide the latency of a chain of additions. */
enum {
    GROUP = 4,
    GROUP_LANES = GROUP * LANES_32,
};

/* p[index] in each lane, for indices below 2 * LANES_32. It reads that many floats. */
VMAF_INLINE vfloat vpick_f32(const float *p, vint index)
{
    const vfloat low = vload_f32(p), high = vload_f32(p + LANES_32);
#ifdef SIMD_NEON
    return vas_f32(vqtbl2q_u8((uint8x16x2_t){{vas_u8(low), vas_u8(high)}}, vbyte_indices(index)));
#elif defined(SIMD_AVX2)
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(low, index),
                            _mm256_permutevar8x32_ps(high, index), vas_f32(vshl_i32(index, 28)));
#else
    return _mm512_permutex2var_ps(low, index, high);
#endif
}

/* Stores a[0], b[0], a[1], b[1] and so on. */
VMAF_INLINE void vstore_interleaved_f32(float *p, vfloat a, vfloat b)
{
#ifdef SIMD_NEON
    vst2q_f32(p, ((float32x4x2_t){{a, b}}));
#elif defined(SIMD_AVX2)
    const vfloat low = _mm256_unpacklo_ps(a, b), high = _mm256_unpackhi_ps(a, b);
    vstore_f32(p, _mm256_permute2f128_ps(low, high, 0x20));
    vstore_f32(p + LANES_32, _mm256_permute2f128_ps(low, high, 0x31));
#else
    const vint lanes = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    vstore_f32(p, _mm512_permutex2var_ps(a, lanes, b));
    vstore_f32(p + LANES_32, _mm512_permutex2var_ps(a, vadd_i32(lanes, vset_i32(8)), b));
#endif
}

/* A load that the compiler cannot repeat for each use of its value. */
VMAF_INLINE vfloat vload_once_f32(const float *p)
{
    vfloat v = vload_f32(p);
    __asm__("" : VEC_OPERAND(v));
    return v;
}

/* LANES_32 samples from column x of a row. `wide` says that they are stored as words. */
VMAF_INLINE vint vload_samples_32(const void *row, int x, bool wide)
{
    return wide ? vload_u16_as_32((const uint16_t *)row + x)
                : vload_u8_as_32((const uint8_t *)row + x);
}

/* Adds plane_to_fixed() of the first n lanes of a group to the 64-bit lanes of `total`. Two terms
 * within PLANE_FIXED_LIMIT add up to less than 2^31. */
VMAF_INLINE vint vplane_accumulate(vint total, const vfloat terms[GROUP], int n)
{
    vint fixed[GROUP];
    for (int i = 0; i < GROUP; i++)
        fixed[i] = vround_f32(terms[i] * PLANE_FIXED_ONE);
    if (n < GROUP_LANES) {
        for (int i = 0; i < GROUP; i++)
            fixed[i] = vkeep_32(vfirst_32(n - i * LANES_32), fixed[i]);
    }
    for (int i = 0; i < GROUP; i += 2) {
        const vint pair = vadd_i32(fixed[i], fixed[i + 1]);
        total = vadd_i64(total, vadd_i64(vwiden_lo_i32(pair), vwiden_hi_i32(pair)));
    }
    return total;
}

/* Replaces a group of values by their plane_log2(). */
VMAF_INLINE void vplane_log2(vfloat values[GROUP])
{
    const float coefficients[] = PLANE_LOG2_COEFFICIENTS;
    vfloat fraction[GROUP], sum[GROUP];
    for (int i = 0; i < GROUP; i++) {
        const vint mantissa = vand(vbits(values[i]), vset_i32(0x7fffff));
        fraction[i] = vas_f32(vor(mantissa, vbits(vset_f32(1)))) - 1;
        sum[i] = coefficients[0] * fraction[i];
    }
#pragma GCC unroll 8
    for (int k = 1; k < PLANE_LOG2_DEGREE; k++) {
        for (int i = 0; i < GROUP; i++)
            sum[i] = (sum[i] + coefficients[k]) * fraction[i];
    }
    for (int i = 0; i < GROUP; i++)
        values[i] = vi32_to_f32(vsub_i32(vshr_u32(vbits(values[i]), 23), vset_i32(127))) + sum[i];
}

#endif
