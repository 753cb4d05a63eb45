#include "feature/moment/moment_dsp.h"
#include "feature/simd/simd.h"

/* Wide samples are centred on 0 to fit signed words, and their squares go to 64-bit lanes. Nothing
 * else can overflow 32 bits within a row of 16384. */
VMAF_INLINE void add_samples(vint samples, bool wide, vint *sum, vint *squares)
{
    const vint v = vxor(samples, vset_i16(wide ? INT16_MIN : 0));
    *sum = vdot_i16(*sum, v, vset_i16(1));
    *squares =
        wide ? vaccumulate_u32(*squares, vmadd_i16(v, v)) : vadd_i32(*squares, vmadd_i16(v, v));
}

VMAF_INLINE PlaneMoments measure(const VmafPicture *pic, bool wide)
{
    const int w = (int)pic->w[0];
    vint sum = vzero(), squares = vzero();
    for (int y = 0; y < (int)pic->h[0]; y++) {
        const void *row = vmaf_picture_row(pic, 0, y);
        vint row_sum = vzero(), row_squares = vzero();
        int x = 0;
        for (; x + LANES_16 <= w; x += LANES_16)
            add_samples(vload_samples(row, x, wide), wide, &row_sum, &row_squares);
        if (x < w)
            add_samples(vload_samples_part(row, x, wide, w - x), wide, &row_sum, &row_squares);
        sum = vadd_i64(sum, vadd_i64(vwiden_lo_i32(row_sum), vwiden_hi_i32(row_sum)));
        squares = wide ? vadd_i64(squares, row_squares) : vaccumulate_u32(squares, row_squares);
    }

    /* The zeros after each row were centred too. */
    const uint64_t centre = wide ? 32768 : 0, lanes = vmaf_round_up(w, LANES_16) * pic->h[0];
    const uint64_t centred = vsum_u64(sum), total = centred + centre * lanes;
    return (PlaneMoments){total, vsum_u64(squares) + centre * (centred + total)};
}

static PlaneMoments luma_moments(const VmafPicture *pic)
{
    return pic->bpc > 8 ? measure(pic, true) : measure(pic, false);
}

const MomentDsp SIMD_NAME(vmaf_moment_dsp) = {luma_moments};
