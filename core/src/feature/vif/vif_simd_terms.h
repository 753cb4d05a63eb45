/* The terms of vif_math.h for LANES_16 positions at once. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_TERMS_H
#define VMAF_FEATURE_VIF_VIF_SIMD_TERMS_H

#include "feature/vif/vif.h"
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

/* Returns whether any position is textured. */
VMAF_INLINE bool add_held(Split ref_variance, Totals *totals)
{
    const vmask32 even = is_textured(ref_variance.even);
    const vmask32 odd = is_textured(ref_variance.odd);
    if (!vany_32(vmask_or(even, odd)))
        return false;
    const vint one = vset_i32(1);
    const vint noise = vset_i32(VIF_NOISE);
    const vint held = log_sum(vadd_i32(noise, vkeep_32(even, ref_variance.even)),
                              vadd_i32(noise, vkeep_32(odd, ref_variance.odd)));
    totals->held = vadd_i32(totals->held, held);
    totals->n_textured =
        vadd_i32(totals->n_textured, vadd_i32(vkeep_32(even, one), vkeep_32(odd, one)));
    return true;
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

/* vif_information_kept() comes in three steps, each a long chain of dependent instructions, for the
 * caller to spread out. Lanes that keep nothing hold garbage and get no signal, so that their two
 * logarithms cancel. */

typedef struct RowMoments {
    const Split *ref_variance, *dist_variance, *covariance;
} RowMoments;

enum {
    QUARTERS = sizeof(Split) / sizeof(vhalf)
};

typedef struct Gains {
    vdouble quarters[QUARTERS];
} Gains;

/* The arguments of the logarithms. */
typedef struct Powers {
    Split noise;
    Split with_signal[VMAF_MAX_VARIANTS];
} Powers;

VMAF_INLINE vdouble quarter(const Split *values, int i)
{
    return vload_i32_as_f64((const vhalf *)values + i);
}

VMAF_INLINE Split truncate_quarters(const vdouble *v)
{
    return (Split){vtrunc_f64(v[0], v[1]), vtrunc_f64(v[2], v[3])};
}

VMAF_INLINE void find_gains(RowMoments m, Gains *gains)
{
    UNROLLED
    for (int i = 0; i < QUARTERS; i++)
        gains->quarters[i] = quarter(m.covariance, i) / (quarter(m.ref_variance, i) + VIF_EPSILON);
}

VMAF_INLINE vmask32 keeps_any(vint ref_variance, vint dist_variance, vint cov)
{
    return vmask_and(is_textured(ref_variance), vgt_i32(vmin_i32(cov, dist_variance), vzero()));
}

VMAF_INLINE void find_powers(const VifState *s, RowMoments m, const Gains *gains, Powers *powers)
{
    vdouble v[QUARTERS];
    UNROLLED
    for (int i = 0; i < QUARTERS; i++)
        v[i] = quarter(m.dist_variance, i) - gains->quarters[i] * quarter(m.covariance, i);
    const Split residual = truncate_quarters(v);
    const Split noise = {vadd_i32(vmax_i32(residual.even, vzero()), vset_i32(VIF_NOISE)),
                         vadd_i32(vmax_i32(residual.odd, vzero()), vset_i32(VIF_NOISE))};
    const vmask32 even = keeps_any(m.ref_variance->even, m.dist_variance->even, m.covariance->even);
    const vmask32 odd = keeps_any(m.ref_variance->odd, m.dist_variance->odd, m.covariance->odd);
    powers->noise = noise;
    ROLLED
    for (int k = 0; k < s->n_limits; k++) {
        UNROLLED
        for (int i = 0; i < QUARTERS; i++) {
            const vdouble limited = vmin_f64(gains->quarters[i], vset_f64(s->gain_limits[k]));
            v[i] = limited * limited * quarter(m.ref_variance, i);
        }
        const Split signal = truncate_quarters(v);
        powers->with_signal[k] = (Split){vadd_i32(noise.even, vkeep_32(even, signal.even)),
                                         vadd_i32(noise.odd, vkeep_32(odd, signal.odd))};
    }
}

VMAF_INLINE void add_kept(const VifState *s, const Powers *powers, Totals *totals)
{
    const vint lost = log_sum(powers->noise.even, powers->noise.odd);
    ROLLED
    for (int i = 0; i < s->n_limits; i++) {
        const vint all = log_sum(powers->with_signal[i].even, powers->with_signal[i].odd);
        totals->kept[i] = vadd_i32(totals->kept[i], vsub_i32(all, lost));
    }
}

#endif
