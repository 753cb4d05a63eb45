/* The CPU kernels of VIF, and the walk down the pyramid that feeds them bands of rows. */

#ifndef VMAF_FEATURE_VIF_VIF_DSP_H
#define VMAF_FEATURE_VIF_VIF_DSP_H

#include "feature/vif/vif.h"

/* A taller band reads fewer rows twice. NEON's kernel needs its whole height in cache at once. */
enum {
#if defined(__x86_64__)
    VIF_BAND_ROWS = 32,
#else
    VIF_BAND_ROWS = 16,
#endif
    VIF_WINDOW_ROWS = VIF_BAND_ROWS + 2 * VIF_MAX_RADIUS,
};

/* One picture's share of a band. */
typedef struct VifRows {
    /* The band's row y is at VIF_MAX_RADIUS + y, with the picture's borders already reflected. */
    const void *window[VIF_WINDOW_ROWS];
    /* Where row 2y goes once it is halved; unused at the last scale. Each has room for
     * VMAF_ALIGNMENT bytes more than it needs. */
    uint16_t *halved[VIF_BAND_ROWS / 2];
} VifRows;

typedef struct VifBand {
    int scale;
    int width;
    int n_rows;              /* at most VIF_BAND_ROWS */
    int depth;               /* samples are bytes at 8, and words above */
    const VifRows *pictures; /* the reference, then n_dist distorted ones */
} VifBand;

typedef struct VifDsp {
    size_t (*scratch_size)(int width, int n_dist);

    /* Adds the band to each distorted picture's sums, unless its scale is below first_scale, and
     * writes its n_rows / 2 rows of the next scale. */
    void (*measure_band)(const VifState *state, const VifBand *band, void *scratch, VifSums *sums);
} VifDsp;

VMAF_DSP_DECLARE(VifDsp, vmaf_vif_dsp);

/* The C reference's last step: adds the terms of `count` positions, from their moments. */
void vmaf_vif_add_positions(const VifState *state, const int32_t *ref_variance,
                            const int32_t *dist_variance, const int32_t *covariance, int count,
                            VifScaleSums *sums);

/* The extractor's scratch size and `measure`. */
size_t vmaf_vif_scratch_size(const VifState *state);
int vmaf_vif_measure(const void *state, const VmafFrame *frame, void *scratch, void *sums);

#endif
