/* What the vector kernels of SSIM share, and what they need beyond the vector layer. */

#ifndef VMAF_FEATURE_SSIM_SSIM_SIMD_H
#define VMAF_FEATURE_SSIM_SSIM_SIMD_H

#include "feature/simd/simd.h"
#include "feature/ssim/ssim_dsp.h"

/* The FMA of SSIM_BLUR and SSIM_SMOOTH. */
#define vtap(tap, v, sum) vfma_f32(vset_f32(tap), v, sum)

/* The vector at p + n, for an aligned p and a constant n < 16. */
#if VEC_BYTES <= 32
#define vload_shifted(p, n) vload_f32((p) + (n))
#else
/* Such a load straddles two cache lines, so the shuffle unit takes every other one. */
#define vload_shifted(p, n)                                                     \
    ((n) % 2 ? vas_f32(_mm512_alignr_epi32(vload((p) + LANES_32), vload(p), n)) \
             : vload_f32((p) + (n)))
#endif

void SIMD_NAME(vmaf_ssim_compare)(const SsimState *s, const SsimBand *band, SsimSums *sums);

#endif
