/* The block of luma with the largest squared error, and its place. The sums are that block's key.
 */

#include <math.h>

#include "feature/feature_extractor.h"
#include "feature/worst_block/worst_block_dsp.h"

typedef struct WorstBlockState {
    const WorstBlockDsp *dsp;
    const VmafSetup *setup;
} WorstBlockState;

enum {
    OUT_ERROR,
    OUT_X,
    OUT_Y
};

static const VmafOutput outputs[] = {{"worst_block"}, {"worst_block_x"}, {"worst_block_y"}, {NULL}};

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    *(WorstBlockState *)state =
        (WorstBlockState){VMAF_DSP_SELECT(vmaf_worst_block_dsp, setup->isa), setup};
    needs->scratch_size = worst_block_scratch_size(setup->format.w);
    needs->sums_size = sizeof(uint64_t);
    return 0;
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const WorstBlockState *s = state;
    uint64_t *worst = sums;
    for (int row = 0; row * WORST_BLOCK_SIDE < (int)s->setup->format.h; row++) {
        for (unsigned d = 0; d < s->setup->n_dist; d++) {
            const uint64_t key =
                s->dsp->search_row(frame->ref.at[0], frame->dist[d].at[0], row, scratch);
            worst[d] = VMAF_MAX(worst[d], key);
        }
    }
    return 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    const WorstBlockState *s = state;
    const uint64_t key = *(const uint64_t *)sums;
    (void)variant;
    values[OUT_ERROR] =
        sqrt((double)worst_block_sse(key)) / (WORST_BLOCK_SIDE << (s->setup->format.bpc - 8));
    values[OUT_X] = worst_block_column(key) * WORST_BLOCK_SIDE;
    values[OUT_Y] = worst_block_row(key) * WORST_BLOCK_SIDE;
}

const VmafExtractor vmaf_worst_block_extractor = {
    .name = "worst_block",
    .help = "the error of the most damaged 16x16 block of luma, and its position",
    .outputs = outputs,
    .state_size = sizeof(WorstBlockState),
    .init = init,
    .measure = measure,
    .score = score,
};
