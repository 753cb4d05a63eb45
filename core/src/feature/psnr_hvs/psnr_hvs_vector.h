/* The operation that PSNR-HVS needs beyond the vector layer, for each instruction set. */

#ifndef VMAF_FEATURE_PSNR_HVS_PSNR_HVS_VECTOR_H
#define VMAF_FEATURE_PSNR_HVS_PSNR_HVS_VECTOR_H

#include "feature/simd/simd.h"

#define EIGHT_FROM(i) (i), (i) + 1, (i) + 2, (i) + 3, (i) + 4, (i) + 5, (i) + 6, (i) + 7

/* As words, samples x + 7k to x + 7k + 7 of a row in the k-th 16 bytes. Reads up to LANES_16
 * samples. */
VMAF_INLINE vint vload_overlapping(const void *row, int x, bool wide)
{
#if VEC_BYTES == 16
    return vload_samples(row, x, wide);
#elif VEC_BYTES == 32
    if (wide)
        return vjoin(vload_half((const uint16_t *)row + x),
                     vload_half((const uint16_t *)row + x + 7));
    static const int16_t lanes[] = {EIGHT_FROM(INT16_MIN), EIGHT_FROM(INT16_MIN + 7)};
    return vshuffle_8(_mm256_broadcastsi128_si256(vload_half((const uint8_t *)row + x)),
                      vload(lanes));
#else
    static const int16_t lanes[] = {EIGHT_FROM(0), EIGHT_FROM(7), EIGHT_FROM(14), EIGHT_FROM(21)};
    return _mm512_permutexvar_epi16(vload(lanes), vload_samples(row, x, wide));
#endif
}

#endif
