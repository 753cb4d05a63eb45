/* SpEED: the difference in local entropy between two planes, after shrinking each by 16 and
 * removing its local mean. speed_chroma compares Cb and Cr, speed_temporal the changes of luma. */

#include "feature/speed/speed.h"

#include <math.h>
#include <string.h>

#include "base/log.h"
#include "feature/speed/speed_dsp.h"
#include "feature/speed/speed_model.h"
#include "picture/picture.h"

enum {
    BLOCK_SPAN = SPEED_SHRINK * SPEED_SIDE /* in prescaled samples */
};

#define FIELD(name) offsetof(SpeedOptions, name)

/* clang-format off */
#define SHARED_OPTIONS(max_val_help)                                                              \
    {"speed_kernelscale", "ks", "factor on the lengths of the filters", VMAF_OPTION_DOUBLE,       \
     FIELD(kernel_scale), "1", 0.1, 4},                                                           \
    {"speed_max_val", "mxv", max_val_help, VMAF_OPTION_DOUBLE, FIELD(max_val), "1000", 0, 1000,   \
     .late = true},                                                                               \
    {"speed_nn_floor", "nnf", "share above the neural noise within which a block does not count", \
     VMAF_OPTION_DOUBLE, FIELD(nn_floor), "0", 0, 1},                                             \
    {"speed_prescale", "ps", "factor by which planes are resized first", VMAF_OPTION_DOUBLE,      \
     FIELD(prescale), "1", 0.1, 4},                                                               \
    {"speed_prescale_method", "psm", "how planes are resized", VMAF_OPTION_CHOICE,                \
     FIELD(prescale_method), "nearest", .choices = vmaf_resample_methods},                        \
    {"speed_sigma_nn", "snn", "variance of the neural noise", VMAF_OPTION_DOUBLE,                 \
     FIELD(sigma_nn), "0.29", 0.1, 2}
/* clang-format on */

static const VmafOption chroma_options[] = {
    SHARED_OPTIONS("cap on every score"),
    {"speed_weight_var_mode", "wvm", "whose local variances weigh the entropies", VMAF_OPTION_INT,
     FIELD(weight_mode), "0", 0, 6},
    {NULL},
};

static const VmafOption temporal_options[] = {
    SHARED_OPTIONS("changes only the score's name"),
    {"speed_use_ref_diff", "urd", "subtract the reference from both earlier frames",
     VMAF_OPTION_BOOL, FIELD(use_ref_diff), "false"},
    {NULL},
};

static const VmafOutput chroma_outputs[] = {
    {"Speed_chroma_feature_speed_chroma_u_score", "speed_chroma_u"},
    {"Speed_chroma_feature_speed_chroma_v_score", "speed_chroma_v"},
    {"Speed_chroma_feature_speed_chroma_uv_score", "speed_chroma_uv"},
    {NULL},
};

static const VmafOutput temporal_outputs[] = {
    {"Speed_temporal_feature_speed_temporal_score", "speed_temporal"},
    {NULL},
};

/* The way from a plane to its blocks. */
typedef struct Work {
    PlaneRows shrunk; /* first, so that its `make` can find the rest */
    PlaneRows input, prescaled, local_mean;
    const SpeedDsp *dsp;
    float *residual;
    SpeedBlock *ref, *dist;
} Work;

/* Without a prescale, few samples are read twice, so they are filtered where they lie. */
static void make_shrunk(const PlaneRows *shrunk, int y, float *out)
{
    const PlaneRows *source = shrunk->source;
    const PlaneInput *in = &source->input;
    const int radius = shrunk->taps->n / 2, last = source->w - 1;
    SpeedRows rows = {.subtract = in->minus, .bpc = in->picture->bpc};
    for (int k = 0; k < shrunk->taps->n; k++) {
        const int row = vmaf_mirror(SPEED_SHRINK * y - radius + k, source->h);
        rows.at[k] = vmaf_picture_row(in->picture, in->plane, row);
        rows.minus[k] = in->minus ? vmaf_picture_row(in->minus, in->plane, row) : NULL;
    }
    if (SPEED_SHRINK * (y + 1) + radius < source->h) {
        rows.ahead = SPEED_SHRINK * in->picture->stride[in->plane];
        rows.minus_ahead = in->minus ? SPEED_SHRINK * in->minus->stride[in->plane] : 0;
    }
    float *line = shrunk->line + radius;
    ((const Work *)shrunk)->dsp->filter_samples(line, &rows, shrunk->taps, source->w);
    for (int x = 1; x <= radius; x++) {
        line[-x] = line[x];
        line[last + x] = line[last - x];
    }
    shrunk->dsp->filter_across(out, shrunk->line, shrunk->taps, shrunk->w, SPEED_SHRINK);
}

