/* Kernels on rows of floats. Filters add rounded products in the order of the taps, as libvmaf
 * does, so they give its bits. */

#ifndef VMAF_FEATURE_PLANE_PLANE_DSP_H
#define VMAF_FEATURE_PLANE_PLANE_DSP_H

#include "base/cpu.h"
#include "feature/plane/resampler.h"
#include "feature/plane/taps.h"

enum {
    PLANE_SLACK = 64, /* floats past the end of a row that filters may read and overwrite */
    PLANE_BAND = 8,   /* rows that `filter_band` makes at once */
};

typedef struct PlaneDsp {
    /* n samples in 8-bit steps, plus `offset`; both are exact. Needs no slack. */
    void (*convert)(float *out, const void *samples, int n, unsigned bpc, float offset);

    /* The same for a - b. */
    void (*subtract)(float *out, const void *a, const void *b, int n, unsigned bpc);

    /* out[x] = sum of taps[k] * rows[k][x]. */
    void (*filter_down)(float *out, const float *const *rows, const PlaneTaps *taps, int n);

    /* `filter_down` from rows + i to out + i * stride, for each i < PLANE_BAND. Unless `factors` is
     * NULL, its rows first multiply `rows`, sample by sample. */
    void (*filter_band)(float *out, ptrdiff_t stride, const float *const *rows,
                        const float *const *factors, const PlaneTaps *taps, int n);

    /* out[x] = sum of taps[k] * in[step * x + k], for x < n. `out` may be `in`. */
    void (*filter_across)(float *out, const float *in, const PlaneTaps *taps, int n, int step);

    /* Output row y, from the source rows that its taps name. */
    void (*resample)(float *out, const float *const *rows, const Resampler *resampler, int y);
} PlaneDsp;

VMAF_DSP_DECLARE(PlaneDsp, vmaf_plane_dsp);

#endif
