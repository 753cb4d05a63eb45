/* What the forms of motion share: CPU and CUDA, integer and float. */

#ifndef VMAF_FEATURE_MOTION_MOTION_H
#define VMAF_FEATURE_MOTION_MOTION_H

#include "feature/feature_extractor.h"

/* The options that turn a frame difference into a score. */
typedef struct MotionScaling {
    double blend_factor, blend_offset, fps_weight, max_val;
} MotionScaling;

typedef struct MotionOptions {
    MotionScaling scaling;
    bool debug, five_frame_window, force_zero, moving_average;
} MotionOptions;

typedef struct MotionState {
    const struct MotionDsp *dsp;
    const VmafSetup *setup;
    unsigned distance; /* in frames, between the two pictures compared; 0 when forced to zero */
} MotionState;

typedef struct MotionSums {
    uint64_t sad;
} MotionSums;

/* Compresses the part of a score above the blend offset, then caps it. */
VMAF_INLINE double motion_blend(const MotionScaling *scaling, double value)
{
    const double factor = scaling->blend_factor;
    const double blended = value * factor + (1 - factor) * VMAF_MIN(scaling->blend_offset, value);
    return VMAF_MIN(blended, scaling->max_val);
}

#endif
