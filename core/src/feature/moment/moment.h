/* What the CPU and CUDA forms of float_moment and float_psnr share. */

#ifndef VMAF_FEATURE_MOMENT_MOMENT_H
#define VMAF_FEATURE_MOMENT_MOMENT_H

#include "feature/feature_extractor.h"

typedef struct MomentState {
    const struct MomentDsp *dsp;
    unsigned n_dist;
    double samples;
    double step; /* of a sample, on the 8-bit scale */
} MomentState;

typedef struct PlaneMoments {
    uint64_t sum, squares;
} PlaneMoments;

typedef struct MomentSums {
    PlaneMoments ref, dist;
} MomentSums;

typedef struct FloatPsnrState {
    const struct PsnrDsp *dsp;
    const VmafSetup *setup;
} FloatPsnrState;

typedef struct FloatPsnrSums {
    uint64_t sse;
} FloatPsnrSums;

#endif
