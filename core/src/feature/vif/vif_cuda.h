/* The launches of vif.cu. */

#ifndef VMAF_FEATURE_VIF_VIF_CUDA_H
#define VMAF_FEATURE_VIF_VIF_CUDA_H

#include "cuda/plane.h"
#include "feature/vif/vif_math.h"

/* A block has a thread for each column that it reads, and scores all but a margin on either side.
 */
enum {
    VIF_BLOCK_THREADS = 128,
    VIF_BLOCK_ROWS = 8,
    VIF_MAX_LIMITS = 4,
};

/* The filter's radius, rounded up to whole vector loads. */
#define VIF_BLOCK_MARGIN(scale) ((scale) ? VIF_MAX_RADIUS / 2 : VIF_MAX_RADIUS)
#define VIF_BLOCK_COLUMNS(scale) (VIF_BLOCK_THREADS - 2 * VIF_BLOCK_MARGIN(scale))

typedef struct VifArgs {
    VmafCudaPlane input[2];  /* reference, distorted */
    VmafCudaPlane halved[2]; /* the next scale's input */
    int depth;
    const uint16_t *log_table;
    int n_limits; /* 0 when the scale is only halved */
    double gain_limits[VIF_MAX_LIMITS];
    int64_t *held, *kept, *n_flat, *flat_variance; /* the members of VifScaleSums */
} VifArgs;

#endif
