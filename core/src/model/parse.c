#include "model/parse.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/dictionary.h"
#include "base/log.h"
#include "model/json.h"
#include "model/predictor.h"

static int invalid(const char *name, const char *expectation)
{
    return vmaf_fail(-EINVAL, "\"%s\" must be %s", name, expectation);
}

/* Adds the enclosing member to the message of a failure. */
static int within(const char *name, int err)
{
    return err ? vmaf_fail(err, "in \"%s\": %s", name, vmaf_last_error()) : 0;
}

/* A member that is null counts as absent. */
static json_t *member(const json_t *object, const char *name)
{
    json_t *value = json_object_get(object, name);
    return json_is_null(value) ? NULL : value;
}

static bool string_is(const json_t *value, const char *text)
{
    return json_is_string(value) && !strcmp(json_string_value(value), text);
}

/* Leaves *number alone when the member is absent. */
static int read_number(const json_t *object, const char *name, double *number)
{
    const json_t *value = member(object, name);
    if (!value)
        return 0;
    *number = json_number_value(value);
    return json_is_number(value) ? 0 : invalid(name, "a number");
}

/* Model files write these as booleans or as strings. */
static int read_switch(const json_t *object, const char *name, bool *on)
{
    const json_t *value = member(object, name);
    *on = json_is_true(value) || string_is(value, "true");
    return !value || json_is_boolean(value) || json_is_string(value)
               ? 0
               : invalid(name, "true or false");
}

static bool read_pair(const json_t *pair, double *first, double *second)
{
    return !json_unpack((json_t *)pair, "[FF!]", first, second);
}

static int read_type(const json_t *dict, VmafModelType *type)
{
    static const char *const names[] = {
        [VMAF_MODEL_PLAIN] = "LIBSVMNUSVR",
        [VMAF_MODEL_BOOTSTRAP] = "BOOTSTRAP_LIBSVMNUSVR",
        [VMAF_MODEL_RESIDUE_BOOTSTRAP] = "RESIDUEBOOTSTRAP_LIBSVMNUSVR",
    };
    for (unsigned i = 0; i < VMAF_COUNT(names); i++) {
        if (string_is(member(dict, "model_type"), names[i])) {
            *type = (VmafModelType)i;
            return 0;
        }
    }
    return invalid("model_type",
                   "LIBSVMNUSVR, BOOTSTRAP_LIBSVMNUSVR or RESIDUEBOOTSTRAP_LIBSVMNUSVR");
}

static int read_feature_names(const json_t *dict, VmafModel *model)
{
    const json_t *names = member(dict, "feature_names");
    const size_t count = json_array_size(names);
    if (count < 1 || count > VMAF_MODEL_MAX_FEATURES)
        return vmaf_fail(-EINVAL, "\"feature_names\" must be an array of 1 to %d names",
                         VMAF_MODEL_MAX_FEATURES);

    model->features = calloc(count, sizeof(*model->features));
    if (!model->features)
        return vmaf_fail_memory();
    model->n_features = (unsigned)count;

    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name)
            return invalid("feature_names", "an array of strings");
        model->features[i].name = strdup(name);
        if (!model->features[i].name)
            return vmaf_fail_memory();
    }
    return 0;
}

static int set_option(VmafFeatureDictionary **options, const char *key, const json_t *value)
{
    if (json_is_number(value))
        return vmaf_dictionary_set_number(options, key, json_number_value(value));
    if (json_is_boolean(value))
        return vmaf_dictionary_set_text(options, key, json_is_true(value) ? "true" : "false");
    if (json_is_string(value))
        return vmaf_dictionary_set_text(options, key, json_string_value(value));
    return invalid(key, "a number, a boolean or a string");
}

static int read_feature_options(const json_t *dict, VmafModel *model)
{
    const char *name = "feature_opts_dicts";
    const json_t *list = member(dict, name);
    if (list && (!json_is_array(list) || json_array_size(list) > model->n_features))
        return invalid(name, "an array of at most one object per feature");

    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *options = json_array_get(list, i), *value;
        if (!json_is_object(options))
            return invalid(name, "an array of objects");

        const char *key;
        json_object_foreach(options, key, value)
        {
            const int err = set_option(&model->features[i].options, key, value);
            if (err)
                return within(name, err);
        }
    }
    return 0;
}

