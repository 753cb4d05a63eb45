/* The kernel of float_motion that plane/ does not have. */

#ifndef VMAF_FEATURE_FLOAT_MOTION_FLOAT_MOTION_DSP_H
#define VMAF_FEATURE_FLOAT_MOTION_FLOAT_MOTION_DSP_H

#include "base/cpu.h"

typedef struct FloatMotionDsp {
    /* Of float_motion_term() over a row that is followed by PLANE_SLACK floats. */
    int64_t (*sum)(const float *differences, int n);
} FloatMotionDsp;

VMAF_DSP_DECLARE(FloatMotionDsp, vmaf_float_motion_dsp);

#endif
