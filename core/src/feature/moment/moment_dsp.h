/* The kernel of float_moment. */

#ifndef VMAF_FEATURE_MOMENT_MOMENT_DSP_H
#define VMAF_FEATURE_MOMENT_MOMENT_DSP_H

#include "feature/moment/moment.h"
#include "picture/picture.h"

typedef struct MomentDsp {
    PlaneMoments (*luma_moments)(const VmafPicture *pic);
} MomentDsp;

VMAF_DSP_DECLARE(MomentDsp, vmaf_moment_dsp);

#endif
