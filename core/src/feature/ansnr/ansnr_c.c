#include "feature/ansnr/ansnr_dsp.h"

VMAF_INLINE int filter(const VmafPicture *pic, int x, int y, int reach, int (*tap)(int, int))
{
    int sum = 0;
    for (int dy = -reach; dy <= reach; dy++) {
        const void *row = vmaf_picture_row(pic, 0, ansnr_mirror(y + dy, (int)pic->h[0]));
        for (int dx = -reach; dx <= reach; dx++)
            sum += tap(abs(dx), abs(dy)) *
                   vmaf_sample(row, ansnr_mirror(x + dx, (int)pic->w[0]), pic->bpc);
    }
    return sum;
}

static void add_signal(const VmafPicture *ref, int y, void *work, int32_t *filtered,
                       AnsnrEnergy *signal)
{
    (void)work;
    for (int x = 0; x < (int)ref->w[0]; x++) {
        filtered[x] = filter(ref, x, y, 1, ansnr_ref_tap);
        ansnr_add_square(signal, ansnr_signal(filtered[x], ref->bpc));
    }
}

static void add_noise(const VmafPicture *dist, int y, void *work, const int32_t *filtered,
                      AnsnrEnergy *noise)
{
    (void)work;
    for (int x = 0; x < (int)dist->w[0]; x++)
        ansnr_add_square(noise,
                         ansnr_noise(filtered[x], filter(dist, x, y, ANSNR_REACH, ansnr_dist_tap)));
}

const AnsnrDsp vmaf_ansnr_dsp_c = {add_signal, add_noise};
