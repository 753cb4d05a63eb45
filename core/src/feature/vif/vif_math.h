/* The taps of VIF and its arithmetic at one position. Also compiled as CUDA C++.
 *
 * Samples are scaled to 16 bits, which makes the rounding the same at every depth and scale. */

#ifndef VMAF_FEATURE_VIF_VIF_MATH_H
#define VMAF_FEATURE_VIF_VIF_MATH_H

#include <math.h>

#include "base/common.h"

enum {
    VIF_SCALES = 4,
    VIF_MAX_RADIUS = 8,
    VIF_NOISE = 2 << 16,              /* the variance of the viewer's noise, in Q16 8-bit units */
    VIF_LOG_ONE = 2048,               /* logarithms are Q11 */
    VIF_LOG_NOISE = 17 * VIF_LOG_ONE, /* of VIF_NOISE */
    VIF_LOG_ENTRIES = 1 << 15,
};

/* Keeps the gain's divisor from zero, and the gain of equal pictures just below 1. */
#define VIF_EPSILON (65536 * 1e-10)

VMAF_INLINE int vif_radius(int scale)
{
    return VIF_MAX_RADIUS >> scale;
}

/* The Q16 Gaussian of a scale, at any offset from its centre. It sums to 1. */
VMAF_INLINE uint32_t vif_tap(int scale, int offset)
{
    static const uint16_t taps[VIF_SCALES][VIF_MAX_RADIUS + 1] = {
        {7784, 7455, 6547, 5274, 3896, 2640, 1640, 935, 489},
        {14692, 12590, 7925, 3663, 1244},
        {26386, 16004, 3571},
        {43728, 10904},
    };
    const int distance = offset < 0 ? -offset : offset;
    return distance <= VIF_MAX_RADIUS ? taps[scale][distance] : 0;
}

/* Takes the taps' Q16 out of a filtered value. */
VMAF_INLINE uint32_t vif_round(uint64_t filtered)
{
    return (uint32_t)((filtered + (1 << 15)) >> 16);
}

/* E[pq] - E[p] E[q] in Q16 8-bit units, from means in Q24. Rounding can make a variance negative.
 */
VMAF_INLINE int32_t vif_covariance(uint32_t mean_pq, uint32_t mean_p, uint32_t mean_q)
{
    const uint64_t product = ((uint64_t)mean_p * mean_q + (1U << 31)) >> 32;
    return (int32_t)((int64_t)mean_pq - (int64_t)product);
}

/* Entry i of the table that vif_log() reads. The 2^-10 has the effect of rounding the logarithm to
 * single precision first, as the metric does, whatever the last bits of log2() are. */
VMAF_INLINE uint16_t vif_log_entry(int i)
{
    return (uint16_t)floor(VIF_LOG_ONE * log2((double)(VIF_LOG_ENTRIES + i)) + 0.5 + 1.0 / 1024);
}

/* The logarithm of the 16 leading bits of value >= VIF_NOISE. */
VMAF_INLINE int32_t vif_log(const uint16_t *table, uint32_t value)
{
#ifdef __CUDA_ARCH__
    const int shift = 16 - __clz(value);
#else
    const int shift = 16 - __builtin_clz(value);
#endif
    return table[(value >> shift) - VIF_LOG_ENTRIES] + VIF_LOG_ONE * shift;
}

/* The local statistics of one position, from vif_covariance(). */
typedef struct VifMoments {
    int32_t ref_variance, dist_variance, covariance;
} VifMoments;

/* Where the reference varies less than the noise, only vif_flat_variance() counts. */
VMAF_INLINE bool vif_is_flat(VifMoments m)
{
    return m.ref_variance < VIF_NOISE;
}

VMAF_INLINE int32_t vif_flat_variance(VifMoments m)
{
    return VMAF_MAX(m.dist_variance, 0);
}

/* The information that the reference holds at a position that is not flat, in Q11 bits. */
VMAF_INLINE int32_t vif_information_held(const uint16_t *log_table, VifMoments m)
{
    return vif_log(log_table, VIF_NOISE + m.ref_variance) - VIF_LOG_NOISE;
}

/* How much of it the distorted picture keeps, seen as a gain times the reference plus noise.
 * Variances are at most 2^30 and off by about 2^16, so by Cauchy-Schwarz `signal` + `noise` stays
 * below 1.6 * 2^30. */
VMAF_INLINE int32_t vif_information_kept(const uint16_t *log_table, VifMoments m, double gain_limit)
{
    if (m.covariance <= 0 || m.dist_variance <= 0)
        return 0;
    const double gain = m.covariance / (m.ref_variance + VIF_EPSILON);
    const int32_t residual = (int32_t)(m.dist_variance - gain * m.covariance);
    const uint32_t noise = VIF_NOISE + VMAF_MAX(residual, 0);
    const double limited = VMAF_MIN(gain, gain_limit);
    const uint32_t signal = (uint32_t)(limited * limited * m.ref_variance);
    return vif_log(log_table, signal + noise) - vif_log(log_table, noise);
}

/* The numerator and denominator, in bits, of one position or of the sums of many. A flat position
 * holds one bit and keeps it, less a share of the distorted picture's variance. */
VMAF_INLINE double vif_numerator(int64_t kept, int64_t n_flat, int64_t flat_variance)
{
    return (double)kept / VIF_LOG_ONE + ((double)n_flat - (double)flat_variance / 16384 / 65025);
}

VMAF_INLINE double vif_denominator(int64_t held, int64_t n_flat)
{
    return (double)held / VIF_LOG_ONE + (double)n_flat;
}

#endif
