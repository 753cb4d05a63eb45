/* PSNR-HVS: the PSNR of DCT coefficients, weighted by how visible they are and less the error that
 * each block's texture masks. */

#include "base/log.h"
#include "feature/psnr_hvs/psnr_hvs_dsp.h"

static const VmafOutput outputs[] = {
    {"psnr_hvs_y"}, {"psnr_hvs_cb"}, {"psnr_hvs_cr"}, {"psnr_hvs"}, {NULL}};

static int check_format(const VmafPictureFormat *format)
{
    if (format->pix_fmt == VMAF_PIX_FMT_YUV400P)
        return vmaf_fail(-EINVAL, "4:0:0 has no chroma; use 4:2:0, 4:2:2 or 4:4:4");
    if (format->bpc > HVS_MAX_DEPTH)
        return vmaf_fail(-EINVAL, "a depth of %u bits is too high; the maximum is %d", format->bpc,
                         HVS_MAX_DEPTH);
    return vmaf_require_size(format, HVS_SIDE << (format->pix_fmt != VMAF_PIX_FMT_YUV444P),
                             HVS_SIDE << (format->pix_fmt == VMAF_PIX_FMT_YUV420P));
}

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    HvsState *s = state;
    const VmafPictureFormat *format = &setup->format;
    const int err = check_format(format);
    if (err)
        return err;

    const int peak = (1 << format->bpc) - 1;
    s->dsp = VMAF_DSP_SELECT(vmaf_psnr_hvs_dsp, setup->isa);
    s->n_dist = setup->n_dist;
    s->peak_squared = (float)(peak * peak);
    for (unsigned p = 0; p < 3; p++) {
        s->coefficients[p] = (float)(HVS_AREA * hvs_blocks(vmaf_plane_width(format, p)) *
                                     hvs_blocks(vmaf_plane_height(format, p)));
        vmaf_psnr_hvs_weights(&s->weights[p], p);
    }
    needs->ref_planes = needs->dist_planes = VMAF_PLANES_ALL;
    needs->sums_size = sizeof(HvsSums);
    return 0;
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const HvsState *s = state;
    (void)scratch;
    for (unsigned p = 0; p < 3; p++) {
        for (int y = 0; y + HVS_SIDE <= (int)frame->ref.at[0]->h[p]; y += HVS_STEP)
            s->dsp->add_row(s, frame, p, y, sums);
    }
    return 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    const HvsState *s = state;
    double mse[3];
    (void)variant;
    for (unsigned p = 0; p < 3; p++) {
        mse[p] = ((const HvsSums *)sums)->error[p] / s->coefficients[p] / s->peak_squared;
        values[p] = -10 * log10(mse[p]);
    }
    values[3] = -10 * log10(0.8 * mse[0] + 0.1 * (mse[1] + mse[2]));
}

const VmafExtractor vmaf_psnr_hvs_extractor = {
    .name = "psnr_hvs",
    .help = "PSNR of the visible error in DCT coefficients",
    .outputs = outputs,
    .state_size = sizeof(HvsState),
    .init = init,
    .measure = measure,
    .score = score,
};
