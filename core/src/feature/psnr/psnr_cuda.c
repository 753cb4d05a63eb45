#include "feature/psnr/psnr_cuda.h"

#include "feature/cuda_extractor.h"
#include "feature/psnr/psnr.h"

VMAF_CUDA_FATBIN(psnr);
extern const VmafExtractor vmaf_psnr_extractor;

static void enqueue(const void *state, VmafCudaJob *job)
{
    const PsnrState *cpu = job->pass->state;
    const VmafPictureFormat *format = &job->pass->setup.format;
    (void)state;
    PsnrArgs args = {.sse = ((PsnrSums *)job->results)->sse,
                     .sample_size = (int)vmaf_sample_size(format->bpc)};
    for (unsigned p = 0; p < cpu->n_planes; p++) {
        args.ref[p] = vmaf_cuda_plane(job->ref.at[0], p);
        args.dist[p] = vmaf_cuda_plane(job->dist.at[0], p);
    }
    const VmafCudaSize grid = {
        vmaf_divide_up((size_t)format->w * args.sample_size, PSNR_BLOCK_BYTES),
        vmaf_divide_up(format->h, PSNR_BLOCK_ROWS), cpu->n_planes};
    vmaf_cuda_launch(job, 0, grid, (VmafCudaSize){32, PSNR_BLOCK_WARPS}, &args);
}

const VmafCudaExtractor vmaf_psnr_cuda_extractor = {
    .name = "psnr_cuda",
    .cpu = &vmaf_psnr_extractor,
    .kernels = (const VmafCudaKernel[]){{vmaf_psnr_fatbin, "psnr_sse"}, {NULL}},
    .enqueue = enqueue,
};
