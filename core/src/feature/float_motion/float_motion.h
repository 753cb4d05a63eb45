/* What the CPU and CUDA forms of float_motion share. */

#ifndef VMAF_FEATURE_FLOAT_MOTION_FLOAT_MOTION_H
#define VMAF_FEATURE_FLOAT_MOTION_FLOAT_MOTION_H

#include "feature/motion/motion.h"
#include "feature/plane/resampler.h"
#include "feature/plane/taps.h"

enum {
    FLOAT_MOTION_TAPS = 5 /* the default, and the most */
};

typedef struct FloatMotionOptions {
    MotionScaling scaling;
    int filter_size;
    bool debug, add_scale1, add_uv, force_zero;
} FloatMotionOptions;

typedef struct FloatMotionState {
    const VmafSetup *setup;
    const struct FloatMotionDsp *dsp;
    const PlaneTaps *taps;
    unsigned n_planes;   /* that are measured; 0 when forced to zero */
    Resampler halver[3]; /* by plane; without taps unless the half size is added */
} FloatMotionState;

/* Of float_motion_term() over the filtered difference of each plane, and over its half size. */
typedef struct FloatMotionSums {
    int64_t full[3], half[3];
} FloatMotionSums;

#endif
