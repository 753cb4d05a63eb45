/* Trained models, which turn features into a score. They are independent of contexts: one may
 * serve many, from any thread, and be destroyed before or after them. Only overloading changes one.
 */

#ifndef LIBVMAF_MODEL_H
#define LIBVMAF_MODEL_H

#include <stdint.h>

#include "api.h"
#include "feature.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafModel VmafModel;
typedef struct VmafModelCollection VmafModelCollection;

enum VmafModelFlags {
    VMAF_MODEL_FLAGS_DEFAULT = 0,
    VMAF_MODEL_FLAG_DISABLE_CLIP = 1 << 0, /* let scores leave the model's range */
    VMAF_MODEL_FLAG_ENABLE_TRANSFORM = 1
                                       << 1, /* apply the model's score transform, if it has one */
    VMAF_MODEL_FLAG_DISABLE_TRANSFORM = 1 << 2, /* never apply it */
};

typedef struct VmafModelConfig {
    const char *name; /* the score's name in logs; NULL means "vmaf" */
    uint64_t flags;   /* enum VmafModelFlags */
} VmafModelConfig;

enum VmafModelCollectionScoreType {
    VMAF_MODEL_COLLECTION_SCORE_UNKNOWN,
    VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP,
};

typedef struct VmafModelCollectionScore {
    enum VmafModelCollectionScoreType type;
    struct {
        double bagging_score;
        double stddev;
        struct {
            struct {
                double lo, hi;
            } p95;
        } ci;
    } bootstrap;
} VmafModelCollectionScore;

/* Loads a single model by name, such as "vmaf_v0.6.1", or from a JSON file. `cfg` may be NULL. The
 * caller owns *model, which is NULL after a failure. An unknown name, a missing or malformed file
 * and a collection all give -EINVAL. */
VMAF_API int vmaf_model_load(VmafModel **model, VmafModelConfig *cfg, const char *version);
VMAF_API int vmaf_model_load_from_path(VmafModel **model, VmafModelConfig *cfg, const char *path);

/* Merges `opts_dict` into the options of every model feature that the extractor `feature_name`
 * supplies; with no such feature it changes nothing. Call it before registering the model, which is
 * when the values are checked. Frees `opts_dict` on success. */
VMAF_API int vmaf_model_feature_overload(VmafModel *model, const char *feature_name,
                                         VmafFeatureDictionary *opts_dict);

/* Accepts NULL. */
VMAF_API void vmaf_model_destroy(VmafModel *model);

/* Loads a bootstrap collection and its main model. The caller destroys each; both are NULL after a
 * failure. A single model gives -EINVAL. */
VMAF_API int vmaf_model_collection_load(VmafModel **model, VmafModelCollection **model_collection,
                                        VmafModelConfig *cfg, const char *version);
VMAF_API int vmaf_model_collection_load_from_path(VmafModel **model,
                                                  VmafModelCollection **model_collection,
                                                  VmafModelConfig *cfg, const char *path);

/* vmaf_model_feature_overload() for the main model and every member. */
VMAF_API int vmaf_model_collection_feature_overload(VmafModel *model,
                                                    VmafModelCollection **model_collection,
                                                    const char *feature_name,
                                                    VmafFeatureDictionary *opts_dict);

/* Accepts NULL. */
VMAF_API void vmaf_model_collection_destroy(VmafModelCollection *model_collection);

#ifdef __cplusplus
}
#endif

#endif
