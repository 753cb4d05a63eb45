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
 * The index's first 5 bits choose a piece, and the other 10 make the Q16 position t on its
 * parabola: 64 * piece + (start + t * (slope - t * bend)) / 256. */
VMAF_INLINE vint log_total(const vint *values, unsigned count)
{
    static const uint16_t start[32] = {
        128,   7018,  13215, 18757, 23680, 28021, 31811, 35073, 37838, 40132, 41974,
        43390, 44395, 45009, 45251, 45131, 44674, 43886, 42782, 41377, 39680, 37704,
        35459, 32954, 30199, 27204, 23973, 20520, 16848, 12966, 8881,  4600,
    };
    static const uint16_t slope[32] = {
        23629, 22917, 22240, 21606, 21012, 20439, 19894, 19388, 18904, 18438, 18009,
        17582, 17182, 16803, 16433, 16094, 15748, 15428, 15123, 14823, 14542, 14268,
        14001, 13747, 13499, 13261, 13036, 12812, 12603, 12399, 12197, 12004,
    };
    static const uint16_t bend[32] = {
        355, 337, 314, 299, 289, 268, 249, 240, 226, 209, 211, 194, 184, 180, 169, 169,
        153, 148, 144, 136, 135, 130, 123, 120, 111, 109, 105, 100, 101, 101, 92,  92,
    };
    enum {
        N = LOG_GROUP / 2,
        T_LOW_BITS = 4, /* with zeros, two pieces have no exact parabola */
    };
    /* In words, the exponents above the noise's with their pieces, each below 2^9; and the rest. */
    vint coarse = vset_i16((int16_t)(0 - count / 2 * NOISE_EXPONENT * 32));
    vint fine[N] = {0};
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
            t[i] = vopaque(
                vor(vand(vlow_words(bits[i], bits[N + i]), vset_i16(-64)), vset_i16(T_LOW_BITS)));
        }
        UNROLLED
        for (int i = 0; i < N; i++)
            v[i] = vopaque(vmulhi_u16(t[i], vpermute_16(vload(bend), piece[i])));
        UNROLLED
        for (int i = 0; i < N; i++)
            v[i] = vopaque(vmulhi_u16(t[i], vsub_i16(vpermute_16(vload(slope), piece[i]), v[i])));
        UNROLLED
        for (int i = 0; i < N; i++) {
            v[i] = vopaque(vadd_i16(v[i], vpermute_16(vload(start), piece[i])));
            coarse = vadd_i16(coarse, piece[i]);
        }
        UNROLLED
        for (int i = 0; i < N; i++)
            fine[i] = vadd_high_bytes(fine[i], v[i]);
    }
    return vadd_i32(vadd_i32(vmadd_i16(coarse, vset_i16(64)), vadd_i32(fine[0], fine[1])),
                    vadd_i32(fine[2], fine[3]));
}

#else

/* The same from a polynomial in twice the mantissa, about a point where the logarithm is a whole
 * number. The last step adds to a sum so large that it rounds to whole numbers; no entry is a tie.
 */
VMAF_INLINE vint log_total(const vint *values, unsigned count)
{
    static const float centre = 2 * 1.48133099F;
    static const int log_centre = 1161;
    static const float all_terms[] = {
        -17.3807411F / 256, 32.1034622F / 128, -46.7960091F / 64, 82.0651932F / 32,
        -153.3479F / 16,    303.025269F / 8,   -673.242737F / 4,  1994.58398F / 2,
    };
    const vint doubled = vset_i32(0x407fff00); /* every exponent here has the top bit */
    const vfloat rounder = vset_f32(0x1.8p23F);
    const float *terms = all_terms;
    vint exponents = vzero();
    vfloat fractions[] = {rounder, rounder};
    ROLLED
    for (const vint *end = values + count; values < end; values += LOG_GROUP) {
        RELOAD(terms);
        vint bits[LOG_GROUP];
        vfloat x[LOG_GROUP], sum[LOG_GROUP];
        UNROLLED
        for (int i = 0; i < LOG_GROUP; i++)
            bits[i] = vopaque(vleading_bits(values[i]));
        UNROLLED
        for (int i = 0; i < LOG_GROUP; i++) {
            exponents = vopaque(vadd_i32(exponents, vshr_u32(bits[i], 23)));
            x[i] = vas_f32(vand(bits[i], doubled)) - vset_f32(centre);
            sum[i] = vset_f32(terms[0]);
        }
        UNROLLED
        for (int k = 0; k < (int)VMAF_COUNT(all_terms) - 1; k++) {
            UNROLLED
            for (int i = 0; i < LOG_GROUP; i++)
                sum[i] = vas_f32(vopaque(vbits(vfma_f32(sum[i], x[i], vset_f32(terms[k + 1])))));
        }
        UNROLLED
        for (int i = 0; i < LOG_GROUP; i++)
            fractions[i % 2] = vfma_f32(sum[i], x[i], fractions[i % 2]);
    }
    const int excess = (int)count * (NOISE_EXPONENT * VIF_LOG_ONE - log_centre);
    return vadd_i32(vsub_i32(vmul_i32(exponents, vset_i32(VIF_LOG_ONE)), vset_i32(excess)),
                    vround_f32((fractions[0] - rounder) + (fractions[1] - rounder)));
}

#endif

#endif
