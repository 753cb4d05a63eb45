/* What the CPU and CUDA forms of PSNR share. */

#ifndef VMAF_FEATURE_PSNR_PSNR_H
#define VMAF_FEATURE_PSNR_PSNR_H

#include "feature/feature_extractor.h"

typedef struct PsnrOptions {
    bool enable_chroma, enable_mse, enable_apsnr, reduced_hbd_peak;
    double min_sse;
} PsnrOptions;

typedef struct PsnrState {
    const struct PsnrDsp *dsp;
    unsigned n_dist, n_planes;
    double peak;
    double samples[3], cap[3]; /* by plane; the cap is in dB */
} PsnrState;

typedef struct PsnrSums {
    uint64_t sse[3];
} PsnrSums;

#endif
