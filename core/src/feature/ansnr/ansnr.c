/* Anti-noise SNR: compares a lightly blurred reference with a more strongly blurred distorted
 * picture. */

#include <math.h>

#include "feature/ansnr/ansnr_dsp.h"

static const VmafOutput outputs[] = {
    {"float_ansnr"}, {"float_anpsnr", NULL, VMAF_OUTPUT_UNLISTED}, {NULL}};

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    *(AnsnrState *)state = (AnsnrState){VMAF_DSP_SELECT(vmaf_ansnr_dsp, setup->isa), setup};
    needs->scratch_size = (1 + ANSNR_WORK_ROWS) * ansnr_row_size(setup->format.w) * sizeof(int32_t);
    needs->sums_size = sizeof(AnsnrSums);
    return vmaf_require_size(&setup->format, ANSNR_REACH + 1, ANSNR_REACH + 1);
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const AnsnrState *s = state;
    AnsnrSums *out = sums;
    int32_t *filtered = scratch, *work = filtered + ansnr_row_size(s->setup->format.w);
    for (int y = 0; y < (int)s->setup->format.h; y++) {
        s->dsp->add_signal(frame->ref.at[0], y, work, filtered, &out->signal);
        for (unsigned d = 0; d < s->setup->n_dist; d++)
            s->dsp->add_noise(frame->dist[d].at[0], y, work, filtered, &out[d].noise);
    }
    for (unsigned d = 1; d < s->setup->n_dist; d++)
        out[d].signal = out->signal;
    return 0;
}

static double without_gain(AnsnrEnergy energy, double gain)
{
    return ((double)energy.high * 0x1p32 + (double)energy.low) / (gain * gain);
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    const VmafPictureFormat *format = &((const AnsnrState *)state)->setup->format;
    const AnsnrSums *energies = sums;
    const double signal = without_gain(energies->signal, ANSNR_REF_GAIN);
    const double noise = without_gain(energies->noise, ANSNR_REF_GAIN * ANSNR_DIST_GAIN);
    const double peak = (1 << format->bpc) - 1, cap = 6 * format->bpc + 12;
    (void)variant;
    values[0] = noise == 0 ? cap : 10 * log10(signal / noise);
    values[1] = fmin(10 * log10(peak * peak * format->w * format->h / noise), cap);
}

const VmafExtractor vmaf_float_ansnr_extractor = {
    .name = "float_ansnr",
    .help = "anti-noise signal-to-noise ratio of luma",
    .outputs = outputs,
    .state_size = sizeof(AnsnrState),
    .init = init,
    .measure = measure,
    .score = score,
};
