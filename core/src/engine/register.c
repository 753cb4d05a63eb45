/* Registering features and models with a context. */

#include <string.h>

#include "base/dictionary.h"
#include "engine/context.h"
#include "feature/registry.h"
#include "model/model.h"

static void warn_of_unknown_keys(VmafContext *vmaf, const VmafExtractor *extractor,
                                 const VmafFeatureDictionary *dict)
{
    for (unsigned i = 0; dict && i < dict->count; i++) {
        const char *key = dict->entries[i].key;
        if (!vmaf_option_find(extractor->options, key))
            vmaf_warn_once(vmaf, "%s has no option \"%s\"; it is ignored", extractor->name, key);
    }
}

/* Two requests whose scores have the same names cannot both be logged, so the first wins. */
static void warn_of_dropped_option(VmafContext *vmaf, const VmafRequest *first,
                                   const VmafRequest *later)
{
    for (const VmafOption *option = later->extractor->options; option && option->name; option++) {
        const char *value = vmaf_dictionary_get(later->dict, option->name);
        if (value && !vmaf_option_equal(option, first->options, later->options))
            vmaf_warn_once(
                vmaf,
                "%s is already in use, so %s=%s is ignored; set it where %s is first requested",
                later->extractor->name, option->name, value, later->extractor->name);
    }
}

static int use_extractor(VmafContext *vmaf, const VmafExtractor *extractor,
                         const VmafFeatureDictionary *dict, bool needs_device)
{
    VmafRequest request;
    int err = vmaf_request_init(&request, extractor, dict);
    if (err)
        return err;
    warn_of_unknown_keys(vmaf, extractor, dict);

    VmafPlannedRequest *first = vmaf_plan_find(&vmaf->plan, &request);
    const bool started = vmaf->collector || vmaf->flushed;
    if (first && started && needs_device && !first->twin) {
        err = vmaf_fail(-EINVAL, "%s_cuda must be registered before the first picture",
                        extractor->name);
    } else if (first) {
        warn_of_dropped_option(vmaf, &first->request, &request);
        first->needs_device |= needs_device;
    } else if (started) {
        err = vmaf_fail(-EINVAL, "%s must be registered before the first picture", extractor->name);
    } else if (!(err = vmaf_plan_add(&vmaf->plan, &request))) {
        vmaf->plan.requests[vmaf->plan.n_requests - 1].needs_device = needs_device;
        return 0;
    }
    vmaf_request_clear(&request);
    return err;
}

/* Registers all of the models' features, or none. */
static int use_models(VmafContext *vmaf, VmafModel *const *models, unsigned n_models)
{
    const unsigned n_before = vmaf->plan.n_requests;
    for (unsigned m = 0; m < n_models; m++) {
        for (unsigned i = 0; i < models[m]->n_features; i++) {
            const VmafModelFeature *feature = &models[m]->features[i];
            const VmafExtractor *extractor = vmaf_extractor_supplying(feature->name, NULL);
            const int err =
                extractor
                    ? use_extractor(vmaf, extractor, feature->options, false)
                    : vmaf_fail(-EINVAL, "no extractor supplies the feature \"%s\"", feature->name);
            if (err) {
                vmaf_plan_truncate(&vmaf->plan, n_before);
                return vmaf_fail(err, "model \"%s\": %s", models[m]->name, vmaf_last_error());
            }
        }
    }
    return 0;
}

int vmaf_use_features_from_model(VmafContext *vmaf, VmafModel *model)
{
    if (vmaf_enter(vmaf, model))
        return -EINVAL;
    return vmaf_leave(vmaf, use_models(vmaf, &model, 1));
}

int vmaf_use_features_from_model_collection(VmafContext *vmaf,
                                            VmafModelCollection *model_collection)
{
    if (vmaf_enter(vmaf, model_collection))
        return -EINVAL;
    return vmaf_leave(vmaf,
                      use_models(vmaf, model_collection->members, model_collection->n_members));
}

int vmaf_use_feature(VmafContext *vmaf, const char *feature_name, VmafFeatureDictionary *opts_dict)
{
    if (vmaf_enter(vmaf, feature_name))
        return -EINVAL;
    const VmafExtractor *extractor = vmaf_extractor_named(feature_name);
    const int err =
        extractor
            ? use_extractor(vmaf, extractor, opts_dict, strcmp(feature_name, extractor->name) != 0)
            : vmaf_fail(-EINVAL, "there is no feature extractor named \"%s\"", feature_name);
    if (!err)
        vmaf_feature_dictionary_free(&opts_dict);
    return vmaf_leave(vmaf, err);
}
