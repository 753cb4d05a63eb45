/* The vector layer on AVX-512; see simd.h, and avx2.h for what each operation does. */

#ifndef VMAF_FEATURE_SIMD_AVX512_H
#define VMAF_FEATURE_SIMD_AVX512_H

#include <immintrin.h>

#include "base/common.h"

#define VEC_BYTES 64
#define VEC_REGISTERS 32
#define X86(op) _mm512_##op

typedef __m512i vint;
typedef __m512 vfloat;
typedef __m512d vdouble;
typedef __m256i vhalf;
typedef __m256 vhalf_float;
typedef __mmask32 vmask16;
typedef __mmask16 vmask32;

#include "feature/simd/x86.h"

#ifdef SIMD_AVX512ICL
#define SIMD_NAME(name) name##_avx512icl
#define vdot_i16 _mm512_dpwssd_epi32
#else
#define SIMD_NAME(name) name##_avx512
#define vdot_i16(acc, a, b) vadd_i32(acc, vmadd_i16(a, b))
#endif

#define vzero _mm512_setzero_si512
#define vset_i64 _mm512_set1_epi64
#define vload _mm512_loadu_si512
#define vstore _mm512_storeu_si512
#define vload_half(p) _mm256_loadu_si256((const __m256i *)(p))
#define vload_u8_as_32(p) _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)(p)))
#define vhalf_lo _mm512_castsi512_si256
#define vhalf_hi(v) _mm512_extracti64x4_epi64(v, 1)
#define vjoin(lo, hi) _mm512_inserti64x4(_mm512_castsi256_si512(lo), hi, 1)
#define vgather_32(table, index) _mm512_i32gather_epi32(index, table, 4)

#define vmerge_16(even, odd) _mm512_mask_blend_epi16(0xaaaaaaaa, even, odd)
#define vmerge_32(even, odd) _mm512_mask_blend_epi32(0xaaaa, even, odd)

#define vgt_i16 _mm512_cmpgt_epi16_mask
#define vgt_i32 _mm512_cmpgt_epi32_mask
#define veq_i16 _mm512_cmpeq_epi16_mask
#define veq_i32 _mm512_cmpeq_epi32_mask
#define vcompare_f32 _mm512_cmp_ps_mask

#define vselect_16(mask, a, b) _mm512_mask_blend_epi16(mask, b, a)
#define vselect_32(mask, a, b) _mm512_mask_blend_epi32(mask, b, a)
#define vkeep_16 _mm512_maskz_mov_epi16
#define vkeep_32 _mm512_maskz_mov_epi32

#define vany_16(mask) ((vmask16)(mask) != 0)
#define vany_32(mask) ((vmask32)(mask) != 0)
#define vmask_bits_32(mask) ((unsigned)(vmask32)(mask))

VMAF_INLINE vmask16 vfirst_16(int count)
{
    return _bzhi_u32(UINT32_MAX, VMAF_MIN(VMAF_MAX(count, 0), 32));
}

VMAF_INLINE vmask32 vfirst_32(int count)
{
    return (vmask32)vfirst_16(count);
}

VMAF_INLINE vint vload_part(const void *p, int bytes)
{
    return _mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, bytes), p);
}

VMAF_INLINE void vstore_part(void *p, vint v, int bytes)
{
    _mm512_mask_storeu_epi8(p, _bzhi_u64(UINT64_MAX, bytes), v);
}

VMAF_INLINE vint veven_32(vint a, vint b)
{
    const vint lanes = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    return _mm512_permutex2var_epi32(a, lanes, b);
}

VMAF_INLINE vint vodd_32(vint a, vint b)
{
    const vint lanes = _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
    return _mm512_permutex2var_epi32(a, lanes, b);
}

VMAF_INLINE uint64_t vsum_u64(vint v)
{
    const __m256i four = _mm256_add_epi64(vhalf_lo(v), vhalf_hi(v));
    const __m128i pair =
        _mm_add_epi64(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    return (uint64_t)_mm_cvtsi128_si64(pair) + (uint64_t)_mm_extract_epi64(pair, 1);
}

#endif
