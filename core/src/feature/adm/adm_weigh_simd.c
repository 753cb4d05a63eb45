/* The gain limit, and the weighting of both parts. A part's rows get its absolute values at
 * scale 0, and adm_magnitude() at the others. */

#include "feature/adm/adm_simd.h"

/* adm_enhance() is the median of 0, t and the restored part times the limit, since that part has
 * the sign of t. Holding it to +-`reach` keeps the product in its lane, and still beyond any t. */
typedef struct Gain {
    vint reach, minus_reach, whole;
    vdouble exact;
} Gain;

VMAF_INLINE vint set_lanes(int32_t value, bool fine)
{
    return fine ? vset_i16((int16_t)value) : vset_i32(value);
}

VMAF_INLINE Gain make_gain(double limit, bool fine)
{
    const int32_t reach = (int32_t)((fine ? INT16_MAX : INT32_MAX) / limit);
    return (Gain){set_lanes(reach, fine), set_lanes(-reach, fine), set_lanes((int32_t)limit, fine),
                  vset_f64(limit)};
}

VMAF_INLINE vint times_fraction(vint v, const Gain *gain)
{
    return vtrunc_f64(vi32_lo_to_f64(v) * gain->exact, vi32_hi_to_f64(v) * gain->exact);
}

VMAF_INLINE vint enhance_fine(vint r, vint t, const Gain *gain, bool whole)
{
    const vint held = vmin_i16(vmax_i16(r, gain->minus_reach), gain->reach);
    return median_i16(t, whole ? vmul_i16(held, gain->whole)
                               : vlow_words(times_fraction(vwiden_lo_i16(held), gain),
                                            times_fraction(vwiden_hi_i16(held), gain)));
}

VMAF_INLINE vint enhance_coarse(vint r, vint t, const Gain *gain, bool whole)
{
    const vint held = vmin_i32(vmax_i32(r, gain->minus_reach), gain->reach);
    return median_i32(t, whole ? vmul_i32(held, gain->whole) : times_fraction(held, gain));
}

/* An unsigned 16-bit weight as a signed factor, and a mask that adds the part once more. */
typedef struct FineWeight {
    vint factor, once;
} FineWeight;

/* The factor of D is negated: its product is rounded up, and the multiply rounds down. */
VMAF_INLINE FineWeight fine_weight(uint32_t weight, int band)
{
    const bool once = band == ADM_D ? weight > 0x8000 : weight >= 0x8000;
    return (FineWeight){vset_i16((int16_t)(band == ADM_D ? 0 - weight : weight & 0x7fff)),
                        vset_i16(once ? -1 : 0)};
}

/* The `size` of adm_masker(), unsigned. */
VMAF_INLINE vint fine_size(vint part, FineWeight weight, int band)
{
    const vint once = vand(part, weight.once);
    return vabs_i16(band == ADM_D ? vshr_i16(vsub_i16(once, vmulhi_i16(part, weight.factor)), 1)
                                  : vadd_i16(once, vmulround_i16(part, weight.factor)));
}

enum {
    /* The share of a neighbour is the size plus this much of it, Q15; the centre's is twice that.
     */
    AROUND_EXCESS = (ADM_FINE_AROUND - 4096) * 8,
    /* No share of a smaller size wraps, and three of them add up within an unsigned word. */
    WRAPPING_SIZE = 15360,
};

/* Stores the shares of any sizes, with their wraps. */
VMAF_INLINE void store_wrapping_masker(const AdmPartRow *row, int i, const vint sizes[ADM_BANDS])
{
    vint around[2] = {vzero(), vzero()}, centre[2] = {vzero(), vzero()};
    UNROLLED
    for (int b = 0; b < ADM_BANDS; b++) {
        /* The multiply takes a size of 2^15 as negative. */
        const vint size = sizes[b];
        const vint n = vadd_i16(size, vabs_i16(vmulround_i16(size, vset_i16(AROUND_EXCESS))));
        const vint z = vadd_i16(vadd_i16(size, size),
                                vabs_i16(vmulround_i16(size, vset_i16(2 * AROUND_EXCESS))));
        around[0] = vadd_i32(around[0], vwiden_lo_i16(n));
        around[1] = vadd_i32(around[1], vwiden_hi_i16(n));
        centre[0] = vadd_i32(centre[0], vwiden_lo_i16(z));
        centre[1] = vadd_i32(centre[1], vwiden_hi_i16(z));
    }
    UNROLLED
    for (int half = 0; half < 2; half++, i += LANES_32) {
        vstore(row->around + i, around[half]);
        vstore(row->centre + i, vsub_i32(centre[half], around[half]));
    }
}

VMAF_INLINE void store_fine_part(const AdmPartRow *row, int i, const vint part[ADM_BANDS],
                                 const FineWeight weights[ADM_BANDS])
{
    vint sizes[ADM_BANDS], total = vzero(), excess = vzero(), double_excess = vzero();
    UNROLLED
    for (int b = 0; b < ADM_BANDS; b++) {
        vstore(fine_at(row->bands, b, i), vabs_i16(part[b]));
        sizes[b] = fine_size(part[b], weights[b], b);
        total = vadd_i16(total, sizes[b]);
        excess = vadd_i16(excess, vmulround_i16(sizes[b], vset_i16(AROUND_EXCESS)));
        double_excess =
            vadd_i16(double_excess, vmulround_i16(sizes[b], vset_i16(2 * AROUND_EXCESS)));
    }
    const vint largest = vmax_u16(vmax_u16(sizes[ADM_H], sizes[ADM_V]), sizes[ADM_D]);
    const vint beyond = vsubs_u16(largest, vset_i16(WRAPPING_SIZE - 1));
    if (__builtin_expect(vany_16(vgt_i16(beyond, vzero())), 0)) {
        store_wrapping_masker(row, i, sizes);
        return;
    }
    const vint around = vadd_i16(total, excess);
    const vint centre = vadd_i16(total, vsub_i16(double_excess, excess));
    vstore(row->around + i, vwiden_lo_u16(around));
    vstore(row->around + i + LANES_32, vwiden_hi_u16(around));
    vstore(row->centre + i, vwiden_lo_u16(centre));
    vstore(row->centre + i + LANES_32, vwiden_hi_u16(centre));
}