static int read_rescaling(const json_t *dict, unsigned n_features, VmafPredictor *predictor)
{
    const json_t *type = member(dict, "norm_type");
    const bool linear = string_is(type, "linear_rescale");
    if (!linear && !string_is(type, "none"))
        return invalid("norm_type", "linear_rescale or none");

    for (unsigned i = 0; i <= n_features; i++) {
        VmafRescale *line = i ? &predictor->features[i - 1] : &predictor->score;
        *line = (VmafRescale){.slope = 1};
        if (!linear)
            continue;

        const json_t *slope = json_array_get(member(dict, "slopes"), i);
        const json_t *intercept = json_array_get(member(dict, "intercepts"), i);
        if (!json_is_number(slope) || !json_is_number(intercept))
            return vmaf_fail(-EINVAL, "\"%s\" must be %u numbers: the score's, then each feature's",
                             json_is_number(slope) ? "intercepts" : "slopes", n_features + 1);
        *line = (VmafRescale){json_number_value(slope), json_number_value(intercept)};
    }
    if (predictor->score.slope == 0)
        return vmaf_fail(-EINVAL, "the first of \"slopes\" must not be 0");
    return 0;
}

static int find_only_feature(const VmafModel *model, const char *part, unsigned *position)
{
    unsigned matches = 0;
    for (unsigned i = 0; i < model->n_features; i++) {
        if (strstr(model->features[i].name, part)) {
            *position = i;
            matches++;
        }
    }
    if (matches != 1)
        return vmaf_fail(-EINVAL, "\"chroma_correction_parameter\" needs one %s feature, not %u",
                         part, matches);
    return 0;
}

static int read_correction(const json_t *dict, const VmafModel *model,
                           VmafChromaCorrection *correction)
{
    if (read_number(dict, "chroma_correction_parameter", &correction->gain))
        return -EINVAL;
    if (correction->gain != 0 && (find_only_feature(model, "speed_chroma", &correction->chroma) ||
                                  find_only_feature(model, "adm3", &correction->detail)))
        return -EINVAL;
    return 0;
}

static int read_knots(const json_t *knots, VmafTransform *transform)
{
    const size_t count = json_array_size(knots);
    if (knots && (count < 2 || count > VMAF_MODEL_MAX_KNOTS))
        return vmaf_fail(-EINVAL, "\"knots\" must be an array of 2 to %d points",
                         VMAF_MODEL_MAX_KNOTS);

    for (size_t i = 0; i < count; i++) {
        VmafKnot *knot = &transform->knots[i];
        if (!read_pair(json_array_get(knots, i), &knot->x, &knot->y))
            return invalid("knots", "an array of [x, y] pairs");
        if (i && (knot->x <= knot[-1].x || knot->y < knot[-1].y))
            return invalid("knots", "in order: x must rise, and y must not fall");
    }
    transform->n_knots = (unsigned)count;
    return 0;
}

static int read_transform(const json_t *dict, uint64_t flags, VmafTransform *transform)
{
    const char *name = "score_transform";
    const json_t *object = member(dict, name);
    if (!object)
        return 0;
    if (!json_is_object(object))
        return invalid(name, "an object");

    if (read_switch(object, "enabled", &transform->enabled) ||
        read_number(object, "p0", &transform->p[0]) ||
        read_number(object, "p1", &transform->p[1]) ||
        read_number(object, "p2", &transform->p[2]) ||
        read_knots(member(object, "knots"), transform) ||
        read_switch(object, "out_lte_in", &transform->never_above_raw) ||
        read_switch(object, "out_gte_in", &transform->never_below_raw))
        return within(name, -EINVAL);

    transform->has_polynomial =
        member(object, "p0") || member(object, "p1") || member(object, "p2");
    if (flags & VMAF_MODEL_FLAG_ENABLE_TRANSFORM)
        transform->enabled = true;
    if (flags & VMAF_MODEL_FLAG_DISABLE_TRANSFORM)
        transform->enabled = false;
    return 0;
}

static int read_clip(const json_t *dict, uint64_t flags, VmafPredictor *predictor)
{
    const json_t *clip = member(dict, "score_clip");
    if (clip &&
        (!read_pair(clip, &predictor->low, &predictor->high) || predictor->low > predictor->high))
        return invalid("score_clip", "[lowest, highest]");

    if (!clip || (flags & VMAF_MODEL_FLAG_DISABLE_CLIP)) {
        predictor->low = -INFINITY;
        predictor->high = INFINITY;
    }
    return 0;
}

