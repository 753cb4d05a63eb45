/* The launch of float_vif.cu, which happens once for each scale. */

#ifndef VMAF_FEATURE_FLOAT_VIF_FLOAT_VIF_CUDA_H
#define VMAF_FEATURE_FLOAT_VIF_FLOAT_VIF_CUDA_H

#include "feature/float_vif/float_vif.h"
#include "feature/plane/plane_cuda.h"

/* The length of a scale's filter at the default vif_kernelscale; 0 past the last scale. */
#define FLOAT_VIF_USUAL_TAPS(scale) ((scale) < FLOAT_VIF_SCALES ? (16 >> (scale)) + 1 : 0)

/* A block has PLANE_RUN_ROWS rows of plane_tile_columns(taps.n) positions. */
typedef struct FloatVifArgs {
    PlaneSource inputs[2];     /* reference, distorted */
    VmafCudaPlane halves[2];   /* the next scale's inputs; the last scale's are empty */
    PlaneTaps taps, next_taps; /* the next scale's are no longer */
    FloatVifNoise noise;
    int scale;
    unsigned n_variants; /* 0 when the scale is only halved */
    float gain_limits[VMAF_MAX_VARIANTS];
    FloatVifSums *sums;
} FloatVifArgs;

#endif
