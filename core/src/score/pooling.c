#include "score/pooling.h"

#include <math.h>
#include <stdlib.h>

void vmaf_pooling_add(VmafPooling *pooling, double value)
{
    if (!pooling->count || value < pooling->min)
        pooling->min = value;
    if (!pooling->count || value > pooling->max)
        pooling->max = value;
    pooling->sum += value;
    pooling->inverse_sum += 1 / (value + 1); /* shifted, so that a score of 0 does not dominate */
    pooling->count++;
}

double vmaf_pooling_result(const VmafPooling *pooling, enum VmafPoolingMethod method)
{
    switch (method) {
    case VMAF_POOL_METHOD_MIN:
        return pooling->min;
    case VMAF_POOL_METHOD_MAX:
        return pooling->max;
    case VMAF_POOL_METHOD_HARMONIC_MEAN:
        return (double)pooling->count / pooling->inverse_sum - 1;
    default:
        return pooling->sum / (double)pooling->count;
    }
}

double vmaf_standard_deviation(const double *values, size_t count, double mean)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return sqrt(squares / (double)count);
}

static int compare_values(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return isunordered(a, b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
}

void vmaf_sort_values(double *values, size_t count)
{
    qsort(values, count, sizeof(*values), compare_values);
}

double vmaf_percentile_of_sorted(const double *sorted, size_t count, double percent)
{
    if (isnan(sorted[count - 1]))
        return NAN;
    const double rank = percent * (double)(count - 1) / 100, fraction = rank - floor(rank);
    const double *below = sorted + (size_t)rank;
    if (fraction == 0 || isinf(below[0]))
        return below[0];
    return below[0] + fraction * (below[1] - below[0]);
}
