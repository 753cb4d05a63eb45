#include "speed_clips.h"

#define TEMPORAL "Speed_temporal_feature_speed_temporal_score"

/* Also checks that the first frame scores 0. */
static double second_score(TestClip clip, const char *options, const char *name)
{
    VmafContext *vmaf = test_run(&clip, "speed_temporal", options);
    assert_near(test_score(vmaf, name, 0), 0, 0);
    const double score = test_score(vmaf, name, 1);
    vmaf_close(vmaf);
    return score;
}

static void two_frames_give_the_bits_of_libvmaf(void **state)
{
    (void)state;
    assert_near(second_score(waves_against(banded, 2), NULL, TEMPORAL), 9.332350730895996, 0);
}

static void options_print_the_digits_of_libvmaf(void **state)
{
    (void)state;
    static const struct {
        const char *options, *name;
        double score;
    } cases[] = {
        {"speed_use_ref_diff=true", "speed_temporal_urd", 9.829213},
        {"speed_max_val=1", "speed_temporal_mxv_1", 9.332351},
        {"speed_kernelscale=1.5:speed_sigma_nn=1", "speed_temporal_ks_1.5_snn_1", 12.321058},
        {"speed_prescale=0.75:speed_prescale_method=bilinear",
         "speed_temporal_ps_0.75_psm_bilinear", 10.906749},
    };
    for (size_t i = 0; i < VMAF_COUNT(cases); i++)
        assert_near(second_score(waves_against(banded, 2), cases[i].options, cases[i].name),
                    cases[i].score, PRINTED);
}

static unsigned frozen(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)frame;
    return waves(x, y, plane, 0);
}

static void a_repeated_frame_scores_zero(void **state)
{
    (void)state;
    assert_near(second_score(waves_against(frozen, 2), NULL, TEMPORAL), 0, 0);
}

static unsigned doubled_waves(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return waves(x / 2, y / 2, plane, frame);
}

static unsigned doubled_bands(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return banded(x / 2, y / 2, plane, frame);
}

static void enlarging_equals_scoring_the_enlarged_clip(void **state)
{
    (void)state;
    const TestClip doubled = {{VMAF_PIX_FMT_YUV400P, 8, 800, 536}, doubled_waves, doubled_bands, 2};
    const double want = second_score(doubled, NULL, TEMPORAL);
    assert_true(want > 0);
    assert_near(second_score(waves_against(banded, 2), "speed_prescale=2", "speed_temporal_ps_2"),
                want, 0);
}

static void the_smallest_size_is_one_block(void **state)
{
    (void)state;
    TestClip clip = {{VMAF_PIX_FMT_YUV420P, 8, 80, 80}, waves, banded, 2};
    assert_near(second_score(clip, NULL, TEMPORAL), 0, 0);
    clip.format.w--;
    test_refusal(&clip.format, "speed_temporal", NULL, "minimum is 80x80");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_frames_give_the_bits_of_libvmaf),
        cmocka_unit_test(options_print_the_digits_of_libvmaf),
        cmocka_unit_test(a_repeated_frame_scores_zero),
        cmocka_unit_test(enlarging_equals_scoring_the_enlarged_clip),
        cmocka_unit_test(the_smallest_size_is_one_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
