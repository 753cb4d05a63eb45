/* Rows are read from end to end, into sums for each pair of columns. */

#include <string.h>

#include "feature/simd/simd.h"
#include "feature/worst_block/worst_block_dsp.h"

enum {
    PAIRS = WORST_BLOCK_SIDE / 2,
    MAX_WHOLE_DEPTH = 13, /* the 32 squares of a pair of columns stay below 2^31 */
};

/* Beyond MAX_WHOLE_DEPTH, squares are `split`: their low and high words are summed apart. */
typedef struct Sums {
    uint32_t *low, *high;
} Sums;

VMAF_INLINE void add_word_pairs(uint32_t *sums, vint words)
{
    const vint pairs = vadd_i32(vand(words, vset_i32(UINT16_MAX)), vshr_u32(words, 16));
    vstore(sums, vadd_i32(vload(sums), pairs));
}

VMAF_INLINE void add_squares(Sums sums, int x, vint a, vint b, bool split)
{
    if (split) {
        const vint error = vor(vsubs_u16(a, b), vsubs_u16(b, a));
        add_word_pairs(sums.low + x / 2, vmul_i16(error, error));
        add_word_pairs(sums.high + x / 2, vmulhi_u16(error, error));
    } else {
        const vint error = vsub_i16(a, b);
        vstore(sums.low + x / 2, vdot_i16(vload(sums.low + x / 2), error, error));
    }
}

VMAF_INLINE uint64_t search(const VmafPicture *ref, const VmafPicture *dist, int row, void *scratch,
                            bool wide, bool split)
{
    const int width = (int)ref->w[0], top = row * WORST_BLOCK_SIDE;
    const int bottom = VMAF_MIN(top + WORST_BLOCK_SIDE, (int)ref->h[0]);
    const size_t half = worst_block_scratch_size(width) / 2;
    const Sums sums = {scratch, (uint32_t *)scratch + half / sizeof(uint32_t)};
    memset(scratch, 0, split ? 2 * half : half);
    for (int y = top; y < bottom; y++) {
        const void *a = vmaf_picture_row(ref, 0, y), *b = vmaf_picture_row(dist, 0, y);
        int x = 0;
        for (; x + LANES_16 <= width; x += LANES_16)
            add_squares(sums, x, vload_samples(a, x, wide), vload_samples(b, x, wide), split);
        if (x < width)
            add_squares(sums, x, vload_samples_part(a, x, wide, width - x),
                        vload_samples_part(b, x, wide, width - x), split);
    }

    uint64_t worst = 0;
    for (int column = 0; column * WORST_BLOCK_SIDE < width; column++) {
        uint64_t sse = 0;
        for (int i = column * PAIRS; i < (column + 1) * PAIRS; i++)
            sse += sums.low[i] + (split ? (uint64_t)sums.high[i] << 16 : 0);
        worst = VMAF_MAX(worst, worst_block_key(sse, column, row));
    }
    return worst;
}

static uint64_t search_row(const VmafPicture *ref, const VmafPicture *dist, int row, void *scratch)
{
    if (ref->bpc == 8)
        return search(ref, dist, row, scratch, false, false);
    return ref->bpc <= MAX_WHOLE_DEPTH ? search(ref, dist, row, scratch, true, false)
                                       : search(ref, dist, row, scratch, true, true);
}

const WorstBlockDsp SIMD_NAME(vmaf_worst_block_dsp) = {search_row};
