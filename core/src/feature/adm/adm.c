/* The `adm` extractor: its options, and the step from sums to scores. */

#include "feature/adm/adm.h"

#include <math.h>

#define FIELD(name) offsetof(AdmOptions, name)

static const VmafOption options[] = {
    {"adm_csf_diag_scale", "scfd", "gain of the diagonal weights in CSF mode 1", VMAF_OPTION_DOUBLE,
     FIELD(csf_diag_scale), "1", 0, 50},
    {"adm_csf_mode", "csf", "contrast sensitivity: 0 Watson, 1 Barten, 2 and 3 from tables",
     VMAF_OPTION_INT, FIELD(csf_mode), "0", 0, 3},
    {"adm_csf_scale", "scf", "gain of the horizontal and vertical weights in CSF mode 1",
     VMAF_OPTION_DOUBLE, FIELD(csf_scale), "1", 0, 50},
    {"adm_dlm_weight", "dlmw", "share of adm2 in adm3; the rest is 1 - aim", VMAF_OPTION_DOUBLE,
     FIELD(dlm_weight), "0.5", 0, 1, .late = true},
    {"adm_enhn_gain_limit", "egl", "most gain in contrast that counts as detail; 1 rewards none",
     VMAF_OPTION_DOUBLE, FIELD(gain_limit), "100", 1, 100, .late = true},
    {"adm_min_val", "min", "floor of adm3", VMAF_OPTION_DOUBLE, FIELD(min_val), "0", 0, 1,
     .late = true},
    {"adm_noise_weight", "nw", "energy per position that steadies the ratios of flat pictures",
     VMAF_OPTION_DOUBLE, FIELD(noise_weight), "0.03125", 0, 1500, .late = true},
    {"adm_norm_view_dist", "nvd", "viewing distance in display heights", VMAF_OPTION_DOUBLE,
     FIELD(view_distance), "3", 0.75, 24},
    {"adm_ref_display_height", "rdh", "display height in pixels", VMAF_OPTION_INT,
     FIELD(display_height), "1080", 1, 4320},
    {"adm_skip_aim", NULL, "take aim as 0", VMAF_OPTION_BOOL, FIELD(skip_aim), "false",
     .late = true},
    {"adm_skip_scale0", "ssz", "leave out the finest scale", VMAF_OPTION_BOOL, FIELD(skip_scale0),
     "false"},
    {"debug", NULL, "also give numerators and denominators", VMAF_OPTION_BOOL, FIELD(debug),
     "false", .late = true},
    {NULL},
};

enum Output {
    ADM2,
    AIM,
    ADM3,
    SCALE_RATIOS,
    DEBUG_ADM = SCALE_RATIOS + ADM_SCALES,
    DEBUG_NUM,
    DEBUG_DEN,
    DEBUG_SCALES, /* a numerator and a denominator for each */
};

static const VmafOutput outputs[] = {
    {"VMAF_integer_feature_adm2_score", "integer_adm2"},
    {"VMAF_integer_feature_aim_score", "integer_aim"},
    {"VMAF_integer_feature_adm3_score", "integer_adm3"},
    {"integer_adm_scale0"},
    {"integer_adm_scale1"},
    {"integer_adm_scale2"},
    {"integer_adm_scale3"},
    {"integer_adm"},
    {"integer_adm_num"},
    {"integer_adm_den"},
    {"integer_adm_num_scale0"},
    {"integer_adm_den_scale0"},
    {"integer_adm_num_scale1"},
    {"integer_adm_den_scale1"},
    {"integer_adm_num_scale2"},
    {"integer_adm_den_scale2"},
    {"integer_adm_num_scale3"},
    {"integer_adm_den_scale3"},
    {NULL},
};

static int check(const void *values)
{
    AdmScale scales[ADM_SCALES];
    return vmaf_adm_set_weights(scales, values);
}

/* The position of a gain limit in the state's list, which grows if it has to. */
static unsigned find_gain(AdmState *state, double gain_limit)
{
    for (unsigned g = 0; g < state->n_gains; g++) {
        if (state->gain_limits[g] == gain_limit)
            return g;
    }
    state->gain_limits[state->n_gains] = gain_limit;
    return state->n_gains++;
}

