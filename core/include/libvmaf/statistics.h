/* Whole columns of scores, and their statistics. An addition to the libvmaf 3 interface.
 *
 * A column has the frames from `index_low` to `index_high` inclusive that subsampling selects and
 * that have a value; 0 and UINT_MAX ask for all. Unlike the pooling calls of libvmaf.h, these pass
 * over gaps, such as frames that were only context. They wait for work already submitted. */

#ifndef LIBVMAF_STATISTICS_H
#define LIBVMAF_STATISTICS_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A copy, which may outlive its context. Only the library makes one: later releases add fields. */
typedef struct VmafScoreColumn {
    struct VmafScoreColumn *next; /* in a list from vmaf_score_columns(); otherwise NULL */
    const char *name;             /* the full name */
    const char *logged_name;      /* what logs call it */
    size_t count;                 /* at least 1 */
    const unsigned *indices;      /* ascending */
    const double *values;

    double mean, harmonic_mean; /* as in logs; the latter is that of the values plus 1, less 1 */
    double stddev;              /* of the population: the divisor is `count` */
    double min, max;
    unsigned min_index, max_index; /* the first frame that has that value */
} VmafScoreColumn;

/* The column with this full name or, failing that, logged name. A model's scores are there once
 * they have been predicted. No value in the range gives -EINVAL. *column is NULL after a failure.
 */
VMAF_API int vmaf_feature_column(VmafContext *vmaf, const char *name, VmafScoreColumn **column,
                                 unsigned index_low, unsigned index_high);

/* The same for a model, which is predicted for every frame that has all its features. For a
 * collection, take its main model's column and call vmaf_score_at_index_model_collection() for each
 * index; that adds the collection's columns to the context. */
VMAF_API int vmaf_model_column(VmafContext *vmaf, VmafModel *model, VmafScoreColumn **column,
                               unsigned index_low, unsigned index_high);

/* Every column that has a value in the range, linked by `next` in the order of the logs. It
 * predicts nothing. *first is NULL when there is none, and after a failure. The columns share
 * memory, so keep the list whole until it is freed. */
VMAF_API int vmaf_score_columns(VmafContext *vmaf, VmafScoreColumn **first, unsigned index_low,
                                unsigned index_high);

/* Sets results[i] to percentile percents[i], which is 0 to 100; 50 is the median. It interpolates
 * linearly between the two nearest ranks, as NumPy does by default. A column with a NaN gives NaN.
 * Each call sorts a copy of the values, so ask for several at once. Thread-safe. */
VMAF_API int vmaf_column_percentiles(const VmafScoreColumn *column, const double *percents,
                                     double *results, unsigned count);

/* Frees a column and those that follow it. Accepts NULL. */
VMAF_API void vmaf_column_free(VmafScoreColumn *column);

#ifdef __cplusplus
}
#endif

#endif
