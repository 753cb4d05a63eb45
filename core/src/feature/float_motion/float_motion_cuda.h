/* The launches of float_motion.cu, which take the same arguments. Grid z is the plane. */

#ifndef VMAF_FEATURE_FLOAT_MOTION_FLOAT_MOTION_CUDA_H
#define VMAF_FEATURE_FLOAT_MOTION_FLOAT_MOTION_CUDA_H

#include "feature/float_motion/float_motion.h"
#include "feature/plane/plane_cuda.h"

enum {
    FLOAT_MOTION_TILE_ROWS = 2 * PLANE_RUN_ROWS
};

typedef struct FloatMotionArgs {
    PlaneSource differences[3];
    PlaneTaps taps; /* padded with zeros to FLOAT_MOTION_TAPS */
    FloatMotionSums *sums;
    /* Empty unless the half size is added. */
    PlaneSource filtered[3];
    Resampler halvers[3];
} FloatMotionArgs;

#endif
