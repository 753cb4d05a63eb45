/* Runs the passes of a plan on submitted frames, and hands their sums back in order.
 *
 * One thread at a time calls these functions. A frame is a few tasks: with a GPU, its copies and
 * the queueing of its kernels; then each pass on the CPU. Any worker may take any task. Without
 * workers they run as the frame is submitted, and only the GPU goes on in the background. */

#ifndef VMAF_ENGINE_DISPATCHER_H
#define VMAF_ENGINE_DISPATCHER_H

#include "engine/accelerator.h"

typedef struct VmafDispatcher VmafDispatcher;

/* `plan` is open. It and `accelerator`, which may be NULL, outlive the dispatcher. */
int vmaf_dispatcher_create(VmafDispatcher **dispatcher, const VmafPlan *plan,
                           VmafAccelerator *accelerator, unsigned n_threads);

/* Abandons the tasks that no worker has begun. Accepts NULL. */
void vmaf_dispatcher_destroy(VmafDispatcher *dispatcher);

/* How many frames can be in flight. */
unsigned vmaf_dispatcher_depth(const VmafDispatcher *dispatcher);

/* Whether a frame must be taken before another can be submitted. */
bool vmaf_dispatcher_full(const VmafDispatcher *dispatcher);

/* Takes references of its own, and drops them as soon as no task needs the pictures. A failure
 * leaves the dispatcher as it was. */
int vmaf_dispatcher_submit(VmafDispatcher *dispatcher, const VmafPicture *ref,
                           const VmafPicture *dist, unsigned index, VmafFrameRole role);

/* Takes the oldest frame, which stays valid until the next submission, or returns the error that it
 * met, after which no other may be taken. *frame is NULL when none is in flight or, without `wait`,
 * when the oldest is not finished. */
int vmaf_dispatcher_take(VmafDispatcher *dispatcher, bool wait, const VmafFrameInFlight **frame);

/* Drops the earlier pictures kept for the next frame, once there will be none. */
void vmaf_dispatcher_forget(VmafDispatcher *dispatcher);

#endif
