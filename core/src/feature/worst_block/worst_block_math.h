/* The order of blocks by damage. Also compiled as CUDA C++. */

#ifndef VMAF_FEATURE_WORST_BLOCK_WORST_BLOCK_MATH_H
#define VMAF_FEATURE_WORST_BLOCK_WORST_BLOCK_MATH_H

#include "base/common.h"

enum {
    WORST_BLOCK_SIDE = 16,
    WORST_BLOCK_PLACE_BITS = 10, /* a column or row of blocks: 16384 / 16 */
    WORST_BLOCK_LAST_PLACE = (1 << WORST_BLOCK_PLACE_BITS) - 1,
};

/* The largest key is that of the largest squared error, which is below 2^40, and among equals that
 * of the first block in reading order. */
VMAF_INLINE uint64_t worst_block_key(uint64_t sse, int column, int row)
{
    const uint64_t upper = sse << WORST_BLOCK_PLACE_BITS | (WORST_BLOCK_LAST_PLACE - row);
    return upper << WORST_BLOCK_PLACE_BITS | (WORST_BLOCK_LAST_PLACE - column);
}

VMAF_INLINE uint64_t worst_block_sse(uint64_t key)
{
    return key >> 2 * WORST_BLOCK_PLACE_BITS;
}

VMAF_INLINE int worst_block_column(uint64_t key)
{
    return (int)(~key & WORST_BLOCK_LAST_PLACE);
}

VMAF_INLINE int worst_block_row(uint64_t key)
{
    return worst_block_column(key >> WORST_BLOCK_PLACE_BITS);
}

#endif
