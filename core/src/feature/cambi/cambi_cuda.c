#include "feature/cambi/cambi_cuda.h"

#include <string.h>

#include "base/log.h"
#include "feature/cambi/cambi.h"
#include "feature/cuda_extractor.h"

VMAF_CUDA_FATBIN(cambi_planes);
VMAF_CUDA_FATBIN(cambi_banding);
VMAF_CUDA_FATBIN(cambi_pool);
extern const VmafExtractor vmaf_cambi_extractor;

enum {
    MARK,
    FILTER,
    BANDING,
    POOL,
};

static const VmafCudaKernel kernels[] = {
    [MARK] = {vmaf_cambi_planes_fatbin, "cambi_mark"},
    [FILTER] = {vmaf_cambi_planes_fatbin, "cambi_filter"},
    [BANDING] = {vmaf_cambi_banding_fatbin, "cambi_banding"},
    [POOL] = {vmaf_cambi_pool_fatbin, "cambi_pool"},
    {NULL},
};

typedef struct State {
    /* Offsets in the scratch, which the two pictures use one after the other. */
    size_t selections, codes[CAMBI_SCALES], values[CAMBI_SCALES];

    /* The reciprocals, then each resampled picture's columns and rows, at these offsets. */
    uint8_t *constants;
    size_t dist_picks, ref_picks;
} State;

static const char *limitation(const void *options)
{
    return ((const CambiOptions *)options)->heatmaps_path ? "write heat maps" : NULL;
}

/* Rows start on a 64-byte boundary, so that a warp's row of a tile is whole sectors. */
static int code_pitch(const CambiScale *scale)
{
    return (int)(vmaf_round_up(scale->w, CAMBI_TILE_SIDE) * sizeof(uint16_t));
}

static size_t picks_size(const CambiGeometry *g)
{
    return g->columns ? (g->w + g->h) * sizeof(*g->columns) : 0;
}

static void copy_picks(uint8_t *to, const CambiGeometry *g)
{
    if (!g->columns)
        return;
    memcpy(to, g->columns, g->w * sizeof(*g->columns));
    memcpy(to + g->w * sizeof(*g->columns), g->rows, g->h * sizeof(*g->rows));
}

static int init(void *opaque, const VmafPass *pass, VmafCudaNeeds *needs)
{
    State *state = opaque;
    const CambiState *cpu = pass->state;
    state->selections = vmaf_cuda_reserve(needs, CAMBI_SCALES * sizeof(CambiSelection));
    for (int k = 0; k < CAMBI_SCALES; k++) {
        const CambiScale *dist = &cpu->dist.scales[k], *ref = &cpu->ref.scales[k];
        const size_t size =
            VMAF_MAX((size_t)code_pitch(dist) * dist->h, (size_t)code_pitch(ref) * ref->h);
        state->codes[k] = vmaf_cuda_reserve(needs, size);
        state->values[k] = vmaf_cuda_reserve(needs, size / sizeof(uint16_t) * sizeof(float));
    }

    const size_t window = VMAF_MAX(cpu->dist.window, cpu->ref.window);
    state->dist_picks = (window * window + 1) * sizeof(*cpu->reciprocals);
    state->ref_picks = state->dist_picks + picks_size(&cpu->dist);
    needs->constants_size = state->ref_picks + picks_size(&cpu->ref);
    if (!(needs->constants = state->constants = malloc(needs->constants_size)))
        return vmaf_fail_memory();
    memcpy(state->constants, cpu->reciprocals, state->dist_picks);
    copy_picks(state->constants + state->dist_picks, &cpu->dist);
    copy_picks(state->constants + state->ref_picks, &cpu->ref);
    return 0;
}

static void release(void *state)
{
    free(((State *)state)->constants);
}

