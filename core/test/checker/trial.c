#include <string.h>

#include "base/log.h"
#include "checker.h"
#include "support.h"

bool checker_variant_selected(const CheckerOptions *options, unsigned variant)
{
    return options->only ? !strcmp(options->only, checker_variant_name(variant))
                         : variant != CHECKER_CUDA;
}

const char *checker_variant_name(unsigned variant)
{
    return variant == CHECKER_CUDA ? "cuda" : vmaf_isa_name(variant);
}

const char *checker_variant_missing(unsigned variant)
{
    return variant != CHECKER_CUDA && variant > vmaf_cpu_isa(0)
               ? "this processor lacks the instructions"
               : NULL;
}

int checker_trial_open(CheckerTrial *trial, const VmafExtractor *extractor,
                       char *const *option_sets, unsigned n_option_sets, const CheckerClip *clip,
                       unsigned variant)
{
    *trial =
        (CheckerTrial){.pass = {extractor,
                                {clip->format, variant == CHECKER_CUDA ? vmaf_cpu_isa(0) : variant,
                                 clip->n_dist}}};
    VmafSetup *setup = &trial->pass.setup;
    for (unsigned v = 0; v < VMAF_MAX(n_option_sets, 1); v++) {
        VmafFeatureDictionary *dict =
            test_options(n_option_sets && strcmp(option_sets[v], "-") != 0 ? option_sets[v] : NULL);
        const int err = vmaf_request_init(&trial->requests[v], extractor, dict);
        vmaf_feature_dictionary_free(&dict);
        if (err)
            return err;
        setup->options[setup->n_variants++] = trial->requests[v].options;
        if (!vmaf_requests_share_pass(&trial->requests[0], &trial->requests[v]))
            return vmaf_fail(-ENOTSUP, "the option sets differ in an option that is not late");
    }
    const int err = vmaf_pass_open(&trial->pass);
    if (err)
        return err;
    trial->sums_size = trial->pass.needs.sums_size * clip->n_dist;
    trial->sums = vmaf_aligned_alloc(trial->sums_size);
    trial->scratch = vmaf_aligned_alloc(trial->pass.needs.scratch_size);
    memset(trial->scratch, 0xa5 + 45 * (int)variant, trial->pass.needs.scratch_size);
    return variant == CHECKER_CUDA ? checker_device_open(trial, clip) : 0;
}

VmafWindow checker_window(const VmafPicture *pictures, unsigned history)
{
    VmafWindow window = {{NULL}};
    for (unsigned k = 0; k <= history; k++)
        window.at[k] = &pictures[k];
    return window;
}

int checker_trial_run(CheckerTrial *trial, const CheckerClip *clip)
{
    if (trial->device)
        return checker_device_run(trial, clip);
    VmafWindow dist[CHECKER_MAX_DIST];
    for (unsigned d = 0; d < clip->n_dist; d++)
        dist[d] = checker_window(clip->pictures[1 + d], trial->pass.needs.dist_history);
    const VmafFrame frame = {
        VMAF_MAX_HISTORY, checker_window(clip->pictures[0], trial->pass.needs.ref_history), dist};
    return vmaf_pass_measure(&trial->pass, &frame, trial->scratch, trial->sums);
}

void checker_trial_close(CheckerTrial *trial)
{
    checker_device_close(trial);
    free(trial->scratch);
    free(trial->sums);
    vmaf_pass_close(&trial->pass);
    for (unsigned v = 0; v < trial->pass.setup.n_variants; v++)
        vmaf_request_clear(&trial->requests[v]);
}
