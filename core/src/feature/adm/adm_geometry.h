/* Which part of each wavelet scale is scored, and which part must be computed to get there. */

#ifndef VMAF_FEATURE_ADM_ADM_GEOMETRY_H
#define VMAF_FEATURE_ADM_ADM_GEOMETRY_H

#include "base/common.h"

enum {
    ADM_SCALES = 4,
    ADM_TAPS = 4,
    ADM_MIN_SIZE = 17, /* the last scale still has two samples to mirror */
};

enum AdmBand {
    ADM_H,
    ADM_V,
    ADM_D,
    ADM_BANDS
};

/* begin <= i < end */
typedef struct AdmSpan {
    int begin, end;
} AdmSpan;

/* One direction of one scale. Each span contains the one before it. */
typedef struct AdmAxis {
    int input_size; /* of the picture, or of the previous scale */
    int size;       /* of the bands */
    AdmSpan region; /* is summed: all but a tenth on either side */
    AdmSpan detail; /* masks the region: one sample more on either side */
    AdmSpan live;   /* also holds all that later scales read of the approximation */
} AdmAxis;

/* Lays out every scale along a side of ADM_MIN_SIZE samples or more. */
void vmaf_adm_axes(int picture_size, AdmAxis axes[ADM_SCALES]);

VMAF_INLINE int adm_length(AdmSpan span)
{
    return span.end - span.begin;
}

VMAF_INLINE bool adm_contains(AdmSpan span, int i)
{
    return i >= span.begin && i < span.end;
}

/* Reflects an index into 0..n-1. Only the far edge repeats: 1 | 0 1 ... n-1 | n-1 n-2. */
VMAF_INLINE int adm_mirror(int i, int n)
{
    return i < 0 ? -i : i >= n ? 2 * n - 1 - i : i;
}

/* The inputs under the filters of some outputs, before mirroring. */
VMAF_INLINE AdmSpan adm_support(AdmSpan outputs)
{
    const AdmSpan inputs = {2 * outputs.begin - 1, 2 * outputs.end + 1};
    return inputs;
}

/* The part of a span that lies in 0..n-1. */
VMAF_INLINE AdmSpan adm_clip(AdmSpan span, int n)
{
    const AdmSpan inside = {VMAF_MAX(span.begin, 0), VMAF_MIN(span.end, n)};
    return inside;
}

#endif
