/* What float_ssim and float_ms_ssim share, on the CPU and in CUDA. Both compare a pyramid of luma
 * planes: the first has one level, which may be a reduced picture, and the second five. */

#ifndef VMAF_FEATURE_SSIM_SSIM_H
#define VMAF_FEATURE_SSIM_SSIM_H

#include "feature/feature_extractor.h"
#include "feature/ssim/ssim_math.h"

enum {
    SSIM_MAX_LEVELS = 5,
    SSIM_MAX_FACTOR = (VMAF_MAX_DIMENSION + 128) / 256,
    SSIM_COMPONENTS = 1 << SSIM_LUMINANCE | 1 << SSIM_CONTRAST | 1 << SSIM_STRUCTURE,
};

typedef struct SsimOptions {
    int scale; /* float_ssim only */
    bool enable_lcs, enable_db, clip_db;
} SsimOptions;

/* The options of both extractors, after float_ssim's own in the first row. */
extern const VmafOption vmaf_ssim_options[];

typedef struct SsimLevel {
    int w, h;
    unsigned terms; /* bit t is set when SsimTerm t is summed */
} SsimLevel;

typedef struct SsimState {
    const struct SsimDsp *dsp;
    const struct PlaneDsp *plane_dsp;
    unsigned n_dist;
    int n_levels;
    SsimLevel levels[SSIM_MAX_LEVELS];
    int factor; /* a sample of level 0 is the sum of a box this wide and high... */
    float gain; /* ...times this */
    bool in_db;
    double cap; /* dB */
} SsimState;

typedef struct SsimSums {
    int64_t deficits[SSIM_MAX_LEVELS][SSIM_TERMS];
} SsimSums;

/* Completes a state whose levels and factor are set. */
void vmaf_ssim_init(SsimState *s, const VmafSetup *setup, VmafNeeds *needs);

/* A term's mean over a level, rounded to single precision. */
double vmaf_ssim_mean(const SsimState *s, const SsimSums *sums, int level, SsimTerm term);

/* The main score in the unit that the options ask for. */
double vmaf_ssim_present(const SsimState *s, double score);

size_t vmaf_ssim_scratch_size(const SsimState *s, unsigned picture_width);
int vmaf_ssim_measure(const void *state, const VmafFrame *frame, void *scratch, void *sums);

#endif