VMAF_INLINE void weigh_fine(const AdmScale *scale, double limit, bool whole, AdmRows dist,
                            AdmRows restored, const AdmPartRow parts[ADM_PARTS])
{
    const Gain gain = make_gain(limit, true);
    const FineWeight straight = fine_weight(scale->bands[ADM_H].fixed_weight, ADM_H);
    const FineWeight weights[ADM_BANDS] = {straight, straight,
                                           fine_weight(scale->bands[ADM_D].fixed_weight, ADM_D)};
    const AdmPartRow kept_row = parts[ADM_RESTORED], added_row = parts[ADM_ADDITIVE];
    const int count = adm_length(scale->x.detail);

    for (int i = 0; i < count; i += LANES_16) {
        const vmask16 apart = vgt_i16(vzero(), vload(fine_at(restored, ADM_ALIGNED_ROW, i)));
        vint kept[ADM_BANDS], added[ADM_BANDS];
        UNROLLED
        for (int b = 0; b < ADM_BANDS; b++) {
            const vint t = vload(fine_at(dist, b, i)), r = vload(fine_at(restored, b, i));
            kept[b] = vselect_16(apart, r, enhance_fine(r, t, &gain, whole));
            added[b] = vsub_i16(t, kept[b]);
        }
        store_fine_part(&kept_row, i, kept, weights);
        store_fine_part(&added_row, i, added, weights);
    }
}

/* A weight of 2^31 or more comes from a float and is even, so it can be halved to be signed. */
typedef struct CoarseWeight {
    vint factor;
    int shift;
} CoarseWeight;

VMAF_INLINE CoarseWeight coarse_weight(uint32_t weight)
{
    const int halved = weight > INT32_MAX;
    return (CoarseWeight){vset_i32((int32_t)(weight >> halved)), 28 - halved};
}

VMAF_INLINE void store_coarse_part(const AdmPartRow *row, int i, const vint part[ADM_BANDS],
                                   const CoarseWeight weights[ADM_BANDS])
{
    const vint to_around = vset_i32(ADM_COARSE_AROUND), to_centre = vset_i32(ADM_COARSE_CENTRE);
    vint around = vzero(), centre = vzero();
    UNROLLED
    for (int b = 0; b < ADM_BANDS; b++) {
        const CoarseWeight w = weights[b];
        const vint size = vabs_i32(multiply_rounded(part[b], w.factor, w.factor, w.shift));
        vstore(coarse_at(row->bands, b, i), size);
        around = vadd_i32(around, multiply_q32(size, to_around, to_around));
        centre = vadd_i32(centre, multiply_q32(size, to_centre, to_centre));
    }
    vstore(row->around + i, vsub_i32(around, vset_i32(ADM_BANDS)));
    vstore(row->centre + i, vsub_i32(centre, around));
}

VMAF_INLINE void weigh_coarse(const AdmScale *scale, double limit, bool whole, AdmRows dist,
                              AdmRows restored, const AdmPartRow parts[ADM_PARTS])
{
    const Gain gain = make_gain(limit, false);
    const CoarseWeight straight = coarse_weight(scale->bands[ADM_H].fixed_weight);
    const CoarseWeight weights[ADM_BANDS] = {straight, straight,
                                             coarse_weight(scale->bands[ADM_D].fixed_weight)};
    const AdmPartRow kept_row = parts[ADM_RESTORED], added_row = parts[ADM_ADDITIVE];
    const int count = adm_length(scale->x.detail);

    for (int i = 0; i < count; i += LANES_32) {
        const vint margin = vload(coarse_at(restored, ADM_ALIGNED_ROW, i));
        vint kept[ADM_BANDS], added[ADM_BANDS];
        UNROLLED
        for (int b = 0; b < ADM_BANDS; b++) {
            const vint t = vload(coarse_at(dist, b, i)), r = vload(coarse_at(restored, b, i));
            kept[b] = vby_sign_32(margin, r, enhance_coarse(r, t, &gain, whole));
            added[b] = vsub_i32(t, kept[b]);
        }
        store_coarse_part(&kept_row, i, kept, weights);
        store_coarse_part(&added_row, i, added, weights);
    }
}

void SIMD_NAME(vmaf_adm_weigh)(const AdmScale *scale, double gain_limit, AdmRows dist,
                               AdmRows restored, const AdmPartRow parts[ADM_PARTS])
{
    const bool whole = gain_limit == (int)gain_limit;
    if (!scale->index && whole)
        weigh_fine(scale, gain_limit, true, dist, restored, parts);
    else if (!scale->index)
        weigh_fine(scale, gain_limit, false, dist, restored, parts);
    else if (whole)
        weigh_coarse(scale, gain_limit, true, dist, restored, parts);
    else
        weigh_coarse(scale, gain_limit, false, dist, restored, parts);
}
