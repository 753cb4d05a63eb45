/* What can be done to a loaded model: overloading and destruction. */

#include "model/model.h"

#include <stdlib.h>
#include <string.h>

#include "base/dictionary.h"
#include "base/log.h"
#include "feature/registry.h"
#include "libvmaf/catalog.h"
#include "model/predictor.h"

static bool comes_from(const VmafModelFeature *feature, const char *extractor)
{
    const VmafExtractor *supplier = vmaf_extractor_supplying(feature->name, NULL);
    return supplier && !strcmp(supplier->name, extractor);
}

bool vmaf_model_uses_extractor(const VmafModel *model, const char *extractor)
{
    for (unsigned i = 0; model && extractor && i < model->n_features; i++) {
        if (comes_from(&model->features[i], extractor))
            return true;
    }
    return false;
}

static int overload(VmafModel *model, const char *extractor, const VmafFeatureDictionary *options)
{
    int err = 0;
    for (unsigned i = 0; i < model->n_features && !err; i++) {
        VmafModelFeature *feature = &model->features[i];
        if (comes_from(feature, extractor))
            err = vmaf_dictionary_merge(&feature->options, options);
    }
    return err;
}

int vmaf_model_feature_overload(VmafModel *model, const char *feature_name,
                                VmafFeatureDictionary *opts_dict)
{
    if (!model || !feature_name || !opts_dict)
        return vmaf_log_result(NULL, vmaf_fail_null());

    const int err = overload(model, feature_name, opts_dict);
    return err ? vmaf_log_result(NULL, err) : vmaf_feature_dictionary_free(&opts_dict);
}

int vmaf_model_collection_feature_overload(VmafModel *model, VmafModelCollection **model_collection,
                                           const char *feature_name,
                                           VmafFeatureDictionary *opts_dict)
{
    if (!model || !model_collection || !*model_collection || !feature_name || !opts_dict)
        return vmaf_log_result(NULL, vmaf_fail_null());

    const VmafModelCollection *collection = *model_collection;
    for (unsigned i = 0; i < collection->n_members; i++) {
        const int err = overload(collection->members[i], feature_name, opts_dict);
        if (err)
            return vmaf_log_result(NULL, err);
    }
    return vmaf_model_feature_overload(model, feature_name, opts_dict);
}

void vmaf_model_destroy(VmafModel *model)
{
    if (!model)
        return;
    for (unsigned i = 0; i < model->n_features; i++) {
        free(model->features[i].name);
        vmaf_feature_dictionary_free(&model->features[i].options);
    }
    if (model->predictor)
        vmaf_svm_clear(&model->predictor->svm);
    free(model->predictor);
    free(model->features);
    free(model->name);
    free(model);
}

void vmaf_model_collection_destroy(VmafModelCollection *model_collection)
{
    if (!model_collection)
        return;
    for (unsigned i = 0; i < model_collection->n_members; i++)
        vmaf_model_destroy(model_collection->members[i]);
    free(model_collection->members);
    free(model_collection->name);
    free(model_collection);
}
