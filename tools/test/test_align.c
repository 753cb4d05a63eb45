/* The aligner and the check of frame order, on clips made from lists of scene numbers. */

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <cmocka.h>

#include "libvmaf/frames.h"
#include "media/align.h"

enum {
    WIDTH = 64,
    HEIGHT = 36,
    MAX_FRAMES = 400,
    BLACK = -1, /* a scene; the others are moments of one pan */
    NONE = -2,  /* in place of a frame's number */
};

typedef struct Clip {
    int n_frames;
    int scenes[MAX_FRAMES];
    unsigned rate_num, rate_den;
    bool stamped;    /* a frame's time is that of its scene */
    bool deep;       /* 10 bits */
    int noise, lift; /* in levels: the amplitude, and a constant that is added */
    int fade;        /* the frames over which the contrast rises from nothing */
    double slowness; /* how many frames the pan takes for a sample, less one */
    double lag;      /* how many frames it trails, as a starved encoder's does */
    int damaged;     /* the frame that cannot be read, unless 0 */
    int n_read, n_held, most_held;
} Clip;

static Clip ref, dist, other;

static int reset(void **state)
{
    (void)state;
    ref = (Clip){.rate_num = 30, .rate_den = 1};
    dist = other = (Clip){.rate_num = 30, .rate_den = 1, .noise = 6};
    return 0;
}

static void play(Clip *clip, int first, int end)
{
    while (first < end)
        clip->scenes[clip->n_frames++] = first++;
}

static void hold(Clip *clip, int scene, int count)
{
    while (count--)
        clip->scenes[clip->n_frames++] = scene;
}

/* The first `count` scenes as a conversion from 30 frames a second gives them. */
static void resample(Clip *clip, unsigned rate, int count)
{
    clip->rate_num = rate;
    for (int i = 0; i * 30 / (int)rate < count; i++)
        hold(clip, i * 30 / (int)rate, 1);
}

static unsigned hash(unsigned x)
{
    x = (x ^ x >> 15) * 0x2c1b3c6du;
    x = (x ^ x >> 12) * 0x297a2d39u;
    return x ^ x >> 15;
}

/* From -80 to 80, with features four samples wide. It never repeats. */
static double landscape(double x, int y)
{
    const unsigned knot = (unsigned)(x / 4 + 100), at = knot * HEIGHT + y / 4;
    const double part = x / 4 + 100 - knot;
    return hash(at) % 161 * (1 - part) + hash(at + HEIGHT) % 161 * part - 80;
}

static unsigned sample(const Clip *clip, int frame, int x, int y)
{
    const int scene = clip->scenes[frame];
    const double contrast = frame < clip->fade ? (double)frame / clip->fade : 1;
    const double position = x + (scene - clip->lag) / (1 + clip->slowness);
    const double level = scene == BLACK ? 0 : contrast * (100 + landscape(position, y));
    /* Noise that is even over a block, as a codec's is, does not average out. */
    const unsigned seed = ((frame * 2 + (clip == &ref)) * HEIGHT + y / 4) * WIDTH + x / 4;
    const int noise = (int)(hash(~seed) % (2 * clip->noise + 1)) - clip->noise;
    return (unsigned)(32 + level + clip->lift + noise);
}

typedef struct Frame {
    Clip *clip;
    int number;
    uint16_t samples[WIDTH * HEIGHT];
} Frame;

static void release(void *user)
{
    Frame *frame = user;
    frame->clip->n_held--;
    free(frame);
}

static const Frame *frame_of(const VmafPicture *pic)
{
    return (const Frame *)((const char *)pic->data[0] - offsetof(Frame, samples));
}

static int read_clip(void *user, VmafPicture *pic, double *time)
{
    Clip *clip = user;
    const int number = clip->n_read;
    if (number == clip->n_frames)
        return 0;
    if (number && number == clip->damaged)
        return -EILSEQ;
    Frame *frame = malloc(sizeof(*frame));
    assert_non_null(frame);
    frame->clip = clip;
    frame->number = clip->n_read++;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const unsigned value = sample(clip, number, i % WIDTH, i / WIDTH);
        if (clip->deep)
            frame->samples[i] = value << 2;
        else
            ((uint8_t *)frame->samples)[i] = value;
    }
    const VmafPictureFormat format = {VMAF_PIX_FMT_YUV400P, clip->deep ? 10 : 8, WIDTH, HEIGHT};
    assert_int_equal(vmaf_picture_wrap(pic, &format, (void *[3]){frame->samples},
                                       (ptrdiff_t[3]){WIDTH << clip->deep}, release, frame),
                     0);
    clip->n_held++;
    clip->most_held = MAX(clip->most_held, clip->n_held);
    const double count = clip->stamped ? clip->scenes[number] : number;
    *time = clip->rate_num ? round(1000 * count * clip->rate_den / clip->rate_num) / 1000 : NAN;
    return 1;
}

