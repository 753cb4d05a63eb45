/* Peak signal-to-noise ratio of each plane, and APSNR: the PSNR of the whole clip's error. */

#include "feature/psnr/psnr.h"

#include <float.h>
#include <math.h>

#include "base/log.h"
#include "feature/psnr/psnr_dsp.h"

#define FIELD(name) offsetof(PsnrOptions, name)

static const VmafOption options[] = {
    {"enable_chroma", NULL, "score Cb and Cr too", VMAF_OPTION_BOOL, FIELD(enable_chroma), "true"},
    {"enable_mse", NULL, "log each plane's mean squared error", VMAF_OPTION_BOOL, FIELD(enable_mse),
     "false"},
    {"enable_apsnr", NULL, "log the PSNR of the error pooled over the clip", VMAF_OPTION_BOOL,
     FIELD(enable_apsnr), "false"},
    {"reduced_hbd_peak", NULL, "take 255, scaled to the bit depth, as the peak", VMAF_OPTION_BOOL,
     FIELD(reduced_hbd_peak), "false"},
    {"min_sse", NULL, "when not 0, cap a frame's PSNR at that of this squared error",
     VMAF_OPTION_DOUBLE, FIELD(min_sse), "0", 0, DBL_MAX},
    {NULL},
};

/* The rows of each plane. */
enum {
    OUT_PSNR,
    OUT_MSE,
    OUT_SSE,
    OUT_APSNR,
    OUTS_PER_PLANE
};

#define PLANE_OUTPUTS(plane)                                     \
    {"psnr_" plane}, {"mse_" plane, NULL, VMAF_OUTPUT_UNLISTED}, \
        {"sse_" plane, NULL, VMAF_OUTPUT_HIDDEN},                \
    {                                                            \
        "apsnr_" plane, NULL, VMAF_OUTPUT_AGGREGATE              \
    }

static const VmafOutput outputs[] = {
    PLANE_OUTPUTS("y"), PLANE_OUTPUTS("cb"), PLANE_OUTPUTS("cr"), {NULL}};

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    PsnrState *s = state;
    const PsnrOptions *o = setup->options[0];
    const VmafPictureFormat *format = &setup->format;
    s->dsp = VMAF_DSP_SELECT(vmaf_psnr_dsp, setup->isa);
    s->n_dist = setup->n_dist;
    s->n_planes = o->enable_chroma && format->pix_fmt != VMAF_PIX_FMT_YUV400P ? 3 : 1;
    s->peak = o->reduced_hbd_peak ? 255 << (format->bpc - 8) : (1 << format->bpc) - 1;

    const uint32_t per_plane = 1U << OUT_PSNR | 1U << OUT_SSE | (uint32_t)o->enable_mse << OUT_MSE |
                               (uint32_t)o->enable_apsnr << OUT_APSNR;
    needs->outputs[0] = 0;
    for (unsigned p = 0; p < s->n_planes; p++) {
        s->samples[p] = (double)vmaf_plane_width(format, p) * vmaf_plane_height(format, p);
        if (s->samples[p] == 0)
            return vmaf_require_size(format, 2, format->pix_fmt == VMAF_PIX_FMT_YUV420P ? 2 : 1);
        s->cap[p] = o->min_sse == 0
                        ? 6 * format->bpc + 12
                        : ceil(10 * log10(s->peak * s->peak / (o->min_sse / s->samples[p])));
        needs->outputs[0] |= per_plane << p * OUTS_PER_PLANE;
    }
    needs->ref_planes = needs->dist_planes = (1U << s->n_planes) - 1;
    needs->sums_size = sizeof(PsnrSums);
    return 0;
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const PsnrState *s = state;
    PsnrSums *out = sums;
    (void)scratch;
    for (unsigned p = 0; p < s->n_planes; p++) {
        for (unsigned d = 0; d < s->n_dist; d++)
            out[d].sse[p] = s->dsp->sse(frame->ref.at[0], frame->dist[d].at[0], p);
    }
    return 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    const PsnrState *s = state;
    (void)variant;
    for (unsigned p = 0; p < s->n_planes; p++, values += OUTS_PER_PLANE) {
        values[OUT_SSE] = (double)((const PsnrSums *)sums)->sse[p];
        values[OUT_MSE] = values[OUT_SSE] / s->samples[p];
        values[OUT_PSNR] =
            fmin(10 * log10(s->peak * s->peak / fmax(values[OUT_MSE], 1e-16)), s->cap[p]);
    }
}

static void aggregate(const void *state, unsigned variant, const double *totals, uint64_t n_frames,
                      double *values)
{
    const PsnrState *s = state;
    const double peak_squared = s->peak * s->peak;
    (void)variant;
    for (unsigned p = 0; p < s->n_planes; p++, totals += OUTS_PER_PLANE, values += OUTS_PER_PLANE) {
        const double samples = s->samples[p] * (double)n_frames;
        const double pooled = 10 * (log10(peak_squared) + log10(samples) - log10(totals[OUT_SSE]));
        values[OUT_APSNR] = fmin(pooled, ceil(10 * log10(2 * peak_squared * samples)));
    }
}

const VmafExtractor vmaf_psnr_extractor = {
    .name = "psnr",
    .help = "peak signal-to-noise ratio of each plane",
    .options = options,
    .options_size = sizeof(PsnrOptions),
    .outputs = outputs,
    .state_size = sizeof(PsnrState),
    .every_frame = true,
    .init = init,
    .measure = measure,
    .score = score,
    .aggregate = aggregate,
};
