#include "feature/psnr_hvs/psnr_hvs_dsp.h"

static float analyse(int block[HVS_AREA], const VmafPicture *pic, unsigned plane, int x, int y,
                     const HvsWeights *weights)
{
    for (int i = 0; i < HVS_AREA; i++) {
        const void *row = vmaf_picture_row(pic, plane, y + i / HVS_SIDE);
        block[i] = hvs_sample(vmaf_sample(row, x + i % HVS_SIDE, pic->bpc));
    }
    return hvs_analyse(block, weights);
}

static void add_row(const HvsState *s, const VmafFrame *frame, unsigned plane, int y, HvsSums *sums)
{
    const HvsWeights *weights = &s->weights[plane];
    for (int x = 0; x + HVS_SIDE <= (int)frame->ref.at[0]->w[plane]; x += HVS_STEP) {
        int ref[HVS_AREA], dist[HVS_AREA];
        const float ref_mask = analyse(ref, frame->ref.at[0], plane, x, y, weights);
        for (unsigned d = 0; d < s->n_dist; d++) {
            const float mask =
                fmaxf(ref_mask, analyse(dist, frame->dist[d].at[0], plane, x, y, weights));
            for (int i = 0; i < HVS_AREA; i++)
                sums[d].error[plane] += hvs_error(ref[i], dist[i], mask, weights, i);
        }
    }
}

const HvsDsp vmaf_psnr_hvs_dsp_c = {add_row};
