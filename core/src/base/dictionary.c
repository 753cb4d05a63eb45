#include "base/dictionary.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/log.h"

static VmafDictionaryEntry *find(const VmafFeatureDictionary *dict, const char *key)
{
    for (unsigned i = 0; dict && i < dict->count; i++) {
        if (!strcmp(dict->entries[i].key, key))
            return &dict->entries[i];
    }
    return NULL;
}

/* Appends an entry without a value; NULL when memory runs out. */
static VmafDictionaryEntry *append(VmafFeatureDictionary *dict, const char *key)
{
    VmafDictionaryEntry *entries = realloc(dict->entries, (dict->count + 1) * sizeof(*entries));
    if (!entries)
        return NULL;
    dict->entries = entries;
    entries[dict->count] = (VmafDictionaryEntry){.key = strdup(key)};
    return entries[dict->count].key ? &entries[dict->count++] : NULL;
}

int vmaf_dictionary_set_text(VmafFeatureDictionary **dict, const char *key, const char *value)
{
    VmafFeatureDictionary *target = *dict ? *dict : calloc(1, sizeof(*target));
    char *copy = strdup(value);
    VmafDictionaryEntry *entry = find(target, key);
    if (!target || !copy || (!entry && !(entry = append(target, key)))) {
        free(copy);
        if (!*dict)
            vmaf_feature_dictionary_free(&target);
        return vmaf_fail_memory();
    }
    free(entry->value);
    entry->value = copy;
    *dict = target;
    return 0;
}

int vmaf_dictionary_set_number(VmafFeatureDictionary **dict, const char *key, double value)
{
    char text[32];
    const locale_t previous = vmaf_c_locale_enter();
    snprintf(text, sizeof(text), "%g", (float)value);
    vmaf_c_locale_leave(previous);
    return vmaf_dictionary_set_text(dict, key, text);
}

int vmaf_dictionary_merge(VmafFeatureDictionary **dict, const VmafFeatureDictionary *from)
{
    int err = 0;
    for (unsigned i = 0; from && i < from->count && !err; i++)
        err = vmaf_dictionary_set_text(dict, from->entries[i].key, from->entries[i].value);
    return err;
}

const char *vmaf_dictionary_get(const VmafFeatureDictionary *dict, const char *key)
{
    const VmafDictionaryEntry *entry = find(dict, key);
    return entry ? entry->value : NULL;
}

int vmaf_feature_dictionary_set(VmafFeatureDictionary **dict, const char *key, const char *val)
{
    if (!dict || !key || !val)
        return vmaf_log_result(NULL, vmaf_fail_null());

    char *end;
    const locale_t previous = vmaf_c_locale_enter();
    const float number = strtof(val, &end);
    vmaf_c_locale_leave(previous);
    const bool is_number = end != val && !*end;
    return vmaf_log_result(NULL, is_number ? vmaf_dictionary_set_number(dict, key, number)
                                           : vmaf_dictionary_set_text(dict, key, val));
}

int vmaf_feature_dictionary_free(VmafFeatureDictionary **dict)
{
    if (!dict)
        return vmaf_log_result(NULL, vmaf_fail_null());
    if (!*dict)
        return 0;
    for (unsigned i = 0; i < (*dict)->count; i++) {
        free((*dict)->entries[i].key);
        free((*dict)->entries[i].value);
    }
    free((*dict)->entries);
    free(*dict);
    *dict = NULL;
    return 0;
}
