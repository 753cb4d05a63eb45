/* The kernels of SpEED that plane/ does not have. */

#ifndef VMAF_FEATURE_SPEED_SPEED_DSP_H
#define VMAF_FEATURE_SPEED_SPEED_DSP_H

#include "base/cpu.h"
#include "feature/speed/speed.h"

enum {
    SPEED_SLACK = 16 /* floats past the end of a residual that `covariance` may read */
};

typedef struct SpeedMatrix {
    _Alignas(VMAF_ALIGNMENT) float at[SPEED_AREA][SPEED_COLUMNS];
} SpeedMatrix;

typedef struct SpeedDsp {
    /* The covariance of all overlapping patches of a residual. Each mean is summed in single
     * precision and each product in double, over the patches in raster order. */
    void (*covariance)(const float *residual, int w, int h, SpeedMatrix *out);

    /* b = a * b in the rows from `first` on, where a's earlier columns are zero. */
    void (*multiply)(const SpeedMatrix *a, SpeedMatrix *b, int first);
} SpeedDsp;

VMAF_DSP_DECLARE(SpeedDsp, vmaf_speed_dsp);

#endif
