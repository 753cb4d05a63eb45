/* Model files, and the libsvm text within them. */

#include <string.h>
#include <unistd.h>

#include "base/dictionary.h"
#include "base/log.h"
#include "fuzz.h"
#include "libvmaf/catalog.h"
#include "libvmaf/frames.h"
#include "model/model.h"
#include "model/svm.h"

static const double features[VMAF_MODEL_MAX_FEATURES] = {0.9, 0, 4.5, -1, 1e300, 0.5};

static bool accepted(int err)
{
    fuzz_require(!err || (err == -EINVAL && *vmaf_last_error()));
    fuzz_require(!strpbrk(vmaf_last_error(), "\n\r\033"));
    return !err;
}

static void use(VmafContext *vmaf, VmafModel *model)
{
    vmaf_model_final_score(model, vmaf_model_raw_score(model, features));
    for (unsigned i = 0; i < model->n_features; i++) {
        if (vmaf_dictionary_get(model->features[i].options, "heatmaps_path")) /* it writes files */
            return;
    }
    accepted(vmaf_use_features_from_model(vmaf, model));
}

bool fuzz_model(const uint8_t *data, size_t size)
{
    VmafContext *vmaf;
    VmafModel *model;
    VmafModelCollection *collection;
    fuzz_require(!vmaf_init(&vmaf, (VmafConfiguration){0}));
    vmaf_set_error("%s", "");
    const FuzzFile file = fuzz_file(data, size, false);
    VmafModelConfig config = {.flags = size % 4};
    const bool loaded =
        accepted(vmaf_model_load_any(&model, &collection, &config, NULL, file.path));
    close(file.fd);
    fuzz_require(loaded ? model != NULL : !model && !collection);

    if (model)
        use(vmaf, model);
    if (collection) {
        double *raw = calloc(collection->n_members, sizeof(*raw));
        for (unsigned i = 0; i < collection->n_members; i++) {
            use(vmaf, collection->members[i]);
            raw[i] = vmaf_model_raw_score(collection->members[i], features);
        }
        vmaf_model_bootstrap(collection, raw);
        free(raw);
    }
    if (model)
        accepted(vmaf_prepare(vmaf, &(VmafPictureFormat){VMAF_PIX_FMT_YUV420P, 8, 224, 176}, NULL));
    vmaf_model_collection_destroy(collection);
    vmaf_model_destroy(model);
    vmaf_close(vmaf);
    return loaded;
}

bool fuzz_svm(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    VmafSvm svm;
    vmaf_set_error("%s", "");
    const bool parsed = accepted(vmaf_svm_parse(&svm, text, 6));
    if (parsed)
        vmaf_svm_predict(&svm, features);
    vmaf_svm_clear(&svm);
    free(text);
    return parsed;
}
