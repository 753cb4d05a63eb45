/* MS-SSIM: a weighted product of SSIM's components over five octaves. */

#include "feature/ssim/ssim.h"

enum {
    COARSEST = SSIM_MAX_LEVELS - 1,
    MIN_SIZE = SSIM_WINDOW << COARSEST,
};

#define COMPONENT(term, level)                                             \
    {                                                                      \
        "float_ms_ssim_" #term "_scale" #level, NULL, VMAF_OUTPUT_UNLISTED \
    }
#define COMPONENTS(term)                                                            \
    COMPONENT(term, 0), COMPONENT(term, 1), COMPONENT(term, 2), COMPONENT(term, 3), \
        COMPONENT(term, 4)

static const VmafOutput outputs[] = {
    {"float_ms_ssim"}, COMPONENTS(l), COMPONENTS(c), COMPONENTS(s), {NULL}};

/* Luminance counts on the coarsest level only. */
static bool counts(int level, SsimTerm term)
{
    return term != SSIM_LUMINANCE || level == COARSEST;
}

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    SsimState *s = state;
    const SsimOptions *o = setup->options[0];
    const int err = vmaf_require_size(&setup->format, MIN_SIZE, MIN_SIZE);
    if (err)
        return err;

    s->factor = 1;
    s->n_levels = SSIM_MAX_LEVELS;
    int w = (int)setup->format.w, h = (int)setup->format.h;
    for (int k = 0; k < SSIM_MAX_LEVELS; k++, w = (w + 1) / 2, h = (h + 1) / 2) {
        s->levels[k] = (SsimLevel){w, h, SSIM_COMPONENTS};
        if (!o->enable_lcs && !counts(k, SSIM_LUMINANCE))
            s->levels[k].terms &= ~(1U << SSIM_LUMINANCE);
    }
    vmaf_ssim_init(s, setup, needs);
    return 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    static const float exponents[SSIM_MAX_LEVELS] = {0.0448F, 0.2856F, 0.3001F, 0.2363F, 0.1333F};
    double product = 1;
    (void)variant;
    for (int k = 0; k < SSIM_MAX_LEVELS; k++) {
        for (SsimTerm t = SSIM_LUMINANCE; t <= SSIM_STRUCTURE; t++) {
            const double mean = vmaf_ssim_mean(state, sums, k, t);
            values[1 + t * SSIM_MAX_LEVELS + k] = mean;
            /* A picture against its negative has a negative structure, which has no power. */
            if (counts(k, t))
                product *= pow(fmax(mean, 0), exponents[k]);
        }
    }
    values[0] = vmaf_ssim_present(state, product);
}

const VmafExtractor vmaf_float_ms_ssim_extractor = {
    .name = "float_ms_ssim",
    .help = "multi-scale structural similarity of luma",
    .options = vmaf_ssim_options + 1,
    .options_size = sizeof(SsimOptions),
    .outputs = outputs,
    .state_size = sizeof(SsimState),
    .init = init,
    .measure = vmaf_ssim_measure,
    .score = score,
};
