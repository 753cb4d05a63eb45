/* What the CPU and CUDA forms of float_vif share. */

#ifndef VMAF_FEATURE_FLOAT_VIF_FLOAT_VIF_H
#define VMAF_FEATURE_FLOAT_VIF_FLOAT_VIF_H

#include "feature/feature_extractor.h"
#include "feature/float_vif/float_vif_math.h"
#include "feature/plane/resampler.h"
#include "feature/plane/taps.h"

enum {
    FLOAT_VIF_SCALES = 4
};

typedef struct FloatVifOptions {
    double gain_limit, kernel_scale, prescale, sigma_nsq;
    double min_val[FLOAT_VIF_SCALES]; /* scale 0 has none */
    int prescale_method;              /* a ResampleMethod */
    bool debug, skip_scale0;
} FloatVifOptions;

typedef struct FloatVifState {
    const VmafSetup *setup;
    const struct FloatVifDsp *dsp;
    const struct PlaneDsp *plane_dsp;
    int first_scale;
    FloatVifNoise noise;
    Resampler prescaler;
    PlaneTaps taps[FLOAT_VIF_SCALES];
} FloatVifState;

/* Of plane_to_fixed() terms, by scale. */
typedef struct FloatVifSums {
    int64_t den[FLOAT_VIF_SCALES];
    int64_t num[VMAF_MAX_VARIANTS][FLOAT_VIF_SCALES];
} FloatVifSums;

/* The CPU's way through a frame. */
size_t vmaf_float_vif_scratch_size(const FloatVifState *s);
int vmaf_float_vif_measure(const void *state, const VmafFrame *frame, void *scratch, void *sums);

#endif
