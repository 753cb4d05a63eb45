#include <string.h>

#include "base/log.h"
#include "checker.h"
#include "support.h"

unsigned checker_variants(void)
{
    return VMAF_ISA_COUNT;
}

const char *checker_variant_name(unsigned variant)
{
    return vmaf_isa_name(variant);
}

const char *checker_variant_missing(unsigned variant)
{
    return variant > vmaf_cpu_isa(0) ? "this processor lacks the instructions" : NULL;
}

int checker_trial_open(CheckerTrial *trial, const VmafExtractor *extractor,
                       char *const *option_sets, unsigned n_option_sets, const CheckerClip *clip,
                       unsigned variant)
{
    *trial = (CheckerTrial){.pass = {extractor, {clip->format, variant, clip->n_dist}}};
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
    return 0;
}

static VmafWindow window_of(const VmafPicture *pictures, unsigned history)
{
    VmafWindow window = {{NULL}};
    for (unsigned k = 0; k <= history; k++)
        window.at[k] = &pictures[k];
    return window;
}

int checker_trial_run(CheckerTrial *trial, const CheckerClip *clip)
{
    VmafWindow dist[CHECKER_MAX_DIST];
    for (unsigned d = 0; d < clip->n_dist; d++)
        dist[d] = window_of(clip->pictures[1 + d], trial->pass.needs.dist_history);
    const VmafFrame frame = {VMAF_MAX_HISTORY,
                             window_of(clip->pictures[0], trial->pass.needs.ref_history), dist};
    return vmaf_pass_measure(&trial->pass, &frame, trial->scratch, trial->sums);
}

void checker_trial_close(CheckerTrial *trial)
{
    free(trial->scratch);
    free(trial->sums);
    vmaf_pass_close(&trial->pass);
    for (unsigned v = 0; v < trial->pass.setup.n_variants; v++)
        vmaf_request_clear(&trial->requests[v]);
}