static VmafAlignInput input(Clip *clip)
{
    clip->n_read = 0;
    return (VmafAlignInput){read_clip, clip, clip->rate_num, clip->rate_den};
}

typedef struct Outcome {
    int pairs[MAX_FRAMES];
    char record[256]; /* such as "offset 2, dropped 5+1 9+3, by time" */
} Outcome;

static Outcome outcomes[2];

static void print_runs(FILE *text, const char *name, const VmafFrameRuns *list)
{
    uint64_t total = 0;
    for (size_t i = 0; i < list->n_runs; i++) {
        if (i < 3)
            fprintf(text, "%s %d+%d", i ? "" : name, (int)list->runs[i].first,
                    (int)list->runs[i].count);
        total += list->runs[i].count;
    }
    if (list->n_runs > 3)
        fprintf(text, " of %d", (int)total);
    assert_int_equal(list->n_frames, total);
}

static void describe(Outcome *outcome, const VmafAlignment *alignment)
{
    FILE *text = fmemopen(outcome->record, sizeof(outcome->record), "w");
    assert_non_null(text);
    fprintf(text, "offset %d", alignment->offset);
    print_runs(text, ", dropped", &alignment->dropped);
    print_runs(text, ", repeated", &alignment->repeated);
    fprintf(text, "%s%s", alignment->by_time ? ", by time" : "",
            alignment->outlasts ? ", outlasts" : "");
    fclose(text);
}

static int take_pair(VmafAlignedFrame *frame)
{
    assert_int_equal(frame->picture.ref != NULL, frame->pairing == VMAF_PAIRING_SHOWN);
    if (!frame->picture.ref)
        return NONE;
    assert_int_equal(frame_of(&frame->picture)->number, frame->index);
    vmaf_picture_unref(&frame->picture);
    return (int)frame->index;
}

/* Aligns `dist`, and `other` if there are two encodes. Returns the last result. */
static int align(unsigned n_encodes)
{
    const VmafAlignInput reference = input(&ref), encodes[] = {input(&dist), input(&other)};
    VmafMessages messages = {0};
    VmafAligner *aligner;
    assert_int_equal(vmaf_aligner_open(&aligner, &reference, encodes, n_encodes, &messages), 0);
    VmafPicture picture;
    VmafAlignedFrame frames[2];
    VmafPairing before[2] = {VMAF_PAIRING_NOT_STARTED, VMAF_PAIRING_NOT_STARTED};
    int result, count = 0;
    for (; (result = vmaf_aligner_next(aligner, &picture, frames)) > 0; count++) {
        assert_int_equal(frame_of(&picture)->number, count);
        vmaf_picture_unref(&picture);
        for (unsigned i = 0; i < n_encodes; i++) {
            assert_true(frames[i].pairing >= before[i]);
            before[i] = frames[i].pairing;
            outcomes[i].pairs[count] = take_pair(&frames[i]);
        }
    }
    assert_true(result || count == ref.n_frames);
    for (unsigned i = 0; i < n_encodes; i++)
        describe(&outcomes[i], vmaf_aligner_record(aligner, i));
    vmaf_aligner_close(aligner);
    assert_int_equal(ref.n_held + dist.n_held + other.n_held, 0);
    return result;
}

static void expect(const char *record)
{
    assert_int_equal(align(1), 0);
    assert_string_equal(outcomes[0].record, record);
}

/* Reference frames `first` to `end` - 1 have the frames from `frame` on, `step` apart. */
static void expect_pairs(int first, int end, int frame, int step)
{
    for (int i = first; i < end; i++)
        assert_int_equal(outcomes[0].pairs[i], frame + (i - first) * step);
}

