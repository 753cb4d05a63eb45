/* Temporal activity of the reference, in floating point. libvmaf filters each frame and subtracts;
 * filtering the difference is the same but for rounding, and half the work. */

#include "feature/float_motion/float_motion.h"

#include "base/log.h"
#include "feature/float_motion/float_motion_dsp.h"
#include "feature/plane/plane_math.h"
#include "feature/plane/rows.h"
#include "picture/picture.h"

#define FIELD(name) offsetof(FloatMotionOptions, name)

static const VmafOption options[] = {
    {"debug", NULL, "also log the frame difference as motion", VMAF_OPTION_BOOL, FIELD(debug),
     "true", .late = true},
    {"motion_add_scale1", "mdc", "add the difference at half size", VMAF_OPTION_BOOL,
     FIELD(add_scale1), "false"},
    {"motion_add_uv", "mau", "add the differences of the chroma planes", VMAF_OPTION_BOOL,
     FIELD(add_uv), "false"},
    {"motion_blend_factor", "mbf", "slope of motion3 above the blend offset", VMAF_OPTION_DOUBLE,
     FIELD(scaling.blend_factor), "1", 0, 1, .late = true},
    {"motion_blend_offset", "mbo", "score above which motion3 is compressed", VMAF_OPTION_DOUBLE,
     FIELD(scaling.blend_offset), "40", 0, 1000, .late = true},
    {"motion_filter_size", "mfs", "taps of the low-pass filter: 1, 3, or otherwise 5",
     VMAF_OPTION_INT, FIELD(filter_size), "5", 0, 9},
    {"motion_force_zero", "force_0", "give 0 for every frame, as for still images",
     VMAF_OPTION_BOOL, FIELD(force_zero), "false"},
    {"motion_fps_weight", "mfw", "factor on the frame difference", VMAF_OPTION_DOUBLE,
     FIELD(scaling.fps_weight), "1", 0, 5, .late = true},
    {"motion_max_val", "mmxv", "cap on every score", VMAF_OPTION_DOUBLE, FIELD(scaling.max_val),
     "10000", 0, 10000, .late = true},
    {NULL},
};

enum {
    OUT_WEIGHTED,
    OUT_MOTION2,
    OUT_FORCED_MOTION3, /* logs have motion3 before motion when it is forced to zero */
    OUT_MOTION,
    OUT_MOTION3,
};

static const VmafOutput outputs[] = {
    {"weighted difference", NULL, VMAF_OUTPUT_HIDDEN},
    {"VMAF_feature_motion2_score", "motion2", VMAF_OUTPUT_DERIVED},
    {"VMAF_feature_motion3_score", "motion3", VMAF_OUTPUT_UNLISTED},
    {"VMAF_feature_motion_score", "motion"},
    {"VMAF_feature_motion3_score", "motion3", VMAF_OUTPUT_DERIVED, 1},
    {NULL},
};

static const PlaneTaps one_tap = {1, {1}};
static const PlaneTaps three_taps = {3, {0.166378498F, 0.667243004F, 0.166378498F}};
static const PlaneTaps five_taps = {
    5, {0.054488685F, 0.244201342F, 0.402619947F, 0.244201342F, 0.054488685F}};

typedef struct Stages {
    PlaneRows difference, filtered, halved;
} Stages;

/* Returns the bytes of scratch that they take; with NULL it only counts them. */
static size_t lay_out(const FloatMotionState *s, Stages *stages, PlaneInput input, void *scratch)
{
    const VmafPictureFormat *format = &s->setup->format;
    vmaf_rows_from_input(&stages->difference, VMAF_DSP_SELECT(vmaf_plane_dsp, s->setup->isa), input,
                         (int)vmaf_plane_width(format, input.plane),
                         (int)vmaf_plane_height(format, input.plane));
    vmaf_rows_filter(&stages->filtered, &stages->difference, s->taps, 1);
    const Resampler *halver = &s->halver[input.plane];
    /* Row y of the half size reads rows 2y - 1 to 2y + 1. */
    vmaf_rows_require(&stages->filtered, halver->taps ? 3 : 1, 0);
    return vmaf_rows_place(vmaf_rows_resample(&stages->halved, &stages->filtered, halver), scratch);
}

