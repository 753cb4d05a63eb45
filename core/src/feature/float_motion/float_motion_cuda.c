#include "feature/float_motion/float_motion_cuda.h"

#include <string.h>

#include "feature/cuda_extractor.h"

VMAF_CUDA_FATBIN(float_motion);
extern const VmafExtractor vmaf_float_motion_extractor;

enum {
    FULL,
    HALF,
};

static const VmafCudaKernel kernels[] = {
    [FULL] = {vmaf_float_motion_fatbin, "float_motion_full"},
    [HALF] = {vmaf_float_motion_fatbin, "float_motion_half"},
    {NULL},
};

typedef struct State {
    PlaneStore filtered[3];
    void *tables;
} State;

static int init(void *opaque, const VmafPass *pass, VmafCudaNeeds *needs)
{
    State *state = opaque;
    const FloatMotionState *cpu = pass->state;
    const VmafPictureFormat *format = &pass->setup.format;
    for (unsigned p = 0; p < cpu->n_planes && cpu->halver[p].taps; p++)
        state->filtered[p] = vmaf_plane_reserve(needs, (int)vmaf_plane_width(format, p),
                                                (int)vmaf_plane_height(format, p));
    return vmaf_plane_pack_resamplers(cpu->halver, cpu->n_planes, &state->tables, needs);
}

static void close_state(void *state)
{
    free(((State *)state)->tables);
}

static void enqueue(const void *opaque, VmafCudaJob *job)
{
    const State *state = opaque;
    const FloatMotionState *cpu = job->pass->state;
    const VmafPicture *earlier = job->ref.at[1], *later = job->ref.at[0];
    if (!cpu->n_planes || !earlier)
        return;
    FloatMotionArgs args = {.taps.n = FLOAT_MOTION_TAPS, .sums = job->results};
    memcpy(args.taps.at + (FLOAT_MOTION_TAPS - cpu->taps->n) / 2, cpu->taps->at,
           cpu->taps->n * sizeof(float));
    for (unsigned p = 0; p < cpu->n_planes; p++) {
        args.differences[p] =
            (PlaneSource){vmaf_cuda_plane(earlier, p), later->bpc, vmaf_cuda_plane(later, p)};
        args.filtered[p].plane = vmaf_plane_stored(job, state->filtered[p]);
        args.halvers[p] = vmaf_plane_device_resampler(job, cpu->halver, p);
    }
    const VmafCudaSize tiles = {vmaf_divide_up(later->w[0], plane_tile_columns(FLOAT_MOTION_TAPS)),
                                vmaf_divide_up(later->h[0], FLOAT_MOTION_TILE_ROWS), cpu->n_planes};
    vmaf_cuda_launch(job, FULL, tiles, (VmafCudaSize){PLANE_TILE_THREADS}, &args);
    if (!cpu->halver[0].taps)
        return;
    const VmafCudaSize block = {32, PLANE_RESAMPLE_WARPS};
    const VmafCudaSize grid = {vmaf_divide_up(cpu->halver[0].x.n, block.x),
                               vmaf_divide_up(cpu->halver[0].y.n, block.y), cpu->n_planes};
    vmaf_cuda_launch(job, HALF, grid, block, &args);
}

const VmafCudaExtractor vmaf_float_motion_cuda_extractor = {
    .name = "float_motion_cuda",
    .cpu = &vmaf_float_motion_extractor,
    .kernels = kernels,
    .state_size = sizeof(State),
    .init = init,
    .close = close_state,
    .enqueue = enqueue,
};
