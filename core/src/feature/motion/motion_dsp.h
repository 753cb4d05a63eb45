/* The kernel of motion. */

#ifndef VMAF_FEATURE_MOTION_MOTION_DSP_H
#define VMAF_FEATURE_MOTION_MOTION_DSP_H

#include "base/cpu.h"
#include "picture/picture.h"

typedef struct MotionDsp {
    /* The sum over luma of |low-pass(earlier - later)|, in 1/256 of an 8-bit step. */
    uint64_t (*sad)(const VmafPicture *earlier, const VmafPicture *later, void *scratch);
} MotionDsp;

VMAF_DSP_DECLARE(MotionDsp, vmaf_motion_dsp);

/* At most four rows of 32-bit values, each with room for a few vectors more. */
VMAF_INLINE size_t motion_scratch_size(unsigned w)
{
    return 4 * (vmaf_round_up(w * sizeof(int32_t), VMAF_ALIGNMENT) + 4 * (size_t)VMAF_ALIGNMENT);
}

#endif