/* Every reference frame has the latest scene that the encode has reached by then. */
static void expect_latest_scenes(void)
{
    for (int i = 0, latest = 0; i < ref.n_frames; i++) {
        while (latest + 1 < dist.n_frames && dist.scenes[latest + 1] <= ref.scenes[i])
            latest++;
        assert_in_range(outcomes[0].pairs[i], 0, dist.n_frames - 1);
        assert_int_equal(dist.scenes[outcomes[0].pairs[i]], dist.scenes[latest]);
    }
}

#define TEST(name) static void name(void **state __attribute__((unused)))

TEST(a_matching_encode_is_paired_in_order_with_few_frames_held)
{
    play(&ref, 0, 200);
    play(&dist, 0, 200);
    dist.deep = true;
    expect("offset 0");
    expect_pairs(0, 200, 0, 1);
    assert_in_range(ref.most_held, 1, 17);
    assert_in_range(dist.most_held, 1, 17);
}

TEST(offsets_are_found_up_to_the_reach)
{
    static const int offsets[] = {1, -1, 2, -17, VMAF_ALIGN_REACH, -VMAF_ALIGN_REACH};
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(offsets); i++) {
        const int late = MAX(offsets[i], 0), early = MAX(-offsets[i], 0), end = late + early + 30;
        char record[32];
        snprintf(record, sizeof(record), "offset %d", offsets[i]);
        reset(NULL);
        play(&ref, early, end);
        play(&dist, late, end);
        expect(record);
        expect_pairs(0, late, NONE, 0);
        expect_pairs(late, late + 30, early, 1);
    }
}

TEST(a_black_leader_is_an_offset)
{
    play(&ref, 0, 30);
    hold(&dist, BLACK, 25);
    play(&dist, 0, 30);
    expect("offset -25");
    expect_pairs(0, 30, 25, 1);
}

TEST(an_offset_is_found_behind_a_still_opening)
{
    hold(&ref, BLACK, 40);
    play(&ref, 0, 30);
    hold(&dist, BLACK, 37);
    play(&dist, 0, 30);
    expect("offset 3");
    expect_pairs(3, 70, 0, 1);
}

TEST(dropped_frames_are_scored_against_the_held_one)
{
    play(&ref, 0, 200);
    play(&dist, 0, 20);
    play(&dist, 21, 50);
    play(&dist, 50 + VMAF_ALIGN_REACH, 200);
    expect("offset 0, dropped 20+1 50+120");
    expect_latest_scenes();
}

TEST(a_drop_just_before_the_end_is_found)
{
    play(&ref, 0, 30);
    play(&dist, 0, 27);
    play(&dist, 28, 30);
    expect("offset 0, dropped 27+1");
    expect_latest_scenes();
}

TEST(repeated_frames_are_passed_over)
{
    play(&ref, 0, 70);
    play(&dist, 0, 20);
    play(&dist, 19, 40);
    hold(&dist, 39, VMAF_ALIGN_REACH);
    play(&dist, 40, 70);
    expect("offset 0, repeated 20+1 41+120");
    expect_pairs(0, 20, 0, 1);
    expect_pairs(20, 40, 21, 1);
    expect_pairs(40, 70, 161, 1);
}

TEST(inserted_frames_are_passed_over)
{
    play(&ref, 0, 70);
    play(&dist, 0, 20);
    hold(&dist, BLACK, 30);
    play(&dist, 20, 70);
    dist.noise = 0;
    expect("offset 0, repeated 20+30");
    expect_pairs(20, 70, 50, 1);
}

TEST(a_freeze_that_keeps_the_timing_is_scored_as_seen)
{
    play(&ref, 0, 260);
    play(&dist, 0, 10);
    hold(&dist, 9, 1);
    play(&dist, 11, 30);
    hold(&dist, 29, 200);
    play(&dist, 230, 255);
    hold(&dist, 254, 5);
    dist.noise = 0;
    expect("offset 0, dropped 10+1 30+200 255+5, repeated 10+1 30+200 255+5");
    expect_pairs(0, 260, 0, 1);
}

TEST(other_rates_are_paired_by_time)
{
    static const unsigned rates[] = {1, 15, 24, 25, 50, 60};
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(rates); i++) {
        reset(NULL);
        play(&ref, 0, 60);
        resample(&dist, rates[i], 60);
        expect("offset 0, by time");
        expect_latest_scenes();
    }
}

