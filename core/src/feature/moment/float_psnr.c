/* The PSNR of luma, with samples on the 8-bit scale. */

#include <math.h>

#include "feature/moment/moment.h"
#include "feature/psnr/psnr_dsp.h"

static const VmafOutput outputs[] = {{"float_psnr"}, {NULL}};

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    *(FloatPsnrState *)state = (FloatPsnrState){VMAF_DSP_SELECT(vmaf_psnr_dsp, setup->isa), setup};
    needs->sums_size = sizeof(FloatPsnrSums);
    return 0;
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const FloatPsnrState *s = state;
    (void)scratch;
    for (unsigned d = 0; d < s->setup->n_dist; d++)
        ((FloatPsnrSums *)sums)[d].sse = s->dsp->sse(frame->ref.at[0], frame->dist[d].at[0], 0);
    return 0;
}

/* The scale cancels out. An error of 0 gives an infinite ratio, hence the cap. */
static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    const VmafPictureFormat *format = &((const FloatPsnrState *)state)->setup->format;
    const double peak = (1 << format->bpc) - 1;
    const double mse = (double)((const FloatPsnrSums *)sums)->sse / (format->w * format->h);
    (void)variant;
    values[0] = fmin(10 * log10(peak * peak / mse), 6 * format->bpc + 12);
}

const VmafExtractor vmaf_float_psnr_extractor = {
    .name = "float_psnr",
    .help = "peak signal-to-noise ratio of luma",
    .outputs = outputs,
    .state_size = sizeof(FloatPsnrState),
    .init = init,
    .measure = measure,
    .score = score,
};
