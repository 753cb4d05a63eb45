/* The `vif` extractor: visual information fidelity of luma at four scales, in fixed point. */

#include "feature/vif/vif_dsp.h"

enum {
    MIN_SIZE = 2 << (VIF_SCALES - 1) /* one reflection lands inside the plane at every scale */
};

static const VmafOption options[] = {
    {
        .name = "debug",
        .help = "also log the numerators, the denominators and the score over all scales",
        .type = VMAF_OPTION_BOOL,
        .offset = offsetof(VifOptions, debug),
        .default_value = "false",
        .late = true,
    },
    {
        .name = "vif_enhn_gain_limit",
        .alias = "egl",
        .help = "the largest gain in contrast that is rewarded; 1 rewards none",
        .type = VMAF_OPTION_DOUBLE,
        .offset = offsetof(VifOptions, gain_limit),
        .default_value = "100",
        .min = 1,
        .max = 100,
        .late = true,
    },
    {
        .name = "vif_skip_scale0",
        .alias = "ssclz",
        .help = "leave out the finest scale, and score it 0",
        .type = VMAF_OPTION_BOOL,
        .offset = offsetof(VifOptions, skip_scale0),
        .default_value = "false",
        .late = true,
    },
    {0},
};

enum {
    OUT_SCORES, /* one for each scale; the rest need `debug` */
    OUT_TOTAL = OUT_SCORES + VIF_SCALES,
    OUT_TOTAL_NUM,
    OUT_TOTAL_DEN,
    OUT_FRACTIONS, /* a numerator and a denominator for each scale */
};

static const VmafOutput outputs[] = {
    {"VMAF_integer_feature_vif_scale0_score", "integer_vif_scale0"},
    {"VMAF_integer_feature_vif_scale1_score", "integer_vif_scale1"},
    {"VMAF_integer_feature_vif_scale2_score", "integer_vif_scale2"},
    {"VMAF_integer_feature_vif_scale3_score", "integer_vif_scale3"},
    {"integer_vif"},
    {"integer_vif_num"},
    {"integer_vif_den"},
    {"integer_vif_num_scale0"},
    {"integer_vif_den_scale0"},
    {"integer_vif_num_scale1"},
    {"integer_vif_den_scale1"},
    {"integer_vif_num_scale2"},
    {"integer_vif_den_scale2"},
    {"integer_vif_num_scale3"},
    {"integer_vif_den_scale3"},
    {0},
};

/* Returns the limit's place in gain_limits. */
static int add_gain_limit(VifState *s, double limit)
{
    for (int i = 0; i < s->n_limits; i++) {
        if (s->gain_limits[i] == limit)
            return i;
    }
    s->gain_limits[s->n_limits] = limit;
    return s->n_limits++;
}

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    const int err = vmaf_require_size(&setup->format, MIN_SIZE, MIN_SIZE);
    if (err)
        return err;

    VifState *s = state;
    s->dsp = VMAF_DSP_SELECT(vmaf_vif_dsp, setup->isa);
    s->width = (int)setup->format.w;
    s->height = (int)setup->format.h;
    s->depth = (int)setup->format.bpc;
    s->n_dist = (int)setup->n_dist;
    s->first_scale = 1;
    for (unsigned v = 0; v < setup->n_variants; v++) {
        const VifOptions *o = setup->options[v];
        s->variants[v].limit = add_gain_limit(s, o->gain_limit);
        s->variants[v].skip_scale0 = o->skip_scale0;
        if (!o->skip_scale0)
            s->first_scale = 0;
        if (!o->debug)
            needs->outputs[v] = (1U << OUT_TOTAL) - 1;
    }
    needs->scratch_size = vmaf_vif_scratch_size(s);
    needs->sums_size = sizeof(VifSums);
    needs->goes_first = true;
    return 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    const VifState *s = state;
    double total_num = 0;
    double total_den = 0;
    for (int scale = 0; scale < VIF_SCALES; scale++) {
        double *fraction = &values[OUT_FRACTIONS + 2 * scale];
        if (scale == 0 && s->variants[variant].skip_scale0) {
            values[OUT_SCORES] = fraction[0] = 0;
            fraction[1] = -1;
            continue;
        }
        /* Single precision is part of the metric. Every position adds at least 1 to `den`. */
        const VifScaleSums *t = &((const VifSums *)sums)->scales[scale];
        const int64_t kept = t->kept[s->variants[variant].limit];
        const float num = (float)vif_numerator(kept, t->n_flat, t->flat_variance);
        const float den = (float)vif_denominator(t->held, t->n_flat);
        values[OUT_SCORES + scale] = num / den;
        fraction[0] = num;
        fraction[1] = den;
        total_num += num;
        total_den += den;
    }
    values[OUT_TOTAL] = total_num / total_den;
    values[OUT_TOTAL_NUM] = total_num;
    values[OUT_TOTAL_DEN] = total_den;
}

const VmafExtractor vmaf_vif_extractor = {
    .name = "vif",
    .help = "visual information fidelity at four scales, in fixed point",
    .options = options,
    .options_size = sizeof(VifOptions),
    .outputs = outputs,
    .state_size = sizeof(VifState),
    .init = init,
    .measure = vmaf_vif_measure,
    .score = score,
};
