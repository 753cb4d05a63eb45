#include "feature/plane/plane_dsp.h"
#include "feature/plane/plane_math.h"
#include "picture/picture.h"

static void convert(float *out, const void *samples, int n, unsigned bpc, float offset)
{
    for (int x = 0; x < n; x++)
        out[x] = (float)vmaf_sample(samples, x, bpc) * plane_sample_unit(bpc) + offset;
}

static void subtract(float *out, const void *a, const void *b, int n, unsigned bpc)
{
    for (int x = 0; x < n; x++)
        out[x] = (float)(vmaf_sample(a, x, bpc) - vmaf_sample(b, x, bpc)) * plane_sample_unit(bpc);
}

static void filter_products(float *restrict out, const float *const *rows,
                            const float *const *factors, const PlaneTaps *taps, int n)
{
    for (int k = 0; k < taps->n; k++) {
        for (int x = 0; x < n; x++) {
            const float term = taps->at[k] * (factors ? rows[k][x] * factors[k][x] : rows[k][x]);
            out[x] = k ? out[x] + term : term;
        }
    }
}

static void filter_down(float *out, const float *const *rows, const PlaneTaps *taps, int n)
{
    filter_products(out, rows, NULL, taps, n);
}

static void filter_band(float *out, ptrdiff_t stride, const float *const *rows,
                        const float *const *factors, const PlaneTaps *taps, int n)
{
    for (int i = 0; i < PLANE_BAND; i++)
        filter_products(out + i * stride, rows + i, factors ? factors + i : NULL, taps, n);
}

static void filter_across(float *out, const float *in, const PlaneTaps *taps, int n, int step)
{
    for (int x = 0; x < n; x++, in += step) {
        float sum = taps->at[0] * in[0];
        for (int k = 1; k < taps->n; k++)
            sum += taps->at[k] * in[k];
        out[x] = sum;
    }
}

static void resample(float *out, const float *const *rows, const Resampler *resampler, int y)
{
    const ResampleAxis *across = &resampler->x, *down = &resampler->y;
    for (int x = 0; x < across->n; x++) {
        float sum = 0, weights = 0;
        for (int j = 0; j < resampler->taps; j++) {
            for (int i = 0; i < resampler->taps; i++) {
                const int at = i * across->stride + x;
                const float weight = across->weight[at] * down->weight[j * down->stride + y];
                sum += rows[j][across->index[at]] * weight;
                weights += weight;
            }
        }
        out[x] = resampler->normalise ? sum / weights : sum;
    }
}

const PlaneDsp vmaf_plane_dsp_c = {convert,     subtract,      filter_down,
                                   filter_band, filter_across, resample};
