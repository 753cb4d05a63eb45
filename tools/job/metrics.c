#include "job/metrics.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "job/backend.h"
#include "job/nearest.h"
#include "libvmaf/catalog.h"
#include "libvmaf/log.h"
#include "libvmaf/statistics.h"

static const VmafRecipeEntry official_default = {.version = "vmaf_v0.6.1", .name = "vmaf"};
static const VmafRecipeEntry stand_in = {.version = "vmaf_approx", .name = "vmaf_approx"};

/* Ends the error line with the likely name, if there is one. */
static int fail_unknown(const VmafNearest *nearest, VmafMessages *messages)
{
    const char *likely = vmaf_nearest_likely(nearest);
    if (likely)
        return vmaf_messages_fail(messages, -EINVAL, "%s; did you mean \"%s\"?", messages->error,
                                  likely);
    return vmaf_messages_fail(messages, -EINVAL, "%s; see vmaf --list-features", messages->error);
}

/* Only the first `length` bytes of the name have to match. */
static int check_extractor(const char *name, size_t length, VmafMessages *messages)
{
    VmafNearest nearest = {name, length};
    VmafExtractorInfo info;
    for (unsigned i = 0; !vmaf_extractor_info(i, &info); i++) {
        if (strlen(info.name) == length && !strncmp(name, info.name, length))
            return 0;
        vmaf_nearest_offer(&nearest, info.name);
    }
    vmaf_messages_set_error(messages, "there is no extractor \"%s\"", name);
    return fail_unknown(&nearest, messages);
}

static int check_key(const VmafRecipeOption *option, VmafMessages *messages)
{
    VmafNearest nearest = {option->key, strlen(option->key)};
    const char *aliased = NULL;
    VmafOptionInfo info;
    for (unsigned i = 0; !vmaf_extractor_option_info(option->extractor, i, &info); i++) {
        if (!strcmp(option->key, info.name))
            return 0;
        if (info.alias && !strcmp(option->key, info.alias))
            aliased = info.name;
        vmaf_nearest_offer(&nearest, info.name);
    }
    if (aliased)
        return vmaf_messages_fail(messages, -EINVAL,
                                  "\"%s\" is only a short form in score names; the key is \"%s\"",
                                  option->key, aliased);
    vmaf_messages_set_error(messages, "%s has no option \"%s\"", option->extractor, option->key);
    return fail_unknown(&nearest, messages);
}

static int set_option(VmafFeatureDictionary **dict, const VmafRecipeOption *option,
                      VmafMessages *messages)
{
    int err = check_key(option, messages);
    if (!err)
        err = vmaf_messages_relay(messages,
                                  vmaf_feature_dictionary_set(dict, option->key, option->value));
    return err;
}

static int overload(VmafJobModel *loaded, const VmafRecipeOption *option, VmafMessages *messages)
{
    VmafFeatureDictionary *dict = NULL;
    int err = check_extractor(option->extractor, strlen(option->extractor), messages);
    if (!err)
        err = set_option(&dict, option, messages);
    if (!err)
        err = vmaf_messages_relay(
            messages, loaded->collection
                          ? vmaf_model_collection_feature_overload(
                                loaded->model, &loaded->collection, option->extractor, dict)
                          : vmaf_model_feature_overload(loaded->model, option->extractor, dict));
    if (err)
        vmaf_feature_dictionary_free(&dict);
    return err;
}

/* The encode's size, enlarged to the least that CAMBI takes; zeros if CAMBI has no use for it. */
static VmafPictureFormat size_for_cambi(const VmafMetrics *metrics, const VmafMessages *messages)
{
    enum {
        MIN_WIDTH = 180,
        MIN_HEIGHT = 150,
        MIN_LONGER_SIDE = 216,
        MAX_SIDE = 7680,
    };
    const double w = metrics->coded.w, h = metrics->coded.h;
    const double scale =
        fmax(fmax(1, MIN_LONGER_SIDE / fmax(w, h)), fmax(MIN_WIDTH / w, MIN_HEIGHT / h));
    const VmafPictureFormat size = {.w = lround(w * scale), .h = lround(h * scale)};
    const VmafPictureFormat *scored = &metrics->scored;
    if (size.w > MIN(scored->w, MAX_SIDE) || size.h > MIN(scored->h, MAX_SIDE) ||
        (size.w == scored->w && size.h == scored->h))
        return (VmafPictureFormat){0};
    if (scale > 1)
        vmaf_messages_warn(messages,
                           "an encode of %ux%u is too small for CAMBI, which is told %ux%u instead",
                           metrics->coded.w, metrics->coded.h, size.w, size.h);
    return size;
}

static int tell_cambi(VmafJobModel *loaded, const char *key, unsigned number,
                      VmafMessages *messages)
{
    char value[16];
    snprintf(value, sizeof(value), "%u", number);
    return number ? overload(loaded, &(VmafRecipeOption){"cambi", key, value}, messages) : 0;
}

/* Banding is judged at the size and depth at which it was made. The recipe's own options win. */
static int describe_encode(const VmafMetrics *metrics, VmafJobModel *loaded, VmafMessages *messages)
{
    if (!metrics->coded.w || !vmaf_model_uses_extractor(loaded->model, "cambi"))
        return 0;
    if (!vmaf_recipe_entry_sets(loaded->entry, "cambi", "enc_width") &&
        !vmaf_recipe_entry_sets(loaded->entry, "cambi", "enc_height"))
        loaded->cambi = size_for_cambi(metrics, messages);
    if (!vmaf_recipe_entry_sets(loaded->entry, "cambi", "enc_bitdepth") &&
        metrics->coded.bpc != metrics->scored.bpc)
        loaded->cambi.bpc = metrics->coded.bpc;
    int err = tell_cambi(loaded, "enc_width", loaded->cambi.w, messages);
    if (!err)
        err = tell_cambi(loaded, "enc_height", loaded->cambi.h, messages);
    return err ? err : tell_cambi(loaded, "enc_bitdepth", loaded->cambi.bpc, messages);
}

