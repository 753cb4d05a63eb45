/* The launch of ansnr.cu. */

#ifndef VMAF_FEATURE_ANSNR_ANSNR_CUDA_H
#define VMAF_FEATURE_ANSNR_ANSNR_CUDA_H

#include "cuda/plane.h"
#include "feature/ansnr/ansnr.h"

/* A block is a warp across, four columns to a thread. */
enum {
    ANSNR_TILE_COLUMNS = 32 * 4,
    ANSNR_TILE_ROWS = 32,
    ANSNR_BLOCK_WARPS = 8,
};

typedef struct AnsnrArgs {
    VmafCudaPlane ref, dist;
    AnsnrSums *sums;
    unsigned bpc;
} AnsnrArgs;

#endif
