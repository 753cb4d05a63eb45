/* The kernel of PSNR-HVS. */

#ifndef VMAF_FEATURE_PSNR_HVS_PSNR_HVS_DSP_H
#define VMAF_FEATURE_PSNR_HVS_PSNR_HVS_DSP_H

#include "feature/psnr_hvs/psnr_hvs.h"
#include "picture/picture.h"

typedef struct HvsDsp {
    /* Adds the errors of the blocks whose top row is y, for each distorted picture. */
    void (*add_row)(const HvsState *s, const VmafFrame *frame, unsigned plane, int y,
                    HvsSums *sums);
} HvsDsp;

VMAF_DSP_DECLARE(HvsDsp, vmaf_psnr_hvs_dsp);

#endif
