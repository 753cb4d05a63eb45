/* The launch of moment.cu. */

#ifndef VMAF_FEATURE_MOMENT_MOMENT_CUDA_H
#define VMAF_FEATURE_MOMENT_MOMENT_CUDA_H

#include "cuda/plane.h"
#include "feature/moment/moment.h"

/* A block is a warp across, four samples to a thread, and grid z is the picture. */
enum {
    MOMENT_TILE_COLUMNS = 32 * 4,
    MOMENT_TILE_ROWS = 64,
    MOMENT_BLOCK_WARPS = 8,
};

typedef struct MomentArgs {
    VmafCudaPlane planes[2];
    PlaneMoments *moments[2];
    unsigned bpc;
} MomentArgs;

#endif
