/* Scoring: open a context, register models and features, submit pictures, flush, read scores.
 *
 * Every int function returns 0 or a negative errno; vmaf_last_error() in log.h has the cause.
 * Strings are copied. Calls on one context may come from any thread and take turns, except that
 * nothing may overlap vmaf_close(). Contexts share no state. */

#ifndef LIBVMAF_LIBVMAF_H
#define LIBVMAF_LIBVMAF_H

#include <stdint.h>
#include <stdio.h>

#include "api.h"
#include "feature.h"
#include "model.h"
#include "picture.h"

#ifdef __cplusplus
extern "C" {
#endif

enum VmafLogLevel {
    VMAF_LOG_LEVEL_NONE,
    VMAF_LOG_LEVEL_ERROR,
    VMAF_LOG_LEVEL_WARNING,
    VMAF_LOG_LEVEL_INFO,
    VMAF_LOG_LEVEL_DEBUG,
};

enum VmafOutputFormat {
    VMAF_OUTPUT_FORMAT_NONE,
    VMAF_OUTPUT_FORMAT_XML,
    VMAF_OUTPUT_FORMAT_JSON,
    VMAF_OUTPUT_FORMAT_CSV,
    VMAF_OUTPUT_FORMAT_SUB,
};

enum VmafPoolingMethod {
    VMAF_POOL_METHOD_UNKNOWN,
    VMAF_POOL_METHOD_MIN,
    VMAF_POOL_METHOD_MAX,
    VMAF_POOL_METHOD_MEAN,
    VMAF_POOL_METHOD_HARMONIC_MEAN,
    VMAF_POOL_METHOD_NB,
};

/* All zeros is a valid configuration. */
typedef struct VmafConfiguration {
    enum VmafLogLevel log_level;
    unsigned
        n_threads; /* workers, at most 1024; with 0, all work happens inside the caller's calls */
    unsigned n_subsample; /* score the indices that are multiples of this; 0 and 1 mean all */
    uint64_t cpumask; /* set bits turn off: 1 SSE2, 2 SSSE3, 4 SSE4.1, 8 AVX2, 16 AVX-512, 32 its
                         Ice Lake additions, each with all that follow it; on AArch64, 1 NEON */
    uint64_t gpumask; /* any value but 0 keeps work off the GPU */
} VmafConfiguration;

typedef struct VmafPictureConfiguration {
    struct {
        unsigned w, h;
        unsigned bpc;
        enum VmafPixelFormat pix_fmt;
    } pic_params;
    unsigned pic_cnt;
} VmafPictureConfiguration;

typedef struct VmafContext VmafContext;

/* Opens a context; *vmaf is NULL after a failure. */
VMAF_API int vmaf_init(VmafContext **vmaf, VmafConfiguration cfg);

/* Register the extractors that a model or a collection needs, before the first picture. The context
 * keeps no pointer to either. */
VMAF_API int vmaf_use_features_from_model(VmafContext *vmaf, VmafModel *model);
VMAF_API int vmaf_use_features_from_model_collection(VmafContext *vmaf,
                                                     VmafModelCollection *model_collection);

/* Registers an extractor by name, before the first picture. `opts_dict` may be NULL; it is freed on
 * success only. */
VMAF_API int vmaf_use_feature(VmafContext *vmaf, const char *feature_name,
                              VmafFeatureDictionary *opts_dict);

/* Stores a value computed elsewhere. A second value for one name and index gives -EINVAL. */
VMAF_API int vmaf_import_feature_score(VmafContext *vmaf, const char *feature_name, double value,
                                       unsigned index);

/* Submits a pair as frame `index`. On success both references pass to the library and the structs
 * are zeroed; on failure they stay the caller's. The first pair fixes size and format. Temporal
 * features follow the order of submission. Blocks while the workers are a full queue behind, and
 * returns the first error that any of them met.
 *
 * Two NULLs flush: all work is finished and the clip ends. No picture can follow. */
VMAF_API int vmaf_read_pictures(VmafContext *vmaf, VmafPicture *ref, VmafPicture *dist,
                                unsigned index);

/* Read one frame's value, waiting for work already submitted. A score that needs motion exists once
 * the next frame has been submitted, or after the flush; until then these give -EINVAL. A model's
 * score is predicted on first request and stored under the model's name. A feature is asked for by
 * its full name, such as "VMAF_integer_feature_adm2_score". */
VMAF_API int vmaf_score_at_index(VmafContext *vmaf, VmafModel *model, double *score,
                                 unsigned index);
VMAF_API int vmaf_score_at_index_model_collection(VmafContext *vmaf,
                                                  VmafModelCollection *model_collection,
                                                  VmafModelCollectionScore *score, unsigned index);
VMAF_API int vmaf_feature_score_at_index(VmafContext *vmaf, const char *feature_name, double *score,
                                         unsigned index);

/* The same, pooled over the indices from `index_low` to `index_high` inclusive that subsampling
 * selects. A missing value, or a range that selects none, gives -EINVAL. */
VMAF_API int vmaf_score_pooled(VmafContext *vmaf, VmafModel *model,
                               enum VmafPoolingMethod pool_method, double *score,
                               unsigned index_low, unsigned index_high);
VMAF_API int vmaf_score_pooled_model_collection(VmafContext *vmaf,
                                                VmafModelCollection *model_collection,
                                                enum VmafPoolingMethod pool_method,
                                                VmafModelCollectionScore *score, unsigned index_low,
                                                unsigned index_high);
VMAF_API int vmaf_feature_score_pooled(VmafContext *vmaf, const char *feature_name,
                                       enum VmafPoolingMethod pool_method, double *score,
                                       unsigned index_low, unsigned index_high);

/* Makes a pool that lends up to `pic_cnt` pictures at a time (at least a pair), allocated as they
 * are first needed. The earlier frames that temporal extractors keep do not count against it. */
VMAF_API int vmaf_preallocate_pictures(VmafContext *vmaf, VmafPictureConfiguration cfg);

/* Takes a picture from the pool, blocking while none is free. A reused one keeps its content. */
VMAF_API int vmaf_fetch_preallocated_picture(VmafContext *vmaf, VmafPicture *pic);

/* Writes every stored value as a log. It neither flushes nor predicts: ask for a model's score
 * first. A regular file is replaced whole or not at all; a device or pipe is written in place. */
VMAF_API int vmaf_write_output(VmafContext *vmaf, const char *output_path,
                               enum VmafOutputFormat fmt);

/* Stops the workers and frees the context. Needs no flush. Pictures and models stay valid. */
VMAF_API int vmaf_close(VmafContext *vmaf);

/* A static string. */
VMAF_API const char *vmaf_version(void);

#ifdef __cplusplus
}
#endif

#endif
