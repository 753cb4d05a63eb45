#include "feature/plane/resampler.h"

#include <math.h>

#include "base/log.h"

const char *const vmaf_resample_methods[] = {"nearest", "bilinear", "bicubic", "lanczos4", NULL};

static const struct {
    int taps, min_size;
} methods[] = {
    [RESAMPLE_NEAREST] = {1, 1},
    [RESAMPLE_BILINEAR] = {2, 2},
    [RESAMPLE_BICUBIC] = {4, 3},
    [RESAMPLE_LANCZOS4] = {9, 6},
};

int vmaf_resample_min_size(ResampleMethod method)
{
    return methods[method].min_size;
}

int vmaf_prescaled_size(int n, double prescale)
{
    return (int)(n * prescale + 0.5);
}

int vmaf_prescale_min_size(int least, double prescale)
{
    int n = (int)((least - 1) / prescale);
    while (vmaf_prescaled_size(n, prescale) < least)
        n++;
    return n;
}

static float cubic(float t)
{
    if (t < 1)
        return (1.25F * t - 2.25F) * t * t + 1;
    return t < 2 ? (((t - 5) * t + 8) * t - 4) * -0.75F : 0;
}

static float lanczos(double t)
{
    if (t == 0)
        return 1;
    return fabs(t) < 4 ? (float)(4 * sin(M_PI * t) * sin(M_PI * t / 4) / (M_PI * M_PI * t * t)) : 0;
}

/* Returns the weight of tap k of output i, and sets *index. */
static float tap(ResampleMethod method, int from, int to, int i, int k, int32_t *index)
{
    const float ratio = (float)from / (float)to;
    const float position = (float)((i + 0.5) * ratio - 0.5);
    const int below = (int)floorf(position);
    if (method == RESAMPLE_NEAREST) {
        *index = vmaf_mirror((int)((float)i * ratio), from);
        return 1;
    }
    if (method == RESAMPLE_BILINEAR) {
        /* Measured from the mirrored sample, so an enlargement extrapolates its first outputs. */
        const float fraction = position - (float)vmaf_mirror(below, from);
        *index = vmaf_mirror(k ? (int)ceilf(position) : below, from);
        return k ? fraction : 1 - fraction;
    }
    const int offset = k - (methods[method].taps - 1) / 2;
    const float distance = (float)offset - (position - (float)below);
    *index = vmaf_mirror(below + offset, from);
    return method == RESAMPLE_BICUBIC ? cubic(fabsf(distance)) : lanczos(distance);
}

static int init_axis(ResampleAxis *axis, ResampleMethod method, int from, int to)
{
    axis->n = to;
    axis->stride = (int)vmaf_round_up(to, VMAF_ALIGNMENT / sizeof(float));
    const int entries = methods[method].taps * axis->stride;
    axis->index = vmaf_aligned_alloc(entries * sizeof(*axis->index));
    axis->weight = vmaf_aligned_alloc(entries * sizeof(*axis->weight));
    if (!axis->index || !axis->weight)
        return vmaf_fail_memory();
    for (int at = 0; at < entries; at++) {
        const int i = VMAF_MIN(at % axis->stride, to - 1);
        axis->weight[at] = tap(method, from, to, i, at / axis->stride, &axis->index[at]);
    }
    return 0;
}

int vmaf_resampler_init(Resampler *resampler, ResampleMethod method, int from_w, int from_h,
                        int to_w, int to_h)
{
    if (to_w == from_w && to_h == from_h)
        return 0;
    resampler->taps = methods[method].taps;
    resampler->normalise = method == RESAMPLE_LANCZOS4;
    const int err = init_axis(&resampler->x, method, from_w, to_w);
    return err ? err : init_axis(&resampler->y, method, from_h, to_h);
}

void vmaf_resampler_close(Resampler *resampler)
{
    free(resampler->x.index);
    free(resampler->x.weight);
    free(resampler->y.index);
    free(resampler->y.weight);
}
