/* Runs the passes of one plan, or of a ladder's, on submitted frames, and hands their sums back in
 * order.
 *
 * One thread at a time calls these functions. A frame is a few tasks: with a GPU, its copies and
 * the queueing of its kernels; then those of task.h. Any worker may take any task. Without workers
 * they run as the frame is submitted, and only the GPU goes on in the background. */

#ifndef VMAF_ENGINE_DISPATCHER_H
#define VMAF_ENGINE_DISPATCHER_H

#include "engine/accelerator.h"

typedef struct VmafDispatcher VmafDispatcher;

/* One plan's side of a submission. */
typedef struct VmafOffer {
    VmafFrameRole role;
    VmafPicture *dist; /* unless it is absent */
} VmafOffer;

/* The plans are open, and each lasts until it is forgotten or the dispatcher is destroyed.
 * `accelerator` serves a single plan and outlives the dispatcher; it may be NULL. */
int vmaf_dispatcher_create(VmafDispatcher **dispatcher, const VmafPlan *const *plans,
                           unsigned n_plans, VmafAccelerator *accelerator, unsigned n_threads);

/* Abandons the tasks that no worker has begun. Accepts NULL. */
void vmaf_dispatcher_destroy(VmafDispatcher *dispatcher);

/* How many frames can be in flight. */
unsigned vmaf_dispatcher_depth(const VmafDispatcher *dispatcher);

/* Whether a frame must be taken before another can be submitted. */
bool vmaf_dispatcher_full(const VmafDispatcher *dispatcher);

/* Submits an offer for each plan. Takes references of its own, and drops them as soon as no task
 * needs the pictures. A failure leaves the dispatcher as it was. */
int vmaf_dispatcher_submit(VmafDispatcher *dispatcher, const VmafPicture *ref,
                           const VmafOffer *offers, unsigned index);

/* Takes the oldest submission's frames, one for each plan, which stay valid until the next, or
 * returns the error that it met, after which no other may be taken. *frames is NULL when none is in
 * flight or, without `wait`, when the oldest is not finished. */
int vmaf_dispatcher_take(VmafDispatcher *dispatcher, bool wait, const VmafFrameInFlight **frames);

/* For a plan that will be absent from now on: waits until no worker uses it, and drops the earlier
 * pictures kept for its next frame. */
void vmaf_dispatcher_forget(VmafDispatcher *dispatcher, unsigned plan);

#endif
