/* The launch of worst_block.cu. */

#ifndef VMAF_FEATURE_WORST_BLOCK_WORST_BLOCK_CUDA_H
#define VMAF_FEATURE_WORST_BLOCK_WORST_BLOCK_CUDA_H

#include "cuda/plane.h"
#include "feature/worst_block/worst_block_math.h"

/* Grid y is the row of the metric's blocks. A warp takes all its rows, over 8 loads of 16 bytes. */
enum {
    WORST_BLOCK_WARP_LOADS = 8,
    WORST_BLOCK_WARPS = 4,
    WORST_BLOCK_STRIP_BYTES = WORST_BLOCK_WARPS * WORST_BLOCK_WARP_LOADS * 16,
};

typedef struct WorstBlockArgs {
    VmafCudaPlane ref, dist;
    uint64_t *worst;
    int sample_size;
} WorstBlockArgs;

#endif
