/* The inside of VmafFeatureDictionary. NULL is the empty dictionary throughout. */

#ifndef VMAF_BASE_DICTIONARY_H
#define VMAF_BASE_DICTIONARY_H

#include "libvmaf/feature.h"

typedef struct VmafDictionaryEntry {
    char *key, *value;
} VmafDictionaryEntry;

struct VmafFeatureDictionary {
    VmafDictionaryEntry *entries;
    unsigned count;
};

/* Sets `key` to `value` exactly as given. */
int vmaf_dictionary_set_text(VmafFeatureDictionary **dict, const char *key, const char *value);

/* Sets `key` to a number in canonical form: rounded to float, printed with %g. */
int vmaf_dictionary_set_number(VmafFeatureDictionary **dict, const char *key, double value);

/* Copies every entry of `from` over *dict. */
int vmaf_dictionary_merge(VmafFeatureDictionary **dict, const VmafFeatureDictionary *from);

/* The value, or NULL. */
const char *vmaf_dictionary_get(const VmafFeatureDictionary *dict, const char *key);

#endif
