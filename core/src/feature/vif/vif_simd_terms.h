/* The terms of vif_math.h for LANES_16 positions at once. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_TERMS_H
#define VMAF_FEATURE_VIF_VIF_SIMD_TERMS_H

#include "feature/vif/vif_dsp.h"
#include "feature/vif/vif_simd_filter.h"
#include "feature/vif/vif_simd_log.h"

/* Running totals of one band. A 32-bit lane gets at most 2^15 terms, each below 2^15. */
typedef struct Totals {
    vint n_textured, held;        /* the reference's */
    vint kept[VMAF_MAX_VARIANTS]; /* a distorted picture's */
    vint flat_variance;           /* the same, in 64-bit lanes */
} Totals;

/* vif_covariance() from a mean_pq that lacks 2^31; the product is made to lack it too. */
VMAF_INLINE vint covariance(vint mean_pq, vint mean_p, vint mean_q)
{
    const vint rounding = vset_i64(INT64_MIN + (1LL << 31));
    const vint even = vmulwide_u32(mean_p, mean_q);
    const vint odd = vmulwide_u32(vshr_u64(mean_p, 32), vshr_u64(mean_q, 32));
    return vsub_i32(mean_pq, vhigh_halves(vadd_i64(even, rounding), vadd_i64(odd, rounding)));
}

VMAF_INLINE vmask32 is_textured(vint ref_variance)
{
    return vgt_i32(ref_variance, vset_i32(VIF_NOISE - 1));
}

/* Values whose logarithms are to be summed: two vectors from each row of a tile that is not flat.
 */
typedef struct LogQueue {
    vint values[2 * VIF_BAND_ROWS + LOG_GROUP];
} LogQueue;

static __attribute__((noinline)) vint queue_total(LogQueue *queue, int count)
{
    while (count % LOG_GROUP)
        queue->values[count++] = vset_i32(VIF_NOISE);
    return log_total(queue->values, count);
}

/* Queues the row's two vectors at `out`, and returns whether any position is textured. */
VMAF_INLINE bool queue_held(Split ref_variance, vint *out, Totals *totals)
{
    const vmask32 even = is_textured(ref_variance.even);
    const vmask32 odd = is_textured(ref_variance.odd);
    const vint one = vset_i32(1);
    out[0] = vadd_i32(vset_i32(VIF_NOISE), vkeep_32(even, ref_variance.even));
    out[1] = vadd_i32(vset_i32(VIF_NOISE), vkeep_32(odd, ref_variance.odd));
    totals->n_textured =
        vadd_i32(totals->n_textured, vadd_i32(vkeep_32(even, one), vkeep_32(odd, one)));
    return vany_32(vmask_or(even, odd));
}

VMAF_INLINE vint flat_variance(vint ref_variance, vint dist_variance)
{
    return vkeep_32(vgt_i32(vset_i32(VIF_NOISE), ref_variance), vmax_i32(dist_variance, vzero()));
}

/* Two variances, each little over 2^30, fit an unsigned lane. */
VMAF_INLINE void add_flat(Split ref_variance, Split dist_variance, Totals *totals)
{
    const vint sum = vadd_i32(flat_variance(ref_variance.even, dist_variance.even),
                              flat_variance(ref_variance.odd, dist_variance.odd));
    totals->flat_variance = vaccumulate_u32(totals->flat_variance, sum);
}

/* vif_information_kept() comes in three steps: the division, the powers, and their logarithms.
 * Lanes that keep nothing get no signal, so that their two logarithms cancel. */

typedef struct RowMoments {
    const Split *ref_variance, *dist_variance, *covariance;
} RowMoments;

enum {
    QUARTERS = sizeof(Split) / sizeof(vhalf)
};

/* covariance^2 / ref_variance, the variance that the gain explains: in Q16, in the low bits. */
typedef struct Explained {
    vint quarters[QUARTERS];
} Explained;

/* The arguments of the logarithms. */
typedef struct Powers {
    LogQueue noise, with_signal[VMAF_MAX_VARIANTS];
} Powers;

VMAF_INLINE vdouble quarter(const Split *values, int i)
{
    return vload_i32_as_f64((const vhalf *)values + i);
}

VMAF_INLINE vint half(const Split *values, int i)
{
    return ((const vint *)values)[i];
}

/* The divider and the multipliers take half of the quotients each. */
VMAF_INLINE void find_explained(RowMoments m, Explained *explained)
{
    UNROLLED
    for (int i = 0; i < QUARTERS; i++) {
        const vdouble cov = quarter(m.covariance, i), variance = quarter(m.ref_variance, i);
        const vdouble gain =
            i % 2 ? vmultiply_by_inverse(cov, variance) : (vdouble)(cov / variance);
        explained->quarters[i] = vbits(vfma_f64(gain, cov, vset_f64(0x1p36)));
    }
}

