/* What a stream says about itself. A field is zero when the stream does not say. */

#ifndef VMAF_MEDIA_FACTS_H
#define VMAF_MEDIA_FACTS_H

#include <stdbool.h>

#include "libvmaf/frames.h"

typedef enum VmafSampleRange {
    VMAF_RANGE_UNTAGGED, /* converted as limited */
    VMAF_RANGE_LIMITED,
    VMAF_RANGE_FULL,
} VmafSampleRange;

/* Some code points of ITU-T H.273. Its "unspecified" is stored as 0, and so is the matrix of RGB.
 */
enum {
    VMAF_MATRIX_BT709 = 1,
    VMAF_MATRIX_BT470BG = 5, /* the same coefficients as the next */
    VMAF_MATRIX_BT601 = 6,
    VMAF_MATRIX_BT2020 = 9,
    VMAF_TRANSFER_PQ = 16,
    VMAF_TRANSFER_HLG = 18,
};

typedef struct VmafStreamFacts {
    VmafPictureFormat format; /* of the first frame, cropped and upright, before any conversion */
    VmafSampleRange range;
    unsigned matrix, transfer; /* H.273 */
    bool rgb; /* the format then says 4:4:4, and frames can only be read through a conversion */
    bool interlaced;
    unsigned rate_num, rate_den; /* frames a second; not always in lowest terms */
    char codec[32];              /* such as "h264", "av1" or "png"; empty for Y4M and raw YUV */
} VmafStreamFacts;

static inline bool vmaf_format_same(const VmafPictureFormat *a, const VmafPictureFormat *b)
{
    return a->pix_fmt == b->pix_fmt && a->bpc == b->bpc && a->w == b->w && a->h == b->h;
}

static inline bool vmaf_facts_hdr(const VmafStreamFacts *facts)
{
    return facts->transfer == VMAF_TRANSFER_PQ || facts->transfer == VMAF_TRANSFER_HLG;
}

#endif
