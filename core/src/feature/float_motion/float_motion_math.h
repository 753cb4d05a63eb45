/* What one position adds to float_motion's sums. Also compiled as CUDA C++. */

#ifndef VMAF_FEATURE_FLOAT_MOTION_FLOAT_MOTION_MATH_H
#define VMAF_FEATURE_FLOAT_MOTION_FLOAT_MOTION_MATH_H

#include "feature/plane/plane_math.h"

/* Only samples above their depth reach the limit. */
VMAF_INLINE int32_t float_motion_term(float difference)
{
    return plane_to_fixed(VMAF_MIN(fabsf(difference), PLANE_FIXED_LIMIT));
}

#endif