TEST(time_decides_where_pictures_cannot)
{
    hold(&ref, 0, 40);
    hold(&dist, 0, 20);
    dist.rate_num = 15;
    expect("offset 0, by time");
    for (int i = 0; i < 40; i++)
        assert_int_equal(outcomes[0].pairs[i], i / 2);
}

TEST(a_drop_is_told_from_a_lower_rate)
{
    play(&ref, 0, 60);
    for (int scene = 4; scene < 60; scene += 2)
        hold(&dist, scene, scene != 30);
    dist.rate_num = 15;
    expect("offset 4, dropped 30+2, by time");
    expect_pairs(28, 32, 12, 0);
}

TEST(a_gap_in_the_timestamps_is_a_drop_even_in_a_flat_scene)
{
    play(&ref, 0, 40);
    play(&dist, 0, 15);
    play(&dist, 18, 40);
    dist.stamped = true;
    ref.slowness = dist.slowness = 1e9;
    expect("offset 0, dropped 15+3");
    expect_latest_scenes();
}

TEST(pictures_overrule_a_wrong_or_missing_rate)
{
    play(&ref, 0, 60);
    play(&dist, 0, 60);
    dist.rate_num = 25;
    expect("offset 0");
    expect_pairs(0, 60, 0, 1);

    dist.n_frames = 0;
    resample(&dist, 15, 60);
    ref.rate_num = dist.rate_num = 0;
    expect("offset 0, dropped 1+1 3+1 5+1 of 30");
    expect_latest_scenes();
}

TEST(still_and_flat_scenes_cause_no_jump)
{
    play(&ref, 0, 20);
    hold(&ref, 19, 170);
    hold(&ref, BLACK, 40);
    play(&ref, 20, 40);
    dist = ref;
    ref.noise = 3;
    dist.noise = 12;
    expect("offset 0");
    expect_pairs(0, 250, 0, 1);
}

TEST(a_fade_with_wrong_brightness_causes_no_jump)
{
    hold(&ref, 0, 60);
    hold(&dist, 0, 60);
    ref.fade = dist.fade = 60;
    dist.lift = 10;
    expect("offset 0");
    expect_pairs(0, 60, 0, 1);
}

TEST(a_starved_encode_that_trails_causes_no_jump)
{
    play(&ref, 0, 160);
    play(&dist, 0, 160);
    ref.slowness = dist.slowness = 7;
    dist.lag = 2;
    dist.noise = 16;
    expect("offset 0");
    expect_pairs(0, 160, 0, 1);
}

TEST(unrelated_clips_stay_in_order_within_bounded_memory)
{
    play(&ref, 0, 200);
    play(&dist, 1000, 1200);
    expect("offset 0");
    assert_in_range(ref.most_held, 1, 150);
    assert_in_range(dist.most_held, 1, 150);
}

TEST(inputs_may_be_short_empty_or_unequal)
{
    play(&ref, 0, 1);
    expect("offset 0");
    expect_pairs(0, 1, NONE, 0);
    play(&dist, 0, 1);
    expect("offset 0");
    expect_pairs(0, 1, 0, 1);
    play(&dist, 1, 20);
    expect("offset 0, outlasts");
    play(&ref, 1, 50);
    expect("offset 0");
    expect_pairs(0, 20, 0, 1);
    expect_pairs(20, 50, NONE, 0);
}

TEST(encodes_do_not_affect_each_other)
{
    play(&ref, 10, 80);
    play(&dist, 40, 60);
    play(&dist, 62, 80);
    play(&other, 0, 50);
    expect("offset 30, dropped 50+2");
    const Outcome alone = outcomes[0];
    assert_int_equal(align(2), 0);
    assert_memory_equal(&outcomes[0], &alone, sizeof(alone));
    assert_string_equal(outcomes[1].record, "offset -10");
    assert_int_equal(outcomes[1].pairs[39], 49);
    assert_int_equal(outcomes[1].pairs[40], NONE);
}

TEST(a_failed_read_is_passed_on_and_leaks_nothing)
{
    play(&ref, 0, 40);
    play(&dist, 0, 40);
    play(&other, 0, 40);
    other.damaged = 30;
    assert_int_equal(align(2), -EILSEQ);
    ref.damaged = 5;
    assert_int_equal(align(1), -EILSEQ);
}

