/* ADM in single precision: the metric of adm.h, with more options. */

#ifndef VMAF_FEATURE_FLOAT_ADM_FLOAT_ADM_H
#define VMAF_FEATURE_FLOAT_ADM_FLOAT_ADM_H

#include "feature/feature_extractor.h"
#include "feature/float_adm/float_adm_math.h"

typedef struct FloatAdmOptions {
    bool harmonic_mean, skip_scale0, debug;
    int bypass_masking, csf_mode, display_height, skip_aim_scale;
    double csf_diag_scale, csf_scale, dlm_weight, gain_limit, min_val, noise_weight, view_distance,
        p_norm;
    double weights[2][ADM_SCALES]; /* for H and V, and for D; negative for the CSF's */
} FloatAdmOptions;

typedef struct FloatAdmState {
    const VmafSetup *setup;
    AdmAxis x[ADM_SCALES], y[ADM_SCALES];
    float weights[ADM_SCALES][ADM_BANDS];
    int first_scale; /* those before it give only their approximation */
} FloatAdmState;

/* The sums are one of these for each scale. */
typedef struct FloatAdmSums {
    FloatAdmEnergy reference[ADM_BANDS];
    FloatAdmEnergy masked[VMAF_MAX_VARIANTS][FLOAT_ADM_PARTS][ADM_BANDS];
} FloatAdmSums;

size_t vmaf_float_adm_scratch_size(const FloatAdmState *state);

/* The extractor's `measure`. */
int vmaf_float_adm_measure(const void *state, const VmafFrame *frame, void *scratch, void *sums);

#endif
