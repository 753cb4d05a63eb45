/* The terms of vif_math.h, for a few Quads of positions at once. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_TERMS_H
#define VMAF_FEATURE_VIF_VIF_SIMD_TERMS_H

#include "feature/vif/vif_dsp.h"
#include "feature/vif/vif_simd_log.h"

enum {
    QUEUE_QUADS = 4,                       /* the most that are added at once */
    EIGHTHS = sizeof(Quad) / sizeof(vhalf) /* each makes a vector of doubles */
};

/* Running totals of one band. A 32-bit lane gets at most 2^16 terms, each below 2^15. */
typedef struct Totals {
    vint n_textured, held;        /* the reference's */
    vint kept[VMAF_MAX_VARIANTS]; /* a distorted picture's */
    vint flat_variance;           /* the same, in 64-bit lanes */
} Totals;

/* Values whose logarithms are to be summed: those of each Quad that is not all flat. */
typedef struct LogQueue {
    vint values[4 * QUEUE_QUADS];
} LogQueue;

/* The arguments of the logarithms. */
typedef struct Powers {
    LogQueue noise, with_signal[VMAF_MAX_VARIANTS];
} Powers;

/* Of the reference's variances. */
typedef struct Inverses {
    vdouble at[EIGHTHS];
} Inverses;

/* Covariances and inverses are needed only for Quads that are not all flat. */
typedef struct Moments {
    const Quad *ref_variance, *dist_variance, *covariance;
    const Inverses *inverses;
} Moments;

/* `count` is a multiple of 4. */
static __attribute__((noinline)) vint queue_total(LogQueue *queue, unsigned count)
{
    if (count % LOG_GROUP) {
        for (int i = 0; i < 4; i++)
            queue->values[count++] = vset_i32(VIF_NOISE);
    }
    return log_total(queue->values, count);
}

VMAF_INLINE vmask32 is_textured(vint ref_variance)
{
    return vgt_i32(ref_variance, vset_i32(VIF_NOISE - 1));
}

VMAF_INLINE vdouble eighth(const Quad *values, int i)
{
    return vload_i32_as_f64((const vhalf *)values + i);
}

/* One division serves a whole Quad: up a binary tree go the products, and down it their inverses.
 * Each is within 7 parts in 2^53. No variance may be 0. */
VMAF_INLINE void invert(const Quad *variances, Inverses *inverses)
{
    vdouble product[2 * EIGHTHS], inverse[2 * EIGHTHS];
    UNROLLED
    for (int i = 0; i < EIGHTHS; i++)
        product[EIGHTHS + i] = eighth(variances, i);
    UNROLLED
    for (ptrdiff_t i = EIGHTHS - 1; i > 0; i--)
        product[i] = product[2 * i] * product[2 * i + 1];
    inverse[1] = vset_f64(1) / product[1];
    UNROLLED
    for (int i = 2; i < 2 * EIGHTHS; i++)
        inverse[i] = inverse[i / 2] * product[i ^ 1];
    UNROLLED
    for (int i = 0; i < EIGHTHS; i++)
        inverses->at[i] = inverse[EIGHTHS + i];
}

/* Adds what n Quads of the reference hold, and prepares the division by them: flat variances are
 * raised to the largest such. Returns a bit for each Quad that is not all flat. */
VMAF_INLINE unsigned add_held(Quad *variances, int n, Inverses *inverses, Powers *powers,
                              Totals *totals)
{
    const vint noise = vset_i32(VIF_NOISE);
    vint n_textured = totals->n_textured;
    unsigned textured = 0;
    unsigned count = 0;
    ROLLED
    for (int k = 0; k < n; k++) {
        vmask32 masks[4];
        UNROLLED
        for (int i = 0; i < 4; i++) {
            const vint v = variances[k].at[i];
            masks[i] = is_textured(v);
            variances[k].at[i] = vmax_i32(v, vset_i32(VIF_NOISE - 1));
            powers->noise.values[count + i] = vadd_where_32(masks[i], noise, v);
            n_textured = vadd_where_32(masks[i], n_textured, vset_i32(1));
        }
        const bool any =
            vany_32(vmask_or(vmask_or(masks[0], masks[1]), vmask_or(masks[2], masks[3])));
        textured |= (unsigned)any << k;
        count += 4 * any;
    }
    totals->n_textured = n_textured;
    totals->held = vadd_i32(totals->held, queue_total(&powers->noise, count));
    ROLLED
    for (int k = 0; k < n; k++)
        invert(&variances[k], &inverses[k]);
    return textured;
}

