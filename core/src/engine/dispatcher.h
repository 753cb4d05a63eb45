/* Runs the passes of a plan on submitted frames, and hands their sums back in order.
 *
 * One thread at a time calls these functions. With workers, each pass of each frame is a task that
 * any of them may take; without, a frame is measured as it is submitted. */

#ifndef VMAF_ENGINE_DISPATCHER_H
#define VMAF_ENGINE_DISPATCHER_H

#include "engine/plan.h"

typedef enum VmafFrameRole {
    VMAF_FRAME_SCORED,
    VMAF_FRAME_SKIPPED, /* left out by subsampling */
    VMAF_FRAME_CONTEXT, /* there only for its neighbours */
} VmafFrameRole;

typedef struct VmafMeasuredFrame {
    unsigned index;
    VmafFrameRole role;
    uint8_t *sums; /* of the passes that run for this role, at their offsets */
} VmafMeasuredFrame;

typedef struct VmafDispatcher VmafDispatcher;

VMAF_INLINE bool vmaf_pass_runs(const VmafPass *pass, VmafFrameRole role)
{
    return role == VMAF_FRAME_SCORED || pass->extractor->derive ||
           (role == VMAF_FRAME_SKIPPED && pass->extractor->every_frame);
}

/* `plan` is open, and outlives the dispatcher. */
int vmaf_dispatcher_create(VmafDispatcher **dispatcher, const VmafPlan *plan, unsigned n_threads);

/* Abandons the tasks that no worker has begun. Accepts NULL. */
void vmaf_dispatcher_destroy(VmafDispatcher *dispatcher);

/* Whether a frame must be taken before another can be submitted. */
bool vmaf_dispatcher_full(const VmafDispatcher *dispatcher);

/* Takes references of its own, and drops them as soon as no task needs the pictures. */
void vmaf_dispatcher_submit(VmafDispatcher *dispatcher, const VmafPicture *ref,
                            const VmafPicture *dist, unsigned index, VmafFrameRole role);

/* Takes the oldest frame, which stays valid until the next submission, or returns the error that it
 * met. *frame is NULL when none is in flight or, without `wait`, when the oldest is not finished.
 */
int vmaf_dispatcher_take(VmafDispatcher *dispatcher, bool wait, const VmafMeasuredFrame **frame);

/* Drops the earlier pictures kept for the next frame, once there will be none. */
void vmaf_dispatcher_forget(VmafDispatcher *dispatcher);

#endif
