/* Reads two rows of a tile into the layout of VIF's filter on x86: lane l of a Quad's vector i has
 * the two rows' samples of column 4l + i, as words. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_LOAD_H
#define VMAF_FEATURE_VIF_VIF_SIMD_LOAD_H

#include "feature/vif/vif_dsp.h"
#include "feature/vif/vif_simd_ops.h"

enum {
    TILE_COLUMNS = 4 * LANES_32,
    PREFETCH_COLUMNS = 192,
};

/* The columns that a tile reads. */
typedef struct Columns {
    vint to_16_bits; /* the factor that scales samples */
    int first;
    int ahead, rows_ahead; /* where a later tile reads: further right, or else in the next band */
    bool at_edge;
    Reflection halves[2]; /* only at an edge */
} Columns;

static inline void find_columns(int first, int width, int depth, Columns *c)
{
    c->to_16_bits = vset_i16((int16_t)(1 << (16 - depth)));
    c->ahead = first + PREFETCH_COLUMNS;
    c->rows_ahead = c->ahead < width + TILE_COLUMNS ? 0 : VIF_BAND_ROWS;
    c->ahead -= c->rows_ahead ? width + TILE_COLUMNS : 0;
    c->first = first;
    c->at_edge = first < 0 || first + TILE_COLUMNS > width;
    for (int half = 0; c->at_edge && half < 2; half++)
        find_reflection(first + half * LANES_16, width, &c->halves[half]);
}

VMAF_INLINE Quad pair_bytes(vint upper, vint lower)
{
    const vint left = vlow_words(upper, lower), right = vhigh_words(upper, lower);
    const vint byte = vset_i16(0xff);
    return (Quad){{vand(left, byte), vshr_u16(left, 8), vand(right, byte), vshr_u16(right, 8)}};
}

/* From the two halves of the upper row and those of the lower. */
VMAF_INLINE Quad pair_words(Quad words)
{
    const vint *w = words.at;
    const vint left[] = {veven_32(w[0], w[1]), veven_32(w[2], w[3])};
    const vint right[] = {vodd_32(w[0], w[1]), vodd_32(w[2], w[3])};
    return (Quad){{vlow_words(left[0], left[1]), vhigh_words(left[0], left[1]),
                   vlow_words(right[0], right[1]), vhigh_words(right[0], right[1])}};
}

VMAF_INLINE Quad load_pairs(const Columns *c, const void *const rows[2], bool wide)
{
    Quad words;
    if (__builtin_expect(c->at_edge, 0)) {
        UNROLLED
        for (int i = 0; i < 4; i++)
            words.at[i] = vload_reflected(rows[i / 2], &c->halves[i % 2], wide);
    } else if (wide) {
        UNROLLED
        for (int i = 0; i < 4; i++)
            words.at[i] = vopaque(vload_samples(rows[i / 2], c->first + i % 2 * LANES_16, true));
    } else {
        return pair_bytes(vopaque(vload((const uint8_t *)rows[0] + c->first)),
                          vopaque(vload((const uint8_t *)rows[1] + c->first)));
    }
    return pair_words(words);
}

/* The hardware does not follow this many rows at once. Addresses are numbers here, since they can
 * lie outside the picture. */
VMAF_INLINE void prefetch_pairs(const Columns *c, const void *const rows[2], bool wide)
{
    const uintptr_t upper = (uintptr_t)rows[0], lower = (uintptr_t)rows[1];
    const uintptr_t ahead = ((uintptr_t)c->ahead << wide) + c->rows_ahead * (lower - upper);
    const int size = TILE_COLUMNS << wide;
    UNROLLED
    for (int i = 0; i < size; i += VMAF_ALIGNMENT) {
        // NOLINTBEGIN(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)(upper + ahead - i), 0, 2);
        __builtin_prefetch((const void *)(lower + ahead - i), 0, 2);
        // NOLINTEND(performance-no-int-to-ptr)
    }
}

#endif
