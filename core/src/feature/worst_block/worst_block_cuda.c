#include "feature/worst_block/worst_block_cuda.h"

#include "feature/cuda_extractor.h"

VMAF_CUDA_FATBIN(worst_block);
extern const VmafExtractor vmaf_worst_block_extractor;

static void enqueue(const void *state, VmafCudaJob *job)
{
    const VmafPictureFormat *format = &job->pass->setup.format;
    (void)state;
    const WorstBlockArgs args = {vmaf_cuda_plane(job->ref.at[0], 0),
                                 vmaf_cuda_plane(job->dist.at[0], 0), job->results,
                                 (int)vmaf_sample_size(format->bpc)};
    const VmafCudaSize grid = {
        vmaf_divide_up((size_t)format->w * args.sample_size, WORST_BLOCK_STRIP_BYTES),
        vmaf_divide_up(format->h, WORST_BLOCK_SIDE)};
    vmaf_cuda_launch(job, 0, grid, (VmafCudaSize){32, WORST_BLOCK_WARPS}, &args);
}

const VmafCudaExtractor vmaf_worst_block_cuda_extractor = {
    .name = "worst_block_cuda",
    .cpu = &vmaf_worst_block_extractor,
    .kernels = (const VmafCudaKernel[]){{vmaf_worst_block_fatbin, "worst_block_search"}, {NULL}},
    .enqueue = enqueue,
};
