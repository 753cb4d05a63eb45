/* The vector layer. A *_simd.c file includes this and is compiled once per instruction set.
 *
 * vint, vfloat and vdouble hold VEC_BYTES bytes; the last two also take C's arithmetic operators. A
 * suffix gives the lane type that an operation reads. Comparisons give a mask for their lane width.
 * Loads and stores need no alignment. Zips and packs work within each block of 16 bytes, so a pack
 * undoes a pair of zips; every other operation keeps lanes in order. */

#ifndef VMAF_FEATURE_SIMD_SIMD_H
#define VMAF_FEATURE_SIMD_SIMD_H

#include "base/common.h"

#if defined(SIMD_AVX2)
#include "feature/simd/avx2.h"
#elif defined(SIMD_AVX512) || defined(SIMD_AVX512ICL)
#include "feature/simd/avx512.h"
#elif defined(SIMD_NEON)
#include "feature/simd/neon.h"
#else
#error "This file is compiled once per instruction set; list it in simd_sources."
#endif

enum {
    LANES_16 = VEC_BYTES / 2,
    LANES_32 = VEC_BYTES / 4,
    LANES_64 = VEC_BYTES / 8,
};

/* Two words in every 32-bit lane: the taps of vmadd_i16() and vdot_i16(). */
VMAF_INLINE vint vset_pair(int low, int high)
{
    return vset_i32((int32_t)((uint16_t)low | (uint32_t)(uint16_t)high << 16));
}

/* Adds every unsigned 32-bit lane of `v` to some 64-bit lane of `total`. */
VMAF_INLINE vint vaccumulate_u32(vint total, vint v)
{
    return vadd_i64(total, vadd_i64(vshr_u64(v, 32), vand(v, vset_i64(UINT32_MAX))));
}

VMAF_INLINE uint64_t vsum_u32(vint v)
{
    return vsum_u64(vaccumulate_u32(vzero(), v));
}

/* LANES_16 samples from column x of a row, as words. `wide` says that they are stored as words. */
VMAF_INLINE vint vload_samples(const void *row, int x, bool wide)
{
    return wide ? vload((const uint16_t *)row + x) : vload_u8_as_16((const uint8_t *)row + x);
}

/* The same for the first `count` <= LANES_16 samples, with zeros after them. */
VMAF_INLINE vint vload_samples_part(const void *row, int x, bool wide, int count)
{
    return wide ? vload_part((const uint16_t *)row + x, 2 * count)
                : vwiden_lo_u8(vload_part((const uint8_t *)row + x, count));
}

#endif
