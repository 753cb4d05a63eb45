/* The `float_adm` extractor: its options, and the step from sums to scores. */

#include "feature/float_adm/float_adm.h"

#include "feature/adm/adm_csf.h"

#define FIELD(name) offsetof(FloatAdmOptions, name)
#define WEIGHT(band, scale, help)                                                        \
    {                                                                                    \
        "adm_f" #band "s" #scale, "f" #band "s" #scale,                                  \
            "unless negative, the " help " weight of scale " #scale, VMAF_OPTION_DOUBLE, \
            FIELD(weights[(band)-1][scale]), "-1", -1, 10                                \
    }
#define WEIGHTS(band, help) \
    WEIGHT(band, 0, help), WEIGHT(band, 1, help), WEIGHT(band, 2, help), WEIGHT(band, 3, help)

static const VmafOption options[] = {
    {"adm_adm3_apply_hm", "aah", "make adm3 the harmonic mean of adm2 and aim", VMAF_OPTION_BOOL,
     FIELD(harmonic_mean), "false", .late = true},
    {"adm_bypass_cm", "bcm", "1 turns masking off", VMAF_OPTION_INT, FIELD(bypass_masking), "0", 0,
     1},
    {"adm_csf_diag_scale", "scfd", "factor on Barten's diagonal weights", VMAF_OPTION_DOUBLE,
     FIELD(csf_diag_scale), "1", 0, 50},
    {"adm_csf_mode", "csf",
     "contrast sensitivity: 1 Barten, 2 an exponential curve, otherwise Watson", VMAF_OPTION_INT,
     FIELD(csf_mode), "0", 0, 9},
    {"adm_csf_scale", "scf", "factor on Barten's other weights", VMAF_OPTION_DOUBLE,
     FIELD(csf_scale), "1", 0, 50},
    {"adm_dlm_weight", "dlmw", "share of adm2 in adm3", VMAF_OPTION_DOUBLE, FIELD(dlm_weight),
     "0.5", 0, 1, .late = true},
    {"adm_enhn_gain_limit", "egl", "most gain in contrast that counts as detail",
     VMAF_OPTION_DOUBLE, FIELD(gain_limit), "100", 1, 100, .late = true},
    WEIGHTS(1, "horizontal and vertical"),
    WEIGHTS(2, "diagonal"),
    {"adm_min_val", "min", "floor of adm3", VMAF_OPTION_DOUBLE, FIELD(min_val), "0", 0, 1,
     .late = true},
    {"adm_noise_weight", "nw", "energy per position that is added to both sides of a ratio",
     VMAF_OPTION_DOUBLE, FIELD(noise_weight), "0.03125", 0, 1500, .late = true},
    {"adm_norm_view_dist", "nvd", "viewing distance in display heights", VMAF_OPTION_DOUBLE,
     FIELD(view_distance), "3", 0.75, 24},
    {"adm_p_norm", "apn", "exponent of the norms", VMAF_OPTION_DOUBLE, FIELD(p_norm), "3", 1, 20},
    {"adm_ref_display_height", "rdf", "display height in pixels", VMAF_OPTION_INT,
     FIELD(display_height), "1080", 1, 4320},
    {"adm_skip_aim_scale", "sasc", "a scale to leave out of aim", VMAF_OPTION_INT,
     FIELD(skip_aim_scale), "-1", 0, 3, .late = true},
    {"adm_skip_scale0", "ssz", "leave out the finest scale", VMAF_OPTION_BOOL, FIELD(skip_scale0),
     "false"},
    {"debug", NULL, "also give numerators and denominators", VMAF_OPTION_BOOL, FIELD(debug),
     "false", .late = true},
    {NULL},
};

enum {
    OUT_ADM2,
    OUT_AIM,
    OUT_ADM3,
    OUT_RATIOS,
    OUT_DEBUG = OUT_RATIOS + ADM_SCALES,
    OUT_FRACTIONS, /* numerator and denominator of the whole, then of each scale */
};

#define RATIO(scale)                                                 \
    {                                                                \
        "VMAF_feature_adm_scale" #scale "_score", "adm_scale" #scale \
    }
#define FRACTION(suffix) \
    {"adm_num" suffix},  \
    {                    \
        "adm_den" suffix \
    }

static const VmafOutput outputs[] = {
    {"VMAF_feature_adm2_score", "adm2"},
    {"VMAF_feature_aim_score", "aim"},
    {"VMAF_feature_adm3_score", "adm3"},
    RATIO(0),
    RATIO(1),
    RATIO(2),
    RATIO(3),
    {"adm", NULL, VMAF_OUTPUT_UNSUFFIXED | VMAF_OUTPUT_UNLISTED},
    FRACTION(""),
    FRACTION("_scale0"),
    FRACTION("_scale1"),
    FRACTION("_scale2"),
    FRACTION("_scale3"),
    {NULL},
};

