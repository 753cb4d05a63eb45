#include "support.h"

#define SAD "VMAF_integer_feature_motion_sad_score"
#define MOTION2 "VMAF_integer_feature_motion2_score"
#define MOTION3 "VMAF_integer_feature_motion3_score"

static unsigned moving(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    static const unsigned steps[] = {0, 3, 5, 11, 12, 16};
    (void)plane;
    return (7 * x * x + 11 * y + 3 * steps[frame] * (x + 2 * y + 1)) % 256;
}

static unsigned moving10(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 4 * moving(x, y, plane, frame) + (x + y + frame) % 4;
}

static VmafContext *run(unsigned n_frames, const char *options)
{
    return test_run(&(TestClip){{VMAF_PIX_FMT_YUV400P, 8, 5, 4}, moving, moving, n_frames},
                    "motion", options);
}

static void expect(VmafContext *vmaf, const char *name, unsigned n_frames, const double *want)
{
    for (unsigned i = 0; i < n_frames; i++)
        assert_near(test_score(vmaf, name, i), want[i], 1e-13);
}

static void worked_example_with_default_options(void **state)
{
    (void)state;
    VmafContext *vmaf = run(6, NULL);
    assert_string_equal(test_columns(vmaf), SAD " integer_motion2 integer_motion3");
    expect(vmaf, SAD, 6, (double[]){0, 54, 24.76796875, 32.2578125, 13.283984375, 18.7041015625});
    expect(vmaf, MOTION2, 6,
           (double[]){0, 24.76796875, 24.76796875, 13.283984375, 13.283984375, 18.7041015625});
    expect(vmaf, MOTION3, 6,
           (double[]){54, 24.76796875, 24.76796875, 13.283984375, 13.283984375, 18.7041015625});
    vmaf_close(vmaf);
}

static void worked_example_with_window_average_and_blend(void **state)
{
    (void)state;
#define SUFFIX "_mbf_0.5_mbo_30_mffw_mmxv_70_mma"
    VmafContext *vmaf = run(6, "motion_five_frame_window=true:motion_moving_average=true:"
                               "motion_blend_factor=0.5:motion_blend_offset=30:motion_max_val=70");
    expect(vmaf, SAD SUFFIX, 6, (double[]){0, 0, 70, 40.4966796875, 32.7953125, 19.20625});
    expect(vmaf, "integer_motion2" SUFFIX, 6,
           (double[]){0, 0, 40.4966796875, 32.7953125, 19.20625, 19.20625});
    expect(vmaf, "integer_motion3" SUFFIX, 6,
           (double[]){50, 50, 42.624169921875, 33.322998046875, 25.301953125, 19.20625});
    vmaf_close(vmaf);
}

static void worked_example_at_ten_bits(void **state)
{
    (void)state;
    static const double sums[] = {0, 276502, 126924, 165209, 67936, 95946};
    VmafContext *vmaf = test_run(
        &(TestClip){{VMAF_PIX_FMT_YUV400P, 10, 5, 4}, moving10, moving10, 6}, "motion", NULL);
    for (unsigned i = 0; i < 6; i++)
        assert_near(test_score(vmaf, SAD, i), sums[i] / 256 / 20, 0);
    vmaf_close(vmaf);
}

static void short_clips_borrow_the_first_difference(void **state)
{
    (void)state;
    const double wide = 368874.0 / 256 / 20;
    const struct {
        unsigned n_frames;
        bool window;
        double motion2[3], motion3[3];
    } cases[] = {
        {1, false},
        {1, true},
        {2, false, {0, 54}, {54, 54}},
        {2, true},
        {3, true, {0, 0, wide}, {wide, wide, wide}},
    };
    for (unsigned i = 0; i < VMAF_COUNT(cases); i++) {
        const bool window = cases[i].window;
        VmafContext *vmaf = run(cases[i].n_frames, window ? "motion_five_frame_window=true" : NULL);
        expect(vmaf, window ? "integer_motion2_mffw" : MOTION2, cases[i].n_frames,
               cases[i].motion2);
        expect(vmaf, window ? "integer_motion3_mffw" : MOTION3, cases[i].n_frames,
               cases[i].motion3);
        vmaf_close(vmaf);
    }
}

static void the_weight_is_cut_to_six_digits_and_debug_adds_a_column(void **state)
{
    (void)state;
    VmafContext *vmaf = run(2, "motion_fps_weight=1.23456789:debug=true");
    assert_near(test_score(vmaf, "integer_motion_mfw_1.23457", 1), 54 * 1.23457, 0);
    vmaf_close(vmaf);
}

static void forced_motion_is_zero_throughout(void **state)
{
    (void)state;
    VmafContext *vmaf = run(3, "motion_force_zero=1");
    expect(vmaf, SAD "_force_0", 3, (double[3]){0});
    expect(vmaf, "integer_motion2_force_0", 3, (double[3]){0});
    expect(vmaf, "integer_motion3_force_0", 3, (double[3]){0});
    vmaf_close(vmaf);
}

static void pictures_below_three_samples_are_refused(void **state)
{
    (void)state;
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV400P, 8, 2, 9}, "motion", NULL, "3x3");
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV400P, 8, 9, 2}, "motion", NULL, "3x3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_example_with_default_options),
        cmocka_unit_test(worked_example_with_window_average_and_blend),
        cmocka_unit_test(worked_example_at_ten_bits),
        cmocka_unit_test(short_clips_borrow_the_first_difference),
        cmocka_unit_test(the_weight_is_cut_to_six_digits_and_debug_adds_a_column),
        cmocka_unit_test(forced_motion_is_zero_throughout),
        cmocka_unit_test(pictures_below_three_samples_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
