/* Motion on NEON. Each row is filtered vertically into a line of 32-bit lanes, which hold 17 bits.
 */

#include "feature/motion/motion_dsp.h"
#include "feature/motion/motion_math.h"
#include "feature/simd/simd.h"

typedef struct Rows {
    const void *earlier[5], *later[5];
} Rows;

/* Up to 14 bits, the sum of two differences fits a signed word. */
VMAF_INLINE int32x4x2_t filter_differences(const vint earlier[5], const vint later[5], int bpc)
{
    int16x8_t v[5];
#pragma GCC unroll 5
    for (int k = 0; k < 5; k++)
        v[k] = vas_s16(vsub_i16(earlier[k], later[k]));
    const int16x8_t outer = vas_s16(vadd_i16(v[0], v[4])), inner = vas_s16(vadd_i16(v[1], v[3]));
    vint low = vmull_n_s16(vget_low_s16(v[2]), MOTION_TAP_CENTRE);
    vint high = vmull_high_n_s16(v[2], MOTION_TAP_CENTRE);
    low = vmlal_n_s16(low, vget_low_s16(inner), MOTION_TAP_INNER);
    high = vmlal_high_n_s16(high, inner, MOTION_TAP_INNER);
    low = vmlal_n_s16(low, vget_low_s16(outer), MOTION_TAP_OUTER);
    high = vmlal_high_n_s16(high, outer, MOTION_TAP_OUTER);
    return (int32x4x2_t){{vrshlq_s32(low, vset_i32(-bpc)), vrshlq_s32(high, vset_i32(-bpc))}};
}

VMAF_INLINE uint32x4x2_t filter_samples(const vint v[5])
{
    static const uint16_t taps[5] = {MOTION_TAP_OUTER, MOTION_TAP_INNER, MOTION_TAP_CENTRE,
                                     MOTION_TAP_INNER, MOTION_TAP_OUTER};
    uint32x4x2_t sum = {{vdupq_n_u32(0), vdupq_n_u32(0)}};
#pragma GCC unroll 5
    for (int k = 0; k < 5; k++) {
        sum.val[0] = vmlal_n_u16(sum.val[0], vget_low_u16(vas_u16(v[k])), taps[k]);
        sum.val[1] = vmlal_high_n_u16(sum.val[1], vas_u16(v[k]), taps[k]);
    }
    return sum;
}

/* The difference of two filtered pictures needs 33 bits, but its last bit changes no rounding. */
VMAF_INLINE int32x4x2_t filter_apart(const vint earlier[5], const vint later[5], int bpc)
{
    const uint32x4x2_t a = filter_samples(earlier), b = filter_samples(later);
    return (int32x4x2_t){{vrshlq_s32(vbits(vhsubq_u32(a.val[0], b.val[0])), vset_i32(1 - bpc)),
                          vrshlq_s32(vbits(vhsubq_u32(a.val[1], b.val[1])), vset_i32(1 - bpc))}};
}

VMAF_INLINE void filter_down(const Rows *rows, int x, int count, bool wide, int bpc, int32_t *line)
{
    vint earlier[5], later[5];
#pragma GCC unroll 5
    for (int k = 0; k < 5; k++) {
        earlier[k] = vload_samples_part(rows->earlier[k], x, wide, count);
        later[k] = vload_samples_part(rows->later[k], x, wide, count);
    }
    const int32x4x2_t u = wide && bpc > 14 ? filter_apart(earlier, later, bpc)
                                           : filter_differences(earlier, later, bpc);
    vstore(line + x, u.val[0]);
    vstore(line + x + LANES_32, u.val[1]);
}

/* Here too the sum is halved to fit its lane. Only the outer tap is odd. */
VMAF_INLINE vint filter_along(const int32_t *centre)
{
    const vint outer = vadd_i32(vload(centre - 2), vload(centre + 2));
    const vint inner = vadd_i32(vload(centre - 1), vload(centre + 1));
    uint32x4_t half =
        vmlaq_n_u32(vas_u32(vshr_i32(outer, 1)), vas_u32(outer), MOTION_TAP_OUTER / 2);
    half = vmlaq_n_u32(half, vas_u32(inner), MOTION_TAP_INNER / 2);
    half = vmlaq_n_u32(half, vas_u32(vload(centre)), MOTION_TAP_CENTRE / 2);
    return vabs_i32(vrshrq_n_s32(vbits(half), 15));
}

VMAF_INLINE uint64_t row_sad(const Rows *rows, int w, bool wide, int bpc, int32_t *line)
{
    int x = 0;
    for (; x + LANES_16 <= w; x += LANES_16)
        filter_down(rows, x, LANES_16, wide, bpc, line);
    if (x < w)
        filter_down(rows, x, w - x, wide, bpc, line);
    for (int k = 1; k <= MOTION_RADIUS; k++) {
        line[-k] = line[k];
        line[w - 1 + k] = line[w - 1 - k];
    }

    vint sum = vzero();
    for (x = 0; x + LANES_32 < w; x += LANES_32)
        sum = vadd_i32(sum, filter_along(line + x));
    return vsum_u32(vadd_i32(sum, vkeep_32(vfirst_32(w - x), filter_along(line + x))));
}

static uint64_t sad(const VmafPicture *earlier, const VmafPicture *later, void *scratch)
{
    const int w = (int)later->w[0], h = (int)later->h[0], bpc = (int)later->bpc;
    int32_t *line = (int32_t *)scratch + LANES_32;
    uint64_t total = 0;
    for (int y = 0; y < h; y++) {
        Rows rows;
        for (int k = 0; k < 5; k++) {
            const int row = vmaf_mirror(y + k - MOTION_RADIUS, h);
            rows.earlier[k] = vmaf_picture_row(earlier, 0, row);
            rows.later[k] = vmaf_picture_row(later, 0, row);
        }
        total += bpc > 8 ? row_sad(&rows, w, true, bpc, line) : row_sad(&rows, w, false, 8, line);
    }
    return total;
}

const MotionDsp vmaf_motion_dsp_neon = {sad};
