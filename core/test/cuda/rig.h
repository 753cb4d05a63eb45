/* Ways to feed the fixture's clip to a context on the simulated GPU. */

#ifndef VMAF_TEST_CUDA_RIG_H
#define VMAF_TEST_CUDA_RIG_H

#include <cuda.h>

#include "cuda_sim.h"
#include "engine/fixture.h"
#include "libvmaf/backend.h"
#include "libvmaf/cuda_frames.h"
#include "picture/picture.h"

#define assert_cuda(call) assert_int_equal(call, CUDA_SUCCESS)

/* Reads two frames back, and two ahead of a score. */
#define RIG_MOTION "motion_five_frame_window=true"

typedef enum RigSource {
    RIG_ALLOCATED, /* vmaf_picture_alloc() */
    RIG_POOLED,    /* vmaf_preallocate_pictures() */
    RIG_HOST,      /* the rest are methods of vmaf_cuda_preallocate_pictures() */
    RIG_PINNED,
    RIG_DEVICE, /* written on the legacy default stream, without waiting */
    RIG_SOURCES,
} RigSource;

/* The flushed CPU run of `n_frames` frames, to compare with. */
VmafContext *rig_reference(unsigned n_frames);

/* Feeds frames 0 to n_frames - 1 and flushes; returns the first error. For RIG_DEVICE the caller
 * has made the context current. */
int rig_feed(VmafContext *vmaf, RigSource source, unsigned n_frames);

/* As FFmpeg does: a copy of luma by way of the device memory `decoded`, which returns before it has
 * run. */
void rig_copy_luma(const VmafPicture *to, const VmafPicture *from, CUdeviceptr decoded);

/* The passes' names, joined by spaces. Valid until the next call. */
const char *rig_passes(VmafContext *vmaf);

#endif
