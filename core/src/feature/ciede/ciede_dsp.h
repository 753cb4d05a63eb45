/* The kernel of ciede. */

#ifndef VMAF_FEATURE_CIEDE_CIEDE_DSP_H
#define VMAF_FEATURE_CIEDE_CIEDE_DSP_H

#include "feature/ciede/ciede.h"
#include "picture/picture.h"

typedef struct CiedeDsp {
    /* Adds the differences of row y to the sums of each distorted picture. */
    void (*add_row)(const VmafFrame *frame, unsigned n_dist, int y, CiedeSums *sums);
} CiedeDsp;

VMAF_DSP_DECLARE(CiedeDsp, vmaf_ciede_dsp);

/* The row of a plane that covers luma row y. The last one also covers an odd row left over. */
VMAF_INLINE const void *ciede_row(const VmafPicture *pic, unsigned plane, int y)
{
    const int row = pic->h[plane] < pic->h[0] ? y / 2 : y;
    return vmaf_picture_row(pic, plane, VMAF_MIN(row, (int)pic->h[plane] - 1));
}

/* The sample of a plane that covers luma position (x, y). */
VMAF_INLINE int ciede_sample(const VmafPicture *pic, unsigned plane, int x, int y)
{
    const int column = pic->w[plane] < pic->w[0] ? x / 2 : x;
    return vmaf_sample(ciede_row(pic, plane, y), VMAF_MIN(column, (int)pic->w[plane] - 1),
                       pic->bpc);
}

#endif
