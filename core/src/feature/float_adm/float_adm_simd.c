#include "feature/float_adm/float_adm_dsp.h"
#include "feature/simd/simd.h"

static void down(float *const out[2], const float *const rows[ADM_TAPS], AdmSpan span)
{
    float *low = out[0], *high = out[1];
    const float *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
    for (int x = span.begin; x < span.end; x += LANES_32) {
        const vfloat u[ADM_TAPS] = {vload_f32(a + x), vload_f32(b + x), vload_f32(c + x),
                                    vload_f32(d + x)};
        vstore_f32(low + x, FLOAT_ADM_LOW(u));
        vstore_f32(high + x, FLOAT_ADM_HIGH(u));
    }
}

static void across(float *low, float *high, const float *row, AdmSpan span)
{
    for (int x = span.begin; x < span.end; x += LANES_32) {
        vfloat u[ADM_TAPS];
        for (int k = 0; k < ADM_TAPS; k += 2) {
            const float *first = &row[2 * x - 1 + k];
            const vint a = vload(first), b = vload(first + LANES_32);
            u[k] = vas_f32(veven_32(a, b));
            u[k + 1] = vas_f32(vodd_32(a, b));
        }
        vstore_f32(low + x, FLOAT_ADM_LOW(u));
        vstore_f32(high + x, FLOAT_ADM_HIGH(u));
    }
}

VMAF_INLINE vmask32 aligned(const vfloat o[ADM_BANDS], const vfloat t[ADM_BANDS])
{
    const vfloat dot = o[ADM_H] * t[ADM_H] + o[ADM_V] * t[ADM_V];
    const vfloat oo = o[ADM_H] * o[ADM_H] + o[ADM_V] * o[ADM_V],
                 tt = t[ADM_H] * t[ADM_H] + t[ADM_V] * t[ADM_V];
    return vmask_and(vge_f32(dot, vset_f32(0)),
                     vge_f32(dot * dot, FLOAT_ADM_COS2_ONE_DEGREE * oo * tt));
}

VMAF_INLINE vfloat restored(vfloat o, vfloat t, vmask32 is_aligned, float gain_limit)
{
    const vfloat zero = vset_f32(0);
    const vfloat r = vmin_f32(vmax_f32(t / (o + FLOAT_ADM_TINY), zero), vset_f32(1)) * o,
                 amplified = r * gain_limit;
    const vfloat limited =
        vselect_f32(vgt_f32(r, zero), vmin_f32(amplified, t), vmax_f32(amplified, t));
    return vselect_f32(vmask_clear(is_aligned, veq_f32(r, zero)), limited, r);
}

static void split(const FloatAdmParts *parts, float *const o_rows[ADM_BANDS],
                  float *const t_rows[ADM_BANDS], const float weights[ADM_BANDS], float gain_limit,
                  AdmSpan span)
{
    for (int x = span.begin; x < span.end; x += LANES_32) {
        vfloat o[ADM_BANDS], t[ADM_BANDS], totals[FLOAT_ADM_PARTS] = {vset_f32(0), vset_f32(0)};
        for (int b = 0; b < ADM_BANDS; b++) {
            o[b] = vload_f32(o_rows[b] + x);
            t[b] = vload_f32(t_rows[b] + x);
        }
        const vmask32 is_aligned = aligned(o, t);
        for (int b = 0; b < ADM_BANDS; b++) {
            const vfloat r = restored(o[b], t[b], is_aligned, gain_limit);
            const vfloat values[FLOAT_ADM_PARTS] = {r, t[b] - r};
            for (int p = 0; p < FLOAT_ADM_PARTS; p++) {
                const vfloat magnitude = vabs_f32(weights[b] * values[p]);
                vstore_f32(parts->rows[p][b] + x, magnitude);
                totals[p] += magnitude;
            }
        }
        for (int p = 0; p < FLOAT_ADM_PARTS; p++)
            vstore_f32(parts->rows[p][ADM_BANDS] + x, totals[p]);
    }
}

static void threshold(float *out, const float *const totals[3], AdmSpan span)
{
    const float *above = totals[0], *row = totals[1], *below = totals[2];
    for (int x = span.begin; x < span.end; x += LANES_32) {
        vfloat columns[3];
        for (int k = -1; k <= 1; k++)
            columns[k + 1] =
                (vload_f32(above + x + k) + vload_f32(row + x + k)) + vload_f32(below + x + k);
        vstore_f32(out + x, FLOAT_ADM_THRESHOLD(columns, vload_f32(row + x)));
    }
}

static void add_cubes(float *columns, const float *row, float weight, const float *thresholds,
                      AdmSpan span)
{
    for (int x = span.begin; x < span.end; x += LANES_32) {
        const vfloat left = vmax_f32(
            vabs_f32(weight * vload_f32(row + x)) - vload_f32(thresholds + x), vset_f32(0));
        vstore_f32(columns + x, vload_f32(columns + x) + left * left * left);
    }
}

const FloatAdmDsp SIMD_NAME(vmaf_float_adm_dsp) = {down, across, split, threshold, add_cubes};