static void enqueue_planes(VmafCudaJob *job, const CambiGeometry *g, VmafCudaPlane luma,
                           size_t picks, const CambiCudaScale scales[CAMBI_SCALES])
{
    const CambiState *cpu = job->pass->state;
    const VmafCudaSize block = {32, CAMBI_BLOCK_WARPS};
    CambiMarkArgs mark = {
        .luma = luma,
        .codes = scales[0].codes,
        .w = g->w,
        .h = g->h,
        .flat_threshold = g->flat_threshold,
        .bpc = (int)cpu->setup->format.bpc,
        .dithered = cpu->dithered,
        .halved = cpu->halved,
    };
    mark.codes.data = scales[0].values; /* unused until the planes are done */
    if (g->columns) {
        mark.columns = (const uint16_t *)((const uint8_t *)job->constants + picks);
        mark.rows = mark.columns + g->w;
    }
    const VmafCudaSize squares = {vmaf_divide_up(g->w, CAMBI_MARK_SIDE),
                                  vmaf_divide_up(g->h, (size_t)CAMBI_MARK_SIDE * block.y)};
    vmaf_cuda_launch(job, MARK, squares, block, &mark);

    for (int k = 0; k < CAMBI_SCALES; k++) {
        const CambiFilterArgs args = {k ? scales[k - 1].codes : mark.codes, scales[k].codes,
                                      k ? 2 : 1};
        const VmafCudaSize grid = {vmaf_divide_up(args.out.w, block.x),
                                   vmaf_divide_up(args.out.h, (size_t)CAMBI_FILTER_ROWS * block.y)};
        vmaf_cuda_launch(job, FILTER, grid, block, &args);
    }
}

static void enqueue_pooling(VmafCudaJob *job, const CambiBandingArgs *banding, CambiTotal *totals)
{
    CambiPoolArgs args = {.selections = banding->selections, .totals = totals};
    memcpy(args.scales, banding->scales, sizeof(args.scales));
    const VmafCudaPlane *largest = &args.scales[0].codes;
    const VmafCudaSize grid = {vmaf_divide_up((size_t)largest->w * largest->h, CAMBI_POOL_VALUES),
                               CAMBI_SCALES};
    for (args.digit = CAMBI_DIGITS - 1; args.digit >= 0; args.digit--)
        vmaf_cuda_launch(job, POOL, grid, (VmafCudaSize){CAMBI_POOL_THREADS}, &args);
}

static void enqueue_picture(const State *state, VmafCudaJob *job, const CambiGeometry *g,
                            VmafCudaPlane luma, size_t picks, CambiTotal *totals)
{
    const CambiVisibility *visibility = &((const CambiState *)job->pass->state)->visibility;
    uint8_t *scratch = job->scratch;
    CambiBandingArgs args = {
        .selections = (CambiSelection *)(scratch + state->selections),
        .radius = g->window / 2,
        .darkest = VMAF_MAX(visibility->darkest[visibility->n_steps - 1], 0),
        .band_size = CAMBI_BAND_CODES - 2 * visibility->n_steps,
        .visibility = *visibility,
        .reciprocals = job->constants,
    };
    if (args.darkest > visibility->top)
        return; /* no step is visible, and the totals are 0 already */

    VmafCudaSize grid = {0, vmaf_divide_up(visibility->top + 1 - args.darkest, args.band_size)};
    for (int k = 0; k < CAMBI_SCALES; k++) {
        const CambiScale *scale = &g->scales[k];
        args.scales[k] = (CambiCudaScale){
            .codes = {scratch + state->codes[k], code_pitch(scale), scale->w, scale->h},
            .values = (float *)(scratch + state->values[k]),
            .n_pooled = (uint32_t)scale->n_pooled,
            .first_tile = grid.x,
        };
        grid.x +=
            vmaf_divide_up(scale->w, CAMBI_TILE_SIDE) * vmaf_divide_up(scale->h, CAMBI_TILE_SIDE);
    }
    vmaf_cuda_zero(job, args.selections, CAMBI_SCALES * sizeof(*args.selections));
    enqueue_planes(job, g, luma, picks, args.scales);
    vmaf_cuda_launch(job, BANDING, grid, (VmafCudaSize){32}, &args);
    enqueue_pooling(job, &args, totals);
}

static void enqueue(const void *opaque, VmafCudaJob *job)
{
    const State *state = opaque;
    const CambiState *cpu = job->pass->state;
    CambiSums *sums = job->results;
    enqueue_picture(state, job, &cpu->dist, vmaf_cuda_plane(job->dist.at[0], 0), state->dist_picks,
                    sums->dist);
    if (cpu->full_ref)
        enqueue_picture(state, job, &cpu->ref, vmaf_cuda_plane(job->ref.at[0], 0), state->ref_picks,
                        sums->ref);
}

const VmafCudaExtractor vmaf_cambi_cuda_extractor = {
    .name = "cambi_cuda",
    .cpu = &vmaf_cambi_extractor,
    .kernels = kernels,
    .state_size = sizeof(State),
    .limitation = limitation,
    .init = init,
    .close = release,
    .enqueue = enqueue,
};
