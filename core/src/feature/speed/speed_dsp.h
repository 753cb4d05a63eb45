/* The kernel of SpEED that plane/ does not have. */

#ifndef VMAF_FEATURE_SPEED_SPEED_DSP_H
#define VMAF_FEATURE_SPEED_SPEED_DSP_H

#include "base/cpu.h"
#include "feature/speed/speed_matrix.h"

enum {
    SPEED_SLACK = 16 /* floats past the end of a residual that the kernel may read */
};

typedef struct SpeedDsp {
    /* The covariance of all overlapping patches of a residual. Each mean is summed in single
     * precision and each product in double, over the patches in raster order. */
    void (*covariance)(const float *residual, int w, int h, SpeedMatrix *out);
} SpeedDsp;

VMAF_DSP_DECLARE(SpeedDsp, vmaf_speed_dsp);

#endif
