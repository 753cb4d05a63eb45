/* The launch of psnr.cu. */

#ifndef VMAF_FEATURE_PSNR_PSNR_CUDA_H
#define VMAF_FEATURE_PSNR_PSNR_CUDA_H

#include "cuda/plane.h"

/* A block is a warp across, 16 bytes to a thread, and grid z is the plane. */
enum {
    PSNR_BLOCK_BYTES = 32 * 16,
    PSNR_BLOCK_WARPS = 8,
    PSNR_BLOCK_ROWS = 32,
};

typedef struct PsnrArgs {
    VmafCudaPlane ref[3], dist[3];
    uint64_t *sse; /* by plane */
    int sample_size;
} PsnrArgs;

#endif
