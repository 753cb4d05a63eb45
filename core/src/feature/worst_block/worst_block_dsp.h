/* The kernel of `worst_block`. */

#ifndef VMAF_FEATURE_WORST_BLOCK_WORST_BLOCK_DSP_H
#define VMAF_FEATURE_WORST_BLOCK_WORST_BLOCK_DSP_H

#include "base/cpu.h"
#include "feature/worst_block/worst_block_math.h"
#include "picture/picture.h"

typedef struct WorstBlockDsp {
    /* The largest key in one row of blocks. */
    uint64_t (*search_row)(const VmafPicture *ref, const VmafPicture *dist, int row, void *scratch);
} WorstBlockDsp;

VMAF_DSP_DECLARE(WorstBlockDsp, vmaf_worst_block_dsp);

/* Two sums of 32 bits for each pair of columns, in whole vectors. */
VMAF_INLINE size_t worst_block_scratch_size(unsigned width)
{
    return sizeof(uint32_t) * vmaf_round_up(width, VMAF_ALIGNMENT);
}

#endif
