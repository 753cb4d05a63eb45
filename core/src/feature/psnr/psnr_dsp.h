/* The kernel of PSNR. */

#ifndef VMAF_FEATURE_PSNR_PSNR_DSP_H
#define VMAF_FEATURE_PSNR_PSNR_DSP_H

#include "base/cpu.h"
#include "picture/picture.h"

typedef struct PsnrDsp {
    /* The sum of squared differences over one plane. */
    uint64_t (*sse)(const VmafPicture *ref, const VmafPicture *dist, unsigned plane);
} PsnrDsp;

VMAF_DSP_DECLARE(PsnrDsp, vmaf_psnr_dsp);

#endif
