/* The vector operations that only CAMBI needs. */

#ifndef VMAF_FEATURE_CAMBI_CAMBI_VECTOR_H
#define VMAF_FEATURE_CAMBI_CAMBI_VECTOR_H

#include "feature/simd/simd.h"

#ifdef SIMD_NEON /* its layer has vcompress_32() */

#define veven_u15(a, b) NEON_2(vuzp1q, u16, a, b)
#define vmask_bits_16(mask) vaddvq_u16(vas_u16(mask) & (uint16x8_t){1, 2, 4, 8, 16, 32, 64, 128})

#else

/* Moves the lanes that `mask` selects to the front; the others become anything. */
VMAF_INLINE vint vcompress_32(vmask32 mask, vint v)
{
#ifdef SIMD_AVX2
    /* Each lane gives four bits of the byte mask, which select that lane's number. */
    const uint32_t order = _pext_u32(0x76543210, _mm256_movemask_epi8(mask));
    const vint shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    return _mm256_permutevar8x32_epi32(v, vshrv_u32(vset_i32((int32_t)order), shifts));
#else
    /* The zeroing form would wait for its destination on Zen. */
    return _mm512_mask_compress_epi32(v, mask, v);
#endif
}

/* The even words of a and then of b, which are all below 2^15. */
VMAF_INLINE vint veven_u15(vint a, vint b)
{
    const vint low = vset_i32(0xffff), packed = vpack_i32_to_i16(vand(a, low), vand(b, low));
#ifdef SIMD_AVX2
    return _mm256_permute4x64_epi64(packed, 0xd8);
#else
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
#endif
}

/* A bit for each lane. */
VMAF_INLINE uint32_t vmask_bits_16(vmask16 mask)
{
#ifdef SIMD_AVX2
    return _mm_movemask_epi8(_mm_packs_epi16(vhalf_lo(mask), vhalf_hi(mask)));
#else
    return mask;
#endif
}

#endif

VMAF_INLINE int vmask_count_32(vmask32 mask)
{
    return __builtin_popcount(vmask_bits_32(mask));
}

#endif
