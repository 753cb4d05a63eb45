/* The launch of float_adm.cu, which happens once for each scale. */

#ifndef VMAF_FEATURE_FLOAT_ADM_FLOAT_ADM_CUDA_H
#define VMAF_FEATURE_FLOAT_ADM_FLOAT_ADM_CUDA_H

#include "feature/float_adm/float_adm.h"
#include "feature/plane/plane_cuda.h"

/* A block scores a tile of the bands, and computes one position more on each side for masking. Its
 * rows are one of the groups that are summed together. */
enum {
    FLOAT_ADM_TILE_COLUMNS = 30,
    FLOAT_ADM_BLOCK_WARPS = FLOAT_ADM_PARTS * ADM_BANDS,
};

typedef struct FloatAdmArgs {
    PlaneSource inputs[2];           /* reference, distorted */
    VmafCudaPlane approximations[2]; /* the next scale's inputs; the last scale's are empty */
    AdmAxis x, y;
    int top;             /* row of the first tiles */
    unsigned n_variants; /* 0 when the scale is not scored */
    bool masking;
    float weights[ADM_BANDS], gain_limits[VMAF_MAX_VARIANTS];
    FloatAdmSums *sums;
} FloatAdmArgs;

#endif
