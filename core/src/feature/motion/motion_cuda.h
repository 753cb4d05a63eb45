/* The launch of motion.cu. */

#ifndef VMAF_FEATURE_MOTION_MOTION_CUDA_H
#define VMAF_FEATURE_MOTION_MOTION_CUDA_H

#include "cuda/plane.h"

/* A warp walks down a strip with four columns to a lane. Its first and last lane only supply their
 * neighbours, and the warps of a block lie below each other. */
enum {
    MOTION_LANE_COLUMNS = 4,
    MOTION_STRIP_COLUMNS = 30 * MOTION_LANE_COLUMNS,
    MOTION_STRIP_ROWS = 16,
    MOTION_BLOCK_WARPS = 4,
};

typedef struct MotionArgs {
    VmafCudaPlane earlier, later;
    uint64_t *sad;
    unsigned bpc;
} MotionArgs;

#endif
