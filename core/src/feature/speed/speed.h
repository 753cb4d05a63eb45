/* What the CPU and CUDA forms of speed_chroma and speed_temporal share. */

#ifndef VMAF_FEATURE_SPEED_SPEED_H
#define VMAF_FEATURE_SPEED_SPEED_H

#include "feature/feature_extractor.h"
#include "feature/plane/rows.h"
#include "feature/speed/speed_math.h"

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

/* What is modelled of one input: a chroma plane, or luma's change from the frame before. */
PlaneInput vmaf_speed_input(const SpeedState *s, const VmafWindow *ref, const VmafWindow *window,
                            unsigned plane);

#endif
