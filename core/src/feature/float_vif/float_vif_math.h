/* What one position adds to VIF's sums. Also compiled as CUDA C++. */

#ifndef VMAF_FEATURE_FLOAT_VIF_FLOAT_VIF_MATH_H
#define VMAF_FEATURE_FLOAT_VIF_FLOAT_VIF_MATH_H

#include "feature/plane/plane_math.h"

#define FLOAT_VIF_EPSILON 1e-10F

/* Forms of the noise variance, which is at least FLOAT_VIF_EPSILON. */
typedef struct FloatVifNoise {
    float variance, inverse;
    float textured;   /* the least variance of the reference that is not flat */
    float flat_slope; /* what a unit of distorted variance costs where the reference is flat */
} FloatVifNoise;

/* The information that the reference holds. */
VMAF_INLINE float float_vif_denominator(FloatVifNoise noise, float sigma1_sq)
{
    return sigma1_sq >= noise.textured ? plane_log2(1 + sigma1_sq * noise.inverse) : 1;
}

/* The information that survives a gain of at most `gain_limit` and added noise. */
VMAF_INLINE float float_vif_numerator(FloatVifNoise noise, float gain_limit, float sigma1_sq,
                                      float sigma2_sq, float sigma12)
{
    if (sigma1_sq < noise.textured) {
        const float term = 1 - VMAF_MAX(sigma2_sq, 0) * noise.flat_slope;
        return VMAF_MAX(term, -PLANE_FIXED_LIMIT);
    }
    if (sigma12 <= 0 || sigma2_sq < FLOAT_VIF_EPSILON)
        return 0;
    const float gain = sigma12 / (sigma1_sq + FLOAT_VIF_EPSILON);
    const float added = VMAF_MAX(sigma2_sq - gain * sigma12, FLOAT_VIF_EPSILON);
    const float limited = VMAF_MIN(gain, gain_limit);
    return plane_log2(1 + limited * limited * sigma1_sq / (added + noise.variance));
}

#endif
