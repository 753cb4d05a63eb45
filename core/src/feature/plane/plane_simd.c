#include "feature/plane/plane_dsp.h"
#include "feature/plane/plane_vector.h"

enum {
    /* Output rows that share each load. Their sums and their inputs take half the registers. */
    ROWS = VEC_REGISTERS / 4,
    LONG_FILTER = 9, /* taps from which it pays to split a row */
    RUN = 512,       /* columns that are split at a time */
};

/* Needs n >= LANES_32: the last vector overlaps the one before it. */
VMAF_INLINE void convert_row(float *out, const void *a, const void *b, int n, float unit,
                             float offset, bool wide, bool difference)
{
    for (int next = 0; next < n; next += LANES_32) {
        const int x = VMAF_MIN(next, n - LANES_32);
        vint samples = vload_samples_32(a, x, wide);
        if (difference)
            samples = vsub_i32(samples, vload_samples_32(b, x, wide));
        vstore_f32(out + x, vfma_f32(vi32_to_f32(samples), vset_f32(unit), vset_f32(offset)));
    }
}

static void convert(float *out, const void *samples, int n, unsigned bpc, float offset)
{
    if (n < LANES_32)
        vmaf_plane_dsp_c.convert(out, samples, n, bpc, offset);
    else if (bpc > 8)
        convert_row(out, samples, NULL, n, plane_sample_unit(bpc), offset, true, false);
    else
        convert_row(out, samples, NULL, n, 1, offset, false, false);
}

static void subtract(float *out, const void *a, const void *b, int n, unsigned bpc)
{
    if (n < LANES_32)
        vmaf_plane_dsp_c.subtract(out, a, b, n, bpc);
    else if (bpc > 8)
        convert_row(out, a, b, n, plane_sample_unit(bpc), 0, true, true);
    else
        convert_row(out, a, b, n, 1, 0, false, true);
}

/* Tap k reads rows[k] if the filter goes `down`, and otherwise in + k. */
VMAF_INLINE void filter_row(float *out, const float *const *rows, const float *in,
                            const PlaneTaps *taps, int n, bool down)
{
    for (int x = 0; x < n; x += GROUP_LANES) {
        vfloat sum[GROUP];
        for (int i = 0; i < GROUP; i++)
            sum[i] = taps->at[0] * vload_f32((down ? rows[0] : in) + x + i * LANES_32);
        for (int k = 1; k < taps->n; k++) {
            const float *from = (down ? rows[k] : in + k) + x;
            for (int i = 0; i < GROUP; i++)
                sum[i] += taps->at[k] * vload_f32(from + i * LANES_32);
        }
        for (int i = 0; i < GROUP; i++)
            vstore_f32(out + x + i * LANES_32, sum[i]);
    }
}

static void filter_down(float *out, const float *const *rows, const PlaneTaps *taps, int n)
{
    filter_row(out, rows, NULL, taps, n, true);
}

/* A run of a row, with its even and odd columns apart. */
typedef struct Phases {
    _Alignas(VMAF_ALIGNMENT) float even[(RUN + PLANE_MAX_TAPS - 1) / 2],
        odd[(RUN + PLANE_MAX_TAPS - 1) / 2];
} Phases;

/* Makes the outputs at GROUP_LANES columns from 2 * x, or with a step of 2 at the even ones. */
VMAF_INLINE void filter_phases(float *out, const Phases *in, int x, const PlaneTaps *taps, int step)
{
    vfloat at_even[GROUP / 2], at_odd[GROUP / 2], odd[GROUP / 2];
    for (int i = 0; i < GROUP / 2; i++) {
        odd[i] = vload_f32(in->odd + x + i * LANES_32);
        at_even[i] = taps->at[0] * vload_f32(in->even + x + i * LANES_32);
        at_odd[i] = taps->at[0] * odd[i];
    }
    for (ptrdiff_t k = 1; k <= taps->n / 2; k++) {
        const float first = taps->at[2 * k - 1], second = taps->at[2 * k];
        for (int i = 0; i < GROUP / 2; i++) {
            const vfloat even = vload_once_f32(in->even + x + i * LANES_32 + k);
            at_even[i] = at_even[i] + first * odd[i] + second * even;
            odd[i] = vload_once_f32(in->odd + x + i * LANES_32 + k);
            at_odd[i] = at_odd[i] + first * even + second * odd[i];
        }
    }
    for (int i = 0; i < GROUP / 2; i++) {
        if (step == 2)
            vstore_f32(out + x + i * LANES_32, at_even[i]);
        else
            vstore_interleaved_f32(out + 2 * (x + i * LANES_32), at_even[i], at_odd[i]);
    }
}

