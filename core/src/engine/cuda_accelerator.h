/* The CUDA backend's state, for the files that implement it. */

#ifndef VMAF_ENGINE_CUDA_ACCELERATOR_H
#define VMAF_ENGINE_CUDA_ACCELERATOR_H

#include "cuda/timer.h"
#include "engine/accelerator.h"
#include "feature/cuda_extractor.h"

enum {
    VMAF_CUDA_LANES = 4
};

/* Frames take turns at the lanes. While one lane computes, the next one's copy is under way, and
 * the small kernels of coarse scales fill the gaps that others leave. */
typedef struct VmafCudaLane {
    pthread_mutex_t lock; /* keeps one frame's kernels together, since they share the memory */
    CUstream stream;
    CUdeviceptr memory; /* results, then scratch */
} VmafCudaLane;

/* What exists between `start` and `stop`. */
typedef struct VmafCudaPipeline {
    const VmafPlan *plan;
    VmafCudaPass *passes;    /* one for each of the plan's; zeroed for those on the host */
    size_t *results_offsets; /* likewise */
    size_t results_size, scratch_size;
    VmafCudaLane lanes[VMAF_CUDA_LANES];
    unsigned n_slots;
    uint8_t *results;      /* page-locked; results_size for each slot */
    CUevent *done;         /* for each slot: follows the copy of its results */
    VmafCudaTimer *timers; /* for each slot: one for each pass, then one for the copies */
    unsigned n_timers;     /* 0 without the profile */
    VmafGpuPool *device_pictures, *pinned_pictures;
} VmafCudaPipeline;

typedef struct VmafCudaAccelerator {
    VmafAccelerator base;
    VmafCudaState *device;
    VmafCudaPipeline pipeline;
    VmafGpuPool *context_pool; /* for vmaf_fetch_preallocated_picture() */

    /* For vmaf_cuda_fetch_preallocated_picture(); the pool is NULL for ordinary memory. */
    VmafCudaPictureConfiguration preallocation;
    VmafGpuPool *preallocated;
} VmafCudaAccelerator;

/* Retains `device`. */
int vmaf_cuda_accelerator_create(VmafAccelerator **accelerator, VmafCudaState *device);

/* A picture that the host or the legacy default stream may write at once. */
int vmaf_cuda_fetch_idle(const VmafCudaAccelerator *cuda, VmafGpuPool *pool, VmafPicture *pic);

/* cuda_pipeline.c: the frame's steps of VmafAcceleratorOps, with the context current. */
int vmaf_cuda_pipeline_start(VmafCudaPipeline *pipeline, VmafCudaState *device,
                             const VmafPlan *plan, unsigned n_slots);
void vmaf_cuda_pipeline_stop(VmafCudaPipeline *pipeline, bool has_context);
int vmaf_cuda_pipeline_admit(VmafCudaPipeline *pipeline, CUcontext context,
                             VmafFrameInFlight *frame);
int vmaf_cuda_pipeline_transfer(VmafCudaPipeline *pipeline, const VmafFrameInFlight *frame);
int vmaf_cuda_pipeline_enqueue(VmafCudaPipeline *pipeline, const VmafFrameInFlight *frame);
int vmaf_cuda_pipeline_drain(VmafCudaPipeline *pipeline, const VmafFrameInFlight *frame, bool wait,
                             bool *drained);

#endif