/* A shift of 0 expects no finding. */
static void expect_finding(uint64_t frame, int shift)
{
    VmafOrderCheck *check = vmaf_order_check_new();
    assert_non_null(check);
    VmafMismatch mismatch = {0};
    int n_findings = 0;
    ref.n_read = dist.n_read = 0;
    for (int i = 0; i < MIN(ref.n_frames, dist.n_frames); i++) {
        VmafPicture a, b;
        double time;
        read_clip(&ref, &a, &time);
        read_clip(&dist, &b, &time);
        n_findings += vmaf_order_check_add(check, &a, &b, &mismatch);
        vmaf_picture_unref(&a);
        vmaf_picture_unref(&b);
    }
    vmaf_order_check_free(check);
    assert_int_equal(n_findings, shift != 0);
    assert_int_equal(mismatch.shift, shift);
    assert_int_equal(mismatch.frame, frame);
    reset(NULL);
}

TEST(the_check_names_the_first_frame_out_of_order)
{
    play(&ref, 0, 20);
    play(&dist, 1, 20);
    dist.deep = true;
    expect_finding(0, 1);

    play(&ref, 0, 170);
    play(&dist, 0, 150);
    play(&dist, 149, 170);
    expect_finding(150, -1);

    play(&ref, 0, 20);
    resample(&dist, 15, 20);
    expect_finding(1, 1);

    play(&ref, 0, 150);
    play(&dist, VMAF_ALIGN_REACH, 270);
    expect_finding(0, VMAF_ALIGN_REACH);
}

TEST(the_check_is_silent_on_fades_starved_encodes_and_one_glitch)
{
    hold(&ref, 0, 40);
    hold(&ref, BLACK, 20);
    dist = ref;
    ref.fade = dist.fade = 30;
    dist.lift = 10;
    dist.noise = 6;
    expect_finding(0, 0);

    play(&ref, 0, 60);
    play(&dist, 0, 60);
    ref.slowness = dist.slowness = 7;
    dist.lag = 2;
    dist.noise = 16;
    expect_finding(0, 0);

    play(&ref, 0, 90);
    play(&dist, 0, 90);
    dist.scenes[10] = 9;
    dist.scenes[40] = 39;
    dist.scenes[70] = 69;
    expect_finding(0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_matching_encode_is_paired_in_order_with_few_frames_held, reset),
        cmocka_unit_test_setup(offsets_are_found_up_to_the_reach, reset),
        cmocka_unit_test_setup(a_black_leader_is_an_offset, reset),
        cmocka_unit_test_setup(an_offset_is_found_behind_a_still_opening, reset),
        cmocka_unit_test_setup(dropped_frames_are_scored_against_the_held_one, reset),
        cmocka_unit_test_setup(a_drop_just_before_the_end_is_found, reset),
        cmocka_unit_test_setup(repeated_frames_are_passed_over, reset),
        cmocka_unit_test_setup(inserted_frames_are_passed_over, reset),
        cmocka_unit_test_setup(a_freeze_that_keeps_the_timing_is_scored_as_seen, reset),
        cmocka_unit_test_setup(other_rates_are_paired_by_time, reset),
        cmocka_unit_test_setup(time_decides_where_pictures_cannot, reset),
        cmocka_unit_test_setup(a_drop_is_told_from_a_lower_rate, reset),
        cmocka_unit_test_setup(a_gap_in_the_timestamps_is_a_drop_even_in_a_flat_scene, reset),
        cmocka_unit_test_setup(pictures_overrule_a_wrong_or_missing_rate, reset),
        cmocka_unit_test_setup(still_and_flat_scenes_cause_no_jump, reset),
        cmocka_unit_test_setup(a_fade_with_wrong_brightness_causes_no_jump, reset),
        cmocka_unit_test_setup(a_starved_encode_that_trails_causes_no_jump, reset),
        cmocka_unit_test_setup(unrelated_clips_stay_in_order_within_bounded_memory, reset),
        cmocka_unit_test_setup(inputs_may_be_short_empty_or_unequal, reset),
        cmocka_unit_test_setup(encodes_do_not_affect_each_other, reset),
        cmocka_unit_test_setup(a_failed_read_is_passed_on_and_leaks_nothing, reset),
        cmocka_unit_test_setup(the_check_names_the_first_frame_out_of_order, reset),
        cmocka_unit_test_setup(the_check_is_silent_on_fades_starved_encodes_and_one_glitch, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