static int init(void *opaque, const VmafSetup *setup, VmafNeeds *needs)
{
    AdmState *state = opaque;
    const AdmOptions *shared = setup->options[0];
    int err = vmaf_require_size(&setup->format, ADM_MIN_SIZE, ADM_MIN_SIZE);
    if (!err)
        err = vmaf_adm_set_weights(state->scales, shared);
    if (err)
        return err;
    vmaf_adm_set_format(state->scales, &setup->format);

    state->setup = setup;
    state->first_scale = shared->skip_scale0 ? 1 : 0;
    state->n_parts = 1;
    for (unsigned v = 0; v < setup->n_variants; v++) {
        const AdmOptions *variant = setup->options[v];
        state->gain_of_variant[v] = find_gain(state, variant->gain_limit);
        if (!variant->skip_aim)
            state->n_parts = ADM_PARTS;
        if (!variant->debug)
            needs->outputs[v] = (1u << DEBUG_ADM) - 1;
    }

    state->dsp = VMAF_DSP_SELECT(vmaf_adm_dsp, setup->isa);
    needs->scratch_size = vmaf_adm_plan_scratch(state);
    needs->sums_size = sizeof(AdmSums);
    return 0;
}

/* Not cbrtf(): the exponent is a third in single precision, which gives other last bits. */
static float cube_root(double x)
{
    return powf((float)x, 1.0f / 3);
}

static float reference_norm(const AdmScale *scale, const uint64_t energy[ADM_BANDS], float noise)
{
    float norm = 0;
    for (int b = 0; b < ADM_BANDS; b++) {
        const double unweighted = ldexp((double)energy[b], -scale->reference_bits);
        norm += cube_root(unweighted * pow(scale->bands[b].weight, 3)) + noise;
    }
    return norm;
}

static float masked_norm(const AdmScale *scale, const uint64_t energy[ADM_BANDS], float noise)
{
    float norm = 0;
    for (int b = 0; b < ADM_BANDS; b++) {
        const int64_t sum = (int64_t)energy[b];
        /* Scale 0 rounds twice. */
        const float rounded = scale->index ? (float)sum : (float)(double)sum;
        norm += cube_root(ldexp(rounded, -scale->bands[b].masked_bits)) + noise;
    }
    return norm;
}

typedef struct Norms {
    double restored, additive, reference;
} Norms;

static Norms scale_norms(const AdmState *state, unsigned variant, const AdmSums *sums, int s)
{
    if (s < state->first_scale)
        return (Norms){.reference = 1e-10f};

    const AdmOptions *o = state->setup->options[variant];
    const AdmScale *scale = &state->scales[s];
    const uint64_t(*masked)[ADM_BANDS] = sums->masked[state->gain_of_variant[variant]][s];
    const int positions = adm_length(scale->x.region) * adm_length(scale->y.region);
    const float noise = cube_root(positions * o->noise_weight);
    return (Norms){
        .restored = masked_norm(scale, masked[ADM_RESTORED], noise),
        .additive = o->skip_aim ? 0 : masked_norm(scale, masked[ADM_ADDITIVE], 0),
        .reference = reference_norm(scale, sums->reference[s], noise),
    };
}

static void score(const void *opaque, unsigned variant, const void *sums, double *values)
{
    const AdmState *state = opaque;
    const AdmOptions *o = state->setup->options[variant];
    Norms total = {0};
    for (int s = 0; s < ADM_SCALES; s++) {
        const Norms norms = scale_norms(state, variant, sums, s);
        total.restored += norms.restored;
        total.additive += norms.additive;
        total.reference += norms.reference;
        values[SCALE_RATIOS + s] = norms.restored / norms.reference;
        values[DEBUG_SCALES + 2 * s] = norms.restored;
        values[DEBUG_SCALES + 2 * s + 1] = norms.reference;
    }

    const VmafPictureFormat *format = &state->setup->format;
    const double negligible = 1e-10 * (format->w * format->h) / (1920 * 1080);
    const double num = total.restored < negligible ? 0 : total.restored;
    const double den = total.reference < negligible ? 0 : total.reference;
    values[DEBUG_NUM] = num;
    values[DEBUG_DEN] = den;
    values[ADM2] = values[DEBUG_ADM] = den == 0 ? 1 : num / den;
    values[AIM] = den == 0 ? 0 : total.additive / den;

    const double blend = values[ADM2] * o->dlm_weight + (1 - values[AIM]) * (1 - o->dlm_weight);
    values[ADM3] = blend > o->min_val ? blend : o->min_val;
}

const VmafExtractor vmaf_adm_extractor = {
    .name = "adm",
    .help = "detail loss and additive impairment, over four wavelet scales of luma",
    .options = options,
    .options_size = sizeof(AdmOptions),
    .outputs = outputs,
    .state_size = sizeof(AdmState),
    .check = check,
    .init = init,
    .measure = vmaf_adm_measure,
    .score = score,
};
