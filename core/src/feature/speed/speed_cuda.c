/* The device makes each plane's residual and covariance. The 25x25 algebra is a long chain of
 * dependent steps, and the entropies need the C library's logarithm, so `finish` does those. */

#include "feature/speed/speed_cuda.h"

#include <string.h>

#include "base/log.h"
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

/* The constants are the prescaler's indices and weights, across and then down. */
static size_t table_size(const Resampler *resampler, const ResampleAxis *axis)
{
    return (size_t)resampler->taps * axis->stride * sizeof(float);
}

static Resampler prescaler_in(const void *constants, Resampler r)
{
    uint8_t *across = (uint8_t *)constants, *down = across + 2 * table_size(&r, &r.x);
    r.x.index = (int32_t *)across;
    r.x.weight = (float *)(across + table_size(&r, &r.x));
    r.y.index = (int32_t *)down;
    r.y.weight = (float *)(down + table_size(&r, &r.y));
    return r;
}

static int pack_prescaler(State *state, const Resampler *r, VmafCudaNeeds *needs)
{
    const size_t across = table_size(r, &r->x), down = table_size(r, &r->y);
    needs->constants_size = 2 * (across + down);
    if (!(needs->constants = state->constants = malloc(needs->constants_size)))
        return vmaf_fail_memory();
    const Resampler copy = prescaler_in(state->constants, *r);
    memcpy(copy.x.index, r->x.index, across);
    memcpy(copy.x.weight, r->x.weight, across);
    memcpy(copy.y.index, r->y.index, down);
    memcpy(copy.y.weight, r->y.weight, down);
    return 0;
}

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
    return prescaler->taps ? pack_prescaler(state, prescaler, needs) : 0;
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
    SpeedShrinkArgs args = {.filter = state->shrink, .bpc = cpu->setup->format.bpc};
    args.filter.out = job->scratch;
    if (cpu->prescaler.taps)
        args.prescaler = prescaler_in(job->constants, cpu->prescaler);
    for (unsigned i = 0; i < state->n_planes; i++) {
        const PlaneInput input = vmaf_speed_input(cpu, &job->ref, i % 2 ? &job->dist : &job->ref,
                                                  state->first_plane + i / 2);
        args.planes[i] = vmaf_cuda_plane(input.picture, input.plane);
        if (input.minus)
            args.minus[i] = vmaf_cuda_plane(input.minus, input.plane);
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
