#include "support.h"

#define MOTION "VMAF_feature_motion_score"
#define MOTION2 "VMAF_feature_motion2_score"
#define MOTION3 "VMAF_feature_motion3_score"

enum {
    FRAMES = 6
};

static unsigned drifting(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    static const unsigned pace[FRAMES] = {0, 3, 5, 11, 12, 16};
    return (7 * x * x + 11 * y + 3 * (pace[frame] + plane * frame) * (x + 2 * y + 1)) % 256;
}

static unsigned drifting_11(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 8 * drifting(x, y, plane, frame);
}

static TestClip clip_of(unsigned w, unsigned h, unsigned n_frames)
{
    return (TestClip){{VMAF_PIX_FMT_YUV444P, 8, w, h}, drifting, drifting, n_frames};
}

static void expect(TestClip clip, const char *options, const char *name, const double *want)
{
    const unsigned n_frames = clip.n_frames;
    VmafContext *vmaf = test_run(&clip, "float_motion", options);
    for (unsigned i = 0; i < n_frames; i++)
        assert_near(test_score(vmaf, name, i), want[i], want[i] ? 1e-6 * (1 + want[i]) : 0);
    vmaf_close(vmaf);
}

static const double motion[] = {0, 54, 24.7680721, 32.2577553, 13.2843523, 18.7041969};

static void six_frames_score_as_in_libvmaf(void **state)
{
    (void)state;
    const TestClip clip = clip_of(5, 4, FRAMES);
    expect(clip, NULL, MOTION, motion);
    expect(clip, NULL, MOTION2,
           (double[]){0, motion[2], motion[2], motion[4], motion[4], motion[5]});
    expect(clip, NULL, MOTION3,
           (double[]){54, motion[2], motion[2], motion[4], motion[4], motion[5]});
    expect(clip, "motion_add_scale1=true", "motion_mdc",
           (double[]){0, 108, 50.5958176, 62.0650787, 26.5454273, 36.1171227});
}

static void depth_alone_changes_nothing(void **state)
{
    (void)state;
    expect((TestClip){{VMAF_PIX_FMT_YUV400P, 11, 5, 4}, drifting_11, drifting_11, FRAMES}, NULL,
           MOTION, motion);
}

static void clips_of_one_and_two_frames_have_scores(void **state)
{
    (void)state;
    expect(clip_of(5, 4, 1), NULL, MOTION3, (double[]){0});
    expect(clip_of(5, 4, 2), NULL, MOTION2, (double[]){0, 54});
    expect(clip_of(5, 4, 2), NULL, MOTION3, (double[]){54, 54});
}

static void motion3_is_blended_before_it_is_capped(void **state)
{
    (void)state;
    const char *options =
        "motion_fps_weight=2:motion_blend_factor=0.5:motion_blend_offset=20:motion_max_val=70";
    const TestClip clip = clip_of(5, 4, 2);
    expect(clip, options, "motion_mbf_0.5_mbo_20_mfw_2_mmxv_70", (double[]){0, 70});
    expect(clip, options, "motion2_mbf_0.5_mbo_20_mfw_2_mmxv_70", (double[]){0, 70});
    expect(clip, options, "motion3_mbf_0.5_mbo_20_mfw_2_mmxv_70", (double[]){64, 64});
}

/* The values are from libvmaf 3.2's log. */
static void filters_and_planes_score_as_in_libvmaf(void **state)
{
    (void)state;
    static const struct {
        const char *options, *name;
        double scores[3];
    } cases[] = {
        {"motion_filter_size=1", "motion_mfs_1", {0, 85.384613, 89.126762}},
        {"motion_filter_size=3", "motion_mfs_3", {0, 51.507000, 47.106678}},
        {"motion_filter_size=8", "motion_mfs_8", {0, 32.153118, 24.748089}},
        {"motion_add_uv=true", "motion_mau", {0, 95.103823, 67.251524}},
        {"motion_add_uv=true:motion_add_scale1=true",
         "motion_mdc_mau",
         {0, 183.788368, 127.839500}},
    };
    for (size_t i = 0; i < VMAF_COUNT(cases); i++)
        expect(clip_of(71, 13, 3), cases[i].options, cases[i].name, cases[i].scores);
}

static void expect_columns(const char *options, const char *columns)
{
    const TestClip clip = clip_of(5, 4, 3);
    VmafContext *vmaf = test_run(&clip, "float_motion", options);
    assert_string_equal(test_columns(vmaf), columns);
    vmaf_close(vmaf);
}

static void columns_are_in_the_order_of_libvmaf(void **state)
{
    (void)state;
    expect_columns(NULL, "motion2 motion motion3");
    expect_columns("debug=false", "motion2 motion3");
    expect_columns("motion_force_zero=true", "motion2_force_0 motion3_force_0 motion_force_0");
}

static void forcing_zero_works_at_any_size(void **state)
{
    (void)state;
    const char *const names[] = {"motion_force_0", "motion2_force_0", "motion3_force_0"};
    for (size_t i = 0; i < VMAF_COUNT(names); i++)
        expect(clip_of(1, 1, 3), "motion_force_zero=true", names[i], (double[]){0, 0, 0});
}

static void planes_that_are_too_small_or_missing_are_refused(void **state)
{
    (void)state;
    const TestClip least = clip_of(3, 3, 2), low = clip_of(3, 2, 2), dot = clip_of(1, 1, 2);
    vmaf_close(test_run(&least, "float_motion", "motion_add_scale1=true"));
    test_refusal(&low.format, "float_motion", NULL, "minimum is 3x3");
    test_refusal(&dot.format, "float_motion", "motion_filter_size=3", "minimum is 2x2");
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV422P, 8, 5, 5}, "float_motion",
                 "motion_add_uv=true", "minimum is 6x3");
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV400P, 8, 9, 9}, "float_motion",
                 "motion_add_uv=true", "needs chroma");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(six_frames_score_as_in_libvmaf),
        cmocka_unit_test(depth_alone_changes_nothing),
        cmocka_unit_test(clips_of_one_and_two_frames_have_scores),
        cmocka_unit_test(motion3_is_blended_before_it_is_capped),
        cmocka_unit_test(filters_and_planes_score_as_in_libvmaf),
        cmocka_unit_test(columns_are_in_the_order_of_libvmaf),
        cmocka_unit_test(forcing_zero_works_at_any_size),
        cmocka_unit_test(planes_that_are_too_small_or_missing_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
