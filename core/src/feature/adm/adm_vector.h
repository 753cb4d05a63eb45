/* The operations that ADM needs beyond the vector layer, for each instruction set. */

#ifndef VMAF_FEATURE_ADM_ADM_VECTOR_H
#define VMAF_FEATURE_ADM_ADM_VECTOR_H

#include "feature/simd/simd.h"

/* Each odd 32-bit lane in the even lane below it, where the wide multiplies read. */
#ifdef SIMD_NEON
#define vodd_down vrev64q_s32
#else
#define vodd_down(v) X86(shuffle_epi32)(v, 0xf5)
#endif

/* A load that is done once. GCC would repeat it for each use, which is slow where it spans two
 * cache lines. */
VMAF_INLINE vint vload_once(const void *p)
{
    vint v = vload(p);
    __asm__("" : VEC_OPERAND(v));
    return v;
}

#ifdef SIMD_NEON /* each operation is described under AVX2 */

#define vlow_words(a, b) NEON_2(vuzp1q, u16, a, b)
#define vlane_earlier(before, v) vextq_s32(before, v, 3)
#define vlane_later(v, after) vextq_s32(v, after, 1)
#define vby_sign_32(sign, negative, other) vselect_32(vcltzq_s32(sign), negative, other)
#define vflip_i32(a, b) vby_sign_32(b, vsub_i32(vzero(), a), a)
#define vleading_zeros vclzq_s32

#elif VEC_BYTES == 32

/* The high halves of the 64-bit results for the even and for the odd lanes. */
#define vhigh_halves(even, odd) vmerge_32(vodd_down(even), odd)

/* The low, or the high, words of the 32-bit lanes, in the order of a pack. */
VMAF_INLINE vint vpack_low_words(vint a, vint b)
{
    return vpack_i32_to_u16(vmerge_16(a, vzero()), vmerge_16(b, vzero()));
}

VMAF_INLINE vint vpack_high_words(vint a, vint b)
{
    return vpack_i32_to_i16(vshr_i32(a, 16), vshr_i32(b, 16));
}

/* The same, of a and then of b. */
#define vlow_words(a, b) _mm256_permute4x64_epi64(vpack_low_words(a, b), 0xd8)
#define vhigh_words(a, b) _mm256_permute4x64_epi64(vpack_high_words(a, b), 0xd8)

/* a, negated where b is negative; anything where b is 0. */
#define vflip_i32 _mm256_sign_epi32

/* The vector that starts one lane before `v`, or one lane into it. */
#define vlane_earlier(before, v) \
    _mm256_alignr_epi8(v, _mm256_permute2x128_si256(before, v, 0x21), 12)
#define vlane_later(v, after) _mm256_alignr_epi8(_mm256_permute2x128_si256(v, after, 0x21), v, 4)

/* `negative` where `sign` is, else `other`. */
#define vby_sign_32(sign, negative, other) \
    vbits(_mm256_blendv_ps(vas_f32(other), vas_f32(negative), vas_f32(sign)))

/* The leading zeros of lanes from 2^8 to 2^31 - 1. The 23 bits that remain convert exactly. */
VMAF_INLINE vint vleading_zeros(vint v)
{
    return vsub_i32(vset_i32(127 + 23), vshr_u32(vbits(vi32_to_f32(vshr_u32(v, 8))), 23));
}

/* For each mask, the numbers of its set lanes, a byte each. */
#define LANES_TO_0(rest) (rest), (rest) << 8
#define LANES_TO_1(rest) LANES_TO_0(rest), LANES_TO_0((rest) << 8 | 1)
#define LANES_TO_2(rest) LANES_TO_1(rest), LANES_TO_1((rest) << 8 | 2)
#define LANES_TO_3(rest) LANES_TO_2(rest), LANES_TO_2((rest) << 8 | 3)
#define LANES_TO_4(rest) LANES_TO_3(rest), LANES_TO_3((rest) << 8 | 4)
#define LANES_TO_5(rest) LANES_TO_4(rest), LANES_TO_4((rest) << 8 | 5)
#define LANES_TO_6(rest) LANES_TO_5(rest), LANES_TO_5((rest) << 8 | 6)
#define LANES_TO_7(rest) LANES_TO_6(rest), LANES_TO_6((rest) << 8 | 7)

/* The lanes of a mask, moved to the front. Anything may follow them. */
VMAF_INLINE vint vcompress_32(vmask32 mask, vint v)
{
    static const uint64_t lanes[256] = {LANES_TO_7(UINT64_C(0))};
    return _mm256_permutevar8x32_epi32(v, vload_u8_as_32(&lanes[vmask_bits_32(mask)]));
}

#else

#define vhigh_halves(even, odd) _mm512_mask_shuffle_epi32(odd, 0x5555, even, 0xf5)

#define WORDS_4(i) (i), (i) + 2, (i) + 4, (i) + 6
#define WORDS_PACKED(i) WORDS_4(i), WORDS_4((i) + 32)
#define WORDS_ORDERED(i) WORDS_4(i), WORDS_4((i) + 8)

VMAF_INLINE vint vpick_words(vint a, vint b, bool packed, int16_t high)
{
    static const int16_t lanes[2][LANES_16] = {
        {WORDS_ORDERED(0), WORDS_ORDERED(16), WORDS_ORDERED(32), WORDS_ORDERED(48)},
        {WORDS_PACKED(0), WORDS_PACKED(8), WORDS_PACKED(16), WORDS_PACKED(24)},
    };
    return _mm512_permutex2var_epi16(a, vadd_i16(vload(lanes[packed]), vset_i16(high)), b);
}

#define vpack_low_words(a, b) vpick_words(a, b, true, 0)
#define vpack_high_words(a, b) vpick_words(a, b, true, 1)
#define vlow_words(a, b) vpick_words(a, b, false, 0)
#define vhigh_words(a, b) vpick_words(a, b, false, 1)

VMAF_INLINE vint vflip_i32(vint a, vint b)
{
    return _mm512_mask_sub_epi32(a, vgt_i32(vzero(), b), vzero(), a);
}

#define vlane_earlier(before, v) _mm512_alignr_epi32(v, before, 15)
#define vlane_later(v, after) _mm512_alignr_epi32(after, v, 1)
#define vby_sign_32(sign, negative, other) vselect_32(vgt_i32(vzero(), sign), negative, other)
#define vleading_zeros _mm512_lzcnt_epi32

/* The zeroing form waits for its destination on Zen. */
#define vcompress_32(mask, v) _mm512_mask_compress_epi32(v, mask, v)

#endif

/* Stores the positive lanes at `end`, which has room for all lanes, and returns the new end. */
VMAF_INLINE int32_t *vappend_positive(int32_t *end, vint v)
{
    const vmask32 positive = vgt_i32(v, vzero());
    vstore(end, vcompress_32(positive, v));
    return end + __builtin_popcountll(vmask_bits_32(positive));
}

#endif
