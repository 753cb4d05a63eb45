#include "feature/ansnr/ansnr_cuda.h"

#include "feature/cuda_extractor.h"

VMAF_CUDA_FATBIN(ansnr);
extern const VmafExtractor vmaf_float_ansnr_extractor;

static void enqueue(const void *state, VmafCudaJob *job)
{
    const VmafPictureFormat *format = &job->pass->setup.format;
    (void)state;
    const AnsnrArgs args = {vmaf_cuda_plane(job->ref.at[0], 0), vmaf_cuda_plane(job->dist.at[0], 0),
                            job->results, format->bpc};
    const VmafCudaSize grid = {vmaf_divide_up(format->w, ANSNR_TILE_COLUMNS),
                               vmaf_divide_up(format->h, ANSNR_TILE_ROWS)};
    vmaf_cuda_launch(job, 0, grid, (VmafCudaSize){32, ANSNR_BLOCK_WARPS}, &args);
}

const VmafCudaExtractor vmaf_float_ansnr_cuda_extractor = {
    .name = "float_ansnr_cuda",
    .cpu = &vmaf_float_ansnr_extractor,
    .kernels = (const VmafCudaKernel[]){{vmaf_ansnr_fatbin, "ansnr_energies"}, {NULL}},
    .enqueue = enqueue,
};