static float weight_of(const FloatAdmOptions *o, int scale, bool diagonal)
{
    const float resolution = vmaf_adm_resolution(o->view_distance, o->display_height);
    if (o->weights[diagonal][scale] >= 0)
        return (float)o->weights[diagonal][scale];
    if (o->csf_mode == ADM_CSF_BARTEN)
        return vmaf_adm_csf_barten(resolution, scale, diagonal ? o->csf_diag_scale : o->csf_scale);
    if (o->csf_mode != 2)
        return vmaf_adm_csf_watson(resolution, scale, diagonal);
    const double frequency = (float)(ldexp(resolution, -scale - 1) / (diagonal ? 0.7 : 1));
    return (float)((0.31 + 0.69 * frequency) * exp(-0.29 * frequency));
}

static int init(void *opaque, const VmafSetup *setup, VmafNeeds *needs)
{
    FloatAdmState *state = opaque;
    const FloatAdmOptions *shared = setup->options[0];
    const int err = vmaf_require_size(&setup->format, ADM_MIN_SIZE, ADM_MIN_SIZE);
    if (err)
        return err;
    state->setup = setup;
    state->first_scale = shared->skip_scale0;
    vmaf_adm_axes((int)setup->format.w, state->x);
    vmaf_adm_axes((int)setup->format.h, state->y);
    for (int s = 0; s < ADM_SCALES; s++) {
        for (int b = 0; b < ADM_BANDS; b++)
            state->weights[s][b] = weight_of(shared, s, b == ADM_D);
    }
    for (unsigned v = 0; v < setup->n_variants; v++) {
        if (!((const FloatAdmOptions *)setup->options[v])->debug)
            needs->outputs[v] = (1U << OUT_DEBUG) - 1;
    }
    needs->scratch_size = vmaf_float_adm_scratch_size(state);
    needs->sums_size = ADM_SCALES * sizeof(FloatAdmSums);
    return 0;
}

/* The sum over the bands of each one's norm plus `noise`. */
static float norm(const FloatAdmEnergy energies[ADM_BANDS], float root, float noise)
{
    float sum = 0;
    for (int b = 0; b < ADM_BANDS; b++) {
        double energy = 0;
        for (int bin = 0; bin < FLOAT_ADM_BINS; bin++)
            energy +=
                ldexp((double)energies[b].bins[bin], bin * FLOAT_ADM_BIN_EXPONENTS - 127 - 23);
        /* A high exponent can overflow, and a ratio over infinity would pass for a score of 0. */
        sum += isinf((float)energy) ? NAN : powf((float)energy, root) + noise;
    }
    return sum;
}

static void score(const void *opaque, unsigned variant, const void *sums, double *values)
{
    const FloatAdmState *state = opaque;
    const FloatAdmOptions *o = state->setup->options[variant];
    const float root = (float)(1 / o->p_norm);
    double num = 0, den = 0, aim_num = 0, aim_den = 0;
    for (int s = 0; s < ADM_SCALES; s++) {
        const FloatAdmSums *scale = (const FloatAdmSums *)sums + s;
        const int positions = adm_length(state->x[s].region) * adm_length(state->y[s].region);
        const bool scored = s >= state->first_scale;
        const float noise = scored ? powf((float)(positions * o->noise_weight), root) : 0;
        double *fraction = &values[OUT_FRACTIONS + 2 + 2 * s];
        num += fraction[0] = norm(scale->masked[variant][FLOAT_ADM_RESTORED], root, noise);
        den += fraction[1] = scored ? norm(scale->reference, root, noise) : 1e-10F;
        values[OUT_RATIOS + s] = fraction[0] / fraction[1];
        if (s != o->skip_aim_scale) {
            aim_num += norm(scale->masked[variant][FLOAT_ADM_ADDITIVE], root, 0);
            aim_den += fraction[1];
        }
    }

    const double negligible =
        1e-10 * (state->setup->format.w * state->setup->format.h) / (1920 * 1080);
    values[OUT_FRACTIONS] = num = num < negligible ? 0 : num;
    values[OUT_FRACTIONS + 1] = den = den < negligible ? 0 : den;
    const double adm2 = den == 0 ? 1 : num / den, aim = den == 0 ? 0 : fmin(1, aim_num / aim_den);
    const double blend = o->harmonic_mean ? 2 * adm2 * aim / (adm2 + aim)
                                          : adm2 * o->dlm_weight + (1 - aim) * (1 - o->dlm_weight);
    values[OUT_ADM2] = values[OUT_DEBUG] = adm2;
    values[OUT_AIM] = aim;
    values[OUT_ADM3] = blend > o->min_val ? blend : o->min_val;
}

const VmafExtractor vmaf_float_adm_extractor = {
    .name = "float_adm",
    .help = "adm in single precision, for the float models",
    .options = options,
    .options_size = sizeof(FloatAdmOptions),
    .outputs = outputs,
    .state_size = sizeof(FloatAdmState),
    .init = init,
    .measure = vmaf_float_adm_measure,
    .score = score,
};
