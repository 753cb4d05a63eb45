/* The sizes and the serial arithmetic that SpEED's C and CUDA code share. speed_matrix.h says why
 * no operation may change its place. */

#ifndef VMAF_FEATURE_SPEED_SPEED_MATH_H
#define VMAF_FEATURE_SPEED_SPEED_MATH_H

#include <math.h>

#include "base/common.h"

/* A smaller eigenvalue or pivot makes a matrix singular. */
#define SPEED_EPSILON 1e-6

enum {
    SPEED_SHRINK = 16, /* a residual has one sample for this many, on each axis */
    SPEED_SIDE = 5,    /* of a block, and of a patch, in residual samples */
    SPEED_AREA = SPEED_SIDE * SPEED_SIDE,
    SPEED_COLUMNS = 32, /* of a matrix: SPEED_AREA, in whole vectors */
    SPEED_MAX_SWEEPS = 500,
};

typedef struct SpeedTridiagonal {
    float diagonal[SPEED_AREA], beside[SPEED_AREA - 1];
} SpeedTridiagonal;

typedef struct SpeedRotation {
    float c, s;
} SpeedRotation;

VMAF_INLINE float speed_hypotenuse(float a, float b)
{
    return sqrtf(a * a + b * b);
}

/* Of the entries from `first` on. */
VMAF_INLINE float speed_dot(const float *a, const float *b, int first)
{
    float sum = 0;
    for (int i = first; i < SPEED_AREA; i++)
        sum += a[i] * b[i];
    return sum;
}

VMAF_INLINE float speed_length(const float *v, int first)
{
    return sqrtf(speed_dot(v, v, first));
}

/* What a reflection leaves of a vector's first entry, given the length of its others. */
VMAF_INLINE float speed_reflected(float head, float tail)
{
    return head >= 0 ? -speed_hypotenuse(head, tail) : speed_hypotenuse(head, tail);
}

VMAF_INLINE void speed_deflate(SpeedTridiagonal *t, int first, int last)
{
    for (int i = first; i < last; i++) {
        const float around = fabsf(t->diagonal[i]) + fabsf(t->diagonal[i + 1]);
        if (fabsf(t->beside[i]) < SPEED_EPSILON * around)
            t->beside[i] = 0;
    }
}

VMAF_INLINE float speed_wilkinson_shift(const SpeedTridiagonal *t, int first, int last)
{
    const float corner = t->diagonal[last], e = t->beside[last - 1];
    const float delta = (t->diagonal[last - 1] - corner) / 2;
    const float step = e * (e / (fabsf(delta) + speed_hypotenuse(delta, e)));
    const float shift = delta > 0 ? corner - step : delta < 0 ? corner + step : corner - fabsf(e);
    const float start = fabsf(t->diagonal[first]) + fabsf(t->beside[first]);
    return SPEED_EPSILON * fabsf(shift) > start ? 0 : shift;
}

/* The rotation that annihilates z against x. */
VMAF_INLINE SpeedRotation speed_givens(float x, float z)
{
    const SpeedRotation none = {1, 0};
    if (z == 0)
        return none;
    const bool steep = fabsf(z) > fabsf(x);
    const float ratio = steep ? -x / z : -z / x;
    const float major = (float)(1 / sqrt((double)(1 + ratio * ratio)));
    const SpeedRotation rotation = {steep ? major * ratio : major, steep ? major : major * ratio};
    return rotation;
}

/* One implicit QR step on the unreduced block from `first` to `last`. */
VMAF_INLINE void speed_sweep(SpeedTridiagonal *t, int first, int last)
{
    float x = t->diagonal[first] - speed_wilkinson_shift(t, first, last), z = t->beside[first];
    for (int k = first; k < last; k++) {
        const SpeedRotation r = speed_givens(x, z);
        if (k > first)
            t->beside[k - 1] = r.c * x - r.s * z;
        const float f = t->diagonal[k], g = t->beside[k], h = t->diagonal[k + 1];
        const float upper = r.s * f + r.c * g, lower = r.s * g + r.c * h;
        t->diagonal[k] = r.c * (r.c * f - r.s * g) + r.s * (r.s * h - r.c * g);
        t->diagonal[k + 1] = r.s * upper + r.c * lower;
        x = t->beside[k] = r.c * upper - r.s * lower;
        if (k + 1 < last) {
            z = -r.s * t->beside[k + 1];
            t->beside[k + 1] *= r.c;
        }
    }
}

/* Leaves the eigenvalues on the diagonal. */
VMAF_INLINE void speed_diagonalise(SpeedTridiagonal *t)
{
    speed_deflate(t, 0, SPEED_AREA - 1);
    for (int sweeps = 0, last = SPEED_AREA - 1; sweeps < SPEED_MAX_SWEEPS; sweeps++) {
        while (last > 0 && t->beside[last - 1] == 0)
            last--;
        if (!last)
            break;
        int first = last - 1;
        while (first > 0 && t->beside[first - 1] != 0)
            first--;
        speed_sweep(t, first, last);
        speed_deflate(t, first, last);
    }
}

#endif
