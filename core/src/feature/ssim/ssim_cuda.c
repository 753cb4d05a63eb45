/* The twins of float_ssim and float_ms_ssim, which differ only in their CPU state. */

#include "feature/ssim/ssim_cuda.h"

#include "feature/cuda_extractor.h"
#include "feature/plane/plane_cuda.h"

VMAF_CUDA_FATBIN(ssim);
extern const VmafExtractor vmaf_float_ssim_extractor, vmaf_float_ms_ssim_extractor;

enum {
    REDUCE,
    LEVEL,
};

static const VmafCudaKernel kernels[] = {
    [REDUCE] = {vmaf_ssim_fatbin, "ssim_reduce"},
    [LEVEL] = {vmaf_ssim_fatbin, "ssim_level"},
    {NULL},
};

static const VmafCudaSize block = {32, SSIM_BLOCK_WARPS};

/* By level and picture; empty past the last level. */
typedef struct State {
    PlaneStore planes[SSIM_MAX_LEVELS + 1][2];
} State;

/* Otherwise the level is the pictures themselves. */
static bool is_stored(const SsimState *cpu, int level)
{
    return level > 0 || cpu->factor > 1;
}

static int init(void *opaque, const VmafPass *pass, VmafCudaNeeds *needs)
{
    State *state = opaque;
    const SsimState *cpu = pass->state;
    for (int k = 0; k < cpu->n_levels; k++) {
        for (int p = 0; p < 2 && is_stored(cpu, k); p++)
            state->planes[k][p] = vmaf_plane_reserve(needs, cpu->levels[k].w, cpu->levels[k].h);
    }
    return 0;
}

static VmafCudaPlane luma(const VmafCudaJob *job, int picture)
{
    return vmaf_cuda_plane(picture ? job->dist.at[0] : job->ref.at[0], 0);
}

static VmafCudaPlane plane_of(const State *state, const VmafCudaJob *job, int level, int picture)
{
    return is_stored(job->pass->state, level)
               ? vmaf_plane_stored(job, state->planes[level][picture])
               : luma(job, picture);
}

static void enqueue(const void *state, VmafCudaJob *job)
{
    const SsimState *cpu = job->pass->state;
    const unsigned bpc = job->pass->setup.format.bpc;
    if (cpu->factor > 1) {
        const SsimReduceArgs args = {
            .pictures = {luma(job, 0), luma(job, 1)},
            .reduced = {plane_of(state, job, 0, 0), plane_of(state, job, 0, 1)},
            .bpc = bpc,
            .factor = cpu->factor,
            .gain = cpu->gain,
        };
        const VmafCudaSize grid = {vmaf_divide_up(cpu->levels[0].w, block.x),
                                   vmaf_divide_up(cpu->levels[0].h, block.y), 2};
        vmaf_cuda_launch(job, REDUCE, grid, block, &args);
    }
    for (int k = 0; k < cpu->n_levels; k++) {
        const SsimLevelArgs args = {
            .inputs = {plane_of(state, job, k, 0), plane_of(state, job, k, 1)},
            .halves = {plane_of(state, job, k + 1, 0), plane_of(state, job, k + 1, 1)},
            .bpc = is_stored(cpu, k) ? 0 : bpc,
            .gain = cpu->gain,
            .terms = cpu->levels[k].terms,
            .deficits = ((SsimSums *)job->results)->deficits[k],
        };
        const VmafCudaSize grid = {vmaf_divide_up(cpu->levels[k].w, SSIM_TILE_COLUMNS),
                                   vmaf_divide_up(cpu->levels[k].h, SSIM_TILE_ROWS)};
        vmaf_cuda_launch(job, LEVEL, grid, block, &args);
    }
}

const VmafCudaExtractor vmaf_float_ssim_cuda_extractor = {
    .name = "float_ssim_cuda",
    .cpu = &vmaf_float_ssim_extractor,
    .kernels = kernels,
    .state_size = sizeof(State),
    .init = init,
    .enqueue = enqueue,
};

const VmafCudaExtractor vmaf_float_ms_ssim_cuda_extractor = {
    .name = "float_ms_ssim_cuda",
    .cpu = &vmaf_float_ms_ssim_extractor,
    .kernels = kernels,
    .state_size = sizeof(State),
    .init = init,
    .enqueue = enqueue,
};
