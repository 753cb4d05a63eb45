/* What the CPU and CUDA forms of ANSNR share. */

#ifndef VMAF_FEATURE_ANSNR_ANSNR_H
#define VMAF_FEATURE_ANSNR_ANSNR_H

#include "feature/ansnr/ansnr_math.h"
#include "feature/feature_extractor.h"

typedef struct AnsnrState {
    const struct AnsnrDsp *dsp;
    const VmafSetup *setup;
} AnsnrState;

typedef struct AnsnrSums {
    AnsnrEnergy signal, noise;
} AnsnrSums;

#endif
