/* Compares a band in strips that stay in the first-level cache. The reference's means and variances
 * are worked out once for all distorted pictures. */

#include "feature/ssim/ssim_simd.h"

enum {
    ROWS = SSIM_BAND + SSIM_HALO,
    STRIP = VMAF_MIN(240, 30 * LANES_32), /* windows */
    OVERHANG = 16,                        /* the halo, in whole vectors */
};

typedef struct Strip {
    _Alignas(VMAF_ALIGNMENT) float moments[SSIM_MOMENTS][SSIM_BAND][STRIP + OVERHANG];
    const SsimBand *band;
    int x, width;
} Strip;

VMAF_INLINE void blur_down(Strip *strip, int moment, int x, const vfloat column[ROWS])
{
#pragma GCC unroll 4
    for (int y = 0; y < SSIM_BAND; y++)
        vstore_f32(&strip->moments[moment][y][x], SSIM_BLUR(column + y, vtap));
}

/* Blurs the columns of a plane and of its square, and for a distorted one of its product with the
 * reference. */
VMAF_INLINE void blur_columns(Strip *strip, ptrdiff_t to_plane, bool distorted)
{
    const float *const *ref = strip->band->ref;
    const int left = strip->x, end = strip->width + OVERHANG;
    for (int x = 0; x < end; x += LANES_32) {
        vfloat column[ROWS], product[ROWS];
#pragma GCC unroll 16
        for (int y = 0; y < ROWS; y++)
            column[y] = vload_f32(ref[y] + to_plane + left + x);
        blur_down(strip, distorted ? SSIM_Y : SSIM_X, x, column);
        if (distorted) {
#pragma GCC unroll 16
            for (int y = 0; y < ROWS; y++)
                product[y] = column[y] * vload_f32(ref[y] + left + x);
            blur_down(strip, SSIM_XY, x, product);
        }
#pragma GCC unroll 16
        for (int y = 0; y < ROWS; y++)
            product[y] = column[y] * column[y];
        blur_down(strip, distorted ? SSIM_YY : SSIM_XX, x, product);
    }
}

VMAF_INLINE vfloat blur_across(const float *p)
{
    const vfloat v[SSIM_WINDOW] = {vload_f32(p),        vload_shifted(p, 1), vload_shifted(p, 2),
                                   vload_shifted(p, 3), vload_shifted(p, 4), vload_shifted(p, 5),
                                   vload_shifted(p, 6), vload_shifted(p, 7), vload_shifted(p, 8),
                                   vload_shifted(p, 9), vload_shifted(p, 10)};
    return SSIM_BLUR(v, vtap);
}

VMAF_INLINE vfloat variance(vfloat mean, vfloat mean_square)
{
    return vmax_f32(mean_square - mean * mean, vset_f32(0));
}

/* Leaves the reference's means in SSIM_X and its variances in SSIM_XX. */
static void prepare_reference(Strip *strip)
{
    blur_columns(strip, 0, false);
    const int width = strip->width;
    for (int y = 0; y < strip->band->n_rows; y++) {
        float *plain = strip->moments[SSIM_X][y], *squared = strip->moments[SSIM_XX][y];
        for (int x = 0; x < width; x += LANES_32) {
            const vfloat mean = blur_across(plain + x), mean_square = blur_across(squared + x);
            vstore_f32(plain + x, mean);
            vstore_f32(squared + x, variance(mean, mean_square));
        }
    }
}

