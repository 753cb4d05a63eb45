/* Visual information fidelity in floating point: at four scales, the share of the reference's
 * information that survives in the distorted luma. */

#include "feature/float_vif/float_vif.h"

#include "base/log.h"
#include "feature/float_vif/float_vif_dsp.h"
#include "feature/plane/plane_dsp.h"

#define FIELD(name) offsetof(FloatVifOptions, name)

static const VmafOption options[] = {
    {"debug", NULL, "also log numerators, denominators and the overall score", VMAF_OPTION_BOOL,
     FIELD(debug), "false", .late = true},
    {"vif_enhn_gain_limit", "egl", "limit on the gain that enhancement earns; 1 allows none",
     VMAF_OPTION_DOUBLE, FIELD(gain_limit), "100", 1, 100, .late = true},
    {"vif_kernelscale", "ks", "factor on the lengths of the filters", VMAF_OPTION_DOUBLE,
     FIELD(kernel_scale), "1", 0.1, 4},
    {"vif_prescale", "ps", "factor by which the pictures are resized first", VMAF_OPTION_DOUBLE,
     FIELD(prescale), "1", 0.1, 4},
    {"vif_prescale_method", "pm", "how the pictures are resized", VMAF_OPTION_CHOICE,
     FIELD(prescale_method), "nearest", .choices = vmaf_resample_methods},
    {"vif_scale1_min_val", "s1miv", "floor on the score of scale 1", VMAF_OPTION_DOUBLE,
     FIELD(min_val[1]), "0", 0, 1, .late = true},
    {"vif_scale2_min_val", "s2miv", "floor on the score of scale 2", VMAF_OPTION_DOUBLE,
     FIELD(min_val[2]), "0", 0, 1, .late = true},
    {"vif_scale3_min_val", "s3miv", "floor on the score of scale 3", VMAF_OPTION_DOUBLE,
     FIELD(min_val[3]), "0", 0, 1, .late = true},
    {"vif_sigma_nsq", "snsq", "variance of the neural noise", VMAF_OPTION_DOUBLE, FIELD(sigma_nsq),
     "2", 1e-10, 5},
    {"vif_skip_scale0", "ssclz", "leave out the finest scale, which then scores 0",
     VMAF_OPTION_BOOL, FIELD(skip_scale0), "false"},
    {NULL},
};

enum {
    OUT_VIF = FLOAT_VIF_SCALES,
    OUT_NUM,
    OUT_DEN,
    OUT_SCALE_PAIRS,
};

static const VmafOutput outputs[] = {
    {"VMAF_feature_vif_scale0_score", "vif_scale0"},
    {"VMAF_feature_vif_scale1_score", "vif_scale1"},
    {"VMAF_feature_vif_scale2_score", "vif_scale2"},
    {"VMAF_feature_vif_scale3_score", "vif_scale3"},
    {"vif"},
    {"vif_num"},
    {"vif_den"},
    {"vif_num_scale0"},
    {"vif_den_scale0"},
    {"vif_num_scale1"},
    {"vif_den_scale1"},
    {"vif_num_scale2"},
    {"vif_den_scale2"},
    {"vif_num_scale3"},
    {"vif_den_scale3"},
    {NULL},
};

static int check(const void *parsed)
{
    const FloatVifOptions *o = parsed;
    return vmaf_kernel_scale_check("vif_kernelscale", o->kernel_scale);
}

static FloatVifNoise noise_of(double variance)
{
    const float rounded = (float)variance;
    return (FloatVifNoise){
        .variance = rounded,
        .inverse = (float)(1 / variance),
        .textured = rounded >= variance ? rounded : nextafterf(rounded, INFINITY),
        .flat_slope = (float)(rounded * rounded / (255.0 * 255.0)),
    };
}

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    FloatVifState *s = state;
    const FloatVifOptions *shared = setup->options[0];
    s->setup = setup;
    s->dsp = VMAF_DSP_SELECT(vmaf_float_vif_dsp, setup->isa);
    s->plane_dsp = VMAF_DSP_SELECT(vmaf_plane_dsp, setup->isa);
    s->first_scale = shared->skip_scale0;
    s->noise = noise_of(shared->sigma_nsq);

    int least = 0;
    for (int i = s->first_scale; i < FLOAT_VIF_SCALES; i++) {
        s->taps[i] = vmaf_gaussian_taps((16 >> i) + 1, shared->kernel_scale, 1);
        least = VMAF_MAX(least, (s->taps[i].n / 2 + 1) << i);
    }
    least = VMAF_MAX(vmaf_prescale_min_size(least, shared->prescale),
                     vmaf_resample_min_size(shared->prescale_method));
    const int w = (int)setup->format.w, h = (int)setup->format.h;
    int err = vmaf_require_size(&setup->format, least, least);
    if (!err)
        err = vmaf_resampler_init(&s->prescaler, shared->prescale_method, w, h,
                                  vmaf_prescaled_size(w, shared->prescale),
                                  vmaf_prescaled_size(h, shared->prescale));
    if (err)
        return err;

    for (unsigned v = 0; v < setup->n_variants; v++) {
        const FloatVifOptions *o = setup->options[v];
        if (!o->debug)
            needs->outputs[v] = (1U << OUT_VIF) - 1;
    }
    needs->sums_size = sizeof(FloatVifSums);
    needs->scratch_size = vmaf_float_vif_scratch_size(s);
    return 0;
}

static void close_state(void *state)
{
    FloatVifState *s = state;
    vmaf_resampler_close(&s->prescaler);
}

static void score(const void *state, unsigned variant, const void *measured, double *values)
{
    const FloatVifState *s = state;
    const FloatVifOptions *o = s->setup->options[variant];
    const FloatVifSums *sums = measured;
    values[OUT_NUM] = values[OUT_DEN] = 0;
    /* What libvmaf logs for a skipped scale. */
    values[0] = values[OUT_SCALE_PAIRS] = 0;
    values[OUT_SCALE_PAIRS + 1] = -1;
    for (int i = s->first_scale; i < FLOAT_VIF_SCALES; i++) {
        const double num = (double)sums->num[variant][i] / PLANE_FIXED_ONE;
        const double den = (double)sums->den[i] / PLANE_FIXED_ONE;
        values[i] = i ? fmax(num / den, o->min_val[i]) : num / den;
        values[OUT_NUM] += values[OUT_SCALE_PAIRS + 2 * i] = num;
        values[OUT_DEN] += values[OUT_SCALE_PAIRS + 2 * i + 1] = den;
    }
    values[OUT_VIF] = values[OUT_NUM] / values[OUT_DEN];
}

const VmafExtractor vmaf_float_vif_extractor = {
    .name = "float_vif",
    .help = "visual information fidelity at four scales, in floating point",
    .options = options,
    .options_size = sizeof(FloatVifOptions),
    .outputs = outputs,
    .state_size = sizeof(FloatVifState),
    .check = check,
    .init = init,
    .close = close_state,
    .measure = vmaf_float_vif_measure,
    .score = score,
};
