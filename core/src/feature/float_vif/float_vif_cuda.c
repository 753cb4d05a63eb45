#include "feature/float_vif/float_vif_cuda.h"

#include "feature/cuda_extractor.h"

VMAF_CUDA_FATBIN(float_vif);
VMAF_CUDA_FATBIN(plane);
extern const VmafExtractor vmaf_float_vif_extractor;

/* The kernels for the usual filters have the number of their scale. */
enum {
    ANY_SCALE = FLOAT_VIF_SCALES,
    RESAMPLE,
};

static const VmafCudaKernel kernels[] = {
    {vmaf_float_vif_fatbin, "float_vif_scale0"},
    {vmaf_float_vif_fatbin, "float_vif_scale1"},
    {vmaf_float_vif_fatbin, "float_vif_scale2"},
    {vmaf_float_vif_fatbin, "float_vif_scale3"},
    [ANY_SCALE] = {vmaf_float_vif_fatbin, "float_vif_any_scale"},
    [RESAMPLE] = {vmaf_plane_fatbin, "plane_resample"},
    {NULL},
};

typedef struct State {
    /* Each scale's inputs, by picture. Scale 0 has them only after a prescale; the last row is
     * empty. */
    PlaneStore inputs[FLOAT_VIF_SCALES + 1][2];
    void *tables;
} State;

static int init(void *opaque, const VmafPass *pass, VmafCudaNeeds *needs)
{
    State *state = opaque;
    const Resampler *prescaler = &((const FloatVifState *)pass->state)->prescaler;
    const int w = prescaler->taps ? prescaler->x.n : (int)pass->setup.format.w;
    const int h = prescaler->taps ? prescaler->y.n : (int)pass->setup.format.h;
    for (int scale = !prescaler->taps; scale < FLOAT_VIF_SCALES; scale++) {
        for (int p = 0; p < 2; p++)
            state->inputs[scale][p] = vmaf_plane_reserve(needs, w >> scale, h >> scale);
    }
    return vmaf_plane_pack_resamplers(prescaler, 1, &state->tables, needs);
}

static void close_state(void *state)
{
    free(((State *)state)->tables);
}

static void launch_scale(VmafCudaJob *job, const FloatVifArgs *args)
{
    const bool usual = args->n_variants && args->taps.n == FLOAT_VIF_USUAL_TAPS(args->scale) &&
                       args->next_taps.n == FLOAT_VIF_USUAL_TAPS(args->scale + 1);
    const VmafCudaPlane size = args->inputs[0].plane;
    const VmafCudaSize grid = {vmaf_divide_up(size.w, plane_tile_columns(args->taps.n)),
                               vmaf_divide_up(size.h, PLANE_RUN_ROWS)};
    vmaf_cuda_launch(job, usual ? args->scale : ANY_SCALE, grid, (VmafCudaSize){PLANE_TILE_THREADS},
                     args);
}

static void enqueue(const void *opaque, VmafCudaJob *job)
{
    const State *state = opaque;
    const FloatVifState *cpu = job->pass->state;
    const VmafSetup *setup = cpu->setup;
    FloatVifArgs args = {
        .inputs = {{vmaf_cuda_plane(job->ref.at[0], 0), setup->format.bpc},
                   {vmaf_cuda_plane(job->dist.at[0], 0), setup->format.bpc}},
        .noise = cpu->noise,
        .sums = job->results,
    };
    for (unsigned v = 0; v < setup->n_variants; v++)
        args.gain_limits[v] = (float)((const FloatVifOptions *)setup->options[v])->gain_limit;
    vmaf_plane_cuda_resample(job, RESAMPLE, &cpu->prescaler, args.inputs, state->inputs[0], 2);

    for (int scale = 0; scale < FLOAT_VIF_SCALES; scale++) {
        args.scale = scale;
        args.n_variants = scale >= cpu->first_scale ? setup->n_variants : 0;
        args.next_taps = scale + 1 < FLOAT_VIF_SCALES ? cpu->taps[scale + 1] : (PlaneTaps){0};
        args.taps = args.n_variants ? cpu->taps[scale] : args.next_taps;
        for (int p = 0; p < 2; p++)
            args.halves[p] = vmaf_plane_stored(job, state->inputs[scale + 1][p]);
        launch_scale(job, &args);
        for (int p = 0; p < 2; p++)
            args.inputs[p] = (PlaneSource){args.halves[p]};
    }
}

const VmafCudaExtractor vmaf_float_vif_cuda_extractor = {
    .name = "float_vif_cuda",
    .cpu = &vmaf_float_vif_extractor,
    .kernels = kernels,
    .state_size = sizeof(State),
    .init = init,
    .close = close_state,
    .enqueue = enqueue,
};
