#include "feature/float_adm/float_adm_dsp.h"

static void down(float *const out[2], const float *const rows[ADM_TAPS], AdmSpan span)
{
    for (int x = span.begin; x < span.end; x++) {
        const float u[ADM_TAPS] = {rows[0][x], rows[1][x], rows[2][x], rows[3][x]};
        out[0][x] = FLOAT_ADM_LOW(u);
        out[1][x] = FLOAT_ADM_HIGH(u);
    }
}

static void across(float *low, float *high, const float *row, AdmSpan span)
{
    for (int x = span.begin; x < span.end; x++) {
        const float *u = &row[2 * x - 1];
        low[x] = FLOAT_ADM_LOW(u);
        high[x] = FLOAT_ADM_HIGH(u);
    }
}

static void split(const FloatAdmParts *parts, float *const o[ADM_BANDS], float *const t[ADM_BANDS],
                  const float weights[ADM_BANDS], float gain_limit, AdmSpan span)
{
    for (int x = span.begin; x < span.end; x++) {
        float values[FLOAT_ADM_PARTS][ADM_BANDS + 1];
        float_adm_split((float[]){o[0][x], o[1][x], o[2][x]}, (float[]){t[0][x], t[1][x], t[2][x]},
                        weights, gain_limit, values);
        for (int p = 0; p < FLOAT_ADM_PARTS; p++) {
            for (int b = 0; b <= ADM_BANDS; b++)
                parts->rows[p][b][x] = values[p][b];
        }
    }
}

static void threshold(float *out, const float *const totals[3], AdmSpan span)
{
    for (int x = span.begin; x < span.end; x++) {
        float columns[3];
        for (int k = 0; k < 3; k++)
            columns[k] = (totals[0][x + k - 1] + totals[1][x + k - 1]) + totals[2][x + k - 1];
        out[x] = FLOAT_ADM_THRESHOLD(columns, totals[1][x]);
    }
}

static void add_cubes(float *columns, const float *row, float weight, const float *thresholds,
                      AdmSpan span)
{
    for (int x = span.begin; x < span.end; x++) {
        const float left = float_adm_unmasked(fabsf(weight * row[x]), thresholds[x]);
        columns[x] += left * left * left;
    }
}

const FloatAdmDsp vmaf_float_adm_dsp_c = {down, across, split, threshold, add_cubes};
