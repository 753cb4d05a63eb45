/* The CUDA twin of an extractor, and the one place that calls it.
 *
 * A twin replaces only `measure`: options, `init`, `score` and the rest are the CPU extractor's,
 * and its sums must equal the C reference's byte for byte. It handles one distorted picture at a
 * time. */

#ifndef VMAF_FEATURE_CUDA_EXTRACTOR_H
#define VMAF_FEATURE_CUDA_EXTRACTOR_H

#include "cuda/device.h"
#include "cuda/transfer.h"
#include "feature/feature_extractor.h"

enum {
    VMAF_CUDA_MAX_KERNELS = 32,
    VMAF_CUDA_ALIGNMENT = 256, /* of every buffer below */
};

/* What a twin's `init` answers. It finds results_size set to the size of the sums. */
typedef struct VmafCudaNeeds {
    size_t scratch_size; /* device memory for one frame */
    size_t results_size;
    const void *constants; /* tables to copy to the device once, right after `init` */
    size_t constants_size;
} VmafCudaNeeds;

/* One frame's work for one pass. The pointers are device addresses. */
typedef struct VmafCudaJob {
    const VmafPass *pass; /* with the CPU extractor's state and options */
    VmafWindow ref,
        dist;      /* device pictures, for vmaf_cuda_plane(); only planes that are read are valid */
    void *scratch; /* holds garbage */
    void *results; /* zeroed, and copied to the host afterwards */
    const void *constants;

    /* For vmaf_cuda_launch(). */
    const CUfunction *functions;
    CUstream stream;
    int err;
} VmafCudaJob;

typedef struct VmafCudaSize {
    unsigned x, y, z; /* a y or z of 0 counts as 1 */
} VmafCudaSize;

/* Queues the twin's kernel number `kernel` behind the job's earlier ones; `args` is copied. After a
 * failure it does nothing, and the job reports that failure. */
void vmaf_cuda_launch(VmafCudaJob *job, unsigned kernel, VmafCudaSize grid, VmafCudaSize block,
                      const void *args);

/* Queues the zeroing of part of the scratch memory, in the same way. */
void vmaf_cuda_zero(VmafCudaJob *job, void *start, size_t size);

/* For `init`: sets `size` more bytes of scratch aside, and returns their offset. */
size_t vmaf_cuda_reserve(VmafCudaNeeds *needs, size_t size);

typedef struct VmafCudaExtractor {
    const char *name; /* the CPU extractor's, followed by "_cuda" */
    const VmafExtractor *cpu;
    const VmafCudaKernel *kernels; /* ends with a row of NULLs */
    size_t state_size;

    /* Optional. Names what the twin cannot do with these options, or returns NULL. */
    const char *(*limitation)(const void *options);

    /* Optional. Fills the zeroed `state`, which is read-only from then on, for an open pass. */
    int (*init)(void *state, const VmafPass *pass, VmafCudaNeeds *needs);

    /* Optional. Frees what `init` allocated, also when that failed. */
    void (*close)(void *state);

    /* Queues the frame's kernels, and never waits. Runs on many threads at once. */
    void (*enqueue)(const void *state, VmafCudaJob *job);

    /* Optional; without it the results are the sums. Turns the host's copy of the results, which it
     * may overwrite, into the zeroed `sums`. Frames pass through it one at a time: keep it short.
     */
    void (*finish)(const void *state, const VmafPass *pass, void *results, void *sums);
} VmafCudaExtractor;

/* NULL when the extractor has none. */
const VmafCudaExtractor *vmaf_cuda_twin(const VmafExtractor *extractor);

/* A twin set up for one open pass. The device's context is current in all of the calls below. */
typedef struct VmafCudaPass {
    const VmafCudaExtractor *twin;
    const VmafPass *pass;
    void *state;
    VmafCudaNeeds needs;
    CUfunction functions[VMAF_CUDA_MAX_KERNELS];
    CUdeviceptr constants;
    VmafActivity *activity;
} VmafCudaPass;

/* `cuda` starts zeroed, and needs closing even after a failure. Waits for `stream`. */
int vmaf_cuda_pass_open(VmafCudaPass *cuda, const VmafPass *pass, VmafCudaState *device,
                        CUstream stream);
void vmaf_cuda_pass_close(VmafCudaPass *cuda);

/* The caller sets the job's pictures, scratch, zeroed results and stream. */
int vmaf_cuda_pass_enqueue(const VmafCudaPass *cuda, VmafCudaJob job, unsigned index);

void vmaf_cuda_pass_finish(const VmafCudaPass *cuda, void *results, void *sums);

#endif
