/* The kernels of float_motion that plane/ does not have. */

#ifndef VMAF_FEATURE_FLOAT_MOTION_FLOAT_MOTION_DSP_H
#define VMAF_FEATURE_FLOAT_MOTION_FLOAT_MOTION_DSP_H

#include "feature/float_motion/float_motion.h"
#include "feature/plane/rows.h"

enum {
    FLOAT_MOTION_MIN_WIDTH = 16, /* of `sum_plane` */
};

typedef struct FloatMotionDsp {
    /* Of float_motion_term() over a row that is followed by PLANE_SLACK floats. */
    int64_t (*sum)(const float *differences, int n);

    /* Optional. The stages of the default options in one: `sum` over a whole difference, filtered
     * with FLOAT_MOTION_TAPS symmetric taps. `lines` has room for PLANE_BAND rows. */
    int64_t (*sum_plane)(PlaneInput input, const PlaneTaps *taps, float *lines);
} FloatMotionDsp;

VMAF_DSP_DECLARE(FloatMotionDsp, vmaf_float_motion_dsp);

/* In floats, from one of those rows to the next. */
VMAF_INLINE size_t float_motion_stride(unsigned w)
{
    return vmaf_round_up(w, PLANE_SLACK) + VMAF_ALIGNMENT / sizeof(float) * 3;
}

#endif
