/* The launches of SpEED's CUDA kernels, in order. In each, grid z is the plane: the reference's and
 * then the distorted picture's, for each pair. Planes of floats lie back to back, as do their rows.
 */

#ifndef VMAF_FEATURE_SPEED_SPEED_CUDA_H
#define VMAF_FEATURE_SPEED_SPEED_CUDA_H

#include "feature/plane/plane_cuda.h"
#include "feature/plane/taps.h"
#include "feature/speed/speed_math.h"

enum {
    SPEED_MAX_PLANES = 4,
    /* A filter's block has a thread for each tap of each output, and outputs from one row. */
    SPEED_FILTER_THREADS = 256,
    SPEED_ROW_PAIRS = SPEED_SIDE * (SPEED_SIDE + 1) / 2, /* of a patch */
    SPEED_SOLVE_THREADS = 32 * SPEED_SIDE,
};

typedef struct SpeedFilter {
    PlaneTaps taps;
    int from_w, from_h;
    float *out;
    int w, h;
} SpeedFilter;

/* speed_shrink: from samples, through the prescale, to the shrunk planes. */
typedef struct SpeedShrinkArgs {
    SpeedFilter filter;
    PlaneSource sources[SPEED_MAX_PLANES];
    Resampler prescaler;
} SpeedShrinkArgs;

/* speed_residual: takes away the local mean, and crops to whole blocks. */
typedef struct SpeedResidualArgs {
    SpeedFilter filter;
    const float *shrunk;
} SpeedResidualArgs;

/* What the host needs of a plane, beside its blocks' scales. */
typedef struct SpeedFit {
    float eigenvalues[SPEED_AREA];
    bool measured, small_pivot;
} SpeedFit;

/* speed_covariance: a block is one warp, and grid x a pair of a patch's rows.
 * speed_eigenvalues: a block is one warp.
 * speed_solve: a thread finds the scale of one of the residual's blocks. */
typedef struct SpeedFitArgs {
    const float *residuals;
    int w, h;
    float (*covariances)[SPEED_AREA][SPEED_AREA];
    SpeedFit *fits;
    float *scales;
    int scales_stride;
} SpeedFitArgs;

#endif
