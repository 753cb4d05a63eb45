#include "feature/plane/plane_math.h"
#include "feature/speed/speed_dsp.h"
#include "picture/picture.h"

static void filter_samples(float *out, const SpeedRows *rows, const PlaneTaps *taps, int n)
{
    const unsigned bpc = rows->bpc;
    for (int k = 0; k < taps->n; k++) {
        for (int x = 0; x < n; x++) {
            const int level = rows->subtract ? vmaf_sample(rows->minus[k], x, bpc) : 1 << (bpc - 1);
            const float value =
                (float)(vmaf_sample(rows->at[k], x, bpc) - level) * plane_sample_unit(bpc);
            out[x] = k ? out[x] + taps->at[k] * value : taps->at[k] * value;
        }
    }
}

static void covariance(const float *residual, int w, int h, SpeedMatrix *out)
{
    const int across = w - SPEED_SIDE + 1, n = across * (h - SPEED_SIDE + 1);
    float means[SPEED_AREA] = {0};
    for (int p = 0; p < n; p++) {
        const float *patch = residual + p / across * w + p % across;
        for (int a = 0; a < SPEED_AREA; a++)
            means[a] += patch[a / SPEED_SIDE * w + a % SPEED_SIDE];
    }
    for (int a = 0; a < SPEED_AREA; a++)
        means[a] /= (float)n;

    double sums[SPEED_AREA][SPEED_AREA] = {{0}};
    for (int p = 0; p < n; p++) {
        const float *patch = residual + p / across * w + p % across;
        double centred[SPEED_AREA];
        for (int a = 0; a < SPEED_AREA; a++) {
            centred[a] = (double)patch[a / SPEED_SIDE * w + a % SPEED_SIDE] - means[a];
            for (int b = 0; b <= a; b++)
                sums[a][b] += centred[a] * centred[b];
        }
    }
    *out = (SpeedMatrix){0};
    for (int a = 0; a < SPEED_AREA; a++) {
        for (int b = 0; b <= a; b++)
            out->at[a][b] = out->at[b][a] = (float)(sums[a][b] / n);
    }
}

static void multiply(const SpeedMatrix *a, SpeedMatrix *b, int first)
{
    const SpeedMatrix before = *b;
    for (int i = first; i < SPEED_AREA; i++) {
        for (int j = 0; j < SPEED_COLUMNS; j++) {
            float sum = 0;
            for (int k = first; k < SPEED_AREA; k++)
                sum += a->at[i][k] * before.at[k][j];
            b->at[i][j] = sum;
        }
    }
}

static void entropies(float *out, const float *scales, const float *eigenvalues, float noise)
{
    for (int k = 0; k < SPEED_AREA; k++) {
        for (int j = 0; j < SPEED_COLUMNS; j++)
            out[j] = (float)((k ? out[j] : 0) + speed_entropy(eigenvalues[k] * scales[j] + noise));
    }
}

const SpeedDsp vmaf_speed_dsp_c = {filter_samples, covariance, multiply, entropies};
