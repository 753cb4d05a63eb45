#include <string.h>

#include "feature/ssim/ssim_dsp.h"

static void reduce(const SsimState *s, const VmafPicture *pic, int y, void *work, float *out)
{
    const int f = s->factor;
    (void)work;
    for (int x = 0; x < s->levels[0].w; x++) {
        int sum = 0;
        for (int p = 0; p < f; p++) {
            const void *row =
                vmaf_picture_row(pic, 0, ssim_mirror(f * y - f / 2 + p, (int)pic->h[0]));
            for (int q = 0; q < f; q++)
                sum += vmaf_sample(row, ssim_mirror(f * x - f / 2 + q, (int)pic->w[0]), pic->bpc);
        }
        out[x] = (float)sum * s->gain;
    }
}

static void halve(const float *const rows[SSIM_LOW_PASS], int w, void *work, float *out)
{
    float *columns = work, taps[SSIM_LOW_PASS];
    for (int x = 0; x < w; x++) {
        for (int i = 0; i < SSIM_LOW_PASS; i++)
            taps[i] = rows[i][x];
        columns[x] = ssim_smooth(taps);
    }
    for (int x = 0; x < w; x += 2) {
        for (int i = 0; i < SSIM_LOW_PASS; i++)
            taps[i] = columns[ssim_mirror(x + i - SSIM_LOW_PASS / 2, w)];
        out[x / 2] = ssim_smooth(taps);
    }
}

/* Moves the window on to column x, and blurs that column of each moment. */
static void slide(float window[SSIM_MOMENTS][SSIM_WINDOW], const float *const ref[SSIM_WINDOW],
                  ptrdiff_t to_dist, int x)
{
    float column[SSIM_MOMENTS * SSIM_WINDOW];
    for (int i = 0; i < SSIM_WINDOW; i++)
        ssim_set_moments(ref[i][x], ref[i][to_dist + x], column + i, SSIM_WINDOW);
    for (int m = 0; m < SSIM_MOMENTS; m++) {
        memmove(window[m], window[m] + 1, SSIM_HALO * sizeof(float));
        window[m][SSIM_HALO] = ssim_blur(column + (ptrdiff_t)m * SSIM_WINDOW);
    }
}

static void compare_row(const SsimLevel *level, const float *const ref[SSIM_WINDOW],
                        ptrdiff_t to_dist, int64_t deficits[SSIM_TERMS])
{
    float window[SSIM_MOMENTS][SSIM_WINDOW] = {{0}}, moments[SSIM_MOMENTS];
    for (int x = 0; x < level->w; x++) {
        slide(window, ref, to_dist, x);
        if (x < SSIM_HALO)
            continue;
        for (int m = 0; m < SSIM_MOMENTS; m++)
            moments[m] = ssim_blur(window[m]);
        ssim_add_deficits(moments, level->terms, deficits);
    }
}

static void compare(const SsimState *s, const SsimBand *band, SsimSums *sums)
{
    for (unsigned d = 0; d < s->n_dist; d++) {
        for (int y = 0; y < band->n_rows; y++)
            compare_row(&s->levels[band->level], band->ref + y, (d + 1) * band->picture_step,
                        sums[d].deficits[band->level]);
    }
}

const SsimDsp vmaf_ssim_dsp_c = {reduce, halve, compare};
