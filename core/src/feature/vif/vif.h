/* The options, state and sums of the `vif` extractor, which every backend shares. */

#ifndef VMAF_FEATURE_VIF_VIF_H
#define VMAF_FEATURE_VIF_VIF_H

#include "feature/feature_extractor.h"
#include "feature/vif/vif_math.h"

typedef struct VifOptions {
    bool debug;
    double gain_limit;
    bool skip_scale0;
} VifOptions;

typedef struct VifState {
    const struct VifDsp *dsp;
    int width, height, depth;
    int n_dist;
    int first_scale; /* 1 when no variant wants scale 0 */
    int n_limits;    /* distinct gain limits */
    double gain_limits[VMAF_MAX_VARIANTS];
    struct {
        int limit; /* its place in gain_limits */
        bool skip_scale0;
    } variants[VMAF_MAX_VARIANTS];
} VifState;

/* Totals of the terms of vif_math.h over one scale. */
typedef struct VifScaleSums {
    int64_t held;
    int64_t kept[VMAF_MAX_VARIANTS]; /* for each of gain_limits */
    int64_t n_flat;
    int64_t flat_variance;
} VifScaleSums;

typedef struct VifSums {
    VifScaleSums scales[VIF_SCALES];
} VifSums;

#endif
