/* SSIM: the mean structural similarity of the luma planes, reduced to about 256 lines. */

#include "base/log.h"
#include "feature/ssim/ssim.h"

static const VmafOutput outputs[] = {
    {"float_ssim"},
    {"float_ssim_l", NULL, VMAF_OUTPUT_UNLISTED},
    {"float_ssim_c", NULL, VMAF_OUTPUT_UNLISTED},
    {"float_ssim_s", NULL, VMAF_OUTPUT_UNLISTED},
    {NULL},
};

/* An odd size gains a sample whatever the factor is, as in libvmaf. */
static int reduced(int size, int factor)
{
    return factor > 1 ? size / factor + size % 2 : size;
}

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    SsimState *s = state;
    const SsimOptions *o = setup->options[0];
    const int w = (int)setup->format.w, h = (int)setup->format.h;
    s->factor = o->scale ? o->scale : VMAF_MAX(1, (VMAF_MIN(w, h) + 128) / 256);
    s->n_levels = 1;
    s->levels[0] = (SsimLevel){reduced(w, s->factor), reduced(h, s->factor),
                               1 << SSIM_INDEX | (o->enable_lcs ? SSIM_COMPONENTS : 0)};
    if (VMAF_MIN(s->levels[0].w, s->levels[0].h) < SSIM_WINDOW) {
        const int err =
            vmaf_require_size(&setup->format, SSIM_WINDOW * s->factor, SSIM_WINDOW * s->factor);
        return s->factor > 1 ? vmaf_fail(err, "%s with scale=%d", vmaf_last_error(), s->factor)
                             : err;
    }
    vmaf_ssim_init(s, setup, needs);
    return 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    (void)variant;
    values[0] = vmaf_ssim_present(state, vmaf_ssim_mean(state, sums, 0, SSIM_INDEX));
    for (SsimTerm t = SSIM_LUMINANCE; t <= SSIM_STRUCTURE; t++)
        values[1 + t] = vmaf_ssim_mean(state, sums, 0, t);
}

const VmafExtractor vmaf_float_ssim_extractor = {
    .name = "float_ssim",
    .help = "structural similarity of luma",
    .options = vmaf_ssim_options,
    .options_size = sizeof(SsimOptions),
    .outputs = outputs,
    .state_size = sizeof(SsimState),
    .init = init,
    .measure = vmaf_ssim_measure,
    .score = score,
};
