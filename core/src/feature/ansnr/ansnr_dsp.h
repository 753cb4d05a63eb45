/* The row kernels of ANSNR. Their buffers are aligned and hold ansnr_row_size() values a row. */

#ifndef VMAF_FEATURE_ANSNR_ANSNR_DSP_H
#define VMAF_FEATURE_ANSNR_ANSNR_DSP_H

#include "feature/ansnr/ansnr.h"
#include "picture/picture.h"

enum {
    ANSNR_MARGIN = VMAF_ALIGNMENT / sizeof(int32_t),
    ANSNR_WORK_ROWS = ANSNR_REACH + 1,
};

VMAF_INLINE size_t ansnr_row_size(unsigned width)
{
    return vmaf_round_up(width + 2 * ANSNR_MARGIN, ANSNR_MARGIN);
}

typedef struct AnsnrDsp {
    /* Filters row y of the reference into `filtered`, and adds its signal. */
    void (*add_signal)(const VmafPicture *ref, int y, void *work, int32_t *filtered,
                       AnsnrEnergy *signal);

    /* Adds the noise of row y against the filtered reference. */
    void (*add_noise)(const VmafPicture *dist, int y, void *work, const int32_t *filtered,
                      AnsnrEnergy *noise);
} AnsnrDsp;

VMAF_DSP_DECLARE(AnsnrDsp, vmaf_ansnr_dsp);

#endif
