/* The kernels that make the rows of the pyramid. */

#include "feature/ssim/ssim_simd.h"
#include "feature/plane/plane_vector.h"

VMAF_INLINE vint sum_column(const void *const *rows, int n_rows, int x, bool wide, int count)
{
    vint sum = vzero();
    for (int i = 0; i < n_rows; i++)
        sum = vadd_i32(sum, count == LANES_32
                                ? vload_samples_32(rows[i], x, wide)
                                : vwiden_lo_u16(vload_samples_part(rows[i], x, wide, count)));
    return sum;
}

/* The column sums under row y of level 0, with a box's width of mirrored ones at either end. */
VMAF_INLINE void sum_columns(const VmafPicture *pic, int y, int factor, bool wide, int32_t *sums)
{
    const int w = (int)pic->w[0];
    const void *rows[SSIM_MAX_FACTOR];
    for (int i = 0; i < factor; i++)
        rows[i] =
            vmaf_picture_row(pic, 0, ssim_mirror(factor * y - factor / 2 + i, (int)pic->h[0]));
    int x = 0;
    for (; x + LANES_32 <= w; x += LANES_32)
        vstore(sums + x, sum_column(rows, factor, x, wide, LANES_32));
    if (x < w)
        vstore(sums + x, sum_column(rows, factor, x, wide, w - x));
    for (int i = 0; i < factor; i++) {
        sums[-1 - i] = sums[i];
        sums[w + i] = sums[w - 1 - i];
    }
}

/* Adds up `n` runs of `length` values. Neighbours are paired off while the length is even, which
 * leaves gathers to the odd factors. */
static void sum_runs(int32_t *values, int n, int length, float gain, float *out)
{
    for (; length % 2 == 0; length /= 2) {
        for (int x = 0; x < n * length; x += 2 * LANES_32) {
            const vint a = vload(values + x), b = vload(values + x + LANES_32);
            vstore(values + x / 2, vadd_i32(veven_32(a, b), vodd_32(a, b)));
        }
    }
    int32_t lanes[LANES_32];
    for (int i = 0; i < LANES_32; i++)
        lanes[i] = i;
    for (int x = 0; x < n; x += LANES_32) {
        const vint runs = vmin_i32(vadd_i32(vload(lanes), vset_i32(x)), vset_i32(n - 1));
        vint sum = length == 1 ? vload(values + x) : vzero();
        for (int i = 0; i < length && length > 1; i++)
            sum = vadd_i32(sum, vgather_32(values + i, vmul_i32(runs, vset_i32(length))));
        vstore_f32(out + x, vi32_to_f32(sum) * gain);
    }
}

static void reduce(const SsimState *s, const VmafPicture *pic, int y, void *work, float *out)
{
    int32_t *columns = (int32_t *)work + SSIM_MAX_FACTOR;
    if (pic->bpc > 8)
        sum_columns(pic, y, s->factor, true, columns);
    else
        sum_columns(pic, y, s->factor, false, columns);
    sum_runs(columns - s->factor / 2, s->levels[0].w, s->factor, s->gain, out);
}

VMAF_INLINE vint smooth_down(const float *const rows[SSIM_LOW_PASS], int x)
{
    vfloat column[SSIM_LOW_PASS];
#pragma GCC unroll 9
    for (int i = 0; i < SSIM_LOW_PASS; i++)
        column[i] = vload_f32(rows[i] + x);
    return vbits(SSIM_SMOOTH(column, vtap));
}

/* Even and odd columns are kept apart, so that the taps of a row are whole vectors. */
static void halve(const float *const rows[SSIM_LOW_PASS], int w, void *work, float *out)
{
    float *even = (float *)work + SSIM_PADDING;
    float *odd = even + vmaf_round_up(w / 2, SSIM_PADDING) + (size_t)2 * SSIM_PADDING;
    const float *from[SSIM_LOW_PASS];
    for (int i = 0; i < SSIM_LOW_PASS; i++)
        from[i] = rows[i];
    for (int x = 0; x < w; x += 2 * LANES_32) {
        const vint a = smooth_down(from, x), b = smooth_down(from, x + LANES_32);
        vstore(even + x / 2, veven_32(a, b));
        vstore(odd + x / 2, vodd_32(a, b));
    }

    float *const phases[] = {even, odd};
    for (int i = 0; i < SSIM_LOW_PASS / 2; i++) {
        phases[(i + 1) % 2][-1 - i / 2] = phases[i % 2][i / 2];
        phases[(w + i) % 2][(w + i) / 2] = phases[(w - 1 - i) % 2][(w - 1 - i) / 2];
    }
    for (int x = 0; 2 * x < w; x += LANES_32) {
        vfloat taps[SSIM_LOW_PASS];
#pragma GCC unroll 9
        for (int i = 0; i < SSIM_LOW_PASS; i++)
            taps[i] = vload_f32(phases[i % 2] + x + i / 2 - 2);
        vstore_f32(out + x, SSIM_SMOOTH(taps, vtap));
    }
}

const SsimDsp SIMD_NAME(vmaf_ssim_dsp) = {reduce, halve, SIMD_NAME(vmaf_ssim_compare)};