VMAF_INLINE vmask32 keeps_any(RowMoments m, int i)
{
    const vint least = vmin_i32(half(m.covariance, i), half(m.dist_variance, i));
    return vmask_and(is_textured(half(m.ref_variance, i)), vgt_i32(least, vzero()));
}

/* One half of the powers, operation by operation as vif_information_kept() has them. */
static __attribute__((noinline, cold)) void find_powers_exactly(const VifState *s, RowMoments m,
                                                                int i, Powers *powers, int at)
{
    vdouble gains[2], v[2];
    for (int k = 0; k < 2; k++) {
        const vdouble cov = quarter(m.covariance, 2 * i + k);
        gains[k] = cov / (quarter(m.ref_variance, 2 * i + k) + VIF_EPSILON);
        v[k] = quarter(m.dist_variance, 2 * i + k) - gains[k] * cov;
    }
    const vint residual = vkeep_32(keeps_any(m, i), vmax_i32(vtrunc_f64(v[0], v[1]), vzero()));
    const vint noise = powers->noise.values[at] = vadd_i32(residual, vset_i32(VIF_NOISE));
    for (int limit = 0; limit < s->n_limits; limit++) {
        for (int k = 0; k < 2; k++) {
            const vdouble limited = vmin_f64(gains[k], vset_f64(s->gain_limits[limit]));
            v[k] = limited * limited * quarter(m.ref_variance, 2 * i + k);
        }
        const vint signal = vkeep_32(keeps_any(m, i), vtrunc_f64(v[0], v[1]));
        powers->with_signal[limit].values[at] = vadd_i32(noise, signal);
    }
}

/* The short cut below serves gains up to this, and so limits from this up, and a limit of 1. */
enum {
    SHORT_CUT_GAIN = 4
};

VMAF_INLINE bool takes_short_cut(const VifState *s)
{
    bool all = true;
    for (int limit = 0; limit < s->n_limits; limit++)
        all &= s->gain_limits[limit] == 1 || s->gain_limits[limit] >= SHORT_CUT_GAIN;
    return all;
}

/* Both doubles that vif_information_kept() truncates are the explained variance, less at most
 * 2 * gain^2 * VIF_EPSILON < 14 / 2^16 and give or take 2^-19. Unless that is within 16 / 2^16
 * above a whole number, its whole part therefore decides both. */
VMAF_INLINE void find_powers(const VifState *s, int n_limits, bool short_cut, RowMoments m,
                             const Explained *explained, Powers *powers, int at)
{
    UNROLLED
    for (int i = 0; i < 2; i++) {
        const vint *q16 = &explained->quarters[2 * (ptrdiff_t)i];
        const vint whole = veven_32(vshr_u64(q16[0], 16), vshr_u64(q16[1], 16));
        const vint fraction = vand(veven_32(q16[0], q16[1]), vset_i32(0xfff0));
        const vint ref_variance = half(m.ref_variance, i);
        const vmask32 keeps = keeps_any(m, i);
        const vmask32 modest = vgt_i32(ref_variance, vshr_i32(half(m.covariance, i), 2));
        if (__builtin_expect(
                !short_cut ||
                    vany_32(vmask_clear(keeps, vmask_and(modest, vgt_i32(fraction, vzero())))),
                0)) {
            find_powers_exactly(s, m, i, powers, at + i);
            continue;
        }
        const vint left =
            vmax_i32(vkeep_32(keeps, vsub_i32(half(m.dist_variance, i), whole)), vset_i32(1));
        const vint noise = powers->noise.values[at + i] = vadd_i32(left, vset_i32(VIF_NOISE - 1));
        ROLLED
        for (int limit = 0; limit < n_limits; limit++) {
            vint signal = whole;
            if (s->gain_limits[limit] == 1)
                signal = vmin_i32(whole, ref_variance);
            powers->with_signal[limit].values[at + i] = vadd_i32(noise, vkeep_32(keeps, signal));
        }
    }
}

/* Adds what the first `count` vectors of the powers keep. */
VMAF_INLINE void add_kept(int n_limits, Powers *powers, int count, Totals *totals)
{
    const vint lost = queue_total(&powers->noise, count);
    for (int i = 0; i < n_limits; i++)
        totals->kept[i] =
            vadd_i32(totals->kept[i], vsub_i32(queue_total(&powers->with_signal[i], count), lost));
}

static inline void add_totals(const VifState *s, int n_positions, const Totals *ref,
                              const Totals *dist, VifScaleSums *sums)
{
    sums->held += (int64_t)vsum_u32(ref->held);
    sums->n_flat += n_positions - (int64_t)vsum_u32(ref->n_textured);
    sums->flat_variance += (int64_t)vsum_u64(dist->flat_variance);
    for (int i = 0; i < s->n_limits; i++)
        sums->kept[i] += (int64_t)vsum_u32(dist->kept[i]);
}

#endif
