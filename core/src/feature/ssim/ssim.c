/* The options, set-up and scoring steps that the two extractors have in common. */

#include "feature/plane/plane_dsp.h"
#include "feature/ssim/ssim_dsp.h"

#define FIELD(name) offsetof(SsimOptions, name)

const VmafOption vmaf_ssim_options[] = {
    {"scale", NULL, "reduce the pictures by this factor first; 0 chooses it from their size",
     VMAF_OPTION_INT, FIELD(scale), "0", 0, 10},
    {"enable_lcs", NULL, "log luminance, contrast and structure too", VMAF_OPTION_BOOL,
     FIELD(enable_lcs), "false"},
    {"enable_db", NULL, "log the score in dB", VMAF_OPTION_BOOL, FIELD(enable_db), "false"},
    {"clip_db", NULL, "cap the score in dB, so that it is never infinite", VMAF_OPTION_BOOL,
     FIELD(clip_db), "false"},
    {NULL},
};

void vmaf_ssim_init(SsimState *s, const VmafSetup *setup, VmafNeeds *needs)
{
    const SsimOptions *o = setup->options[0];
    const VmafPictureFormat *format = &setup->format;
    const double peak = (1 << format->bpc) - 1;
    s->dsp = VMAF_DSP_SELECT(vmaf_ssim_dsp, setup->isa);
    s->plane_dsp = VMAF_DSP_SELECT(vmaf_plane_dsp, setup->isa);
    s->n_dist = setup->n_dist;
    s->gain = 1 / (float)(s->factor * s->factor << (format->bpc - 8));
    s->in_db = o->enable_db;
    s->cap = o->clip_db ? ceil(10 * log10(peak * peak * 2 * format->w * format->h)) : INFINITY;

    needs->scratch_size = vmaf_ssim_scratch_size(s, format->w);
    needs->sums_size = sizeof(SsimSums);
    if (!o->enable_lcs)
        needs->outputs[0] = 1;
}

double vmaf_ssim_mean(const SsimState *s, const SsimSums *sums, int level, SsimTerm term)
{
    const double positions = (s->levels[level].w - SSIM_HALO) * (s->levels[level].h - SSIM_HALO);
    return (float)(1 - (double)sums->deficits[level][term] / SSIM_UNIT / positions);
}

double vmaf_ssim_present(const SsimState *s, double score)
{
    if (!s->in_db)
        return score;
    return score >= 1 ? s->cap : fmin(10 * log10(1 / (1 - score)), s->cap);
}
