/* Per-sample arithmetic of the floating-point metrics. Also compiled as CUDA C++. */

#ifndef VMAF_FEATURE_PLANE_PLANE_MATH_H
#define VMAF_FEATURE_PLANE_PLANE_MATH_H

#include <math.h>
#include <string.h>

#include "base/common.h"

/* The offset that centres samples on zero. */
#define PLANE_CENTRED (-128.0F)

/* Terms are summed as integers in Q22, so that the order of a sum does not matter. */
#define PLANE_FIXED_ONE 4194304.0F
#define PLANE_FIXED_LIMIT 255.999F

/* log2(1 + f) / f for 0 <= f < 1, from the highest power down. */
#define PLANE_LOG2_DEGREE 8
#define PLANE_LOG2_COEFFICIENTS                                                              \
    {                                                                                        \
        -0.012671635276421F, 0.064841182402670F, -0.157048836463065F, 0.257167726303123F,    \
            -0.353800560300520F, 0.480131410397451F, -0.721314327952201F, 1.442694803896991F \
    }

/* One step of a sample, in 8-bit steps. */
VMAF_INLINE float plane_sample_unit(unsigned bpc)
{
    return 1.0F / (float)(1 << (bpc - 8));
}

/* |term| <= PLANE_FIXED_LIMIT. */
VMAF_INLINE int32_t plane_to_fixed(float term)
{
    return (int32_t)lrintf(term * PLANE_FIXED_ONE);
}

/* libvmaf's polynomial logarithm, of a positive normal number. */
VMAF_INLINE float plane_log2(float value)
{
    const float coefficients[] = PLANE_LOG2_COEFFICIENTS;
    uint32_t bits;
    memcpy(&bits, &value, sizeof(bits));
    const float fraction = (float)(bits & 0x7fffff) / 0x800000;
    float sum = coefficients[0] * fraction;
    for (int i = 1; i < PLANE_LOG2_DEGREE; i++)
        sum = (sum + coefficients[i]) * fraction;
    return (float)((int)(bits >> 23) - 127) + sum;
}

#endif