/* Two variances, each little over 2^30, fit an unsigned lane. */
VMAF_INLINE vint add_flat(vint total, const Quad *ref_variance, const Quad *dist_variance)
{
    vint flat[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
        flat[i] = vkeep_32(vgt_i32(vset_i32(VIF_NOISE), ref_variance->at[i]),
                           vmax_i32(dist_variance->at[i], vzero()));
    return vaccumulate_u32(vaccumulate_u32(total, vadd_i32(flat[0], flat[1])),
                           vadd_i32(flat[2], flat[3]));
}

/* The rest is vif_information_kept(), for vector i of the Quads that `m` starts at. Lanes that keep
 * nothing get no signal, so that their two logarithms cancel. */

VMAF_INLINE vmask32 keeps_any(Moments m, int i)
{
    return vgt_where_i32(
        vgt_where_i32(is_textured(m.ref_variance->at[i]), m.covariance->at[i], vzero()),
        m.dist_variance->at[i], vzero());
}

/* The powers of Quad k, operation by operation as vif_information_kept() has them. */
static __attribute__((noinline, cold)) void
find_powers_exactly(const VifState *s, const Quad *ref_variance, const Quad *dist_variance,
                    const Quad *covariance, Powers *powers, size_t at)
{
    const Moments m = {ref_variance, dist_variance, covariance};
    for (int i = 0; i < 4; i++, at++) {
        vdouble gains[2], v[2];
        for (int k = 0; k < 2; k++) {
            const vdouble cov = eighth(m.covariance, 2 * i + k);
            gains[k] = cov / (eighth(m.ref_variance, 2 * i + k) + VIF_EPSILON);
            v[k] = eighth(m.dist_variance, 2 * i + k) - gains[k] * cov;
        }
        const vint residual = vkeep_32(keeps_any(m, i), vmax_i32(vtrunc_f64(v[0], v[1]), vzero()));
        const vint noise = powers->noise.values[at] = vadd_i32(residual, vset_i32(VIF_NOISE));
        for (int limit = 0; limit < s->n_limits; limit++) {
            for (int k = 0; k < 2; k++) {
                const vdouble limited = vmin_f64(gains[k], vset_f64(s->gain_limits[limit]));
                v[k] = limited * limited * eighth(m.ref_variance, 2 * i + k);
            }
            powers->with_signal[limit].values[at] =
                vadd_where_32(keeps_any(m, i), noise, vtrunc_f64(v[0], v[1]));
        }
    }
}

/* What the short cut below makes of the gain limits. It serves gains to just over 4, and so limits
 * beyond those, and a limit of 1. */
typedef struct Limits {
    const VifState *state;
    bool short_cut;
    unsigned units; /* bit i is set if limit i is 1 */
} Limits;

VMAF_INLINE Limits sort_limits(const VifState *s)
{
    Limits limits = {s, true, 0};
    for (int i = 0; i < s->n_limits; i++) {
        limits.units |= (unsigned)(s->gain_limits[i] == 1) << i;
        limits.short_cut &= s->gain_limits[i] == 1 || s->gain_limits[i] >= 4.001;
    }
    return limits;
}

/* covariance^2 / ref_variance, the variance that the gain explains: in Q16, in the low bits. */
VMAF_INLINE vint explained(Moments m, int i)
{
    const vdouble cov = eighth(m.covariance, i);
    return vbits(vfma_f64(cov * m.inverses->at[i], cov, vset_f64(0x1p36)));
}

/* Both doubles that vif_information_kept() truncates are the explained variance, less at most
 * 2 * gain^2 * VIF_EPSILON < 14 / 2^16 and give or take 2^-18. Unless that is within 16 / 2^16
 * above a whole number, its whole part therefore decides both. Returns whether it did everywhere.
 */
VMAF_INLINE bool find_powers_quickly(int n_limits, unsigned units, Moments m, Powers *powers,
                                     size_t at)
{
    vint q16[EIGHTHS]; /* all are begun first, for their long latency */
    UNROLLED
    for (int i = 0; i < EIGHTHS; i++)
        q16[i] = vopaque(explained(m, i));
    vint doubt = vzero(); /* in the signs */
    UNROLLED
    for (int i = 0; i < 4; i++, at++) {
        const vint *both = &q16[2 * (ptrdiff_t)i];
        const vint low = veven_32(both[0], both[1]);
        const vint whole = vstraddle_words(low, vodd_32(both[0], both[1]));
        const vint ref_variance = m.ref_variance->at[i];
        const vmask32 keeps = keeps_any(m, i);
        const vint near_whole = vsub_i32(vand(low, vset_i32(0xffff)), vset_i32(16));
        const vint high_gain = vsub_i32(ref_variance, vshr_i32(m.covariance->at[i], 2));
        doubt = vor3_where_32(keeps, doubt, near_whole, high_gain);

        const vint left = vsub_i32(m.dist_variance->at[i], whole);
        const vint noise = powers->noise.values[at] =
            vmax_i32(vadd_i32(left, vset_i32(VIF_NOISE - 1)), vset_i32(VIF_NOISE));
        UNROLLED
        for (int limit = 0; limit < n_limits; limit++) {
            const vint signal = units >> limit & 1 ? vmin_i32(whole, ref_variance) : whole;
            powers->with_signal[limit].values[at] = vadd_where_32(keeps, noise, signal);
        }
    }
    return !vany_32(vgt_i32(vzero(), doubt));
}

/* Queues the powers of the Quads that are `textured`. The last three arguments repeat the limits,
 * so that common ones can be constants. */
VMAF_INLINE void find_powers(const VifState *s, Moments m, unsigned textured, Powers *powers,
                             int n_limits, unsigned units, bool short_cut)
{
    ROLLED
    for (size_t at = 0; textured; textured &= textured - 1, at += 4) {
        const int k = __builtin_ctz(textured);
        const Moments one = {m.ref_variance + k, m.dist_variance + k, m.covariance + k,
                             m.inverses + k};
        if (!short_cut || !find_powers_quickly(n_limits, units, one, powers, at))
            find_powers_exactly(s, one.ref_variance, one.dist_variance, one.covariance, powers, at);
    }
}

/* Adds what n Quads of a distorted picture keep. `textured` is add_held()'s result. */
VMAF_INLINE void add_kept(const Limits *limits, Moments m, int n, unsigned textured, Powers *powers,
                          Totals *totals)
{
    const VifState *s = limits->state;
    if (limits->short_cut && s->n_limits == 1 && !limits->units)
        find_powers(s, m, textured, powers, 1, 0, true);
    else if (limits->short_cut && s->n_limits == 2 && limits->units == 2) /* VMAF, then NEG */
        find_powers(s, m, textured, powers, 2, 2, true);
    else
        find_powers(s, m, textured, powers, s->n_limits, limits->units, limits->short_cut);

    vint flat = totals->flat_variance;
    ROLLED
    for (int k = 0; k < n; k++)
        flat = add_flat(flat, &m.ref_variance[k], &m.dist_variance[k]);
    totals->flat_variance = flat;

    const unsigned count = 4 * __builtin_popcount(textured);
    const vint lost = queue_total(&powers->noise, count);
    ROLLED
    for (int i = 0; i < s->n_limits; i++)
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
