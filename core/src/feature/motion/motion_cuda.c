#include "feature/motion/motion_cuda.h"

#include "feature/cuda_extractor.h"
#include "feature/motion/motion.h"

VMAF_CUDA_FATBIN(motion);
extern const VmafExtractor vmaf_motion_extractor;

static void enqueue(const void *state, VmafCudaJob *job)
{
    const MotionState *cpu = job->pass->state;
    const VmafPicture *earlier = job->ref.at[cpu->distance], *later = job->ref.at[0];
    (void)state;
    if (!cpu->distance || !earlier)
        return;
    const MotionArgs args = {vmaf_cuda_plane(earlier, 0), vmaf_cuda_plane(later, 0),
                             &((MotionSums *)job->results)->sad, later->bpc};
    const VmafCudaSize grid = {
        vmaf_divide_up(later->w[0], MOTION_STRIP_COLUMNS),
        vmaf_divide_up(later->h[0], (size_t)MOTION_STRIP_ROWS * MOTION_BLOCK_WARPS)};
    vmaf_cuda_launch(job, 0, grid, (VmafCudaSize){32, MOTION_BLOCK_WARPS}, &args);
}

const VmafCudaExtractor vmaf_motion_cuda_extractor = {
    .name = "motion_cuda",
    .cpu = &vmaf_motion_extractor,
    .kernels = (const VmafCudaKernel[]){{vmaf_motion_fatbin, "motion_sad"}, {NULL}},
    .enqueue = enqueue,
};
