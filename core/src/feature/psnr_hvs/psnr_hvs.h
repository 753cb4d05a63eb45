/* What the CPU and CUDA forms of PSNR-HVS share. */

#ifndef VMAF_FEATURE_PSNR_HVS_PSNR_HVS_H
#define VMAF_FEATURE_PSNR_HVS_PSNR_HVS_H

#include "feature/feature_extractor.h"
#include "feature/psnr_hvs/psnr_hvs_math.h"

typedef struct HvsState {
    const struct HvsDsp *dsp;
    unsigned n_dist;
    float peak_squared;
    float coefficients[3]; /* how many each plane has */
    HvsWeights weights[3];
} HvsState;

/* Each is a running sum in single precision, over blocks and then coefficients in raster order. Its
 * drift reaches 0.01 dB at 2160p and is part of published results, so every variant keeps it. */
typedef struct HvsSums {
    float error[3];
} HvsSums;

void vmaf_psnr_hvs_weights(HvsWeights *weights, unsigned plane);

#endif
