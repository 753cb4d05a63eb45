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

/* A walk along a row, with the sums of `around` down the columns of the last and the next vector.
 */
typedef struct Masking {
    AdmMaskerRows masker;
    AdmRows part;
    vint weights[ADM_BANDS], threshold_shifts[ADM_BANDS];
    vint before, columns;
    int32_t *ends[ADM_BANDS];
} Masking;

VMAF_INLINE vint sum_columns(const AdmMaskerRows *masker, int i)
{
    return vadd_i32(vadd_i32(vload(masker->around[0] + i), vload(masker->around[1] + i)),
                    vload(masker->around[2] + i));
}

/* Appends to each band's list the positive excesses of the vector at i. At the row's ends, they are
 * limited to the region, and the last column is its own neighbour if it is in there. */
VMAF_INLINE void list_excesses(Masking *m, int i, bool fine, bool at_end, AdmSpan region, int count)
{
    const vint after = sum_columns(&m->masker, i + LANES_32);
    vint right = vlane_later(m->columns, after);
    if (at_end)
        right = vselect_32(vfirst_32(count - 1 - i), right, m->columns);
    const vint threshold = vadd_i32(vadd_i32(vlane_earlier(m->before, m->columns), right),
                                    vadd_i32(m->columns, vload(m->masker.centre + i)));
    m->before = m->columns;
    m->columns = after;

    UNROLLED
    for (int b = 0; b < ADM_BANDS; b++) {
        const int like = b == ADM_V ? ADM_H : b;
        vint excess =
            fine ? vsub_i32(vmul_i32(vload_u16_as_32(fine_at(m->part, b, i)), m->weights[like]),
                            vshlv_i32(threshold, m->threshold_shifts[like]))
                 : vsub_i32(vload(coarse_at(m->part, b, i)), threshold);
        if (at_end)
            excess = vkeep_32(vmask_clear(vfirst_32(region.end - i), vfirst_32(region.begin - i)),
                              excess);
        m->ends[b] = vappend_positive(m->ends[b], excess);
    }
}

/* Masking leaves about a quarter of the coefficients, so those are listed before they are cubed. */
VMAF_INLINE void masked_energy(const AdmScale *scale, AdmRows part, const AdmMaskerRows *masker,
                               AdmRows line, uint64_t cubes[ADM_BANDS], bool fine)
{
    const AdmAxis x = scale->x;
    const AdmSpan region = {x.region.begin - x.detail.begin, x.region.end - x.detail.begin};
    const int count = adm_length(x.detail);
    Masking m = {
        .masker = *masker,
        .part = part,
        .before = vset_i32(masker->around[0][1] + masker->around[1][1] + masker->around[2][1]),
        .columns = sum_columns(masker, 0),
    };
    UNROLLED
    for (int b = 0; b < ADM_BANDS; b++) {
        m.weights[b] = vset_i32((int32_t)scale->bands[b].fixed_weight);
        m.threshold_shifts[b] = vset_i32(scale->bands[b].threshold_shift);
        m.ends[b] = adm_row(line, b);
    }

    list_excesses(&m, 0, fine, true, region, count);
    int i = LANES_32;
    for (; i + LANES_32 < count; i += LANES_32)
        list_excesses(&m, i, fine, false, region, count);
    if (i < region.end)
        list_excesses(&m, i, fine, true, region, count);
    UNROLLED
    for (int b = 0; b < ADM_BANDS; b++)
        cubes[b] = masked_cubes(adm_row(line, b), m.ends[b], scale->bands[b].masked);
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
