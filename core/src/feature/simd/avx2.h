/* The vector layer on AVX2; see simd.h. */

#ifndef VMAF_FEATURE_SIMD_AVX2_H
#define VMAF_FEATURE_SIMD_AVX2_H

#include <immintrin.h>

#include "base/common.h"

#define SIMD_NAME(name) name##_avx2
#define VEC_BYTES 32
#define VEC_REGISTERS 16
#define X86(op) _mm256_##op

typedef __m256i vint;
typedef __m256 vfloat;
typedef __m256d vdouble;
typedef __m128i vhalf;
typedef __m128 vhalf_float;
typedef __m256i vmask16;
typedef __m256i vmask32;

#include "feature/simd/x86.h"

#define vzero _mm256_setzero_si256
#define vset_i64 _mm256_set1_epi64x
#define vload(p) _mm256_loadu_si256((const __m256i *)(p))
#define vstore(p, v) _mm256_storeu_si256((__m256i *)(p), v)
#define vload_half(p) _mm_loadu_si128((const __m128i *)(p))
#define vload_u8_as_32(p) _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(p)))
#define vhalf_lo _mm256_castsi256_si128
#define vhalf_hi(v) _mm256_extracti128_si256(v, 1)
#define vjoin(lo, hi) _mm256_set_m128i(hi, lo)
#define vgather_32(table, index) _mm256_i32gather_epi32((const int *)(table), index, 4)

/* acc + vmadd_i16(a, b), wrapping. */
#define vdot_i16(acc, a, b) vadd_i32(acc, vmadd_i16(a, b))

/* The even lanes of one vector and the odd lanes of another. */
#define vmerge_16(even, odd) _mm256_blend_epi16(even, odd, 0xaa)
#define vmerge_32(even, odd) _mm256_blend_epi32(even, odd, 0xaa)

#define vgt_i16 _mm256_cmpgt_epi16
#define vgt_i32 _mm256_cmpgt_epi32
#define veq_i16 _mm256_cmpeq_epi16
#define veq_i32 _mm256_cmpeq_epi32
#define vcompare_f32(a, b, predicate) vbits(_mm256_cmp_ps(a, b, predicate))

/* mask ? a : b, and mask ? a : 0 */
#define vselect_16(mask, a, b) _mm256_blendv_epi8(b, a, mask)
#define vselect_32(mask, a, b) _mm256_blendv_epi8(b, a, mask)
#define vkeep_16(mask, a) vand(mask, a)
#define vkeep_32(mask, a) vand(mask, a)

#define vany_16(mask) (_mm256_movemask_epi8(mask) != 0)
#define vany_32(mask) (_mm256_movemask_epi8(mask) != 0)
#define vmask_bits_32(mask) ((unsigned)_mm256_movemask_ps(vas_f32(mask)))

/* The first `count` lanes: none when it is negative, all when it is too large. */
VMAF_INLINE vmask16 vfirst_16(int count)
{
    const vint lanes = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return vgt_i16(vset_i16((int16_t)count), lanes);
}

VMAF_INLINE vmask32 vfirst_32(int count)
{
    return vgt_i32(vset_i32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

#define vlow_blocks_f32(a, b) vas_f32(_mm256_inserti128_si256(a, vhalf_lo(b), 1))
#define vhigh_blocks_f32(a, b) vas_f32(_mm256_permute2x128_si256(a, b, 0x31))

/* The even, or the odd, 32-bit lanes of a and then of b. Where both are taken, they share the moves
 * between blocks. */
VMAF_INLINE vint veven_32(vint a, vint b)
{
    return vbits(_mm256_shuffle_ps(vlow_blocks_f32(a, b), vhigh_blocks_f32(a, b), 0x88));
}

VMAF_INLINE vint vodd_32(vint a, vint b)
{
    return vbits(_mm256_shuffle_ps(vlow_blocks_f32(a, b), vhigh_blocks_f32(a, b), 0xdd));
}

VMAF_INLINE uint64_t vsum_u64(vint v)
{
    const __m128i pair = _mm_add_epi64(vhalf_lo(v), vhalf_hi(v));
    return (uint64_t)_mm_cvtsi128_si64(pair) + (uint64_t)_mm_extract_epi64(pair, 1);
}

#include "feature/simd/unmasked.h"

#endif
