/* The three launches of psnr_hvs.cu, which take the same arguments. */

#ifndef VMAF_FEATURE_PSNR_HVS_PSNR_HVS_CUDA_H
#define VMAF_FEATURE_PSNR_HVS_PSNR_HVS_CUDA_H

#include "cuda/plane.h"
#include "feature/psnr_hvs/psnr_hvs.h"

/* A warp has a group of 8x8 blocks that follow each other in raster order, one to a lane. Grid y is
 * the plane. */
enum {
    HVS_GROUP_BLOCKS = 32,
    HVS_BLOCK_WARPS = 2,
};

/* What adding a run of errors does to a sum that keeps its exponent, in units of the sum's last
 * place. Ties round to even, so it depends on the sum's last bit, and on nothing else. */
typedef struct HvsStep {
    uint32_t if_even, if_odd;
} HvsStep;

typedef struct HvsForecast {
    uint32_t exponent; /* biased */
    HvsStep steps[2];  /* of a whole group, for that exponent and the next */
} HvsForecast;

/* Four coefficients of a block at a time, so that a warp moves them in whole lines. */
typedef struct HvsErrors {
    float quads[HVS_AREA / 4][HVS_GROUP_BLOCKS][4];
} HvsErrors;

typedef struct HvsPlane {
    VmafCudaPlane pictures[2];
    int columns, n_blocks, n_groups;
    /* By group. */
    HvsErrors *errors;
    float *totals; /* added in another order than the score's, so only an estimate */
    HvsForecast *forecasts;
} HvsPlane;

typedef struct HvsArgs {
    HvsPlane planes[3];
    const HvsWeights *weights; /* by plane */
    HvsSums *sums;
    unsigned bpc;
} HvsArgs;

#endif
