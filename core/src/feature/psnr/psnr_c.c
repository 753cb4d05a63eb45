#include "feature/psnr/psnr_dsp.h"

static uint64_t sse(const VmafPicture *ref, const VmafPicture *dist, unsigned plane)
{
    uint64_t sum = 0;
    for (int y = 0; y < (int)ref->h[plane]; y++) {
        const void *a = vmaf_picture_row(ref, plane, y), *b = vmaf_picture_row(dist, plane, y);
        for (int x = 0; x < (int)ref->w[plane]; x++) {
            const int64_t error = vmaf_sample(a, x, ref->bpc) - vmaf_sample(b, x, ref->bpc);
            sum += error * error;
        }
    }
    return sum;
}

const PsnrDsp vmaf_psnr_dsp_c = {sse};
