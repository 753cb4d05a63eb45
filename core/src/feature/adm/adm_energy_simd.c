/* The sums of cubes: of the reference, and of what masking leaves of a part. */

#include "feature/adm/adm_simd.h"

/* Sums |o| times three pieces of its square. A product with the 13 top bits is below 2^28, so an
 * unsigned lane holds eight pairs of them. */
static uint64_t fine_reference_cubes(const int16_t *o, int count)
{
    vint total = vzero();
    for (int i = 0; i < count;) {
        vint top = vzero(), middle = vzero(), bottom = vzero();
        for (const int end = VMAF_MIN(i + 8 * LANES_16, count); i < end; i += LANES_16) {
            vint size = vabs_i16(vload(o + i));
            if (count - i < LANES_16)
                size = vkeep_16(vfirst_16(count - i), size);
            const vint low_word = vmul_i16(size, size);
            top = vdot_i16(top, size, vmulhi_i16(size, size));
            middle = vdot_i16(middle, size, vshr_u16(low_word, 8));
            bottom = vdot_i16(bottom, size, vand(low_word, vset_i16(0xff)));
        }
        const vint upper = vaccumulate_u32(vshl_i64(vaccumulate_u32(vzero(), top), 8), middle);
        total = vaccumulate_u32(vadd_i64(total, vshl_i64(upper, 8)), bottom);
    }
    return vsum_u64(total);
}

/* adm_reference_cube() of the even lanes. The shifted square stays below 2^31. */
VMAF_INLINE vint coarse_reference_cube(vint size, AdmCubeShifts shifts)
{
    const vint square = vshrv_u64(vmulwide_u32(size, size), vset_i64(shifts.square));
    const vint cube = vmulwide_u32(vadd_i64(square, vset_i64(1)), size);
    const vint half = vset_i64((INT64_C(1) << shifts.cube) >> 1);
    return vshrv_u64(vadd_i64(cube, half), vset_i64(shifts.cube));
}

static uint64_t coarse_reference_cubes(const int32_t *o, int count, AdmCubeShifts shifts)
{
    vint total = vzero();
    for (int i = 0; i < count; i += LANES_32) {
        vint size = vabs_i32(vload(o + i));
        if (count - i < LANES_32)
            size = vkeep_32(vfirst_32(count - i), size);
        total = vadd_i64(total, vadd_i64(coarse_reference_cube(size, shifts),
                                         coarse_reference_cube(vodd_down(size), shifts)));
    }
    return vsum_u64(total);
}

void SIMD_NAME(vmaf_adm_reference_energy)(const AdmScale *scale, AdmRows ref,
                                          uint64_t cubes[ADM_BANDS])
{
    const int first = scale->x.region.begin - scale->x.detail.begin;
    const int count = adm_length(scale->x.region);
    for (int b = 0; b < ADM_BANDS; b++) {
        cubes[b] = scale->index
                       ? coarse_reference_cubes(coarse_at(ref, b, first), count, scale->reference)
                       : fine_reference_cubes(fine_at(ref, b, first), count);
    }
}

/* Adds the three rows of `around` into the line, and returns its column left of the region. */
VMAF_INLINE const int32_t *sum_columns(AdmAxis x, AdmMaskerRows masker, AdmRows line)
{
    int32_t *sums = coarse_at(line, 0, LANES_32);
    const int count = adm_length(x.detail);
    for (int i = 0; i < count; i += LANES_32) {
        const vint outer = vadd_i32(vload(masker.around[0] + i), vload(masker.around[2] + i));
        vstore(sums + i, vadd_i32(outer, vload(masker.around[1] + i)));
    }
    if (x.region.begin)
        return sums;
    sums[-1] = sums[adm_mirror(-1, count)];
    sums[count] = sums[adm_mirror(count, count)];
    return sums - 1;
}

/* A wrapped square makes a cube negative, though above -2^62. Lifted by that, it shifts unsigned.
 */
#define CUBE_LIFT (INT64_C(1) << 62)

/* The cube of adm_masked_cube() for the even lanes, with the lift. */
VMAF_INLINE vint masked_cube(vint excess, AdmCubeShifts shifts)
{
    const vint square_half = vset_i64(INT64_C(1) << (shifts.square - 1));
    const vint cube_half = vset_i64(CUBE_LIFT + ((INT64_C(1) << shifts.cube) >> 1));
    const vint square =
        vshrv_u64(vadd_i64(vmulwide_u32(excess, excess), square_half), vset_i64(shifts.square));
    return vshrv_u64(vadd_i64(vmulwide_i32(square, excess), cube_half), vset_i64(shifts.cube));
}

VMAF_INLINE void masked_energy(const AdmScale *scale, AdmRows part, const AdmMaskerRows *masker,
                               AdmRows line, uint64_t cubes[ADM_BANDS], bool fine)
{
    const int first = scale->x.region.begin - scale->x.detail.begin;
    const int count = adm_length(scale->x.region);
    const int32_t *left = sum_columns(scale->x, *masker, line), *centre = masker->centre + first;
    const AdmBandScale straight = scale->bands[ADM_H], diagonal = scale->bands[ADM_D];

    vint totals[ADM_BANDS] = {vzero(), vzero(), vzero()};
    uint64_t lifts = 0;
    for (int i = 0; i < count; i += LANES_32) {
        const vint threshold = vadd_i32(vadd_i32(vload(left + i), vload(left + i + 1)),
                                        vadd_i32(vload(left + i + 2), vload(centre + i)));
        UNROLLED
        for (int b = 0; b < ADM_BANDS; b++) {
            const AdmBandScale *band = fine && b == ADM_D ? &diagonal : &straight;
            vint excess = fine ? vsub_i32(vmul_i32(vload_u16_as_32(fine_at(part, b, first + i)),
                                                   vset_i32((int32_t)band->fixed_weight)),
                                          vshlv_i32(threshold, vset_i32(band->threshold_shift)))
                               : vsub_i32(vload(coarse_at(part, b, first + i)), threshold);
            excess = vmax_i32(excess, vzero());
            if (count - i < LANES_32)
                excess = vkeep_32(vfirst_32(count - i), excess);
            totals[b] = vadd_i64(totals[b], vadd_i64(masked_cube(excess, band->masked),
                                                     masked_cube(vodd_down(excess), band->masked)));
        }
        lifts += LANES_32;
    }
    UNROLLED
    for (int b = 0; b < ADM_BANDS; b++)
        cubes[b] =
            vsum_u64(totals[b]) - lifts * (uint64_t)(CUBE_LIFT >> scale->bands[b].masked.cube);
}

void SIMD_NAME(vmaf_adm_masked_energy)(const AdmScale *scale, AdmRows part,
                                       const AdmMaskerRows *masker, AdmRows line,
                                       uint64_t cubes[ADM_BANDS])
{
    if (scale->index)
        masked_energy(scale, part, masker, line, cubes, false);
    else
        masked_energy(scale, part, masker, line, cubes, true);
}
