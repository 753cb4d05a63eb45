/* The restored part of each coefficient, and the test of alignment. */

#include "feature/adm/adm_simd.h"

/* Up to this size of o, adm_restore() is the median of 0, t and o for every 16-bit t. */
enum {
    MEDIAN_LIMIT = 16553
};

/* adm_aligned() is |cross product| <= tangent * dot product, but for its three roundings. These
 * move the squared cosine by 2^-22 at most, and so the tangent by 3.92e-4 of itself; single
 * precision here adds 2e-5. Between the two bounds, one position in thousands, it must decide. */
#define TANGENT 0.0174548713
#define TANGENT_BELOW ((float)(TANGENT * (1 - 4.4e-4)))
#define TANGENT_ABOVE ((float)(TANGENT * (1 + 4.4e-4)))

/* Negative where the angle is wider than the tangent's. */
VMAF_INLINE vint angle_margin(vfloat dot, vfloat cross, float tangent)
{
    return vbits(vfma_f32(dot, vset_f32(tangent), vas_f32(vor(vbits(cross), vset_i32(INT32_MIN)))));
}

/* adm_divisor() of |o|, as 16 less the exponent, and twice the reciprocal. */
typedef struct Divisor {
    vint shift, reciprocal;
} Divisor;

VMAF_INLINE Divisor make_divisor(vint o)
{
    const vint size = vabs_i32(o);
    const vint shift = vsub_i32(vleading_zeros(vor(size, vset_i32(1 << 14))), vset_i32(1));
    const vfloat d = vi32_to_f32(vshr_u32(vadd_i32(vshlv_i32(size, shift), vset_i32(1 << 15)), 16));

    /* The quotient is within 32 of the truth, so its remainder is exact. The fraction of remainder
     * / d is at most 1 - 2^-15 and is found to 2^-18, so the offset turns rounding into a floor. */
    const vfloat quotient = vset_f32(0x1p30f) / d;
    const vint whole = vtrunc_f32(quotient);
    const vfloat remainder = vfnma_f32(vi32_to_f32(whole), d, vset_f32(0x1p30f));
    const vfloat rest =
        vfma_f32(remainder, quotient * vset_f32(0x1p-30f), vset_f32(0x1p-16f - 0.5f));
    const vint reciprocal = vadd_i32(whole, vround_f32(rest));
    return (Divisor){shift, vadd_i32(reciprocal, reciprocal)};
}

/* adm_restore(). Holding t to 0..2|o| leaves the clamped ratio as it is, keeps the shifted t below
 * 2^32, and gives 0 for o = 0, whose divisor means nothing. */
VMAF_INLINE vint restore_exactly(vint o, Divisor divisor, vint t)
{
    const vint size = vabs_i32(o);
    const vint held = vmin_u32(vmax_i32(vflip_i32(t, o), vzero()), vadd_i32(size, size));
    const vint ratio = multiply_q32(vshlv_i32(held, divisor.shift), divisor.reciprocal,
                                    vodd_down(divisor.reciprocal));
    const vint clamped = vmin_u32(ratio, vset_i32(1 << 15));

    /* The low 15 bits of o give all that is rounded. A word holds the ratio only when negated. */
    const vint minus_fraction = vsub_i16(vzero(), vand(o, vset_i32(0x7fff)));
    const vint rounded = vmulround_i16(vsub_i32(vzero(), clamped), minus_fraction);
    return vadd_i32(vmul_i32(clamped, vshr_i32(o, 15)), rounded);
}

void SIMD_NAME(vmaf_adm_invert)(const AdmScale *scale, AdmRows ref, AdmRows divisors)
{
    /* Scale 0 hardly ever divides. */
    const int count = scale->index ? adm_length(scale->x.detail) : 0;
    for (int i = 0; i < count; i += LANES_32) {
        UNROLLED
        for (int b = 0; b < ADM_BANDS; b++) {
            const Divisor divisor = make_divisor(vload(coarse_at(ref, b, i)));
            vstore(coarse_at(divisors, b, i), divisor.reciprocal);
            vstore(coarse_at(divisors, ADM_BANDS + b, i), divisor.shift);
        }
    }
}

VMAF_INLINE int32_t sample_at(AdmRows rows, int row, int i, bool fine)
{
    return fine ? *fine_at(rows, row, i) : *coarse_at(rows, row, i);
}

/* Decides those positions of the vector at i whose lanes in `doubt` are negative. */
static __attribute__((cold, noinline)) void
settle_angles(AdmRows ref, AdmRows dist, AdmRows restored, int i, bool fine, AdmRows doubt)
{
    for (int lane = 0; lane < (fine ? LANES_16 : LANES_32); lane++, i++) {
        if (sample_at(doubt, 0, lane, fine) >= 0)
            continue;
        const bool aligned =
            adm_aligned(sample_at(ref, ADM_H, i, fine), sample_at(ref, ADM_V, i, fine),
                        sample_at(dist, ADM_H, i, fine), sample_at(dist, ADM_V, i, fine));
        if (fine)
            *fine_at(restored, ADM_ALIGNED_ROW, i) = aligned ? 0 : -1;
        else
            *coarse_at(restored, ADM_ALIGNED_ROW, i) = aligned ? 0 : -1;
    }
}

/* Stores the outcome from the margins under both bounds. Where their signs differ it is in doubt.
 */
VMAF_INLINE void store_alignment(AdmRows ref, AdmRows dist, AdmRows restored, int i, bool fine,
                                 vint below, vint above)
{
    const vint differ = vxor(below, above);
    if (fine)
        vstore(fine_at(restored, ADM_ALIGNED_ROW, i), below);
    else
        vstore(coarse_at(restored, ADM_ALIGNED_ROW, i), below);
    if (fine ? vany_16(vgt_i16(vzero(), differ)) : vany_32(vgt_i32(vzero(), differ))) {
        union {
            int16_t fine[LANES_16];
            int32_t coarse[LANES_32];
        } doubt;
        vstore(&doubt, differ);
        settle_angles(ref, dist, restored, i, fine, (AdmRows){(uint8_t *)&doubt});
    }
}

