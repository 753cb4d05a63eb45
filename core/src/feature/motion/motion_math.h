/* The arithmetic of motion, shared by the C reference and the CUDA kernel. */

#ifndef VMAF_FEATURE_MOTION_MOTION_MATH_H
#define VMAF_FEATURE_MOTION_MOTION_MATH_H

#include "base/common.h"

/* A five-tap low-pass filter in Q16. */
enum {
    MOTION_RADIUS = 2,
    MOTION_TAP_OUTER = 3571,
    MOTION_TAP_INNER = 16004,
    MOTION_TAP_CENTRE = 26386,
};

/* Filters five values of up to 25 bits and rounds `shift` bits away. */
VMAF_INLINE int32_t motion_filter(const int32_t v[5], unsigned shift)
{
    const int64_t sum = (int64_t)MOTION_TAP_OUTER * (v[0] + v[4]) +
                        (int64_t)MOTION_TAP_INNER * (v[1] + v[3]) +
                        (int64_t)MOTION_TAP_CENTRE * v[2];
    return (int32_t)((sum + ((int64_t)1 << (shift - 1))) >> shift);
}

#endif
