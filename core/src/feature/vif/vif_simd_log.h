/* vif_log() without its table, since gathers would cost more than all the rest of a position.
 *
 * Both forms start from a value's float, which holds the exponent and the table's index. Their
 * coefficients were searched for near the interpolating polynomials, until all 2^15 entries came
 * out exactly. The kernel checker meets every entry many times over. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_LOG_H
#define VMAF_FEATURE_VIF_VIF_SIMD_LOG_H

#include "feature/vif/vif_math.h"
#include "feature/vif/vif_simd_ops.h"

enum {
    NOISE_EXPONENT = 127 + VIF_LOG_NOISE / VIF_LOG_ONE
};

#if VEC_BYTES == 64

/* Lane by lane, the sum of vif_log() - VIF_LOG_NOISE for two values from VIF_NOISE to INT32_MAX.
 *
 * The index's first 5 bits choose a parabola, and the other 10 are the Q16 position t on it:
 * start + (offset + t * (slope - t * bend)) / 512. */
VMAF_INLINE vint log_sum(vint a, vint b)
{
    static const uint16_t start[32] = {
        0,    91,   179,  265,  348,  429,  508,  585,  659,  732,  803,
        873,  941,  1007, 1072, 1136, 1198, 1259, 1319, 1377, 1435, 1491,
        1546, 1600, 1653, 1706, 1757, 1808, 1857, 1906, 1954, 2001,
    };
    static const uint16_t offset[32] = {
        257, 215, 321, 141, 261, 236, 133, 3,   414, 393, 496, 252, 214, 418, 387, 153,
        258, 219, 61,  321, 1,   145, 261, 372, 494, 133, 331, 79,  416, 333, 357, 498,
    };
    static const uint16_t slope[32] = {
        47266, 45834, 44485, 43214, 42014, 40880, 39803, 38783, 37815, 36892, 36013,
        35176, 34376, 33614, 32882, 32184, 31513, 30870, 30252, 29660, 29089, 28540,
        28012, 27501, 27011, 26537, 26080, 25637, 25211, 24798, 24397, 24009,
    };
    static const uint16_t bend[32] = {
        716, 674, 634, 602, 568, 537, 512, 485, 461, 438, 419, 399, 380, 366, 348, 335,
        321, 308, 296, 285, 274, 264, 254, 245, 236, 228, 220, 212, 206, 200, 193, 187,
    };
    a = vleading_bits(a);
    b = vleading_bits(b);
    const vint top = vhigh_words(a, b); /* the exponent and 7 bits of the index */
    const vint piece = vshr_u16(top, 2);
    const vint t = vand(vmerge_16(vshr_u32(a, 2), vshl_i32(b, 14)), vset_i16(-64));

    vint v = vmulhi_u16(t, vpermute_16(vload(bend), piece));
    v = vmulhi_u16(t, vsub_i16(vpermute_16(vload(slope), piece), v));
    v = vshr_u16(vadd_i16(v, vpermute_16(vload(offset), piece)), 9);

    /* Words keep 5 bits of the exponent, which is enough for a result below 2^15. */
    const vint base = vsub_i16(vload(start), vset_i16((int16_t)(NOISE_EXPONENT * VIF_LOG_ONE)));
    const vint whole = vand(vshl_i16(top, 4), vset_i16(-VIF_LOG_ONE));
    return vmadd_i16(vadd_i16(vadd_i16(whole, vpermute_16(base, piece)), v), vset_i16(1));
}

#else

/* A polynomial in the mantissa, about a point where the logarithm is a whole number. The last step
 * adds a power of two that rounds the result into the float's low bits. */
VMAF_INLINE vint log_lanes(vint v)
{
    static const float centre = 1.48133099F;
    static const int log_centre = 1161;
    static const float terms[] = {
        -17.3807411F, 32.1034622F, -46.7960091F, 82.0651932F,
        -153.3479F,   303.025269F, -673.242737F, 1994.58398F,
    };
    const vint bits = vleading_bits(v);
    const vint mantissa = vor(vand(bits, vset_i32(0x007fff00)), vbits(vset_f32(1)));
    const vfloat x = vas_f32(mantissa) - vset_f32(centre);
    vfloat sum = vset_f32(terms[0]);
    UNROLLED
    for (size_t i = 1; i < VMAF_COUNT(terms); i++)
        sum = vfma_f32(sum, x, vset_f32(terms[i]));

    const vint rounder = vbits(vset_f32(0x1.8p23F));
    const vint fraction = vbits(vfma_f32(sum, x, vas_f32(rounder)));
    const vint whole = vand(vshr_u32(bits, 12), vset_i32(-VIF_LOG_ONE));
    const vint excess = vadd_i32(rounder, vset_i32(NOISE_EXPONENT * VIF_LOG_ONE - log_centre));
    return vsub_i32(vadd_i32(whole, fraction), excess);
}

VMAF_INLINE vint log_sum(vint a, vint b)
{
    return vadd_i32(log_lanes(a), log_lanes(b));
}

#endif

#endif