/* Products of two coefficients stay below 2^30, and a saturating pack keeps a float's sign. */
VMAF_INLINE void align_fine(AdmRows ref, AdmRows dist, AdmRows restored, int i)
{
    const vint o_h = vload(fine_at(ref, ADM_H, i)), o_v = vload(fine_at(ref, ADM_V, i));
    const vint t_h = vload(fine_at(dist, ADM_H, i)), t_v = vload(fine_at(dist, ADM_V, i));
    const vint minus_t_h = vsub_i16(vzero(), t_h);
    const vint o_lo = vzip_lo_16(o_h, o_v), o_hi = vzip_hi_16(o_h, o_v);
    const vfloat dot_lo = vi32_to_f32(vmadd_i16(o_lo, vzip_lo_16(t_h, t_v)));
    const vfloat dot_hi = vi32_to_f32(vmadd_i16(o_hi, vzip_hi_16(t_h, t_v)));
    const vfloat cross_lo = vi32_to_f32(vmadd_i16(o_lo, vzip_lo_16(t_v, minus_t_h)));
    const vfloat cross_hi = vi32_to_f32(vmadd_i16(o_hi, vzip_hi_16(t_v, minus_t_h)));
    const vint below = vpack_i32_to_i16(angle_margin(dot_lo, cross_lo, TANGENT_BELOW),
                                        angle_margin(dot_hi, cross_hi, TANGENT_BELOW));
    const vint above = vpack_i32_to_i16(angle_margin(dot_lo, cross_lo, TANGENT_ABOVE),
                                        angle_margin(dot_hi, cross_hi, TANGENT_ABOVE));
    store_alignment(ref, dist, restored, i, true, below, above);
}

VMAF_INLINE void align_coarse(AdmRows ref, AdmRows dist, AdmRows restored, int i)
{
    const vfloat o_h = vi32_to_f32(vload(coarse_at(ref, ADM_H, i)));
    const vfloat o_v = vi32_to_f32(vload(coarse_at(ref, ADM_V, i)));
    const vfloat t_h = vi32_to_f32(vload(coarse_at(dist, ADM_H, i)));
    const vfloat t_v = vi32_to_f32(vload(coarse_at(dist, ADM_V, i)));
    /* Adding zero turns -0, which would read as negative, into 0. */
    const vfloat dot = vfma_f32(o_h, t_h, vfma_f32(o_v, t_v, vset_f32(0)));
    const vfloat cross = vfnma_f32(o_v, t_h, o_h * t_v);
    store_alignment(ref, dist, restored, i, false, angle_margin(dot, cross, TANGENT_BELOW),
                    angle_margin(dot, cross, TANGENT_ABOVE));
}

/* Redoes a row of scale 0 that has a coefficient too large for the median. */
static void restore_large(int count, AdmRows ref, AdmRows dist, AdmRows restored)
{
    for (int b = 0; b < ADM_BANDS; b++) {
        for (int i = 0; i < count; i += LANES_16) {
            const vint o = vload(fine_at(ref, b, i)), t = vload(fine_at(dist, b, i));
            if (!vany_16(vgt_i16(vabs_i16(o), vset_i16(MEDIAN_LIMIT))))
                continue;
            const vint o_lo = vwiden_lo_i16(o), o_hi = vwiden_hi_i16(o);
            vstore(fine_at(restored, b, i),
                   vlow_words(restore_exactly(o_lo, make_divisor(o_lo), vwiden_lo_i16(t)),
                              restore_exactly(o_hi, make_divisor(o_hi), vwiden_hi_i16(t))));
        }
    }
}

static void restore_fine(int count, AdmRows ref, AdmRows dist, AdmRows restored)
{
    vint largest = vzero();
    for (int i = 0; i < count; i += LANES_16) {
        UNROLLED
        for (int b = 0; b < ADM_BANDS; b++) {
            const vint o = vload(fine_at(ref, b, i));
            largest = vmax_i16(largest, vabs_i16(o));
            vstore(fine_at(restored, b, i), median_i16(o, vload(fine_at(dist, b, i))));
        }
        align_fine(ref, dist, restored, i);
    }
    if (vany_16(vgt_i16(largest, vset_i16(MEDIAN_LIMIT))))
        restore_large(count, ref, dist, restored);
}

static void restore_coarse(int count, AdmRows ref, AdmRows divisors, AdmRows dist, AdmRows restored)
{
    for (int i = 0; i < count; i += LANES_32) {
        UNROLLED
        for (int b = 0; b < ADM_BANDS; b++) {
            const Divisor divisor = {.shift = vload(coarse_at(divisors, ADM_BANDS + b, i)),
                                     .reciprocal = vload(coarse_at(divisors, b, i))};
            vstore(coarse_at(restored, b, i), restore_exactly(vload(coarse_at(ref, b, i)), divisor,
                                                              vload(coarse_at(dist, b, i))));
        }
    }
    for (int i = 0; i < count; i += LANES_32)
        align_coarse(ref, dist, restored, i);
}

void SIMD_NAME(vmaf_adm_restore)(const AdmScale *scale, AdmRows ref, AdmRows divisors, AdmRows dist,
                                 AdmRows restored)
{
    if (scale->index)
        restore_coarse(adm_length(scale->x.detail), ref, divisors, dist, restored);
    else
        restore_fine(adm_length(scale->x.detail), ref, dist, restored);
}
