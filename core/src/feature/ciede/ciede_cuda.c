#include "feature/ciede/ciede_cuda.h"

#include "feature/ciede/ciede.h"
#include "feature/cuda_extractor.h"

VMAF_CUDA_FATBIN(ciede);
extern const VmafExtractor vmaf_ciede_extractor;

static void enqueue(const void *state, VmafCudaJob *job)
{
    const VmafPictureFormat *format = &job->pass->setup.format;
    (void)state;
    CiedeArgs args = {.bpc = format->bpc, .difference = &((CiedeSums *)job->results)->difference};
    for (unsigned p = 0; p < VMAF_COUNT(args.ref); p++) {
        args.ref[p] = vmaf_cuda_plane(job->ref.at[0], p);
        args.dist[p] = vmaf_cuda_plane(job->dist.at[0], p);
    }
    const VmafCudaSize grid = {vmaf_divide_up(format->w, CIEDE_BLOCK_COLUMNS),
                               vmaf_divide_up(format->h, CIEDE_BLOCK_ROWS)};
    vmaf_cuda_launch(job, 0, grid, (VmafCudaSize){32, CIEDE_BLOCK_ROWS}, &args);
}

const VmafCudaExtractor vmaf_ciede_cuda_extractor = {
    .name = "ciede_cuda",
    .cpu = &vmaf_ciede_extractor,
    .kernels = (const VmafCudaKernel[]){{vmaf_ciede_fatbin, "ciede_sum"}, {NULL}},
    .enqueue = enqueue,
};
