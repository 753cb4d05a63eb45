/* The sizes that SpEED's C and CUDA code share. */

#ifndef VMAF_FEATURE_SPEED_SPEED_SIZES_H
#define VMAF_FEATURE_SPEED_SPEED_SIZES_H

enum {
    SPEED_SHRINK = 16, /* a residual has one sample for this many, on each axis */
    SPEED_SIDE = 5,    /* of a block, and of a patch, in residual samples */
    SPEED_AREA = SPEED_SIDE * SPEED_SIDE,
    SPEED_COLUMNS = 32, /* of a matrix: SPEED_AREA, in whole vectors */
};

#endif
