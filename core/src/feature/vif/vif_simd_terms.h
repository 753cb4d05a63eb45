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

/* The part of vif_information_kept() that the gain limit does not touch. Lanes that keep nothing
 * hold garbage, and get no signal, so that their two logarithms cancel. */
typedef struct Channel {
    vdouble gain[2], ref_variance[2];
    vint noise;
    vmask32 keeps;
} Channel;

VMAF_INLINE Channel find_channel(vint ref_variance, vint dist_variance, vint cov)
{
    const vdouble ref[2] = {vi32_lo_to_f64(ref_variance), vi32_hi_to_f64(ref_variance)};
    const vdouble dist[2] = {vi32_lo_to_f64(dist_variance), vi32_hi_to_f64(dist_variance)};
    const vdouble both[2] = {vi32_lo_to_f64(cov), vi32_hi_to_f64(cov)};
    const vdouble gain[2] = {both[0] / (ref[0] + VIF_EPSILON), both[1] / (ref[1] + VIF_EPSILON)};
    const vint residual = vtrunc_f64(dist[0] - gain[0] * both[0], dist[1] - gain[1] * both[1]);
    return (Channel){
        .gain = {gain[0], gain[1]},
        .ref_variance = {ref[0], ref[1]},
        .noise = vadd_i32(vmax_i32(residual, vzero()), vset_i32(VIF_NOISE)),
        .keeps =
            vmask_and(is_textured(ref_variance), vgt_i32(vmin_i32(cov, dist_variance), vzero())),
    };
}

VMAF_INLINE vint signal_and_noise(const Channel *c, vdouble gain_limit)
{
    const vdouble low = vmin_f64(c->gain[0], gain_limit);
    const vdouble high = vmin_f64(c->gain[1], gain_limit);
    const vint signal =
        vtrunc_f64(low * low * c->ref_variance[0], high * high * c->ref_variance[1]);
    return vadd_i32(c->noise, vkeep_32(c->keeps, signal));
}

/* The arguments of the logarithms in vif_information_kept(). */
typedef struct Powers {
    Split noise;
    Split with_signal[VMAF_MAX_VARIANTS];
} Powers;

VMAF_INLINE void find_powers(const VifState *s, const Split *ref_variance,
                             const Split *dist_variance, const Split *cov, Powers *powers)
{
    const Channel even = find_channel(ref_variance->even, dist_variance->even, cov->even);
    const Channel odd = find_channel(ref_variance->odd, dist_variance->odd, cov->odd);
    powers->noise = (Split){even.noise, odd.noise};
    ROLLED
    for (int i = 0; i < s->n_limits; i++) {
        const vdouble limit = vset_f64(s->gain_limits[i]);
        powers->with_signal[i] =
            (Split){signal_and_noise(&even, limit), signal_and_noise(&odd, limit)};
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
