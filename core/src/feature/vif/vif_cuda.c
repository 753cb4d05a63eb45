#include "feature/vif/vif_cuda.h"

#include <string.h>

#include "feature/cuda_extractor.h"
#include "feature/vif/vif.h"

VMAF_CUDA_FATBIN(vif);
extern const VmafExtractor vmaf_vif_extractor;

_Static_assert((int)VIF_MAX_LIMITS == (int)VMAF_MAX_VARIANTS, "each variant can have its own");

/* The other kernels have the number of their scale. */
enum {
    SCALE_0_OF_BYTES = VIF_SCALES
};

typedef struct State {
    size_t planes[VIF_SCALES][2]; /* offsets into the scratch, from scale 1 on */
    uint16_t log_table[VIF_LOG_ENTRIES];
} State;

static size_t plane_pitch(const VifState *cpu, int scale)
{
    return vmaf_round_up((cpu->width >> scale) * sizeof(uint16_t), VMAF_CUDA_ALIGNMENT);
}

static int init(void *opaque, const VmafPass *pass, VmafCudaNeeds *needs)
{
    const VifState *cpu = pass->state;
    State *state = opaque;
    for (int scale = 1; scale < VIF_SCALES; scale++) {
        for (int p = 0; p < 2; p++)
            state->planes[scale][p] =
                vmaf_cuda_reserve(needs, plane_pitch(cpu, scale) * (cpu->height >> scale));
    }
    for (int i = 0; i < VIF_LOG_ENTRIES; i++)
        state->log_table[i] = vif_log_entry(i);
    needs->constants = state->log_table;
    needs->constants_size = sizeof(state->log_table);
    return 0;
}

static VmafCudaPlane plane(const State *state, const VmafCudaJob *job, int scale, int p)
{
    const VifState *cpu = job->pass->state;
    if (scale == 0)
        return vmaf_cuda_plane(p ? job->dist.at[0] : job->ref.at[0], 0);
    if (scale == VIF_SCALES)
        return (VmafCudaPlane){NULL};
    return (VmafCudaPlane){(uint8_t *)job->scratch + state->planes[scale][p],
                           (int)plane_pitch(cpu, scale), cpu->width >> scale, cpu->height >> scale};
}

static void enqueue(const void *state, VmafCudaJob *job)
{
    const VifState *cpu = job->pass->state;
    for (int scale = 0; scale < VIF_SCALES; scale++) {
        VifScaleSums *sums = &((VifSums *)job->results)->scales[scale];
        VifArgs args = {
            .input = {plane(state, job, scale, 0), plane(state, job, scale, 1)},
            .halved = {plane(state, job, scale + 1, 0), plane(state, job, scale + 1, 1)},
            .depth = scale ? 16 : cpu->depth,
            .log_table = job->constants,
            .n_limits = scale < cpu->first_scale ? 0 : cpu->n_limits,
            .held = &sums->held,
            .kept = sums->kept,
            .n_flat = &sums->n_flat,
            .flat_variance = &sums->flat_variance,
        };
        memcpy(args.gain_limits, cpu->gain_limits, sizeof(args.gain_limits));
        const VmafCudaSize grid = {vmaf_divide_up(args.input[0].w, VIF_BLOCK_COLUMNS(scale)),
                                   vmaf_divide_up(args.input[0].h, VIF_BLOCK_ROWS)};
        vmaf_cuda_launch(job, args.depth == 8 ? SCALE_0_OF_BYTES : scale, grid,
                         (VmafCudaSize){VIF_BLOCK_THREADS}, &args);
    }
}

const VmafCudaExtractor vmaf_vif_cuda_extractor = {
    .name = "vif_cuda",
    .cpu = &vmaf_vif_extractor,
    .kernels = (const VmafCudaKernel[]){{vmaf_vif_fatbin, "vif_scale0_16"},
                                        {vmaf_vif_fatbin, "vif_scale1"},
                                        {vmaf_vif_fatbin, "vif_scale2"},
                                        {vmaf_vif_fatbin, "vif_scale3"},
                                        [SCALE_0_OF_BYTES] = {vmaf_vif_fatbin, "vif_scale0_8"},
                                        {NULL}},
    .state_size = sizeof(State),
    .init = init,
    .enqueue = enqueue,
};