/* Returns the bytes of scratch that it takes; with NULL it only counts them. */
static size_t lay_out(const SpeedState *s, Work *work, void *scratch)
{
    const PlaneDsp *dsp = VMAF_DSP_SELECT(vmaf_plane_dsp, s->setup->isa);
    vmaf_rows_from_input(&work->input, dsp, (PlaneInput){0}, s->w, s->h);
    PlaneRows *prescaled = vmaf_rows_resample(&work->prescaled, &work->input, &s->prescaler);
    vmaf_rows_filter(&work->shrunk, prescaled, &s->shrink_taps, SPEED_SHRINK);
    vmaf_rows_filter(&work->local_mean, &work->shrunk, &s->mean_taps, 1);
    if (prescaled == &work->input)
        work->shrunk.make = make_shrunk;
    work->dsp = s->dsp;

    const size_t rows_size = vmaf_rows_place(&work->local_mean, scratch);
    const size_t n_blocks = (size_t)s->blocks_w * s->blocks_h;
    if (scratch) {
        work->ref = (SpeedBlock *)((uint8_t *)scratch + rows_size);
        work->dist = work->ref + n_blocks;
        work->residual = (float *)(work->dist + n_blocks);
    }
    return rows_size + 2 * n_blocks * sizeof(SpeedBlock) +
           (n_blocks * SPEED_AREA + SPEED_SLACK) * sizeof(float);
}

static int check(const void *options)
{
    const SpeedOptions *o = options;
    return vmaf_kernel_scale_check("speed_kernelscale", o->kernel_scale);
}

static int init_plane(SpeedState *s, const VmafSetup *setup, VmafNeeds *needs, unsigned plane)
{
    const SpeedOptions *o = setup->options[0];
    const VmafPictureFormat *format = &setup->format;
    const int w = (int)vmaf_plane_width(format, plane), h = (int)vmaf_plane_height(format, plane);
    int to_w = vmaf_prescaled_size(w, o->prescale), to_h = vmaf_prescaled_size(h, o->prescale);
    /* A prescale this close to 1 crops at most. */
    const bool crops = fabs(o->prescale - 1) < 0.001;
    s->w = crops ? to_w = VMAF_MIN(to_w, w) : w;
    s->h = crops ? to_h = VMAF_MIN(to_h, h) : h;

    const unsigned least = vmaf_prescale_min_size(BLOCK_SPAN, o->prescale);
    const int err =
        vmaf_require_size(format, least << (w < (int)format->w), least << (h < (int)format->h));
    if (err)
        return err;

    s->setup = setup;
    s->dsp = VMAF_DSP_SELECT(vmaf_speed_dsp, setup->isa);
    s->blocks_w = to_w / BLOCK_SPAN;
    s->blocks_h = to_h / BLOCK_SPAN;
    s->shrink_taps = vmaf_gaussian_taps(9, o->kernel_scale, 2);
    s->mean_taps = vmaf_gaussian_taps(2, o->kernel_scale, 1);
    if (vmaf_resampler_init(&s->prescaler, o->prescale_method, s->w, s->h, to_w, to_h))
        return -ENOMEM;
    Work work;
    needs->scratch_size = lay_out(s, &work, NULL);
    return 0;
}

static void close_state(void *state)
{
    SpeedState *s = state;
    vmaf_resampler_close(&s->prescaler);
}

/* Fits the reference's blocks or the distorted picture's; false when the plane is singular. */
static bool fit(const SpeedState *s, Work *work, void *scratch, PlaneInput input, bool ref)
{
    lay_out(s, work, scratch);
    work->input.input = input;
    const int w = SPEED_SIDE * s->blocks_w, h = SPEED_SIDE * s->blocks_h;
    for (int y = 0; y < h; y++) {
        const float *mean = vmaf_rows_get(&work->local_mean, y);
        const float *shrunk = vmaf_rows_get(&work->shrunk, y);
        for (int x = 0; x < w; x++)
            work->residual[y * w + x] = shrunk[x] - mean[x];
    }
    memset(work->residual + w * h, 0, SPEED_SLACK * sizeof(float));

    SpeedMatrix covariance;
    s->dsp->covariance(work->residual, w, h, &covariance);
    return vmaf_speed_fit(s, work->residual, &covariance, ref ? work->ref : work->dist);
}

