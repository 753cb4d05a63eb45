/* What the CPU and CUDA forms of speed_chroma and speed_temporal share. */

#ifndef VMAF_FEATURE_SPEED_SPEED_H
#define VMAF_FEATURE_SPEED_SPEED_H

#include "feature/feature_extractor.h"
#include "feature/plane/resampler.h"
#include "feature/plane/taps.h"

enum {
    SPEED_SHRINK = 16, /* a residual has one sample for this many, on each axis */
    SPEED_SIDE = 5,    /* of a block, and of a patch, in residual samples */
    SPEED_AREA = SPEED_SIDE * SPEED_SIDE,
};

typedef struct SpeedOptions {
    double kernel_scale, max_val, nn_floor, prescale, sigma_nn;
    int prescale_method; /* a ResampleMethod */
    int weight_mode;
    bool use_ref_diff;
} SpeedOptions;

typedef struct SpeedState {
    const VmafSetup *setup;
    const struct SpeedDsp *dsp;
    int w, h;               /* the samples of a plane that are read */
    int blocks_w, blocks_h; /* the residual is cropped to whole blocks */
    Resampler prescaler;
    PlaneTaps shrink_taps, mean_taps;
} SpeedState;

/* The result for a pair of planes. speed_chroma has two, for Cb and Cr. */
typedef struct SpeedSums {
    float score;
    uint32_t singular; /* 1 when either plane has no model; the score is then 0 */
} SpeedSums;

#endif
