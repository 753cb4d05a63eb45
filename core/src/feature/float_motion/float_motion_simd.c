#include "feature/float_motion/float_motion_dsp.h"
#include "feature/plane/plane_vector.h"
#include "picture/picture.h"

enum {
    TAPS = FLOAT_MOTION_TAPS,
    RADIUS = TAPS / 2,
    SPAN = PLANE_BAND + 2 * RADIUS, /* rows that a band reads */
};

typedef struct Band {
    const void *earlier[SPAN], *later[SPAN];
} Band;

typedef struct Taps {
    vfloat at[RADIUS + 1]; /* from the edge to the centre */
} Taps;

static int64_t sum(const float *differences, int n)
{
    vint total = vzero();
    for (int x = 0; x < n; x += GROUP_LANES) {
        vfloat terms[GROUP];
        for (int i = 0; i < GROUP; i++)
            terms[i] = vmin_f32(vabs_f32(vload_f32(differences + x + i * LANES_32)),
                                vset_f32(PLANE_FIXED_LIMIT));
        total = vplane_accumulate(total, terms, n - x);
    }
    return (int64_t)vsum_u64(total);
}

/* A power of two changes no rounding, so the taps can also change the unit. */
VMAF_INLINE Taps scaled(const PlaneTaps *taps, float power_of_two)
{
    Taps result;
    for (int k = 0; k <= RADIUS; k++)
        result.at[k] = vset_f32(taps->at[k] * power_of_two);
    return result;
}

VMAF_INLINE vfloat filter(const Taps *taps, const vfloat window[TAPS])
{
    vfloat result = taps->at[0] * window[0];
    for (int k = 1; k < TAPS; k++)
        result += taps->at[VMAF_MIN(k, TAPS - 1 - k)] * window[k];
    return result;
}

/* The last vector overlaps the one before it. */
VMAF_INLINE void filter_down(float *lines, const Band *band, Taps taps, int w, bool wide)
{
    for (int next = 0; next < w; next += LANES_32) {
        const int x = VMAF_MIN(next, w - LANES_32);
        vfloat column[SPAN];
#pragma GCC unroll 16
        for (int y = 0; y < SPAN; y++) {
            column[y] = vi32_to_f32(vsub_i32(vload_samples_32(band->earlier[y], x, wide),
                                             vload_samples_32(band->later[y], x, wide)));
            const int top = y - 2 * RADIUS;
            if (top >= 0)
                vstore_f32(lines + top * float_motion_stride(w) + x, filter(&taps, column + top));
        }
    }
}

/* The taps give fixed point. A term is below 2^30, so a group's sum fits 32 unsigned bits. */
VMAF_INLINE vint add_across(vint total, float *line, Taps taps, int w)
{
    for (int k = 1; k <= RADIUS; k++) {
        line[-k] = line[k];
        line[w - 1 + k] = line[w - 1 - k];
    }
    for (int x = 0; x < w; x += GROUP_LANES) {
        vint group = vzero();
        for (int i = 0, at = x; i < GROUP; i++, at += LANES_32) {
            vfloat window[TAPS];
            for (int k = 0; k < TAPS; k++)
                window[k] = vload_f32(line + at + k - RADIUS);
            vint terms = vabs_i32(vround_f32(filter(&taps, window)));
            if (x + GROUP_LANES > w)
                terms = vkeep_32(vfirst_32(w - at), terms);
            group = vadd_i32(group, terms);
        }
        total = vaccumulate_u32(total, group);
    }
    return total;
}

static int64_t sum_plane(PlaneInput input, const PlaneTaps *taps, float *lines)
{
    const int w = (int)input.picture->w[input.plane], h = (int)input.picture->h[input.plane];
    const Taps down = scaled(taps, plane_sample_unit(input.picture->bpc));
    const Taps across = scaled(taps, PLANE_FIXED_ONE);
    lines += VMAF_ALIGNMENT / sizeof(float);
    vint total = vzero();
    for (int top = 0; top < h; top += PLANE_BAND) {
        Band band;
        for (int y = 0; y < SPAN; y++) {
            const int row = vmaf_mirror(VMAF_MIN(top + y - RADIUS, h - 1 + RADIUS), h);
            band.earlier[y] = vmaf_picture_row(input.picture, input.plane, row);
            band.later[y] = vmaf_picture_row(input.minus, input.plane, row);
        }
        if (input.picture->bpc > 8)
            filter_down(lines, &band, down, w, true);
        else
            filter_down(lines, &band, down, w, false);
        for (int y = 0; y < VMAF_MIN(h - top, PLANE_BAND); y++)
            total = add_across(total, lines + y * float_motion_stride(w), across, w);
    }
    return (int64_t)vsum_u64(total);
}

const FloatMotionDsp SIMD_NAME(vmaf_float_motion_dsp) = {sum, sum_plane};
