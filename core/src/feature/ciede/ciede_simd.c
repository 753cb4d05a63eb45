/* The formula is one long chain of dependent operations, so each step runs over a strip of pixels
 * before the next starts, which lets the processor overlap them. */

/* Even a step is too long for the processor's window. On x86, GCC only interleaves the chains of
 * two vectors when asked. Older versions forget the command line's options here. */
#ifndef __clang__
#pragma GCC optimize("schedule-insns", "sched-pressure", "fp-contract=off", "no-math-errno")
#endif

#include "feature/ciede/ciede_dsp.h"
#include "feature/ciede/ciede_vector.h"

/* After the vector layer, which selects its number type. */
#include "feature/ciede/ciede_math.h"

enum {
    STRIP_VECTORS = 16,
    STRIP = STRIP_VECTORS * LANES_32,
};

/* One plane at the even and at the odd ones of LANES_16 columns from x. Columns beyond the picture
 * are 0 in every picture, and so add nothing. */
VMAF_INLINE void load_plane(const VmafPicture *pic, unsigned plane, int x, int y, Real out[2])
{
    const void *row = ciede_row(pic, plane, y);
    const bool wide = pic->bpc > 8;
    vint words;
    if (x + LANES_16 > (int)pic->w[0]) {
        uint16_t tail[LANES_16] = {0};
        for (int i = 0; x + i < (int)pic->w[0]; i++)
            tail[i] = (uint16_t)ciede_sample(pic, plane, x + i, y);
        words = vload(tail);
    } else if (pic->w[plane] < pic->w[0]) {
        out[0] = out[1] = vi32_to_f32(wide ? vload_u16_as_32((const uint16_t *)row + x / 2)
                                           : vload_u8_as_32((const uint8_t *)row + x / 2));
        return;
    } else {
        words = vload_samples(row, x, wide);
    }
    out[0] = vi32_to_f32(vand(words, vset_i32(0xffff)));
    out[1] = vi32_to_f32(vshr_u32(words, 16));
}

/* `n` vectors, an even number, from column x. */
static void convert_strip(const VmafPicture *pic, int x, int y, int n, CiedeLab *lab)
{
    const unsigned bpc = pic->bpc;
    Real planes[3][STRIP_VECTORS];
    CiedeRgb rgb[STRIP_VECTORS];
    for (unsigned p = 0; p < 3; p++) {
        for (int i = 0; i < n; i += 2)
            load_plane(pic, p, x + i * LANES_32, y, planes[p] + i);
    }
    for (int i = 0; i < n; i += 2) {
        rgb[i] = ciede_rgb(planes[0][i], planes[1][i], planes[2][i], bpc);
        rgb[i + 1] = ciede_rgb(planes[0][i + 1], planes[1][i + 1], planes[2][i + 1], bpc);
    }
    for (int i = 0; i < n; i += 2) {
        lab[i] = ciede_lab(rgb[i]);
        lab[i + 1] = ciede_lab(rgb[i + 1]);
    }
}

static uint64_t compare_strips(const CiedeLab *ref, const CiedeLab *dist, int n)
{
    CiedeChroma chroma[STRIP_VECTORS];
    for (int i = 0; i < n; i += 2) {
        chroma[i] = ciede_chroma(ref[i], dist[i]);
        chroma[i + 1] = ciede_chroma(ref[i + 1], dist[i + 1]);
    }
    vint total = vzero();
    for (int i = 0; i < n; i += 2) {
        const Real even = ciede_difference(ref[i].l, dist[i].l, chroma[i]);
        const Real odd = ciede_difference(ref[i + 1].l, dist[i + 1].l, chroma[i + 1]);
        total = vaccumulate_u32(total, vadd_i32(vround_f32(even), vround_f32(odd)));
    }
    return vsum_u64(total);
}

static void add_row(const VmafFrame *frame, unsigned n_dist, int y, CiedeSums *sums)
{
    const int w = (int)frame->ref.at[0]->w[0];
    CiedeLab ref[STRIP_VECTORS], dist[STRIP_VECTORS];
    for (int x = 0; x < w; x += STRIP) {
        const int n = (int)vmaf_round_up(VMAF_MIN(w - x, STRIP), LANES_16) / LANES_32;
        convert_strip(frame->ref.at[0], x, y, n, ref);
        for (unsigned d = 0; d < n_dist; d++) {
            convert_strip(frame->dist[d].at[0], x, y, n, dist);
            sums[d].difference += compare_strips(ref, dist, n);
        }
    }
}

const CiedeDsp SIMD_NAME(vmaf_ciede_dsp) = {add_row};
