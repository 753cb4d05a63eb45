/* Options for feature extractors, as pairs of strings. */

#ifndef LIBVMAF_FEATURE_H
#define LIBVMAF_FEATURE_H

#include "api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Not thread-safe. NULL is the empty dictionary. */
typedef struct VmafFeatureDictionary VmafFeatureDictionary;

/* Sets or replaces `key`, creating the dictionary when *dict is NULL. Both strings are copied. A
 * value that is wholly a number is kept to six significant digits. Returns 0, -EINVAL or -ENOMEM.
 */
VMAF_API int vmaf_feature_dictionary_set(VmafFeatureDictionary **dict, const char *key,
                                         const char *val);

/* Frees *dict, which may be NULL, and sets it to NULL. */
VMAF_API int vmaf_feature_dictionary_free(VmafFeatureDictionary **dict);

#ifdef __cplusplus
}
#endif

#endif
