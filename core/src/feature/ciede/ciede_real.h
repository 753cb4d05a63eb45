/* The number type of ciede_math.h, as one float. ciede_vector.h has the same for vectors. Every
 * operation is correctly rounded, so both give the same bits. */

#ifndef VMAF_FEATURE_CIEDE_CIEDE_REAL_H
#define VMAF_FEATURE_CIEDE_CIEDE_REAL_H

#include <math.h>
#include <string.h>

#include "base/common.h"

typedef float Real;

#define real_of(constant) (constant)
#define real_fma fmaf
#define real_sqrt sqrtf
#define real_min VMAF_MIN
#define real_max VMAF_MAX
#define real_if_above(x, limit, a, b) ((x) > (limit) ? (a) : (b))

/* From 1 to 2. */
VMAF_INLINE Real real_mantissa(Real x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof(bits));
    bits = (bits & 0x7fffff) | 0x3f800000;
    memcpy(&x, &bits, sizeof(x));
    return x;
}

/* The entry at x's biased exponent, modulo `size`, which is 8 or 16. */
VMAF_INLINE Real real_by_exponent(Real x, const float *table, unsigned size)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof(bits));
    return table[(bits >> 23) % size];
}

#endif
