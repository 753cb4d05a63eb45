#include "feature/float_adm/float_adm_cuda.h"

#include "feature/cuda_extractor.h"

VMAF_CUDA_FATBIN(float_adm);
extern const VmafExtractor vmaf_float_adm_extractor;

/* Offsets in the scratch, by picture; scale s writes to s % 2. */
typedef struct State {
    size_t approximations[2][2];
} State;

/* A GPU's powf() does not give the CPU's last bits. */
static const char *limitation(const void *options)
{
    return ((const FloatAdmOptions *)options)->p_norm == 3 ? NULL
                                                           : "use an adm_p_norm other than 3";
}

static int init(void *opaque, const VmafPass *pass, VmafCudaNeeds *needs)
{
    State *state = opaque;
    const FloatAdmState *cpu = pass->state;
    for (int s = 0; s < 2; s++) {
        for (int i = 0; i < 2; i++)
            state->approximations[i][s] =
                vmaf_cuda_reserve(needs, sizeof(float) * cpu->x[s].size * cpu->y[s].size);
    }
    return 0;
}

static void enqueue(const void *opaque, VmafCudaJob *job)
{
    const State *state = opaque;
    const FloatAdmState *cpu = job->pass->state;
    const VmafSetup *setup = cpu->setup;
    FloatAdmArgs args = {
        .approximations = {vmaf_cuda_plane(job->ref.at[0], 0), vmaf_cuda_plane(job->dist.at[0], 0)},
        .masking = !((const FloatAdmOptions *)setup->options[0])->bypass_masking,
    };
    for (unsigned v = 0; v < setup->n_variants; v++)
        args.gain_limits[v] = (float)((const FloatAdmOptions *)setup->options[v])->gain_limit;

    for (int s = 0; s < ADM_SCALES; s++) {
        const AdmAxis x = args.x = cpu->x[s], y = args.y = cpu->y[s];
        for (int i = 0; i < 2; i++) {
            uint8_t *data = s < ADM_SCALES - 1
                                ? (uint8_t *)job->scratch + state->approximations[i][s % 2]
                                : NULL;
            args.inputs[i] = args.approximations[i];
            args.approximations[i] =
                (VmafCudaPlane){data, x.size * (int)sizeof(float), x.size, y.size};
        }
        args.bpc = s ? 0 : setup->format.bpc;
        args.top = y.region.begin -
                   (int)vmaf_round_up(y.region.begin - y.live.begin, FLOAT_ADM_GROUP_ROWS);
        args.n_variants = s >= cpu->first_scale ? setup->n_variants : 0;
        args.sums = (FloatAdmSums *)job->results + s;
        memcpy(args.weights, cpu->weights[s], sizeof(args.weights));
        const VmafCudaSize grid = {vmaf_divide_up(adm_length(x.live), FLOAT_ADM_TILE_COLUMNS),
                                   vmaf_divide_up(y.live.end - args.top, FLOAT_ADM_GROUP_ROWS)};
        vmaf_cuda_launch(job, 0, grid, (VmafCudaSize){32, FLOAT_ADM_BLOCK_WARPS}, &args);
    }
}

const VmafCudaExtractor vmaf_float_adm_cuda_extractor = {
    .name = "float_adm_cuda",
    .cpu = &vmaf_float_adm_extractor,
    .kernels = (const VmafCudaKernel[]){{vmaf_float_adm_fatbin, "float_adm_scale"}, {NULL}},
    .state_size = sizeof(State),
    .limitation = limitation,
    .init = init,
    .enqueue = enqueue,
};
