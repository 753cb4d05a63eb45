#include "feature/worst_block/worst_block_dsp.h"

static uint64_t block_sse(const VmafPicture *ref, const VmafPicture *dist, int left, int top)
{
    const int right = VMAF_MIN(left + WORST_BLOCK_SIDE, (int)ref->w[0]);
    const int bottom = VMAF_MIN(top + WORST_BLOCK_SIDE, (int)ref->h[0]);
    uint64_t sum = 0;
    for (int y = top; y < bottom; y++) {
        const void *a = vmaf_picture_row(ref, 0, y), *b = vmaf_picture_row(dist, 0, y);
        for (int x = left; x < right; x++) {
            const int64_t error = vmaf_sample(a, x, ref->bpc) - vmaf_sample(b, x, ref->bpc);
            sum += error * error;
        }
    }
    return sum;
}

static uint64_t search_row(const VmafPicture *ref, const VmafPicture *dist, int row, void *scratch)
{
    (void)scratch;
    uint64_t worst = 0;
    for (int column = 0; column * WORST_BLOCK_SIDE < (int)ref->w[0]; column++) {
        const uint64_t sse =
            block_sse(ref, dist, column * WORST_BLOCK_SIDE, row * WORST_BLOCK_SIDE);
        worst = VMAF_MAX(worst, worst_block_key(sse, column, row));
    }
    return worst;
}

const WorstBlockDsp vmaf_worst_block_dsp_c = {search_row};
