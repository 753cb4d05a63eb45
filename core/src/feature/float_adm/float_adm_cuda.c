#include "feature/float_adm/float_adm_cuda.h"

#include "feature/cuda_extractor.h"

VMAF_CUDA_FATBIN(float_adm);
extern const VmafExtractor vmaf_float_adm_extractor;

typedef struct State {
    PlaneStore approximations[ADM_SCALES][2]; /* by picture; the last scale has none */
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
    for (int s = 0; s < ADM_SCALES - 1; s++) {
        for (int i = 0; i < 2; i++)
            state->approximations[s][i] = vmaf_plane_reserve(needs, cpu->x[s].size, cpu->y[s].size);
    }
    return 0;
}

static void enqueue(const void *opaque, VmafCudaJob *job)
{
    const State *state = opaque;
    const FloatAdmState *cpu = job->pass->state;
    const VmafSetup *setup = cpu->setup;
    FloatAdmArgs args = {
        .inputs = {{vmaf_cuda_plane(job->ref.at[0], 0), setup->format.bpc},
                   {vmaf_cuda_plane(job->dist.at[0], 0), setup->format.bpc}},
        .masking = !((const FloatAdmOptions *)setup->options[0])->bypass_masking,
    };
    for (unsigned v = 0; v < setup->n_variants; v++)
        args.gain_limits[v] = (float)((const FloatAdmOptions *)setup->options[v])->gain_limit;

    for (int s = 0; s < ADM_SCALES; s++) {
        const AdmAxis x = args.x = cpu->x[s], y = args.y = cpu->y[s];
        for (int i = 0; i < 2; i++) {
            if (s)
                args.inputs[i] = (PlaneSource){args.approximations[i]};
            args.approximations[i] = vmaf_plane_stored(job, state->approximations[s][i]);
        }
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
