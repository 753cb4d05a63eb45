/* The entropies must round as with the C library's logarithm, so `finish` finds them. */

#include "feature/speed/speed_cuda.h"

#include "feature/cuda_extractor.h"
#include "feature/speed/speed_model.h"

VMAF_CUDA_FATBIN(speed_residual);
VMAF_CUDA_FATBIN(speed_covariance);
VMAF_CUDA_FATBIN(speed_matrix);
extern const VmafExtractor vmaf_speed_chroma_extractor, vmaf_speed_temporal_extractor;

enum {
    SHRINK,
    RESIDUAL,
    COVARIANCE,
    EIGENVALUES,
    SOLVE,
};

static const VmafCudaKernel kernels[] = {
    [SHRINK] = {vmaf_speed_residual_fatbin, "speed_shrink"},
    [RESIDUAL] = {vmaf_speed_residual_fatbin, "speed_residual"},
    [COVARIANCE] = {vmaf_speed_covariance_fatbin, "speed_covariance"},
    [EIGENVALUES] = {vmaf_speed_matrix_fatbin, "speed_eigenvalues"},
    [SOLVE] = {vmaf_speed_matrix_fatbin, "speed_solve"},
    {NULL},
};

typedef struct Results {
    SpeedFit fits[SPEED_MAX_PLANES];
    float scales[]; /* of each plane; and after them, room for a pair's blocks */
} Results;

typedef struct State {
    unsigned first_plane, n_planes; /* the picture's plane of the first pair, and two to a pair */
    SpeedFilter shrink, mean;
    int n_blocks, scales_stride;
    size_t shrunk, residuals, covariances; /* offsets in the scratch */
    void *constants;
} State;

static size_t output_size(const SpeedFilter *filter)
{
    return sizeof(float) * filter->w * filter->h;
}

static int init(void *opaque, const VmafPass *pass, VmafCudaNeeds *needs)
{
    State *state = opaque;
    const SpeedState *cpu = pass->state;
    const Resampler *prescaler = &cpu->prescaler;
    const int w = prescaler->taps ? prescaler->x.n : cpu->w;
    const int h = prescaler->taps ? prescaler->y.n : cpu->h;
    const bool chroma = pass->extractor == &vmaf_speed_chroma_extractor;
    *state = (State){
        .first_plane = chroma,
        .n_planes = chroma ? 4 : 2,
        .shrink = {cpu->shrink_taps, w, h, NULL, w / SPEED_SHRINK, h / SPEED_SHRINK},
        .mean = {cpu->mean_taps, w / SPEED_SHRINK, h / SPEED_SHRINK, NULL,
                 SPEED_SIDE * cpu->blocks_w, SPEED_SIDE * cpu->blocks_h},
    };
    const size_t n_planes = state->n_planes;
    state->shrunk = vmaf_cuda_reserve(needs, n_planes * output_size(&state->shrink));
    state->residuals = vmaf_cuda_reserve(needs, n_planes * output_size(&state->mean));
    state->covariances = vmaf_cuda_reserve(needs, n_planes * sizeof(float[SPEED_AREA][SPEED_AREA]));
    state->n_blocks = cpu->blocks_w * cpu->blocks_h;
    state->scales_stride = (int)vmaf_round_up(state->n_blocks, SPEED_COLUMNS);
    needs->results_size = sizeof(Results) + n_planes * state->scales_stride * sizeof(float) +
                          2 * sizeof(SpeedBlock) * state->n_blocks;
    return vmaf_plane_pack_resamplers(prescaler, 1, &state->constants, needs);
}

static void release(void *state)
{
    free(((State *)state)->constants);
}

static void *in_scratch(const VmafCudaJob *job, size_t offset)
{
    return (uint8_t *)job->scratch + offset;
}

static VmafCudaSize filter_grid(const State *state, const SpeedFilter *filter)
{
    return (VmafCudaSize){vmaf_divide_up(filter->w, SPEED_FILTER_THREADS / filter->taps.n),
                          filter->h, state->n_planes};
}

