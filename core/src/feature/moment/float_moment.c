/* The mean and the mean square of each luma plane, on the 8-bit scale. */

#include "feature/moment/moment_dsp.h"

static const VmafOutput outputs[] = {
    {"float_moment_ref1st", NULL, VMAF_OUTPUT_UNLISTED},
    {"float_moment_dis1st", NULL, VMAF_OUTPUT_UNLISTED},
    {"float_moment_ref2nd", NULL, VMAF_OUTPUT_UNLISTED},
    {"float_moment_dis2nd", NULL, VMAF_OUTPUT_UNLISTED},
    {NULL},
};

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    *(MomentState *)state = (MomentState){
        .dsp = VMAF_DSP_SELECT(vmaf_moment_dsp, setup->isa),
        .n_dist = setup->n_dist,
        .samples = (double)setup->format.w * setup->format.h,
        .step = 1.0 / (1 << (setup->format.bpc - 8)),
    };
    needs->sums_size = sizeof(MomentSums);
    return 0;
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const MomentState *s = state;
    const PlaneMoments ref = s->dsp->luma_moments(frame->ref.at[0]);
    (void)scratch;
    for (unsigned d = 0; d < s->n_dist; d++)
        ((MomentSums *)sums)[d] = (MomentSums){ref, s->dsp->luma_moments(frame->dist[d].at[0])};
    return 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    const MomentState *s = state;
    const MomentSums *m = sums;
    (void)variant;
    values[0] = (double)m->ref.sum * s->step / s->samples;
    values[1] = (double)m->dist.sum * s->step / s->samples;
    values[2] = (double)m->ref.squares * s->step * s->step / s->samples;
    values[3] = (double)m->dist.squares * s->step * s->step / s->samples;
}

const VmafExtractor vmaf_float_moment_extractor = {
    .name = "float_moment",
    .help = "mean and mean square of each luma plane",
    .outputs = outputs,
    .state_size = sizeof(MomentState),
    .init = init,
    .measure = measure,
    .score = score,
};
