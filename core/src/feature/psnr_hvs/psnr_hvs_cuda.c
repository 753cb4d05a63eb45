#include "feature/psnr_hvs/psnr_hvs_cuda.h"

#include "feature/cuda_extractor.h"

VMAF_CUDA_FATBIN(psnr_hvs);
extern const VmafExtractor vmaf_psnr_hvs_extractor;

enum {
    ERRORS,
    FORECAST,
    SUM,
};

static const VmafCudaKernel kernels[] = {
    [ERRORS] = {vmaf_psnr_hvs_fatbin, "psnr_hvs_errors"},
    [FORECAST] = {vmaf_psnr_hvs_fatbin, "psnr_hvs_forecast"},
    [SUM] = {vmaf_psnr_hvs_fatbin, "psnr_hvs_sum"},
    {NULL},
};

/* The state is one of these for each plane. */
typedef struct Layout {
    int columns, n_blocks, n_groups;
    size_t errors, totals, forecasts; /* offsets in the scratch */
} Layout;

static int init(void *state, const VmafPass *pass, VmafCudaNeeds *needs)
{
    const HvsState *cpu = pass->state;
    for (unsigned p = 0; p < 3; p++) {
        Layout *l = (Layout *)state + p;
        l->columns = hvs_blocks(vmaf_plane_width(&pass->setup.format, p));
        l->n_blocks = l->columns * hvs_blocks(vmaf_plane_height(&pass->setup.format, p));
        l->n_groups = (int)vmaf_divide_up(l->n_blocks, HVS_GROUP_BLOCKS);
        l->errors = vmaf_cuda_reserve(needs, l->n_groups * sizeof(HvsErrors));
        l->totals = vmaf_cuda_reserve(needs, l->n_groups * sizeof(float));
        l->forecasts = vmaf_cuda_reserve(needs, l->n_groups * sizeof(HvsForecast));
    }
    needs->constants = cpu->weights;
    needs->constants_size = sizeof(cpu->weights);
    return 0;
}

static void enqueue(const void *state, VmafCudaJob *job)
{
    const Layout *layouts = state;
    uint8_t *scratch = job->scratch;
    HvsArgs args = {
        .weights = job->constants, .sums = job->results, .bpc = job->pass->setup.format.bpc};
    for (unsigned p = 0; p < 3; p++) {
        args.planes[p] = (HvsPlane){
            .pictures = {vmaf_cuda_plane(job->ref.at[0], p), vmaf_cuda_plane(job->dist.at[0], p)},
            .columns = layouts[p].columns,
            .n_blocks = layouts[p].n_blocks,
            .n_groups = layouts[p].n_groups,
            .errors = (HvsErrors *)(scratch + layouts[p].errors),
            .totals = (float *)(scratch + layouts[p].totals),
            .forecasts = (HvsForecast *)(scratch + layouts[p].forecasts),
        };
    }
    const VmafCudaSize grid = {vmaf_divide_up(layouts[0].n_groups, HVS_BLOCK_WARPS), 3};
    const VmafCudaSize block = {HVS_GROUP_BLOCKS, HVS_BLOCK_WARPS};
    vmaf_cuda_launch(job, ERRORS, grid, block, &args);
    vmaf_cuda_launch(job, FORECAST, grid, block, &args);
    vmaf_cuda_launch(job, SUM, (VmafCudaSize){1, 3}, (VmafCudaSize){HVS_GROUP_BLOCKS}, &args);
}

const VmafCudaExtractor vmaf_psnr_hvs_cuda_extractor = {
    .name = "psnr_hvs_cuda",
    .cpu = &vmaf_psnr_hvs_extractor,
    .kernels = kernels,
    .state_size = 3 * sizeof(Layout),
    .init = init,
    .enqueue = enqueue,
};
