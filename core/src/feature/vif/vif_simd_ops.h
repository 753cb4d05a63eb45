/* What the VIF kernels need beyond the vector layer, with a body for each instruction set. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_OPS_H
#define VMAF_FEATURE_VIF_VIF_SIMD_OPS_H

#include "feature/simd/word_pairs.h"

/* 32-bit values of four neighbouring rows or columns. */
typedef struct Quad {
    vint at[4];
} Quad;

/* The next index of a loop that stays rolled. GCC ignores ROLLED where the count is small. */
VMAF_INLINE ptrdiff_t next_rolled(ptrdiff_t i, int step)
{
    i += step;
    __asm__("" : "+r"(i));
    return i;
}

/* With few registers, makes a loop load constants through a pointer as it needs them. The compiler
 * would copy them to the stack before the loop, and take them from there in every operation. */
#if VEC_REGISTERS < 32
#define RELOAD(pointer) __asm__ volatile("" : "+r"(pointer))
#else
#define RELOAD(pointer) (void)(pointer)
#endif

#ifdef SIMD_NEON
#define vload_i32_as_f64(p) vcvtq_f64_s64(vmovl_s32(vload_half(p)))
#else
#define vload_i32_as_f64(p) X86(cvtepi32_pd)(vload_half(p))

/* Each odd 32-bit lane in the even lane below it, where the wide multiplies read. */
VMAF_INLINE vint vload_odd_32(const vint *p)
{
    vint v;
    __asm__("vmovshdup %1, %0" : "=v"(v) : "m"(*p)); /* from memory, it needs no shuffle */
    return v;
}
#endif

/* In each 32-bit lane, the high word of a and then the low word of b. */
VMAF_INLINE vint vstraddle_words(vint a, vint b)
{
#ifdef SIMD_AVX512ICL
    return _mm512_shrdi_epi32(a, b, 16);
#else
    return vor(vshr_u32(a, 16), vshl_i32(b, 16));
#endif
}

#if VEC_BYTES == 64

/* Like vlow_words(), for the words that start at bit 8. */
VMAF_INLINE vint vmiddle_words(vint a, vint b)
{
    const vint order = _mm512_set4_epi32(0x0e0d0e0d, 0x0a090a09, 0x06050605, 0x02010201);
    return _mm512_mask_shuffle_epi8(vshr_u32(a, 8), 0xcccccccccccccccc, b, order);
}

/* In each 64-bit lane, the high half of a and then that of b. */
VMAF_INLINE vint vhigh_halves(vint a, vint b)
{
    return _mm512_mask_shuffle_epi32(b, 0x5555, a, _MM_PERM_DDBB);
}

/* Adds the high bytes of both words to each 32-bit lane. */
VMAF_INLINE vint vadd_high_bytes(vint sum, vint words)
{
#ifdef SIMD_AVX512ICL
    return _mm512_dpbusd_epi32(sum, words, vset_i16(0x100));
#else
    return vdot_i16(sum, vshr_u16(words, 8), vset_i16(1));
#endif
}

/* The operation in the lanes of a mask; elsewhere a, or false. */
#define vadd_where_32(mask, a, b) _mm512_mask_add_epi32(a, mask, a, b)
#define vor3_where_32(mask, a, b, c) _mm512_mask_ternarylogic_epi32(a, mask, b, c, 0xfe)
#define vgt_where_i32 _mm512_mask_cmpgt_epi32_mask

/* The float of a positive value, whose 16 leading bits are not changed by rounding. */
VMAF_INLINE vint vleading_bits(vint v)
{
    return vbits(_mm512_cvt_roundepi32_ps(v, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC));
}

#else

VMAF_INLINE vint vmiddle_words(vint a, vint b)
{
    return vmerge_16(vshr_u32(a, 8), vshl_i32(b, 8));
}

VMAF_INLINE vint vhigh_halves(vint a, vint b)
{
    return vmerge_32(vshr_u64(a, 32), b);
}

#define vadd_where_32(mask, a, b) vadd_i32(a, vkeep_32(mask, b))
#define vor3_where_32(mask, a, b, c) vopaque(vor(a, vkeep_32(mask, vor(b, c))))
#define vgt_where_i32(mask, a, b) vmask_and(mask, vgt_i32(a, b))

/* The leading one clears the 17th bit, where any carry then stops. */
VMAF_INLINE vint vleading_bits(vint v)
{
    return vbits(vi32_to_f32(vclear(v, vshr_u32(v, 16))));
}

#endif

#endif