static void enqueue_shrink(const State *state, VmafCudaJob *job)
{
    const SpeedState *cpu = job->pass->state;
    SpeedShrinkArgs args = {.filter = state->shrink,
                            .prescaler = vmaf_plane_device_resampler(job, &cpu->prescaler, 0)};
    args.filter.out = in_scratch(job, state->shrunk);
    for (unsigned i = 0; i < state->n_planes; i++) {
        const PlaneInput input = vmaf_speed_input(cpu, &job->ref, i % 2 ? &job->dist : &job->ref,
                                                  state->first_plane + i / 2);
        args.sources[i] =
            (PlaneSource){vmaf_cuda_plane(input.picture, input.plane), input.picture->bpc};
        if (input.minus)
            args.sources[i].minus = vmaf_cuda_plane(input.minus, input.plane);
    }
    vmaf_cuda_launch(job, SHRINK, filter_grid(state, &args.filter),
                     (VmafCudaSize){SPEED_FILTER_THREADS}, &args);
}

static void enqueue(const void *opaque, VmafCudaJob *job)
{
    const State *state = opaque;
    Results *results = job->results;
    if (job->pass->needs.ref_history && !job->ref.at[1])
        return;
    enqueue_shrink(state, job);

    SpeedResidualArgs residual = {state->mean, in_scratch(job, state->shrunk)};
    residual.filter.out = in_scratch(job, state->residuals);
    vmaf_cuda_launch(job, RESIDUAL, filter_grid(state, &state->mean),
                     (VmafCudaSize){SPEED_FILTER_THREADS}, &residual);

    const SpeedFitArgs args = {
        .residuals = residual.filter.out,
        .w = state->mean.w,
        .h = state->mean.h,
        .covariances = in_scratch(job, state->covariances),
        .fits = results->fits,
        .scales = results->scales,
        .scales_stride = state->scales_stride,
    };
    const VmafCudaSize warp = {32};
    VmafCudaSize grid = {SPEED_ROW_PAIRS, 1, state->n_planes};
    vmaf_cuda_launch(job, COVARIANCE, grid, warp, &args);
    grid.x = 1;
    vmaf_cuda_launch(job, EIGENVALUES, grid, warp, &args);
    grid.x = vmaf_divide_up(state->n_blocks, SPEED_SOLVE_THREADS);
    vmaf_cuda_launch(job, SOLVE, grid, (VmafCudaSize){32, SPEED_SOLVE_THREADS / 32}, &args);
}

/* False when the plane is singular. */
static bool make_blocks(const State *state, const SpeedState *cpu, const Results *results,
                        size_t plane, SpeedBlock *blocks)
{
    const SpeedFit *fit = &results->fits[plane];
    const float *scales = results->scales + plane * state->scales_stride;
    if (fit->small_pivot || !vmaf_speed_is_regular(fit->eigenvalues))
        return false;
    for (int first = 0; first < state->n_blocks; first += SPEED_COLUMNS)
        vmaf_speed_make_blocks(cpu, fit->eigenvalues, scales + first, first, blocks);
    return true;
}

static void finish(const void *opaque, const VmafPass *pass, void *copy, void *sums)
{
    const State *state = opaque;
    const SpeedState *cpu = pass->state;
    Results *results = copy;
    SpeedBlock *ref =
        (SpeedBlock *)(results->scales + (size_t)state->n_planes * state->scales_stride);
    SpeedBlock *dist = ref + state->n_blocks;
    for (size_t i = 0; i < state->n_planes && results->fits[i].measured; i += 2) {
        SpeedSums *pair = (SpeedSums *)sums + i / 2;
        if (make_blocks(state, cpu, results, i, ref) &&
            make_blocks(state, cpu, results, i + 1, dist))
            pair->score = vmaf_speed_compare(cpu, ref, dist);
        else
            pair->singular = 1;
    }
}

#define SPEED_TWIN(extractor)                                     \
    const VmafCudaExtractor vmaf_##extractor##_cuda_extractor = { \
        .name = #extractor "_cuda",                               \
        .cpu = &vmaf_##extractor##_extractor,                     \
        .kernels = kernels,                                       \
        .state_size = sizeof(State),                              \
        .init = init,                                             \
        .close = release,                                         \
        .enqueue = enqueue,                                       \
        .finish = finish,                                         \
    }

SPEED_TWIN(speed_chroma);
SPEED_TWIN(speed_temporal);
