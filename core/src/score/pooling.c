#include "score/pooling.h"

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
