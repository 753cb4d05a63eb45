/* ADM: how much of the reference's detail survives, and how much detail was added.
 *
 * Both pictures go through four wavelet scales. Each distorted coefficient is split into a restored
 * and an additive part, which are weighted by contrast sensitivity and mask each other. The scores
 * compare the cubic norms of what is left with that of the reference. */

#ifndef VMAF_FEATURE_ADM_ADM_H
#define VMAF_FEATURE_ADM_ADM_H

#include "feature/adm/adm_dsp.h"
#include "feature/feature_extractor.h"

typedef struct AdmOptions {
    double csf_diag_scale, csf_scale;
    int csf_mode;
    double dlm_weight, gain_limit, min_val, noise_weight;
    double view_distance;
    int display_height;
    bool skip_aim, skip_scale0, debug;
} AdmOptions;

/* Sums of cubes over the region of each scale. What the options skip stays 0. */
typedef struct AdmSums {
    uint64_t reference[ADM_SCALES][ADM_BANDS];
    /* For each of the state's gain limits. Signed, in two's complement. */
    uint64_t masked[VMAF_MAX_VARIANTS][ADM_SCALES][ADM_PARTS][ADM_BANDS];
} AdmSums;

/* Where one scale keeps its rows. Pitches are bytes from a row to the next; the rest are offsets
 * into the scratch. */
typedef struct AdmLayout {
    size_t live_pitch, band_pitch, masker_pitch;
    size_t approximations; /* a ring for each picture */
    size_t parts;          /* rings for each distorted picture, gain limit and part */
} AdmLayout;

typedef struct AdmState {
    const VmafSetup *setup;
    AdmScale scales[ADM_SCALES];
    int first_scale; /* those before it give only their approximation */
    int n_parts;     /* whose energy is measured: 1 when no variant wants AIM */

    /* Variants with equal gain limits share their sums. */
    unsigned n_gains, gain_of_variant[VMAF_MAX_VARIANTS];
    double gain_limits[VMAF_MAX_VARIANTS];

    const AdmDsp *dsp;
    AdmLayout layouts[ADM_SCALES];
    size_t line_pitch;
} AdmState;

/* Sets the weights of every scale, or refuses options that have none. */
int vmaf_adm_set_weights(AdmScale scales[ADM_SCALES], const AdmOptions *options);

/* Sets the rest of every scale. */
void vmaf_adm_set_format(AdmScale scales[ADM_SCALES], const VmafPictureFormat *format);

/* Completes a state by laying out the scratch, and returns the size of that. */
size_t vmaf_adm_plan_scratch(AdmState *state);

/* The extractor's `measure`. */
int vmaf_adm_measure(const void *state, const VmafFrame *frame, void *scratch, void *sums);

#endif
