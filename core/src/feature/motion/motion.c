/* Temporal activity of the reference: the mean low-pass filtered difference between nearby frames.
 */

#include "feature/motion/motion.h"

#include <math.h>

#include "feature/motion/motion_dsp.h"

#define FIELD(name) offsetof(MotionOptions, name)

static const VmafOption options[] = {
    {"debug", NULL, "also log the frame difference as integer_motion", VMAF_OPTION_BOOL,
     FIELD(debug), "false", .late = true},
    {"motion_blend_factor", "mbf", "slope of motion3 above the blend offset", VMAF_OPTION_DOUBLE,
     FIELD(scaling.blend_factor), "1", 0, 1, .late = true},
    {"motion_blend_offset", "mbo", "score above which motion3 is compressed", VMAF_OPTION_DOUBLE,
     FIELD(scaling.blend_offset), "40", 0, 1000, .late = true},
    {"motion_five_frame_window", "mffw", "compare frames two apart, for high frame rates",
     VMAF_OPTION_BOOL, FIELD(five_frame_window), "false"},
    {"motion_force_zero", "force_0", "give 0 for every frame, as for still images",
     VMAF_OPTION_BOOL, FIELD(force_zero), "false"},
    {"motion_fps_weight", "mfw", "factor on the frame difference", VMAF_OPTION_DOUBLE,
     FIELD(scaling.fps_weight), "1", 0, 5, .late = true},
    {"motion_max_val", "mmxv", "cap on every score", VMAF_OPTION_DOUBLE, FIELD(scaling.max_val),
     "10000", 0, 10000, .late = true},
    {"motion_moving_average", "mma", "average motion3 over two frames", VMAF_OPTION_BOOL,
     FIELD(moving_average), "false", .late = true},
    {NULL},
};

enum {
    OUT_SAD,
    OUT_MOTION,
    OUT_MOTION2,
    OUT_MOTION3
};

static const VmafOutput outputs[] = {
    {"VMAF_integer_feature_motion_sad_score"},
    {"VMAF_integer_feature_motion_score", "integer_motion"},
    {"VMAF_integer_feature_motion2_score", "integer_motion2", VMAF_OUTPUT_DERIVED, 2},
    {"VMAF_integer_feature_motion3_score", "integer_motion3", VMAF_OUTPUT_DERIVED, 2},
    {NULL},
};

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    MotionState *s = state;
    const MotionOptions *shared = setup->options[0];
    s->dsp = VMAF_DSP_SELECT(vmaf_motion_dsp, setup->isa);
    s->setup = setup;
    s->distance = shared->force_zero ? 0 : shared->five_frame_window ? 2 : 1;

    for (unsigned v = 0; v < setup->n_variants; v++) {
        const MotionOptions *o = setup->options[v];
        if (!o->debug)
            needs->outputs[v] &= ~(1U << OUT_MOTION);
        if (s->distance)
            needs->reach_before =
                VMAF_MAX(needs->reach_before, s->distance - 1 + o->moving_average);
    }
    needs->reach_after = needs->ref_history = s->distance;
    needs->dist_planes = 0;
    needs->sums_size = sizeof(MotionSums);
    needs->scratch_size = motion_scratch_size(setup->format.w);
    return s->distance ? vmaf_require_size(&setup->format, 3, 3) : 0;
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const MotionState *s = state;
    const VmafPicture *earlier = frame->ref.at[s->distance];
    const uint64_t sad =
        s->distance && earlier ? s->dsp->sad(earlier, frame->ref.at[0], scratch) : 0;
    for (unsigned d = 0; d < s->setup->n_dist; d++)
        ((MotionSums *)sums)[d].sad = sad;
    return 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    const MotionState *s = state;
    const MotionOptions *o = s->setup->options[variant];
    const double samples = (double)s->setup->format.w * s->setup->format.h;
    const double mean = (double)((const MotionSums *)sums)->sad / 256 / samples;
    values[OUT_SAD] = values[OUT_MOTION] = fmin(mean * o->scaling.fps_weight, o->scaling.max_val);
}

/* motion2 of the frame `offset` from this one: the smaller of the differences on its two sides, so
 * that a scene cut does not count as motion. */
static double motion2(const VmafNeighbours *around, int offset, int distance)
{
    const double *const *at = around->at + offset;
    const int64_t position = (int64_t)around->position + offset;
    if (position < distance)
        return 0;
    if (!at[1])
        return at[0][OUT_SAD];
    if (distance == 2 && position == 2)
        return at[1][OUT_SAD];
    return fmin(at[1 - distance][OUT_SAD], at[1][OUT_SAD]);
}

/* motion3 before averaging. The first frames, which have no difference, borrow the first there is.
 */
static double blended(const MotionOptions *o, const VmafNeighbours *around, int offset,
                      int distance)
{
    if ((int64_t)around->position + offset >= distance)
        return motion_blend(&o->scaling, motion2(around, offset, distance));
    const double *first = around->at[distance - (int)around->position];
    return first ? motion_blend(&o->scaling, first[OUT_SAD]) : 0;
}

static bool derive(const void *state, unsigned variant, const VmafNeighbours *around,
                   double *values)
{
    const MotionState *s = state;
    const MotionOptions *o = s->setup->options[variant];
    const int distance = (int)s->distance;
    if (!distance) {
        values[OUT_MOTION2] = values[OUT_MOTION3] = 0;
        return true;
    }
    const bool leading = around->position < s->distance;
    if (!around->ended && !around->at[leading ? distance - (int)around->position : 1])
        return false;

    values[OUT_MOTION2] = motion2(around, 0, distance);
    values[OUT_MOTION3] = blended(o, around, 0, distance);
    if (o->moving_average && !leading)
        values[OUT_MOTION3] = (values[OUT_MOTION3] + blended(o, around, -1, distance)) / 2;
    return true;
}

const VmafExtractor vmaf_motion_extractor = {
    .name = "motion",
    .help = "temporal activity of the reference, in fixed point",
    .options = options,
    .options_size = sizeof(MotionOptions),
    .outputs = outputs,
    .state_size = sizeof(MotionState),
    .every_frame = true,
    .init = init,
    .measure = measure,
    .score = score,
    .derive = derive,
};
