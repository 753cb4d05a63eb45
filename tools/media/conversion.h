/* A change of size, depth, chroma format or range, made by libswscale with bit-exact flags. */

#ifndef VMAF_MEDIA_CONVERSION_H
#define VMAF_MEDIA_CONVERSION_H

#include "media/facts.h"

typedef enum VmafScaler {
    VMAF_SCALER_BICUBIC,
    VMAF_SCALER_BILINEAR,
    VMAF_SCALER_LANCZOS,
    VMAF_SCALER_SPLINE,
    VMAF_SCALER_AREA,
    VMAF_SCALER_NEIGHBOR,
    VMAF_SCALER_COUNT
} VmafScaler;

/* As FFmpeg's scale filter names it. */
static inline const char *vmaf_scaler_name(VmafScaler scaler)
{
    static const char *const names[VMAF_SCALER_COUNT] = {"bicubic", "bilinear", "lanczos",
                                                         "spline",  "area",     "neighbor"};
    return names[scaler];
}

typedef struct VmafConversion {
    VmafPictureFormat format;
    VmafSampleRange range;
    unsigned matrix; /* that turns RGB into YUV, with 0 for BT.601; YUV keeps its own */
    VmafScaler scaler;
} VmafConversion;

#endif
