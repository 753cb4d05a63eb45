/* How the inputs are brought to one format, and the differences that remain. */

#ifndef VMAF_JOB_CONVERSIONS_H
#define VMAF_JOB_CONVERSIONS_H

#include "media/conversion.h"

typedef struct VmafRegion {
    unsigned w, h, x, y;
} VmafRegion;

/* All zeros scores the samples as stored. */
typedef struct VmafConversionConfig {
    bool convert; /* to the reference's size and range, and the richest depth and chroma format */
    VmafScaler scaler;
    unsigned w, h;   /* a size for all inputs, which implies `convert`; zeros for none */
    VmafRegion crop; /* of the converted frames; zeros for the whole */
} VmafConversionConfig;

#endif
