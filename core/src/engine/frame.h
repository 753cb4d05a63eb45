/* A frame between its submission and its scores. */

#ifndef VMAF_ENGINE_FRAME_H
#define VMAF_ENGINE_FRAME_H

#include "engine/plan.h"

typedef enum VmafFrameRole {
    VMAF_FRAME_ABSENT, /* only others in the ladder have it; nothing else of it is set */
    VMAF_FRAME_SCORED,
    VMAF_FRAME_SKIPPED, /* left out by subsampling */
    VMAF_FRAME_CONTEXT, /* there only for its neighbours */
} VmafFrameRole;

enum {
    VMAF_REF,
    VMAF_DIST,
    VMAF_INPUTS
};

/* The reference or the distorted side of a frame. Pictures that are not needed are zeroed. */
typedef struct VmafInput {
    VmafPicture submitted;
    unsigned planes[VMAF_PLACES];                      /* those that are read in each place */
    VmafPicture at[VMAF_PLACES][VMAF_MAX_HISTORY + 1]; /* as in VmafWindow */
} VmafInput;

typedef struct VmafFrameInFlight {
    uint64_t position; /* frames submitted before it */
    unsigned index;
    VmafFrameRole role;
    VmafInput inputs[VMAF_INPUTS];
    uint8_t *sums; /* of the passes that run for this role, at their offsets */
} VmafFrameInFlight;

VMAF_INLINE bool vmaf_pass_runs(const VmafPass *pass, VmafFrameRole role)
{
    return role == VMAF_FRAME_SCORED || pass->extractor->derive ||
           (role == VMAF_FRAME_SKIPPED && pass->extractor->every_frame);
}

/* Takes references to the pair, each in the place where it already is, and works out which planes
 * the frame's role needs. */
void vmaf_frame_begin(VmafFrameInFlight *frame, const VmafPlan *plan, const VmafPicture *ref,
                      const VmafPicture *dist);

/* Gives the frame the earlier pictures that `history` holds, and moves that on by this frame. */
void vmaf_frame_add_history(VmafFrameInFlight *frame, const VmafPlan *plan,
                            VmafInput history[VMAF_INPUTS]);

/* The pictures that a pass reads of one input. */
VmafWindow vmaf_frame_window(const VmafFrameInFlight *frame, unsigned input,
                             const VmafPlannedPass *planned);

void vmaf_inputs_drop(VmafInput inputs[VMAF_INPUTS]);

#endif
