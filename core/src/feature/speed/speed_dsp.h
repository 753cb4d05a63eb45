/* The kernels of SpEED that plane/ does not have. */

#ifndef VMAF_FEATURE_SPEED_SPEED_DSP_H
#define VMAF_FEATURE_SPEED_SPEED_DSP_H

#include <math.h>

#include "base/cpu.h"
#include "feature/speed/speed.h"

enum {
    SPEED_SLACK = 16 /* floats past the end of a residual that `covariance` may read */
};

typedef struct SpeedMatrix {
    _Alignas(VMAF_ALIGNMENT) float at[SPEED_AREA][SPEED_COLUMNS];
} SpeedMatrix;

/* The rows of samples under a filter's taps, as in a PlaneInput. */
typedef struct SpeedRows {
    const void *at[PLANE_MAX_TAPS], *minus[PLANE_MAX_TAPS];
    ptrdiff_t ahead, minus_ahead; /* bytes from a row to one that is worth prefetching */
    bool subtract;
    unsigned bpc;
} SpeedRows;

typedef struct SpeedDsp {
    /* Converts and filters down n >= SPEED_SHRINK columns, with the bits of plane/'s kernels. */
    void (*filter_samples)(float *out, const SpeedRows *rows, const PlaneTaps *taps, int n);

    /* The covariance of all overlapping patches of a residual. Each mean is summed in single
     * precision and each product in double, over the patches in raster order. */
    void (*covariance)(const float *residual, int w, int h, SpeedMatrix *out);

    /* b = a * b in the rows from `first` on, where a's earlier columns are zero. */
    void (*multiply)(const SpeedMatrix *a, SpeedMatrix *b, int first);

    /* For SPEED_COLUMNS blocks, adds up speed_entropy(eigenvalue * scale + noise) over the
     * eigenvalues, and rounds to single precision after each. */
    void (*entropies)(float *out, const float *scales, const float *eigenvalues, float noise);
} SpeedDsp;

VMAF_DSP_DECLARE(SpeedDsp, vmaf_speed_dsp);

/* Twice the entropy of a Gaussian, in bits. */
VMAF_INLINE double speed_entropy(float variance)
{
    return log2((double)variance) + log2(2 * M_PI * M_E);
}

#endif