/* The deficits of ssim_add_deficits(). Those that go unused are never computed. */
VMAF_INLINE void deficits_at(const Strip *strip, int y, int x, vfloat deficits[SSIM_TERMS])
{
    const vfloat mean_x = vload_f32(&strip->moments[SSIM_X][y][x]);
    const vfloat var_x = vload_f32(&strip->moments[SSIM_XX][y][x]);
    const vfloat mean_y = blur_across(&strip->moments[SSIM_Y][y][x]);
    const vfloat var_y = variance(mean_y, blur_across(&strip->moments[SSIM_YY][y][x]));
    const vfloat raw = blur_across(&strip->moments[SSIM_XY][y][x]) - mean_x * mean_y;
    const vfloat zero = vset_f32(0), two = vset_f32(2);
    const vfloat covariance = vselect_f32(vgt_f32(var_x * var_y, zero), raw, vmax_f32(raw, zero));
    const vfloat deviations = vsqrt_f32(var_x * var_y), variances = var_x + var_y;

    const vfloat l_gap = (mean_x - mean_y) * (mean_x - mean_y);
    const vfloat l_scale = vfma_f32(mean_x, mean_x, vfma_f32(mean_y, mean_y, vset_f32(SSIM_C1)));
    const vfloat cs_gap = vfnma_f32(two, covariance, variances), c_scale = variances + SSIM_C2;
    deficits[SSIM_LUMINANCE] = l_gap / l_scale;
    deficits[SSIM_CONTRAST] = vfnma_f32(two, deviations, variances) / c_scale;
    deficits[SSIM_STRUCTURE] = (deviations - covariance) / (deviations + SSIM_C3);
    deficits[SSIM_INDEX] =
        vfma_f32(l_gap, c_scale - cs_gap, cs_gap * l_scale) / (l_scale * c_scale);
}

/* Deficits lie between about 0 and 2, so the 30 that a lane meets in a row stay below 2^31. */
VMAF_INLINE void add_deficits(const Strip *strip, unsigned terms, int64_t sums[SSIM_TERMS])
{
    vint totals[SSIM_TERMS] = {vzero(), vzero(), vzero(), vzero()};
    for (int y = 0; y < strip->band->n_rows; y++) {
        vint row[SSIM_TERMS] = {vzero(), vzero(), vzero(), vzero()};
        for (int x = 0; x < strip->width; x += LANES_32) {
            const vmask32 inside = vfirst_32(strip->width - x);
            vfloat deficits[SSIM_TERMS];
            deficits_at(strip, y, x, deficits);
#pragma GCC unroll 4
            for (int t = 0; t < SSIM_TERMS; t++) {
                if (terms >> t & 1)
                    row[t] =
                        vadd_i32(row[t], vkeep_32(inside, vround_f32(deficits[t] * SSIM_UNIT)));
            }
        }
#pragma GCC unroll 4
        for (int t = 0; t < SSIM_TERMS; t++)
            totals[t] = vadd_i64(totals[t], vadd_i64(vwiden_lo_i32(row[t]), vwiden_hi_i32(row[t])));
    }
#pragma GCC unroll 4
    for (int t = 0; t < SSIM_TERMS; t++)
        sums[t] += (int64_t)vsum_u64(totals[t]);
}

static void compare_distorted(Strip *strip, ptrdiff_t to_dist, unsigned terms, int64_t *sums)
{
    enum {
        ONLY_INDEX = 1 << SSIM_INDEX,
        NO_LUMINANCE = 1 << SSIM_CONTRAST | 1 << SSIM_STRUCTURE,
    };
    blur_columns(strip, to_dist, true);
    if (terms == ONLY_INDEX)
        add_deficits(strip, ONLY_INDEX, sums);
    else if (terms == NO_LUMINANCE)
        add_deficits(strip, NO_LUMINANCE, sums);
    else
        add_deficits(strip, terms, sums);
}

void SIMD_NAME(vmaf_ssim_compare)(const SsimState *s, const SsimBand *band, SsimSums *sums)
{
    const SsimLevel *level = &s->levels[band->level];
    Strip strip;
    strip.band = band;
    for (strip.x = 0; strip.x < level->w - SSIM_HALO; strip.x += STRIP) {
        strip.width = VMAF_MIN(STRIP, level->w - SSIM_HALO - strip.x);
        prepare_reference(&strip);
        for (unsigned d = 0; d < s->n_dist; d++)
            compare_distorted(&strip, (d + 1) * band->picture_step, level->terms,
                              sums[d].deficits[band->level]);
    }
}