static int read_svm(const json_t *dict, unsigned n_features, VmafSvm *svm)
{
    const char *text = json_string_value(member(dict, "model"));
    if (!text)
        return invalid("model", "a string in libsvm's format");
    return within("model", vmaf_svm_parse(svm, text, n_features));
}

static int read_model_dict(const json_t *dict, uint64_t flags, VmafModel *model)
{
    VmafPredictor *predictor = model->predictor;
    int err = read_feature_names(dict, model);
    if (!err)
        err = read_feature_options(dict, model);
    if (err)
        return err;

    if (read_type(dict, &predictor->type) || read_rescaling(dict, model->n_features, predictor) ||
        read_correction(dict, model, &predictor->correction) ||
        read_transform(dict, flags, &predictor->transform) || read_clip(dict, flags, predictor))
        return -EINVAL;
    return read_svm(dict, model->n_features, &predictor->svm);
}

/* `number` is 0 for a single or main model, and counts bootstrap members from 1. */
static int read_model(const json_t *object, const VmafModelConfig *cfg, unsigned number,
                      VmafModel **result)
{
    static atomic_uint_fast64_t last_id;

    const json_t *dict = member(object, "model_dict");
    if (!json_is_object(dict))
        return vmaf_fail(-EINVAL, "not a valid model: the object \"model_dict\" is missing");

    VmafModel *model = *result = calloc(1, sizeof(*model));
    if (!model)
        return vmaf_fail_memory();
    model->id = atomic_fetch_add(&last_id, 1) + 1;
    model->predictor = calloc(1, sizeof(*model->predictor));
    if (!number)
        model->name = strdup(cfg->name);
    else if (asprintf(&model->name, "%s_%04u", cfg->name, number) < 0)
        model->name = NULL;
    if (!model->predictor || !model->name)
        return vmaf_fail_memory();

    return read_model_dict(dict, cfg->flags, model);
}

typedef struct MemberKey {
    char text[sizeof("4294967295")];
} MemberKey;

static MemberKey member_key(unsigned number)
{
    MemberKey key;
    snprintf(key.text, sizeof(key.text), "%u", number);
    return key;
}

static int read_member(const json_t *root, const VmafModelConfig *cfg, unsigned number,
                       VmafModelCollection *collection)
{
    const MemberKey key = member_key(number);
    VmafModel **model = &collection->members[number - 1];
    int err = read_model(member(root, key.text), cfg, number, model);
    if (!err) {
        const VmafModelType type = (*model)->predictor->type;
        if (type == VMAF_MODEL_PLAIN || type != collection->members[0]->predictor->type)
            err = invalid("model_type", "a bootstrap type, and the same in every member");
    }
    return within(key.text, err);
}

static int read_collection(const json_t *root, const VmafModelConfig *cfg,
                           VmafModelCollection **result)
{
    unsigned count = 0;
    while (member(root, member_key(count + 1).text))
        count++;
    if (!count)
        return vmaf_fail(-EINVAL, "not a valid collection: the member \"1\" is missing");

    VmafModelCollection *collection = *result = calloc(1, sizeof(*collection));
    if (!collection)
        return vmaf_fail_memory();
    collection->name = strdup(cfg->name);
    collection->members = calloc(count, sizeof(VmafModel *));
    if (!collection->name || !collection->members)
        return vmaf_fail_memory();
    collection->n_members = count;

    int err = 0;
    for (unsigned number = 1; number <= count && !err; number++)
        err = read_member(root, cfg, number, collection);
    return err;
}

int vmaf_model_parse(VmafModel **model, VmafModelCollection **collection,
                     const VmafModelConfig *cfg, const char *json, size_t size)
{
    static const char bom[3] = {'\xEF', '\xBB', '\xBF'};
    const size_t skip = size >= sizeof(bom) && !memcmp(json, bom, sizeof(bom)) ? sizeof(bom) : 0;

    json_t *root;
    int err = vmaf_json_load(&root, json + skip, size - skip);
    if (err)
        return err;

    if (member(root, "model_dict") || !member(root, "0")) {
        err = read_model(root, cfg, 0, model);
    } else {
        err = within("0", read_model(member(root, "0"), cfg, 0, model));
        if (!err)
            err = read_collection(root, cfg, collection);
    }
    json_decref(root);
    return err;
}