/* Unaligned loads limit a long filter. With the columns apart, each load serves two outputs. */
VMAF_INLINE void filter_split(float *out, const float *in, const PlaneTaps *taps, int n, int step)
{
    for (int start = 0; start < n * step; start += RUN) {
        const int run = VMAF_MIN(n * step - start, RUN);
        Phases phases;
        for (int x = 0; 2 * x < run + taps->n - 1; x += LANES_32) {
            const vint low = vload(in + start + 2 * x), high = vload(in + start + 2 * x + LANES_32);
            vstore(phases.even + x, veven_32(low, high));
            vstore(phases.odd + x, vodd_32(low, high));
        }
        for (int x = 0; 2 * x < run; x += GROUP_LANES / 2)
            filter_phases(out + start / step, &phases, x, taps, step);
    }
}

static void filter_across(float *out, const float *in, const PlaneTaps *taps, int n, int step)
{
    if (step == 2)
        filter_split(out, in, taps, n, 2);
    else if (step != 1)
        vmaf_plane_dsp_c.filter_across(out, in, taps, n, step);
    else if (taps->n >= LONG_FILTER)
        filter_split(out, in, taps, n, 1);
    else
        filter_row(out, NULL, in, taps, n, false);
}

VMAF_INLINE vfloat load_product(const float *const *rows, const float *const *factors, int k, int x,
                                bool multiply)
{
    vfloat value = vload_f32(rows[k] + x);
    if (multiply)
        value *= vload_f32(factors[k] + x);
    return value;
}

/* A window of ROWS inputs slides down each column, one row for each tap. */
VMAF_INLINE void filter_rows(float *out, ptrdiff_t stride, const float *const *rows,
                             const float *const *factors, const PlaneTaps *taps, int n,
                             bool multiply)
{
    for (int x = 0; x < n; x += LANES_32) {
        vfloat window[ROWS], sum[ROWS];
        for (int i = 0; i < ROWS; i++) {
            window[i] = load_product(rows, factors, i, x, multiply);
            sum[i] = taps->at[0] * window[i];
        }
#pragma GCC unroll 16
        for (int k = 1; k < taps->n; k++) {
            for (int i = 0; i < ROWS; i++) {
                window[i] = i + 1 < ROWS ? window[(i + 1) % ROWS]
                                         : load_product(rows, factors, k + i, x, multiply);
                sum[i] += taps->at[k] * window[i];
            }
        }
        for (int i = 0; i < ROWS; i++)
            vstore_f32(out + i * stride + x, sum[i]);
    }
}

static void filter_band(float *out, ptrdiff_t stride, const float *const *rows,
                        const float *const *factors, const PlaneTaps *taps, int n)
{
    for (int i = 0; i < PLANE_BAND; i += ROWS) {
        if (factors)
            filter_rows(out + i * stride, stride, rows + i, factors + i, taps, n, true);
        else
            filter_rows(out + i * stride, stride, rows + i, NULL, taps, n, false);
    }
}

/* Gathers are slow. Away from the borders, and down to half size, what a tap reads for one vector
 * lies within two vectors from its first index, and a permutation picks it. */
VMAF_INLINE void resample_row(float *out, const float *const *rows, const Resampler *resampler,
                              int y, int taps)
{
    const ResampleAxis across = resampler->x, down = resampler->y;
    for (int x = 0; x < across.n; x += LANES_32) {
        const int32_t *index = across.index + x;
        vint offset[RESAMPLE_MAX_TAPS], any = vzero();
        for (int i = 0; i < taps; i++) {
            offset[i] =
                vsub_i32(vload(index + i * across.stride), vset_i32(index[i * across.stride]));
            any = vor(any, offset[i]);
        }
        const bool far = vany_32(vgt_i32(vshr_u32(any, 1), vset_i32(LANES_32 - 1)));

        vfloat sum = vset_f32(0), weights = sum;
        for (int j = 0; j < taps; j++) {
            for (int i = 0; i < taps; i++) {
                const float *first = rows[j] + index[i * across.stride];
                const vfloat weight = vload_f32(across.weight + i * across.stride + x) *
                                      down.weight[j * down.stride + y];
                sum += (far ? vas_f32(vgather_32(first, offset[i])) : vpick_f32(first, offset[i])) *
                       weight;
                weights += weight;
            }
        }
        if (resampler->normalise)
            sum /= weights;
        vstore_f32(out + x, sum);
    }
}

static void resample(float *out, const float *const *rows, const Resampler *resampler, int y)
{
    if (resampler->taps == 2)
        resample_row(out, rows, resampler, y, 2);
    else
        resample_row(out, rows, resampler, y, resampler->taps);
}

const PlaneDsp SIMD_NAME(vmaf_plane_dsp) = {convert,     subtract,      filter_down,
                                            filter_band, filter_across, resample};
