/* Each filter is a sum of filtered columns: one row of them for each distance from the centre. */

#include "feature/ansnr/ansnr_dsp.h"
#include "feature/simd/simd.h"

typedef int (*Tap)(int dx, int dy);

typedef struct Columns {
    int32_t *at[ANSNR_WORK_ROWS];
} Columns;

VMAF_INLINE void weigh(const Columns *columns, int x, const vint *centre, int reach, Tap tap)
{
#pragma GCC unroll 3
    for (int dx = 0; dx <= reach; dx++) {
        vint sum = vmul_i32(*centre, vset_i32(tap(dx, 0)));
#pragma GCC unroll 2
        for (int dy = 1; dy <= reach; dy++)
            sum = vadd_i32(sum, vmul_i32(vadd_i32(centre[-dy], centre[dy]), vset_i32(tap(dx, dy))));
        vstore(columns->at[dx] + x, sum);
    }
}

VMAF_INLINE Columns filter_down(const VmafPicture *pic, int y, int reach, Tap tap, int32_t *work)
{
    const int w = (int)pic->w[0];
    const bool wide = pic->bpc > 8;
    const void *rows[ANSNR_ROWS];
    Columns columns;
    for (int i = 0; i <= 2 * reach; i++)
        rows[i] = vmaf_picture_row(pic, 0, ansnr_mirror(y + i - reach, (int)pic->h[0]));
    for (int dx = 0; dx <= reach; dx++)
        columns.at[dx] = work + dx * ansnr_row_size(w) + ANSNR_MARGIN;

    for (int x = 0; x < w; x += LANES_16) {
        vint low[ANSNR_ROWS], high[ANSNR_ROWS];
#pragma GCC unroll 5
        for (int i = 0; i <= 2 * reach; i++) {
            const vint words = x + LANES_16 <= w ? vload_samples(rows[i], x, wide)
                                                 : vload_samples_part(rows[i], x, wide, w - x);
            low[i] = vwiden_lo_u16(words);
            high[i] = vwiden_hi_u16(words);
        }
        weigh(&columns, x, low + reach, reach, tap);
        weigh(&columns, x + LANES_32, high + reach, reach, tap);
    }
    for (int dx = 1; dx <= reach; dx++) {
        for (int i = 1; i <= dx; i++) {
            columns.at[dx][-i] = columns.at[dx][ansnr_mirror(-i, w)];
            columns.at[dx][w - 1 + i] = columns.at[dx][ansnr_mirror(w - 1 + i, w)];
        }
    }
    return columns;
}

VMAF_INLINE vint filter_across(const Columns *columns, int x, int reach)
{
    vint sum = vload(columns->at[0] + x);
    for (int dx = 1; dx <= reach; dx++)
        sum = vadd_i32(sum,
                       vadd_i32(vload(columns->at[dx] + x - dx), vload(columns->at[dx] + x + dx)));
    return sum;
}

/* `whole` wraps, but the low halves that are taken from it do not. */
typedef struct Squares {
    vint whole, high;
} Squares;

VMAF_INLINE void add_squares(Squares *squares, vint v, int count)
{
    const vint even = vkeep_32(vfirst_32(count), v), odd = vshr_u64(even, 32);
    const vint a = vmulwide_i32(even, even), b = vmulwide_i32(odd, odd);
    squares->whole = vadd_i64(squares->whole, vadd_i64(a, b));
    squares->high = vadd_i64(squares->high, vadd_i64(vshr_u64(a, 32), vshr_u64(b, 32)));
}

VMAF_INLINE void add_to_energy(AnsnrEnergy *energy, Squares squares)
{
    const uint64_t high = vsum_u64(squares.high);
    energy->low += vsum_u64(squares.whole) - (high << 32);
    energy->high += high;
}

static void add_signal(const VmafPicture *ref, int y, void *work, int32_t *filtered,
                       AnsnrEnergy *signal)
{
    const Columns columns = filter_down(ref, y, 1, ansnr_ref_tap, work);
    const vint offset = vset_i32(ansnr_signal(0, ref->bpc));
    const int w = (int)ref->w[0];
    Squares squares = {vzero(), vzero()};
    for (int x = 0; x < w; x += LANES_32) {
        const vint value = filter_across(&columns, x, 1);
        vstore(filtered + x, value);
        add_squares(&squares, vadd_i32(value, offset), w - x);
    }
    add_to_energy(signal, squares);
}

static void add_noise(const VmafPicture *dist, int y, void *work, const int32_t *filtered,
                      AnsnrEnergy *noise)
{
    const Columns columns = filter_down(dist, y, ANSNR_REACH, ansnr_dist_tap, work);
    const int w = (int)dist->w[0];
    Squares squares = {vzero(), vzero()};
    for (int x = 0; x < w; x += LANES_32) {
        const vint ref = vmul_i32(vload(filtered + x), vset_i32(ANSNR_DIST_GAIN));
        const vint value =
            vmul_i32(filter_across(&columns, x, ANSNR_REACH), vset_i32(ANSNR_REF_GAIN));
        add_squares(&squares, vsub_i32(ref, value), w - x);
    }
    add_to_energy(noise, squares);
}

const AnsnrDsp SIMD_NAME(vmaf_ansnr_dsp) = {add_signal, add_noise};
