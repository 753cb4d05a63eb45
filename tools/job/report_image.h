/* Part of a picture as a JPEG. Thread-safe. */

#ifndef VMAF_JOB_REPORT_IMAGE_H
#define VMAF_JOB_REPORT_IMAGE_H

#include <jansson.h>

#include "media/facts.h"

typedef struct VmafImageView {
    unsigned x, y;   /* the top left corner, in luma samples */
    unsigned w, h;   /* of the image */
    unsigned shrink; /* a pixel is the mean of this many samples each way, or of those that exist */
} VmafImageView;

/* A base64 string; NULL when memory runs out. `colour` gives the range and the matrix. */
json_t *vmaf_image_jpeg(const VmafPicture *picture, const VmafImageView *view,
                        const VmafStreamFacts *colour);

#endif
