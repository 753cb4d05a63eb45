/* The device makes each plane's residual and covariance. The 25x25 algebra is a long chain of
 * dependent steps, and the entropies need the C library's logarithm, so `finish` does those. */

#include "feature/speed/speed_cuda.h"

#include "feature/cuda_extractor.h"
#include "feature/speed/speed_model.h"

VMAF_CUDA_FATBIN(speed_residual);
VMAF_CUDA_FATBIN(speed_covariance);
extern const VmafExtractor vmaf_speed_chroma_extractor, vmaf_speed_temporal_extractor;

enum {
    SHRINK,
    RESIDUAL,
    COVARIANCE,
};

static const VmafCudaKernel kernels[] = {
    [SHRINK] = {vmaf_speed_residual_fatbin, "speed_shrink"},
    [RESIDUAL] = {vmaf_speed_residual_fatbin, "speed_residual"},
    [COVARIANCE] = {vmaf_speed_covariance_fatbin, "speed_covariance"},
    {NULL},
};

typedef struct Results {
    SpeedMatrix covariances[SPEED_MAX_PLANES];
    uint32_t measured; /* 0 for a frame with no earlier one to compare */
    float residuals[]; /* and after them, room for a pair's blocks */
} Results;

typedef struct State {
    unsigned first_plane, n_planes; /* the picture's plane of the first pair, and two to a pair */
    SpeedFilter shrink, mean;
    void *constants;
} State;

static size_t output_samples(const SpeedFilter *filter)
{
    return (size_t)filter->w * filter->h;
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
    needs->scratch_size = state->n_planes * output_samples(&state->shrink) * sizeof(float);
    needs->results_size = sizeof(Results) +
                          state->n_planes * output_samples(&state->mean) * sizeof(float) +
                          2 * sizeof(SpeedBlock) * cpu->blocks_w * cpu->blocks_h;
    return vmaf_plane_pack_resamplers(prescaler, 1, &state->constants, needs);
}

static void release(void *state)
{
    free(((State *)state)->constants);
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
    args.filter.out = job->scratch;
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

    SpeedResidualArgs residual = {state->mean, job->scratch};
    residual.filter.out = results->residuals;
    vmaf_cuda_launch(job, RESIDUAL, filter_grid(state, &state->mean),
                     (VmafCudaSize){SPEED_FILTER_THREADS}, &residual);

    const SpeedCovarianceArgs covariance = {results->residuals, state->mean.w, state->mean.h,
                                            (void *)results->covariances, &results->measured};
    vmaf_cuda_launch(job, COVARIANCE, (VmafCudaSize){SPEED_ROW_PAIRS, 1, state->n_planes},
                     (VmafCudaSize){32}, &covariance);
}

static void finish(const void *opaque, const VmafPass *pass, void *copy, void *sums)
{
    const State *state = opaque;
    const SpeedState *cpu = pass->state;
    Results *results = copy;
    const size_t area = output_samples(&state->mean);
    SpeedBlock *ref = (SpeedBlock *)(results->residuals + state->n_planes * area);
    SpeedBlock *dist = ref + area / SPEED_AREA;
    for (unsigned i = 0; results->measured && i < state->n_planes; i += 2) {
        SpeedSums *pair = (SpeedSums *)sums + i / 2;
        const float *residual = results->residuals + i * area;
        if (vmaf_speed_fit(cpu, residual, &results->covariances[i], ref) &&
            vmaf_speed_fit(cpu, residual + area, &results->covariances[i + 1], dist))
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
