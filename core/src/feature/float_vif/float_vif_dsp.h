/* The kernels that turn rows of local moments into sums. They may read PLANE_SLACK floats past a
 * row. */

#ifndef VMAF_FEATURE_FLOAT_VIF_FLOAT_VIF_DSP_H
#define VMAF_FEATURE_FLOAT_VIF_FLOAT_VIF_DSP_H

#include "base/cpu.h"
#include "feature/float_vif/float_vif_math.h"

/* Local means of the reference x, the distorted picture y, and their products. */
typedef struct FloatVifMoments {
    const float *x, *xx, *y, *yy, *xy;
} FloatVifMoments;

typedef struct FloatVifDsp {
    /* Reads only the reference's moments. */
    int64_t (*denominator)(const FloatVifMoments *m, int n, FloatVifNoise noise);
    int64_t (*numerator)(const FloatVifMoments *m, int n, FloatVifNoise noise, float gain_limit);
} FloatVifDsp;

VMAF_DSP_DECLARE(FloatVifDsp, vmaf_float_vif_dsp);

#endif
