/* What the engine asks of a GPU backend, so that it needs to know none.
 *
 * A frame goes through `admit`, `transfer`, `enqueue` and `drain`, in that order. The first and the
 * last are called for one frame at a time and in order; the others run on any thread. `enqueue`
 * comes after `transfer` has returned for this and every earlier frame. */

#ifndef VMAF_ENGINE_ACCELERATOR_H
#define VMAF_ENGINE_ACCELERATOR_H

#include "engine/frame.h"

typedef struct VmafAccelerator VmafAccelerator;

typedef struct VmafAcceleratorOps {
    /* The name of the extractor's twin, or NULL with the reason in *limitation (NULL if it has
     * none). */
    const char *(*twin)(const VmafRequest *request, const char **limitation);

    /* Sets up the plan's device passes for `n_slots` frames in flight. `stop` undoes it, also after
     * a failure, and waits for the device. */
    int (*start)(VmafAccelerator *accelerator, const VmafPlan *plan, unsigned n_slots);
    void (*stop)(VmafAccelerator *accelerator);

    /* Gives the frame's inputs the pictures they lack on either side, still to be filled. */
    int (*admit)(VmafAccelerator *accelerator, VmafFrameInFlight *frame);

    /* Fills them: those on the host at once, those on the device ahead of any work that reads them.
     */
    int (*transfer)(VmafAccelerator *accelerator, const VmafFrameInFlight *frame);

    /* Queues the device passes, after which the frame's pictures may be dropped. */
    int (*enqueue)(VmafAccelerator *accelerator, const VmafFrameInFlight *frame);

    /* Puts their sums into the frame. Returns 1, or 0 if they are not ready and `wait` is false. */
    int (*drain)(VmafAccelerator *accelerator, const VmafFrameInFlight *frame, bool wait);

    /* The context's pool, in memory that the device can copy without the host; see picture_pool.h.
     */
    int (*create_pool)(VmafAccelerator *accelerator, const VmafPictureFormat *format,
                       unsigned capacity);
    void (*grow_pool)(VmafAccelerator *accelerator, unsigned extra);
    int (*fetch)(VmafAccelerator *accelerator, VmafPicture *pic);

    void (*close)(VmafAccelerator *accelerator);
} VmafAcceleratorOps;

/* A backend's own struct begins with this. */
struct VmafAccelerator {
    const VmafAcceleratorOps *ops;
    const char *name; /* of the device */
};

/* Frames in flight that keep a device busy, and threads that are enough to feed it. */
enum {
    VMAF_ACCELERATOR_SLOTS = 6,
    VMAF_ACCELERATOR_THREADS = 4,
};

/* Defined by cuda_accelerator.c or, to say that there is none, by no_cuda.c. */
int vmaf_cuda_accelerator_open(VmafAccelerator **accelerator, unsigned device);

#endif
