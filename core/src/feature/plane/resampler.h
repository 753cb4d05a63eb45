/* Positions and weights for resizing a plane as libvmaf does, with no low-pass filter. */

#ifndef VMAF_FEATURE_PLANE_RESAMPLER_H
#define VMAF_FEATURE_PLANE_RESAMPLER_H

#include "base/common.h"

typedef enum ResampleMethod {
    RESAMPLE_NEAREST,
    RESAMPLE_BILINEAR,
    RESAMPLE_BICUBIC,
    RESAMPLE_LANCZOS4,
} ResampleMethod;

enum {
    RESAMPLE_MAX_TAPS = 9
};

/* The choices of an option whose field is a ResampleMethod. */
extern const char *const vmaf_resample_methods[];

/* Tap k of output i is entry k * stride + i. The last output is repeated up to `stride`. */
typedef struct ResampleAxis {
    int n, stride;  /* outputs, and the same in whole vectors */
    int32_t *index; /* mirrored into the source */
    float *weight;
} ResampleAxis;

/* An output is the sum, in raster order, of source samples times the product of their weights. */
typedef struct Resampler {
    int taps;       /* on each axis; 0 when the size does not change */
    bool normalise; /* divide by the sum of those products */
    ResampleAxis x, y;
} Resampler;

/* The least width and height of a source. */
int vmaf_resample_min_size(ResampleMethod method);

/* A side of `n` samples after a prescale option, and the least side that becomes `least` or more.
 */
int vmaf_prescaled_size(int n, double prescale);
int vmaf_prescale_min_size(int least, double prescale);

/* Fills a zeroed resampler, which is to be closed even after a failure. */
int vmaf_resampler_init(Resampler *resampler, ResampleMethod method, int from_w, int from_h,
                        int to_w, int to_h);
void vmaf_resampler_close(Resampler *resampler);

#endif