static int register_model(VmafMetrics *metrics, VmafContext *vmaf, const VmafRecipeEntry *entry,
                          VmafMessages *messages)
{
    VmafJobModel *loaded = &metrics->models[metrics->n_models++];
    loaded->name = entry->name;
    loaded->label = entry->version ? entry->version : entry->path;
    loaded->entry = entry;
    VmafModelConfig config = {entry->name, entry->flags};
    int err = vmaf_model_load_any(&loaded->model, &loaded->collection, &config, entry->version,
                                  entry->path);
    if (err)
        return vmaf_messages_fail(messages, err, "problem loading model: %s", vmaf_last_error());

    err = describe_encode(metrics, loaded, messages);
    for (unsigned i = 0; i < entry->n_options && !err; i++)
        err = overload(loaded, &entry->options[i], messages);
    if (!err)
        err = vmaf_messages_relay(messages, vmaf_use_features_from_model(vmaf, loaded->model));
    if (!err && loaded->collection)
        err = vmaf_messages_relay(
            messages, vmaf_use_features_from_model_collection(vmaf, loaded->collection));
    if (err)
        vmaf_messages_set_error(messages, "problem loading feature extractors from model: %s: %s",
                                loaded->label, messages->error);
    return err;
}

static int register_feature(VmafContext *vmaf, const VmafRecipeEntry *entry, VmafMessages *messages)
{
    VmafFeatureDictionary *dict = NULL;
    int err = check_extractor(entry->name, vmaf_backend_base_length(entry->name), messages);
    for (unsigned i = 0; i < entry->n_options && !err; i++)
        err = set_option(&dict, &entry->options[i], messages);
    if (!err)
        err = vmaf_messages_relay(messages, vmaf_use_feature(vmaf, entry->name, dict));
    if (err) {
        vmaf_feature_dictionary_free(&dict);
        vmaf_messages_set_error(messages, "problem loading feature extractor: %s: %s", entry->name,
                                messages->error);
    }
    return err;
}

static const VmafRecipeEntry *default_model(const VmafMessages *messages)
{
    VmafModelInfo info;
    for (unsigned i = 0; !vmaf_model_info(i, &info); i++) {
        if (info.available && !strcmp(info.name, official_default.version))
            return &official_default;
    }
    vmaf_messages_warn(messages,
                       "%s is not installed, so the score is that of its stand-in, %s; set "
                       "VMAF_MODEL_PATH to a folder that has the real model from "
                       "github.com/Netflix/vmaf or, with the Python package, run "
                       "`python -m vmaf models --download`",
                       official_default.version, stand_in.version);
    return &stand_in;
}

int vmaf_metrics_register(VmafMetrics *metrics, VmafContext *vmaf, const VmafRecipe *recipe,
                          bool need_model, VmafMessages *messages)
{
    int err = 0;
    if (need_model && !recipe->n_models)
        err = register_model(metrics, vmaf, default_model(messages), messages);
    for (unsigned i = 0; i < recipe->n_models && !err; i++)
        err = register_model(metrics, vmaf, &recipe->models[i], messages);
    for (unsigned i = 0; i < recipe->n_features && !err; i++)
        err = register_feature(vmaf, &recipe->features[i], messages);
    return err;
}

static int predict_collection(VmafJobModel *m, VmafContext *vmaf, const VmafScoreColumn *frames)
{
    double sums[4] = {0};
    for (size_t i = 0; i < frames->count; i++) {
        VmafModelCollectionScore score;
        const int err =
            vmaf_score_at_index_model_collection(vmaf, m->collection, &score, frames->indices[i]);
        if (err)
            return err;
        sums[0] += score.bootstrap.bagging_score;
        sums[1] += score.bootstrap.stddev;
        sums[2] += score.bootstrap.ci.p95.lo;
        sums[3] += score.bootstrap.ci.p95.hi;
    }
    const double n = (double)frames->count;
    m->statistics = (VmafModelCollectionScore){
        VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP,
        {sums[0] / n, sums[1] / n, {{sums[2] / n, sums[3] / n}}},
    };
    return 0;
}

int vmaf_metrics_predict(VmafMetrics *metrics, VmafContext *vmaf, VmafMessages *messages)
{
    /* The order of these calls is the order of the log's columns. */
    VmafScoreColumn *columns[VMAF_RECIPE_MAX] = {NULL};
    int err = 0;
    for (unsigned i = 0; i < metrics->n_models && !err; i++) {
        if (!(err = vmaf_model_column(vmaf, metrics->models[i].model, &columns[i], 0, UINT_MAX)))
            metrics->models[i].mean = columns[i]->mean;
    }
    for (unsigned i = 0; i < metrics->n_models; i++) {
        if (!err && metrics->models[i].collection)
            err = predict_collection(&metrics->models[i], vmaf, columns[i]);
        vmaf_column_free(columns[i]);
    }
    if (err)
        vmaf_messages_set_error(messages, "problem generating pooled VMAF score: %s",
                                vmaf_last_error());
    return err;
}

void vmaf_metrics_clear(VmafMetrics *metrics)
{
    for (unsigned i = 0; i < metrics->n_models; i++) {
        vmaf_model_destroy(metrics->models[i].model);
        vmaf_model_collection_destroy(metrics->models[i].collection);
    }
    *metrics = (VmafMetrics){0};
}
