/* The twins of float_moment and of float_psnr, which runs psnr's kernel on luma. */

#include "feature/moment/moment_cuda.h"

#include "feature/cuda_extractor.h"
#include "feature/psnr/psnr_cuda.h"

VMAF_CUDA_FATBIN(moment);
VMAF_CUDA_FATBIN(psnr);
extern const VmafExtractor vmaf_float_moment_extractor, vmaf_float_psnr_extractor;

static void enqueue_moments(const void *state, VmafCudaJob *job)
{
    const VmafPictureFormat *format = &job->pass->setup.format;
    MomentSums *sums = job->results;
    (void)state;
    const MomentArgs args = {
        .planes = {vmaf_cuda_plane(job->ref.at[0], 0), vmaf_cuda_plane(job->dist.at[0], 0)},
        .moments = {&sums->ref, &sums->dist},
        .bpc = format->bpc,
    };
    const VmafCudaSize grid = {vmaf_divide_up(format->w, MOMENT_TILE_COLUMNS),
                               vmaf_divide_up(format->h, MOMENT_TILE_ROWS), 2};
    vmaf_cuda_launch(job, 0, grid, (VmafCudaSize){32, MOMENT_BLOCK_WARPS}, &args);
}

const VmafCudaExtractor vmaf_float_moment_cuda_extractor = {
    .name = "float_moment_cuda",
    .cpu = &vmaf_float_moment_extractor,
    .kernels = (const VmafCudaKernel[]){{vmaf_moment_fatbin, "moment_sums"}, {NULL}},
    .enqueue = enqueue_moments,
};

static void enqueue_psnr(const void *state, VmafCudaJob *job)
{
    const VmafPictureFormat *format = &job->pass->setup.format;
    (void)state;
    const PsnrArgs args = {
        .ref = {vmaf_cuda_plane(job->ref.at[0], 0)},
        .dist = {vmaf_cuda_plane(job->dist.at[0], 0)},
        .sse = &((FloatPsnrSums *)job->results)->sse,
        .sample_size = (int)vmaf_sample_size(format->bpc),
    };
    const VmafCudaSize grid = {
        vmaf_divide_up((size_t)format->w * args.sample_size, PSNR_BLOCK_BYTES),
        vmaf_divide_up(format->h, PSNR_BLOCK_ROWS)};
    vmaf_cuda_launch(job, 0, grid, (VmafCudaSize){32, PSNR_BLOCK_WARPS}, &args);
}

const VmafCudaExtractor vmaf_float_psnr_cuda_extractor = {
    .name = "float_psnr_cuda",
    .cpu = &vmaf_float_psnr_extractor,
    .kernels = (const VmafCudaKernel[]){{vmaf_psnr_fatbin, "psnr_sse"}, {NULL}},
    .enqueue = enqueue_psnr,
};
