/* The launch of ciede.cu. */

#ifndef VMAF_FEATURE_CIEDE_CIEDE_CUDA_H
#define VMAF_FEATURE_CIEDE_CIEDE_CUDA_H

#include "cuda/plane.h"

/* A block is a warp across, four pixels to a thread, and a warp to a row. */
enum {
    CIEDE_BLOCK_COLUMNS = 32 * 4,
    CIEDE_BLOCK_ROWS = 8,
};

typedef struct CiedeArgs {
    VmafCudaPlane ref[3], dist[3];
    unsigned bpc;
    uint64_t *difference;
} CiedeArgs;

#endif
