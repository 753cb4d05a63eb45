/* The mean CIEDE2000 colour difference, on a scale like decibels where higher is better. */

#include "feature/ciede/ciede.h"

#include <math.h>

#include "base/log.h"
#include "feature/ciede/ciede_dsp.h"
#include "feature/ciede/ciede_math.h"

static const VmafOutput outputs[] = {{"ciede2000"}, {NULL}};

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    const enum VmafPixelFormat layout = setup->format.pix_fmt;
    if (layout == VMAF_PIX_FMT_YUV400P)
        return vmaf_fail(-EINVAL, "4:0:0 has no colour; the format must be 4:2:0, 4:2:2 or 4:4:4");
    *(CiedeState *)state = (CiedeState){VMAF_DSP_SELECT(vmaf_ciede_dsp, setup->isa), setup};
    needs->ref_planes = needs->dist_planes = VMAF_PLANES_ALL;
    needs->sums_size = sizeof(CiedeSums);
    return vmaf_require_size(&setup->format, layout == VMAF_PIX_FMT_YUV444P ? 1 : 2,
                             layout == VMAF_PIX_FMT_YUV420P ? 2 : 1);
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const CiedeState *s = state;
    (void)scratch;
    for (int y = 0; y < (int)s->setup->format.h; y++)
        s->dsp->add_row(frame, s->setup->n_dist, y, sums);
    return 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    const VmafPictureFormat *format = &((const CiedeState *)state)->setup->format;
    const double total = ldexp((double)((const CiedeSums *)sums)->difference, -CIEDE_FRACTION_BITS);
    (void)variant;
    values[0] = 45 - 20 * log10(total / ((double)format->w * format->h));
}

const VmafExtractor vmaf_ciede_extractor = {
    .name = "ciede",
    .help = "CIEDE2000 colour difference; higher is better",
    .outputs = outputs,
    .state_size = sizeof(CiedeState),
    .init = init,
    .measure = measure,
    .score = score,
};
