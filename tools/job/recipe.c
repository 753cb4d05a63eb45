#include "job/recipe.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "libvmaf/model.h"

typedef int (*Parser)(VmafRecipeEntry *entry, VmafMessages *messages);

/* Ends `text` at its first `separator` and returns what follows, or NULL if there is none. */
static char *cut(char *text, char separator)
{
    char *at = strchr(text, separator);
    if (!at)
        return NULL;
    *at = '\0';
    return at + 1;
}

/* The length of a leading "path=C:" that a slash follows, whose colon ends no item. */
static size_t drive_length(const char *item)
{
    const bool drive = !strncmp(item, "path=", 5) && isalpha((unsigned char)item[5]) &&
                       item[6] == ':' && (item[7] == '\\' || item[7] == '/');
    return drive ? 7 : 0;
}

/* C0, DEL, or C1 in UTF-8: a log that is shown on a terminal could not hold them as text. */
static bool has_control(const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < 0x20 || *c == 0x7f || (*c == 0xc2 && (c[1] & 0xe0) == 0x80))
            return true;
    }
    return false;
}

static void set_switch(VmafRecipeEntry *model, uint64_t flag, const char *key, const char *value,
                       const VmafMessages *messages)
{
    model->flags &= ~flag;
    if (!value || !strcmp(value, "true"))
        model->flags |= flag;
    else if (strcmp(value, "false") != 0)
        vmaf_messages_warn(messages, "%s=%s leaves it off; only \"true\" turns it on", key, value);
}

static int parse_model_item(VmafRecipeEntry *model, char *key, VmafMessages *messages)
{
    const char *value = cut(key, '=');
    if (!strcmp(key, "disable_clip")) {
        set_switch(model, VMAF_MODEL_FLAG_DISABLE_CLIP, key, value, messages);
    } else if (!strcmp(key, "enable_transform")) {
        set_switch(model, VMAF_MODEL_FLAG_ENABLE_TRANSFORM, key, value, messages);
    } else if (!value || !*value) {
        return vmaf_messages_fail(
            messages, -EINVAL, "\"%s\" is not KEY=VALUE, such as version=NAME or path=FILE", key);
    } else if (!strcmp(key, "version")) {
        model->version = value;
    } else if (!strcmp(key, "path")) {
        model->path = value;
    } else if (!strcmp(key, "name")) {
        model->name = value;
    } else if (strchr(key, '.')) {
        const char *option = cut(key, '.');
        model->options[model->n_options++] = (VmafRecipeOption){key, option, value};
    } else {
        return vmaf_messages_fail(messages, -EINVAL,
                                  "unknown key \"%s\"; the keys are version, path, name, "
                                  "disable_clip, enable_transform and EXTRACTOR.OPTION",
                                  key);
    }
    return 0;
}

static int parse_model(VmafRecipeEntry *model, VmafMessages *messages)
{
    model->name = "vmaf";
    for (char *item = model->text, *next; item; item = next) {
        next = cut(item + drive_length(item), ':');
        const int err = parse_model_item(model, item, messages);
        if (err)
            return err;
    }
    if (has_control(model->name))
        return vmaf_messages_fail(messages, -EINVAL, "the name has a control character");
    if (model->version)
        model->path = NULL;
    else if (!model->path)
        return vmaf_messages_fail(messages, -EINVAL, "it needs version=NAME or path=FILE");
    return 0;
}

static int parse_feature(VmafRecipeEntry *feature, VmafMessages *messages)
{
    feature->name = feature->text;
    for (char *key = cut(feature->text, '='), *next; key; key = next) {
        next = cut(key, ':');
        const char *value = cut(key, '=');
        if (!value || !*value)
            return vmaf_messages_fail(messages, -EINVAL, "\"%s\" is not OPTION=VALUE", key);
        feature->options[feature->n_options++] = (VmafRecipeOption){feature->name, key, value};
    }
    return 0;
}

static void clear_entry(VmafRecipeEntry *entry)
{
    free(entry->text);
    free(entry->options);
    *entry = (VmafRecipeEntry){0};
}

static int add_entry(VmafRecipeEntry *entries, unsigned *count, const char *kind, Parser parse,
                     const char *text, VmafMessages *messages)
{
    if (*count == VMAF_RECIPE_MAX)
        return vmaf_messages_fail(messages, -EINVAL, "the limit is %d %ss", VMAF_RECIPE_MAX, kind);
    size_t n_items = 1;
    for (const char *c = text; *c; c++)
        n_items += *c == ':';

    VmafRecipeEntry *entry = &entries[*count];
    entry->text = strdup(text);
    entry->options = calloc(n_items, sizeof(*entry->options));
    const int err = entry->text && entry->options ? parse(entry, messages)
                                                  : vmaf_messages_fail_memory(messages);
    if (err) {
        clear_entry(entry);
        return vmaf_messages_fail(messages, err, "%s \"%s\": %s", kind, text, messages->error);
    }
    ++*count;
    return 0;
}

int vmaf_recipe_add_model(VmafRecipe *recipe, const char *text, VmafMessages *messages)
{
    int err = add_entry(recipe->models, &recipe->n_models, "model", parse_model, text, messages);
    for (unsigned i = 0; !err && i + 1 < recipe->n_models; i++) {
        if (strcmp(recipe->models[i].name, recipe->models[recipe->n_models - 1].name) != 0)
            continue;
        clear_entry(&recipe->models[--recipe->n_models]);
        err = vmaf_messages_fail(messages, -EINVAL,
                                 "two models are named \"%s\"; make each unique with :name=NAME",
                                 recipe->models[i].name);
    }
    return err;
}

int vmaf_recipe_add_feature(VmafRecipe *recipe, const char *text, VmafMessages *messages)
{
    return add_entry(recipe->features, &recipe->n_features, "feature", parse_feature, text,
                     messages);
}

void vmaf_recipe_supersede_feature(VmafRecipe *recipe)
{
    VmafRecipeEntry *last = &recipe->features[recipe->n_features - 1];
    for (VmafRecipeEntry *entry = recipe->features; entry < last; entry++) {
        if (!strcmp(entry->name, last->name)) {
            clear_entry(entry);
            *entry = *last;
            *last = (VmafRecipeEntry){0};
            recipe->n_features--;
            return;
        }
    }
}

bool vmaf_recipe_entry_sets(const VmafRecipeEntry *entry, const char *extractor, const char *key)
{
    for (unsigned i = 0; i < entry->n_options; i++) {
        if (!strcmp(entry->options[i].extractor, extractor) && !strcmp(entry->options[i].key, key))
            return true;
    }
    return false;
}

void vmaf_recipe_clear(VmafRecipe *recipe)
{
    while (recipe->n_models)
        clear_entry(&recipe->models[--recipe->n_models]);
    while (recipe->n_features)
        clear_entry(&recipe->features[--recipe->n_features]);
    recipe->mixed_depths = false;
}
