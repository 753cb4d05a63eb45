/* What this build offers: extractors, their options, and models. An addition to the libvmaf 3
 * interface. All calls are thread-safe and print nothing; the strings they return are static. A
 * position past the end of a list gives -ENOENT. */

#ifndef LIBVMAF_CATALOG_H
#define LIBVMAF_CATALOG_H

#include <stdbool.h>

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafExtractorInfo {
    const char *name;
    const char *help;
} VmafExtractorInfo;

typedef struct VmafOptionInfo {
    const char *name;  /* the key that sets it */
    const char *alias; /* its short form in score names, or NULL; not a valid key */
    const char *help;
    const char *default_value; /* NULL when it is unset by default */
    char values[128];          /* what it accepts, such as "true or false" */
} VmafOptionInfo;

typedef struct VmafModelInfo {
    const char *name;
    const char *help;
    bool collection; /* load it with vmaf_model_collection_load() */
    bool embedded;   /* part of the library */
    bool available;  /* embedded, or found in a model folder */
} VmafModelInfo;

VMAF_API int vmaf_extractor_info(unsigned position, VmafExtractorInfo *info);

/* An unknown extractor gives -EINVAL. */
VMAF_API int vmaf_extractor_option_info(const char *extractor, unsigned position,
                                        VmafOptionInfo *info);

VMAF_API int vmaf_model_info(unsigned position, VmafModelInfo *info);

/* Loads a model of either kind, reading it once, by `version` or, when that is NULL, from `path`.
 * *model_collection is NULL for a single model. Otherwise like the loaders of model.h, messages
 * included. */
VMAF_API int vmaf_model_load_any(VmafModel **model, VmafModelCollection **model_collection,
                                 VmafModelConfig *cfg, const char *version, const char *path);

/* Whether one of the model's features comes from the extractor of this name. */
VMAF_API bool vmaf_model_uses_extractor(const VmafModel *model, const char *extractor);

#ifdef __cplusplus
}
#endif

#endif
