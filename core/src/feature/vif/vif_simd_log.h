/* Sums of vif_log() without its table, since gathers would cost more than all the rest of a
 * position.
 *
 * Both forms start from a value's float, which holds the exponent and the table's index. Their
 * coefficients were searched for near the interpolating polynomials, until all 2^15 entries came
 * out exactly. A logarithm is one long chain of dependent instructions, so several go in step. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_LOG_H
#define VMAF_FEATURE_VIF_VIF_SIMD_LOG_H

#include "feature/vif/vif_math.h"
#include "feature/vif/vif_simd_ops.h"

enum {
    NOISE_EXPONENT = 127 + VIF_LOG_NOISE / VIF_LOG_ONE,
    LOG_GROUP = VEC_REGISTERS / 4, /* vectors */
};

#if VEC_BYTES == 64

/* Lanes that add up to the sum of vif_log() - VIF_LOG_NOISE over `count` vectors of values from
 * VIF_NOISE to INT32_MAX. `count` is a multiple of LOG_GROUP, and at most 128.
 *
 * The index's first 5 bits choose a piece, and the other 10 are the Q16 position t on its parabola:
 * 64 * piece + start + (offset + t * (slope - t * bend)) / 512. */
VMAF_INLINE vint log_total(const vint *values, int count)
{
    static const uint16_t start[32] = {
        0,   27,  51,  73,  92,  109, 124, 137, 147, 156, 163, 169, 173, 175, 176, 176,
        174, 171, 167, 161, 155, 147, 138, 128, 117, 106, 93,  80,  65,  50,  34,  17,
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
    enum {
        N = LOG_GROUP / 2
    };
    /* In words: the exponents above the noise's with their pieces, each below 2^9, and the rest. */
    vint coarse = vset_i16((int16_t)(-count / 2 * NOISE_EXPONENT * 32)), fine = vzero();
    ROLLED
    for (const vint *end = values + count; values < end; values += LOG_GROUP) {
        vint bits[LOG_GROUP], piece[N], t[N], v[N];
        UNROLLED
        for (int i = 0; i < LOG_GROUP; i++)
            bits[i] = vopaque(vleading_bits(values[i]));
        UNROLLED
        for (int i = 0; i < LOG_GROUP; i++)
            bits[i] = vopaque(vshr_u32(bits[i], 2));
        UNROLLED
        for (int i = 0; i < N; i++) {
            piece[i] = vopaque(vhigh_words(bits[i], bits[N + i]));
            t[i] = vopaque(vand(vlow_words(bits[i], bits[N + i]), vset_i16(-64)));
        }
        UNROLLED
        for (int i = 0; i < N; i++)
            v[i] = vopaque(vmulhi_u16(t[i], vpermute_16(vload(bend), piece[i])));
        UNROLLED
        for (int i = 0; i < N; i++)
            v[i] = vopaque(vmulhi_u16(t[i], vsub_i16(vpermute_16(vload(slope), piece[i]), v[i])));
        UNROLLED
        for (int i = 0; i < N; i++) {
            v[i] = vopaque(vadd_i16(v[i], vpermute_16(vload(offset), piece[i])));
            coarse = vadd_i16(coarse, piece[i]);
        }
        UNROLLED
        for (int i = 0; i < N; i++)
            fine = vadd_i16(fine, vadd_i16(vshr_u16(v[i], 9), vpermute_16(vload(start), piece[i])));
    }
    return vdot_i16(vmadd_i16(fine, vset_i16(1)), coarse, vset_i16(64));
}

#else

/* The same from a polynomial in the mantissa, about a point where the logarithm is a whole number.
 * The last step adds a power of two that rounds the result into the float's low bits. */
VMAF_INLINE vint log_total(const vint *values, int count)
{
    static const float centre = 1.48133099F;
    static const int log_centre = 1161;
    static const float terms[] = {
        -17.3807411F, 32.1034622F, -46.7960091F, 82.0651932F,
        -153.3479F,   303.025269F, -673.242737F, 1994.58398F,
    };
    const vfloat rounder = vset_f32(0x1.8p23F);
    vint exponents = vzero(), fractions = vzero();
    ROLLED
    for (const vint *end = values + count; values < end; values += LOG_GROUP) {
        vfloat x[LOG_GROUP], sum[LOG_GROUP];
        UNROLLED
        for (int i = 0; i < LOG_GROUP; i++) {
            const vint bits = vleading_bits(values[i]);
            exponents = vadd_i32(exponents, vshr_u32(bits, 23));
            x[i] = vas_f32(vor(vand(bits, vset_i32(0x007fff00)), vbits(vset_f32(1)))) -
                   vset_f32(centre);
            sum[i] = vset_f32(terms[0]);
        }
        UNROLLED
        for (int k = 0; k < (int)VMAF_COUNT(terms) - 1; k++) {
            UNROLLED
            for (int i = 0; i < LOG_GROUP; i++)
                sum[i] = vas_f32(vopaque(vbits(vfma_f32(sum[i], x[i], vset_f32(terms[k + 1])))));
        }
        UNROLLED
        for (int i = 0; i < LOG_GROUP; i++)
            fractions = vadd_i32(fractions, vbits(vfma_f32(sum[i], x[i], rounder)));
    }
    const vint excess =
        vadd_i32(vbits(rounder), vset_i32(NOISE_EXPONENT * VIF_LOG_ONE - log_centre));
    return vsub_i32(vadd_i32(vmul_i32(exponents, vset_i32(VIF_LOG_ONE)), fractions),
                    vmul_i32(excess, vset_i32(count)));
}

#endif

#endif
