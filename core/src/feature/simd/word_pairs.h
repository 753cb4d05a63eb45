/* For filters that multiply pairs of words, as those of VIF and motion do. */

#ifndef VMAF_FEATURE_SIMD_WORD_PAIRS_H
#define VMAF_FEATURE_SIMD_WORD_PAIRS_H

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

/* The words of v at `index`, each below LANES_16. */
VMAF_INLINE vint vpermute_16(vint v, vint index)
{
    return _mm512_permutexvar_epi16(index, v);
}

/* The vector that starts n lanes before v: a constant from 1 to 3. */
#define vlanes_back(before, v, n) _mm512_alignr_epi32(v, before, LANES_32 - (n))

#elif VEC_BYTES == 32

#define vlanes_back(before, v, n) \
    _mm256_alignr_epi8(v, _mm256_permute2x128_si256(before, v, 0x21), 16 - 4 * (n))

VMAF_INLINE vint vlow_words(vint a, vint b)
{
    return vmerge_16(a, vshl_i32(b, 16));
}

VMAF_INLINE vint vhigh_words(vint a, vint b)
{
    return vmerge_16(vshr_u32(a, 16), b);
}

VMAF_INLINE vint vpermute_16(vint v, vint index)
{
    const vint bytes = vadd_i16(vmul_i16(index, vset_i16(0x0202)), vset_i16(0x0100));
    return vselect_16(vgt_i16(index, vset_i16(7)),
                      vshuffle_8(_mm256_permute4x64_epi64(v, 0xee), bytes),
                      vshuffle_8(_mm256_permute4x64_epi64(v, 0x44), bytes));
}

#endif

#ifndef SIMD_NEON

/* How to load LANES_16 columns that lie partly or wholly outside a row. Those that are at most
 * LANES_16 / 2 outside are mirrored; the others get any of the row's samples, or zeros. */
typedef struct Reflection {
    int start, count;
    uint16_t order[LANES_16];
} Reflection;

static inline void find_reflection(int first, int width, Reflection *r)
{
    const int count = r->count = VMAF_MIN(width, LANES_16);
    const int start = r->start = VMAF_MIN(VMAF_MAX(first, 0), width - count);
    for (int i = 0; i < LANES_16; i++) { /* vmaf_mirror(), in a form that becomes vector code */
        const int column = abs(first + i);
        r->order[i] = (unsigned)(VMAF_MIN(column, 2 * (width - 1) - column) - start) % LANES_16;
    }
}

VMAF_INLINE vint vload_reflected(const void *row, const Reflection *r, bool wide)
{
    const vint words = r->count == LANES_16 ? vload_samples(row, r->start, wide)
                                            : vload_samples_part(row, 0, wide, r->count);
    return vpermute_16(words, vload(r->order));
}

#endif

#endif
