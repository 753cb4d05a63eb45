#include "feature/adm/adm_cuda.h"

#include <string.h>

#include "feature/adm/adm.h"
#include "feature/cuda_extractor.h"

VMAF_CUDA_FATBIN(adm);
extern const VmafExtractor vmaf_adm_extractor;

_Static_assert((int)ADM_MAX_GAINS == (int)VMAF_MAX_VARIANTS, "each variant can have its own limit");

enum Kernel {
    FINE_8,
    FINE_16,
    COARSE,
    TOTAL
};

/* Offsets into the scratch. */
typedef struct Layout {
    size_t cubes[ADM_SCALES], cubes_size; /* these come first */
    size_t approximations[ADM_SCALES - 1][2];
} Layout;

static size_t approximation_pitch(const AdmScale *scale)
{
    return vmaf_round_up(scale->x.size * sizeof(int32_t), VMAF_CUDA_ALIGNMENT);
}

static int init(void *state, const VmafPass *pass, VmafCudaNeeds *needs)
{
    const AdmState *cpu = pass->state;
    Layout *layout = state;
    const size_t row_size = sizeof(uint64_t) * adm_count_terms((int)cpu->n_gains);
    for (int s = cpu->first_scale; s < ADM_SCALES; s++)
        layout->cubes[s] = vmaf_cuda_reserve(needs, row_size * adm_length(cpu->scales[s].y.region));
    layout->cubes_size = needs->scratch_size;
    for (int s = 0; s < ADM_SCALES - 1; s++) {
        const size_t size = approximation_pitch(&cpu->scales[s]) * cpu->scales[s].y.size;
        for (int p = 0; p < 2; p++)
            layout->approximations[s][p] = vmaf_cuda_reserve(needs, size);
    }
    return 0;
}

static VmafCudaPlane approximation(const Layout *layout, const VmafCudaJob *job, int s, int p)
{
    if (s == ADM_SCALES - 1)
        return (VmafCudaPlane){NULL};
    const AdmScale *scale = &((const AdmState *)job->pass->state)->scales[s];
    return (VmafCudaPlane){(uint8_t *)job->scratch + layout->approximations[s][p],
                           (int)approximation_pitch(scale), scale->x.size, scale->y.size};
}

static uint64_t *cubes(const Layout *layout, const VmafCudaJob *job, int s)
{
    return (uint64_t *)((uint8_t *)job->scratch + layout->cubes[s]);
}

static void enqueue_scale(const Layout *layout, VmafCudaJob *job, int s)
{
    const AdmState *cpu = job->pass->state;
    const AdmScale *scale = &cpu->scales[s];
    const VmafPicture *pictures[2] = {job->ref.at[0], job->dist.at[0]};
    AdmTileArgs args = {
        .scale = *scale,
        .left = (scale->x.live.begin - 1) & -ADM_THREAD_COLUMNS,
        .top = scale->y.live.begin - 1,
        .cubes = cubes(layout, job, s),
        .n_parts = cpu->n_parts,
        .n_gains = s < cpu->first_scale ? 0 : (int)cpu->n_gains,
    };
    memcpy(args.gain_limits, cpu->gain_limits, sizeof(args.gain_limits));
    for (int p = 0; p < 2; p++) {
        args.input[p] = s ? approximation(layout, job, s - 1, p) : vmaf_cuda_plane(pictures[p], 0);
        args.approximation[p] = approximation(layout, job, s, p);
    }
    const VmafCudaSize grid = {vmaf_divide_up(scale->x.live.end - args.left - 1, ADM_OWNED_COLUMNS),
                               vmaf_divide_up(adm_length(scale->y.live), ADM_OWNED_ROWS)};
    const enum Kernel fine = pictures[0]->bpc == 8 ? FINE_8 : FINE_16;
    vmaf_cuda_launch(job, s ? COARSE : fine, grid, (VmafCudaSize){ADM_ROW_THREADS, ADM_TILE_ROWS},
                     &args);
}

static void enqueue(const void *state, VmafCudaJob *job)
{
    const AdmState *cpu = job->pass->state;
    const Layout *layout = state;
    AdmSums *sums = job->results;
    AdmTotalArgs args = {
        .first_scale = cpu->first_scale, .reference = sums->reference, .masked = sums->masked};
    vmaf_cuda_zero(job, job->scratch, layout->cubes_size);
    for (int s = 0; s < ADM_SCALES; s++) {
        enqueue_scale(layout, job, s);
        args.scales[s] = cpu->scales[s];
        args.cubes[s] = cubes(layout, job, s);
    }
    const VmafCudaSize grid = {adm_count_terms((int)cpu->n_gains), ADM_SCALES - cpu->first_scale};
    vmaf_cuda_launch(job, TOTAL, grid, (VmafCudaSize){ADM_TOTAL_THREADS}, &args);
}

const VmafCudaExtractor vmaf_adm_cuda_extractor = {
    .name = "adm_cuda",
    .cpu = &vmaf_adm_extractor,
    .kernels = (const VmafCudaKernel[]){[FINE_8] = {vmaf_adm_fatbin, "adm_fine_8"},
                                        [FINE_16] = {vmaf_adm_fatbin, "adm_fine_16"},
                                        [COARSE] = {vmaf_adm_fatbin, "adm_coarse"},
                                        [TOTAL] = {vmaf_adm_fatbin, "adm_total"},
                                        {NULL}},
    .state_size = sizeof(Layout),
    .init = init,
    .enqueue = enqueue,
};
