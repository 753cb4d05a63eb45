/* From a residual and its covariance to a score. */

#ifndef VMAF_FEATURE_SPEED_SPEED_MODEL_H
#define VMAF_FEATURE_SPEED_SPEED_MODEL_H

#include "feature/speed/speed_matrix.h"

/* A block under the Gaussian scale mixture of its plane. */
typedef struct SpeedBlock {
    float scale, entropy;
} SpeedBlock;

/* Whether no eigenvalue makes the covariance singular. */
bool vmaf_speed_is_regular(const float eigenvalues[SPEED_AREA]);

/* Makes the blocks from `first` on, SPEED_COLUMNS at most, from that many scales. */
void vmaf_speed_make_blocks(const SpeedState *s, const float eigenvalues[SPEED_AREA],
                            const float scales[SPEED_COLUMNS], int first, SpeedBlock *blocks);

/* Fills blocks_w * blocks_h `blocks`, or returns false when the covariance is singular. The
 * residual's rows lie back to back, and the covariance's padding is zero. */
bool vmaf_speed_fit(const SpeedState *s, const float *residual, const SpeedMatrix *covariance,
                    SpeedBlock *blocks);

/* The mean difference of the blocks' weighted entropies. */
float vmaf_speed_compare(const SpeedState *s, const SpeedBlock *ref, const SpeedBlock *dist);

#endif
