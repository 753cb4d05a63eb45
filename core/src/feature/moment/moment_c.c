#include "feature/moment/moment_dsp.h"

static PlaneMoments luma_moments(const VmafPicture *pic)
{
    PlaneMoments moments = {0};
    for (int y = 0; y < (int)pic->h[0]; y++) {
        for (int x = 0; x < (int)pic->w[0]; x++) {
            const uint64_t sample = vmaf_sample(vmaf_picture_row(pic, 0, y), x, pic->bpc);
            moments.sum += sample;
            moments.squares += sample * sample;
        }
    }
    return moments;
}

const MomentDsp vmaf_moment_dsp_c = {luma_moments};
