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

/* Sums the cubes of the excesses before `end`. */
VMAF_INLINE uint64_t masked_cubes(const int32_t *excesses, int32_t *end, AdmCubeShifts shifts)
{
    vstore(end, vzero());
    vint total = vzero();
    uint64_t lifts = 0;
    for (; excesses < end; excesses += LANES_32, lifts += LANES_32) {
        const vint excess = vload(excesses);
        total = vadd_i64(
            total, vadd_i64(masked_cube(excess, shifts), masked_cube(vodd_down(excess), shifts)));
    }
    return vsum_u64(total) - lifts * (uint64_t)(CUBE_LIFT >> shifts.cube);
}

/* What a row's thresholds are made of and applied to, from the region's first column on. */
typedef struct Masking {
    const int32_t *left, *centre;
    AdmRows part;
    vint weights[ADM_BANDS], threshold_shifts[ADM_BANDS];
} Masking;

/* Appends to each band's list the positive excesses of n <= LANES_32 positions. */
VMAF_INLINE void list_excesses(const Masking *m, int i, int n, bool fine, int32_t *ends[ADM_BANDS])
{
    const vint threshold = vadd_i32(vadd_i32(vload(m->left + i), vload(m->left + i + 1)),
                                    vadd_i32(vload(m->left + i + 2), vload(m->centre + i)));
    UNROLLED
    for (int b = 0; b < ADM_BANDS; b++) {
        const int like = b == ADM_V ? ADM_H : b;
        vint excess =
            fine ? vsub_i32(vmul_i32(vload_u16_as_32(fine_at(m->part, b, i)), m->weights[like]),
                            vshlv_i32(threshold, m->threshold_shifts[like]))
                 : vsub_i32(vload(coarse_at(m->part, b, i)), threshold);
        if (n < LANES_32)
            excess = vkeep_32(vfirst_32(n), excess);
        ends[b] = vappend_positive(ends[b], excess);
    }
}

/* Masking leaves about a quarter of the coefficients, so those are listed before they are cubed. */
VMAF_INLINE void masked_energy(const AdmScale *scale, AdmRows part, const AdmMaskerRows *masker,
                               AdmRows line, uint64_t cubes[ADM_BANDS], bool fine)
{
    const int first = scale->x.region.begin - scale->x.detail.begin;
    const int count = adm_length(scale->x.region);
    Masking m = {
        .left = sum_columns(scale->x, *masker, line),
        .centre = masker->centre + first,
        .part = {part.data + first * (fine ? sizeof(int16_t) : sizeof(int32_t)), part.pitch},
    };
    int32_t *ends[ADM_BANDS];
    UNROLLED
    for (int b = 0; b < ADM_BANDS; b++) {
        m.weights[b] = vset_i32((int32_t)scale->bands[b].fixed_weight);
        m.threshold_shifts[b] = vset_i32(scale->bands[b].threshold_shift);
        ends[b] = adm_row(line, 1 + b);
    }

    int i = 0;
    for (; i + LANES_32 <= count; i += LANES_32)
        list_excesses(&m, i, LANES_32, fine, ends);
    if (i < count)
        list_excesses(&m, i, count - i, fine, ends);
    UNROLLED
    for (int b = 0; b < ADM_BANDS; b++)
        cubes[b] = masked_cubes(adm_row(line, 1 + b), ends[b], scale->bands[b].masked);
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
