/* What the VIF kernels need beyond the vector layer, with a body for each instruction set. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_OPS_H
#define VMAF_FEATURE_VIF_VIF_SIMD_OPS_H

#include "feature/simd/simd.h"

/* Taps are unrolled. Rows are not, so that a tile's code fits the cache of decoded instructions. */
#ifdef __clang__ /* given a count, it unrolls before inlining has made the bounds constant */
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 18")
#endif
#define ROLLED _Pragma("GCC unroll 1")

/* The same value, hidden from the optimiser, which would otherwise rebuild constants inside loops
 * and reorder long sums until they spill. */
VMAF_INLINE vint vopaque(vint v)
{
    __asm__("" : VEC_OPERAND(v));
    return v;
}

#ifdef SIMD_NEON
#define vload_i32_as_f64(p) vcvtq_f64_s64(vmovl_s32(vload_half(p)))
#else
#define vload_i32_as_f64(p) X86(cvtepi32_pd)(vload_half(p))
#endif

#if VEC_BYTES == 64

VMAF_INLINE vint vswap_words(vint keep, __mmask64 bytes, vint v)
{
    const vint order = _mm512_set4_epi32(0x0d0c0f0e, 0x09080b0a, 0x05040706, 0x01000302);
    return _mm512_mask_shuffle_epi8(keep, bytes, v, order);
}

/* In each 32-bit lane, the low (or the high) word of a and then that of b. */
VMAF_INLINE vint vlow_words(vint a, vint b)
{
    return vswap_words(a, 0xcccccccccccccccc, b);
}

VMAF_INLINE vint vhigh_words(vint a, vint b)
{
    return vswap_words(b, 0x3333333333333333, a);
}

/* In each 64-bit lane, the high half of a and then that of b. */
VMAF_INLINE vint vhigh_halves(vint a, vint b)
{
    return _mm512_mask_shuffle_epi32(b, 0x5555, a, _MM_PERM_DDBB);
}

/* The words of v at `index`, each below LANES_16. */
VMAF_INLINE vint vpermute_16(vint v, vint index)
{
    return _mm512_permutexvar_epi16(index, v);
}

/* Stores the low word of each 32-bit lane, whose high word is zero. */
VMAF_INLINE void vstore_32_as_16(uint16_t *p, vint v)
{
    _mm256_storeu_si256((__m256i *)p, _mm512_cvtepi32_epi16(v));
}

/* The float of a positive value, whose 16 leading bits are not changed by rounding. */
VMAF_INLINE vint vleading_bits(vint v)
{
    return vbits(_mm512_cvt_roundepi32_ps(v, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC));
}

/* a / b to within 3 parts in 2^53. The estimate's error e is below 2^-14, and e^4 is left. */
VMAF_INLINE vdouble vmultiply_by_inverse(vdouble a, vdouble b)
{
    const vdouble estimate = _mm512_rcp14_pd(b), e = vfnma_f64(b, estimate, vset_f64(1));
    const vdouble first = a * estimate, second = vfma_f64(first, e, first);
    return vfma_f64(second, e * e, second);
}

#else

VMAF_INLINE vint vlow_words(vint a, vint b)
{
    return vmerge_16(a, vshl_i32(b, 16));
}

VMAF_INLINE vint vhigh_words(vint a, vint b)
{
    return vmerge_16(vshr_u32(a, 16), b);
}

VMAF_INLINE vint vhigh_halves(vint a, vint b)
{
    return vmerge_32(vshr_u64(a, 32), b);
}

#ifdef SIMD_AVX2
VMAF_INLINE vint vpermute_16(vint v, vint index)
{
    const vint bytes = vadd_i16(vmul_i16(index, vset_i16(0x0202)), vset_i16(0x0100));
    return vselect_16(vgt_i16(index, vset_i16(7)),
                      vshuffle_8(_mm256_permute4x64_epi64(v, 0xee), bytes),
                      vshuffle_8(_mm256_permute4x64_epi64(v, 0x44), bytes));
}

VMAF_INLINE void vstore_32_as_16(uint16_t *p, vint v)
{
    _mm_storeu_si128((__m128i *)p, _mm_packus_epi32(vhalf_lo(v), vhalf_hi(v)));
}
#endif

/* The leading one clears the 17th bit, where any carry then stops. */
VMAF_INLINE vint vleading_bits(vint v)
{
    return vbits(vi32_to_f32(vclear(v, vshr_u32(v, 16))));
}

/* Without an estimate in double precision, the divider is faster. */
VMAF_INLINE vdouble vmultiply_by_inverse(vdouble a, vdouble b)
{
    return a / b;
}

#endif

#endif