static int init_planes(FloatMotionState *s, const FloatMotionOptions *o)
{
    const VmafPictureFormat *format = &s->setup->format;
    if (o->add_uv && format->pix_fmt == VMAF_PIX_FMT_YUV400P)
        return vmaf_fail(-EINVAL, "motion_add_uv needs chroma, and a 4:0:0 picture has none");
    s->n_planes = o->add_uv ? 3 : 1;
    s->taps = o->filter_size == 1 ? &one_tap : o->filter_size == 3 ? &three_taps : &five_taps;

    const int least = VMAF_MAX(s->taps->n / 2 + 1, o->add_scale1 ? 2 : 1);
    int err =
        vmaf_require_size(format, least << (o->add_uv && format->pix_fmt != VMAF_PIX_FMT_YUV444P),
                          least << (o->add_uv && format->pix_fmt == VMAF_PIX_FMT_YUV420P));
    for (unsigned p = 0; p < s->n_planes && o->add_scale1 && !err; p++) {
        const int w = (int)vmaf_plane_width(format, p), h = (int)vmaf_plane_height(format, p);
        err = vmaf_resampler_init(&s->halver[p], RESAMPLE_BILINEAR, w, h, (w + 1) / 2, (h + 1) / 2);
    }
    return err;
}

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    FloatMotionState *s = state;
    const FloatMotionOptions *shared = setup->options[0];
    s->setup = setup;
    s->dsp = VMAF_DSP_SELECT(vmaf_float_motion_dsp, setup->isa);
    for (unsigned v = 0; v < setup->n_variants; v++) {
        const FloatMotionOptions *o = setup->options[v];
        needs->outputs[v] &= ~(1U << (o->force_zero ? OUT_MOTION3 : OUT_FORCED_MOTION3));
        if (!o->debug)
            needs->outputs[v] &= ~(1U << OUT_MOTION);
    }
    needs->dist_planes = 0;
    needs->sums_size = sizeof(FloatMotionSums);
    if (shared->force_zero)
        return 0;

    const int err = init_planes(s, shared);
    if (err)
        return err;
    Stages stages;
    const size_t lines_size = PLANE_BAND * float_motion_stride(setup->format.w) * sizeof(float);
    const size_t stages_size = lay_out(s, &stages, (PlaneInput){0}, NULL);
    needs->scratch_size = VMAF_MAX(stages_size, lines_size);
    needs->ref_planes = shared->add_uv ? VMAF_PLANES_ALL : VMAF_PLANES_LUMA;
    needs->reach_after = needs->ref_history = 1;
    return 0;
}

static void close_state(void *state)
{
    FloatMotionState *s = state;
    for (size_t p = 0; p < VMAF_COUNT(s->halver); p++)
        vmaf_resampler_close(&s->halver[p]);
}

static void measure_plane(const FloatMotionState *s, PlaneInput input, void *scratch,
                          FloatMotionSums *sums)
{
    const unsigned p = input.plane;
    const bool halved = s->halver[p].taps;
    if (s->dsp->sum_plane && !halved && s->taps->n == FLOAT_MOTION_TAPS &&
        input.picture->w[p] >= FLOAT_MOTION_MIN_WIDTH) {
        sums->full[p] = s->dsp->sum_plane(input, s->taps, scratch);
        return;
    }
    Stages stages;
    lay_out(s, &stages, input, scratch);
    PlaneRows *full = &stages.filtered, *half = &stages.halved;
    for (int y = 0; y < full->h; y++) {
        sums->full[p] += s->dsp->sum(vmaf_rows_get(full, y), full->w);
        if (halved && (y % 2 || y + 1 == full->h))
            sums->half[p] += s->dsp->sum(vmaf_rows_get(half, y / 2), half->w);
    }
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const FloatMotionState *s = state;
    FloatMotionSums total = {0};
    for (unsigned p = 0; p < s->n_planes && frame->ref.at[1]; p++)
        measure_plane(s, (PlaneInput){frame->ref.at[1], frame->ref.at[0], p}, scratch, &total);
    for (unsigned d = 0; d < s->setup->n_dist; d++)
        ((FloatMotionSums *)sums)[d] = total;
    return 0;
}

static double mean_of(int64_t sum, double w, double h)
{
    return (double)sum / PLANE_FIXED_ONE / (w * h);
}

static void score(const void *state, unsigned variant, const void *measured, double *values)
{
    const FloatMotionState *s = state;
    const FloatMotionOptions *o = s->setup->options[variant];
    const FloatMotionSums *sums = measured;
    const VmafPictureFormat *format = &s->setup->format;
    double difference = 0;
    for (unsigned p = 0; p < s->n_planes; p++) {
        difference +=
            mean_of(sums->full[p], vmaf_plane_width(format, p), vmaf_plane_height(format, p));
        if (o->add_scale1)
            difference += mean_of(sums->half[p], s->halver[p].x.n, s->halver[p].y.n);
    }
    values[OUT_WEIGHTED] = difference * o->scaling.fps_weight;
    values[OUT_MOTION] = fmin(values[OUT_WEIGHTED], o->scaling.max_val);
    values[OUT_FORCED_MOTION3] = 0;
}

/* The smaller of the differences on a frame's two sides, so that a scene cut does not count as
 * motion. The first frame has a motion2 of 0, and borrows the second's difference for motion3. */
static bool derive(const void *state, unsigned variant, const VmafNeighbours *around,
                   double *values)
{
    const FloatMotionState *s = state;
    const FloatMotionOptions *o = s->setup->options[variant];
    const double *next = o->force_zero ? NULL : around->at[1];
    if (!next && !around->ended && !o->force_zero)
        return false;
    const double before = around->at[0][OUT_WEIGHTED], after = next ? next[OUT_WEIGHTED] : before;
    values[OUT_MOTION2] = fmin(fmin(before, after), o->scaling.max_val);
    values[OUT_MOTION3] = motion_blend(&o->scaling, around->position ? fmin(before, after) : after);
    return true;
}

const VmafExtractor vmaf_float_motion_extractor = {
    .name = "float_motion",
    .help = "temporal activity of the reference, in floating point",
    .options = options,
    .options_size = sizeof(FloatMotionOptions),
    .outputs = outputs,
    .state_size = sizeof(FloatMotionState),
    .every_frame = true,
    .init = init,
    .close = close_state,
    .measure = measure,
    .score = score,
    .derive = derive,
};
