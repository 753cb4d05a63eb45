/* The launches of ssim.cu. Pairs of planes are the reference's and the distorted picture's. */

#ifndef VMAF_FEATURE_SSIM_SSIM_CUDA_H
#define VMAF_FEATURE_SSIM_SSIM_CUDA_H

#include "cuda/plane.h"
#include "feature/ssim/ssim.h"

/* A block is a warp across. In ssim_level it has a tile of window centres, and a thread for each
 * column under those windows. In ssim_reduce a thread has one output, and grid z is the picture. */
enum {
    SSIM_BLOCK_WARPS = 4,
    SSIM_TILE_COLUMNS = (32 * SSIM_BLOCK_WARPS - SSIM_HALO) / 4 * 4,
    SSIM_TILE_ROWS = 12,
};

typedef struct SsimReduceArgs {
    VmafCudaPlane pictures[2], reduced[2];
    unsigned bpc;
    int factor;
    float gain;
} SsimReduceArgs;

typedef struct SsimLevelArgs {
    VmafCudaPlane inputs[2];
    VmafCudaPlane halves[2]; /* the next level; `data` is NULL when there is none */
    unsigned bpc;            /* of the inputs, or 0 for floats */
    float gain;              /* for inputs that are not floats */
    unsigned terms;
    int64_t *deficits; /* by term */
} SsimLevelArgs;

#endif