PlaneInput vmaf_speed_input(const SpeedState *s, const VmafWindow *ref, const VmafWindow *window,
                            unsigned plane)
{
    const SpeedOptions *o = s->setup->options[0];
    if (plane)
        return (PlaneInput){window->at[0], NULL, plane};
    return (PlaneInput){window->at[1], o->use_ref_diff ? ref->at[0] : window->at[0], 0};
}

/* Sets every stride-th of `sums`, one for each distorted picture. */
static void measure_plane(const SpeedState *s, const VmafFrame *frame, unsigned plane,
                          void *scratch, SpeedSums *sums, int stride)
{
    Work work;
    const VmafWindow *ref = &frame->ref;
    const bool ref_fits = fit(s, &work, scratch, vmaf_speed_input(s, ref, ref, plane), true);
    for (unsigned d = 0; d < s->setup->n_dist; d++, sums += stride) {
        const PlaneInput dist = vmaf_speed_input(s, ref, &frame->dist[d], plane);
        if (ref_fits && fit(s, &work, scratch, dist, false))
            sums->score = vmaf_speed_compare(s, work.ref, work.dist);
        else
            sums->singular = 1;
    }
}

static int init_chroma(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    if (setup->format.pix_fmt == VMAF_PIX_FMT_YUV400P)
        return vmaf_fail(-EINVAL, "a 4:0:0 picture has no chroma");
    needs->ref_planes = needs->dist_planes = VMAF_PLANES_CHROMA;
    needs->sums_size = 2 * sizeof(SpeedSums);
    return init_plane(state, setup, needs, 1);
}

static int measure_chroma(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    for (unsigned i = 0; i < 2; i++)
        measure_plane(state, frame, 1 + i, scratch, (SpeedSums *)sums + i, 2);
    return 0;
}

static void score_chroma(const void *state, unsigned variant, const void *sums, double *values)
{
    const SpeedState *s = state;
    const SpeedOptions *o = s->setup->options[variant];
    const SpeedSums *u = sums, *v = u + 1;
    const float both = u->score + v->score;
    /* fmin() also turns the NaN of a failed solve into the cap. */
    values[0] = fmin(u->score, o->max_val);
    values[1] = fmin(v->score, o->max_val);
    values[2] = fmin(u->singular || v->singular ? both : both / 2, o->max_val);
}

static int init_temporal(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    needs->ref_history = needs->dist_history = 1;
    needs->sums_size = sizeof(SpeedSums);
    return init_plane(state, setup, needs, 0);
}

static int measure_temporal(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    if (frame->ref.at[1])
        measure_plane(state, frame, 0, scratch, sums, 1);
    return 0;
}

static void score_temporal(const void *state, unsigned variant, const void *sums, double *values)
{
    (void)state, (void)variant;
    const SpeedSums *luma = sums;
    values[0] = isnan(luma->score) ? 0 : luma->score;
}

const VmafExtractor vmaf_speed_chroma_extractor = {
    .name = "speed_chroma",
    .help = "SpEED's entropic difference of the chroma planes",
    .options = chroma_options,
    .options_size = sizeof(SpeedOptions),
    .outputs = chroma_outputs,
    .state_size = sizeof(SpeedState),
    .check = check,
    .init = init_chroma,
    .close = close_state,
    .measure = measure_chroma,
    .score = score_chroma,
};

const VmafExtractor vmaf_speed_temporal_extractor = {
    .name = "speed_temporal",
    .help = "SpEED's entropic difference of the changes in luma",
    .options = temporal_options,
    .options_size = sizeof(SpeedOptions),
    .outputs = temporal_outputs,
    .state_size = sizeof(SpeedState),
    .every_frame = true,
    .check = check,
    .init = init_temporal,
    .close = close_state,
    .measure = measure_temporal,
    .score = score_temporal,
};
