/* Pooling of per-frame values into one. */

#ifndef VMAF_SCORE_POOLING_H
#define VMAF_SCORE_POOLING_H

#include "libvmaf/libvmaf.h"

/* All zeros is empty. Add values in ascending order of index. */
typedef struct VmafPooling {
    uint64_t count;
    double min, max, sum, inverse_sum;
} VmafPooling;

void vmaf_pooling_add(VmafPooling *pooling, double value);

/* Needs at least one value, and a valid method. */
double vmaf_pooling_result(const VmafPooling *pooling, enum VmafPoolingMethod method);

/* These need at least one value. */
double vmaf_standard_deviation(const double *values, size_t count, double mean);

/* Ascending, with NaNs last. */
void vmaf_sort_values(double *values, size_t count);

/* `percent` is 0 to 100. */
double vmaf_percentile_of_sorted(const double *sorted, size_t count, double percent);

#endif
