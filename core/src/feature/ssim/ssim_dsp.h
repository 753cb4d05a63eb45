/* The row kernels of SSIM.
 *
 * Rows are aligned, and a kernel may read or write SSIM_PADDING values after them. What
 * is there never counts, but is kept finite and normal: other values slow some processors down. */

#ifndef VMAF_FEATURE_SSIM_SSIM_DSP_H
#define VMAF_FEATURE_SSIM_SSIM_DSP_H

#include "feature/ssim/ssim.h"
#include "picture/picture.h"

enum {
    SSIM_BAND = 4, /* rows of windows that are compared at once */
    SSIM_PADDING = 32,
};

/* The rows under `n_rows` <= SSIM_BAND rows of windows. The other pointers can be read too. */
typedef struct SsimBand {
    const float *ref[SSIM_BAND + SSIM_HALO];
    ptrdiff_t picture_step; /* from a row to the same row of the next distorted picture */
    int level, n_rows;
} SsimBand;

/* How many values the `work` of a kernel holds, for a picture of this width. */
VMAF_INLINE size_t ssim_work_size(unsigned width)
{
    return vmaf_round_up(width + 2 * SSIM_MAX_FACTOR + 8 * SSIM_PADDING, SSIM_PADDING);
}

typedef struct SsimDsp {
    /* Row y of level 0, for a factor above 1. */
    void (*reduce)(const SsimState *s, const VmafPicture *pic, int y, void *work, float *out);

    /* A row of the next level, from the rows around it, which are `w` wide. */
    void (*halve)(const float *const rows[SSIM_LOW_PASS], int w, void *work, float *out);

    /* Adds the band's deficits, for each distorted picture. */
    void (*compare)(const SsimState *s, const SsimBand *band, SsimSums *sums);
} SsimDsp;

VMAF_DSP_DECLARE(SsimDsp, vmaf_ssim_dsp);

#endif
