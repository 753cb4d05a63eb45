#include "feature/motion/motion_dsp.h"
#include "feature/motion/motion_math.h"

static uint64_t sad(const VmafPicture *earlier, const VmafPicture *later, void *scratch)
{
    const int w = (int)later->w[0], h = (int)later->h[0];
    const unsigned bpc = later->bpc;
    int32_t *line = scratch, window[5];
    uint64_t sum = 0;
    for (int y = 0; y < h; y++) {
        for (int x = 0; x < w; x++) {
            for (int k = 0; k < 5; k++) {
                const int row = vmaf_mirror(y + k - MOTION_RADIUS, h);
                window[k] = vmaf_sample(vmaf_picture_row(earlier, 0, row), x, bpc) -
                            vmaf_sample(vmaf_picture_row(later, 0, row), x, bpc);
            }
            line[x] = motion_filter(window, bpc);
        }
        for (int x = 0; x < w; x++) {
            for (int k = 0; k < 5; k++)
                window[k] = line[vmaf_mirror(x + k - MOTION_RADIUS, w)];
            sum += abs(motion_filter(window, 16));
        }
    }
    return sum;
}

const MotionDsp vmaf_motion_dsp_c = {sad};
