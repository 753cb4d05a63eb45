#include <stdio.h>
#include <stdlib.h>

#include "feature/vif/vif.h"
#include "support.h"

#define FORMULA(name, value)                                                     \
    static unsigned name(unsigned x, unsigned y, unsigned plane, unsigned frame) \
    {                                                                            \
        (void)x, (void)y, (void)plane, (void)frame;                              \
        return value;                                                            \
    }

FORMULA(source, x < 10 ? 60 + (x + y) % 2 : (3 * x * x + 7 * y * y + 5 * x * y) % 256)
FORMULA(faded, 3 * source(x, y, 0, 0) / 4 + (x + 2 * y) % 7 + 20)
FORMULA(source10, 4 * source(x, y, 0, 0) + x * y % 4)
FORMULA(faded10, 4 * faded(x, y, 0, 0) + (x + y) % 4)
FORMULA(source13, source(x, y, 0, 0) << 5)
FORMULA(faded13, faded(x, y, 0, 0) << 5)
FORMULA(grey16, 32768)
FORMULA(checkerboard16, (x + y) % 2 * 65535)

static const double example_scores[] = {0.76267063617706299, 0.88067710399627686,
                                        0.87907993793487549, 0.85747885704040527};

static TestClip clip_of(unsigned depth, TestFormula ref, TestFormula dist)
{
    return (TestClip){{.pix_fmt = VMAF_PIX_FMT_YUV400P, .bpc = depth, .w = 19, .h = 17}, ref, dist};
}

static void expect_scales(VmafContext *vmaf, const char *stem, const char *suffix,
                          const double *want)
{
    for (int scale = 0; scale < VIF_SCALES; scale++) {
        char name[80];
        snprintf(name, sizeof(name), "%s%d%s", stem, scale, suffix);
        assert_near(test_score(vmaf, name, 0), want[scale], 0);
    }
}

static void expect_scores(TestClip clip, const double *want)
{
    VmafContext *vmaf = test_run(&clip, "vif", NULL);
    expect_scales(vmaf, "VMAF_integer_feature_vif_scale", "_score", want);
    assert_string_equal(
        test_columns(vmaf),
        "integer_vif_scale0 integer_vif_scale1 integer_vif_scale2 integer_vif_scale3");
    vmaf_close(vmaf);
}

static void logarithms_are_rounded_through_single_precision(void **state)
{
    (void)state;
    int64_t sum = 0;
    for (int i = 0; i < VIF_LOG_ENTRIES; i++)
        sum += vif_log_entry(i);
    assert_int_equal(sum, 1044032097);
    assert_int_equal(vif_log_entry(33108 - VIF_LOG_ENTRIES), 30751);
}

static void sums_are_exact(void **state)
{
    (void)state;
    static const VifSums want = {{{5923979, {4501536}, 34, 8777515},
                                  {987036, {869260}},
                                  {220162, {193540}},
                                  {48470, {41562}}}};
    const TestClip clip = clip_of(8, source, faded);
    VifSums *sums = test_sums(&clip, "vif", NULL);
    assert_memory_equal(sums, &want, sizeof(want));
    free(sums);
}

static void scores_are_exact_at_any_depth(void **state)
{
    (void)state;
    expect_scores(clip_of(8, source, faded), example_scores);
    expect_scores(clip_of(13, source13, faded13), example_scores);
    expect_scores(clip_of(10, source10, faded10),
                  (double[]){0.75971722602844238, 0.88073867559432983, 0.87901526689529419,
                             0.85815662145614624});
}

static void debug_adds_the_fractions_and_their_total(void **state)
{
    (void)state;
    const TestClip clip = clip_of(8, source, faded);
    VmafContext *vmaf = test_run(&clip, "vif", "debug=true");
    expect_scales(vmaf, "integer_vif_num_scale", "",
                  (double[]){2232.00732421875, 424.443359375, 94.501953125, 20.2939453125});
    expect_scales(vmaf, "integer_vif_den_scale", "",
                  (double[]){2926.56787109375, 481.951171875, 107.5009765625, 23.6669921875});
    assert_near(test_score(vmaf, "integer_vif", 0), 0.7829072380853324, 0);
    vmaf_close(vmaf);
}

static void a_gain_limit_of_one_rewards_no_enhancement(void **state)
{
    (void)state;
    const TestClip clip = clip_of(8, faded, source);
    VmafContext *vmaf = test_run(&clip, "vif", "vif_enhn_gain_limit=1");
    expect_scales(vmaf, "integer_vif_scale", "_egl_1",
                  (double[]){0.75035130977630615, 0.99845272302627563, 0.99969005584716797,
                             0.98969173431396484});
    vmaf_close(vmaf);
}

static void a_skipped_scale_scores_zero_and_leaves_the_totals(void **state)
{
    (void)state;
    const TestClip clip = clip_of(8, source, faded);
    VmafContext *vmaf = test_run(&clip, "vif", "vif_skip_scale0=true:debug=true");
    expect_scales(vmaf, "integer_vif_scale", "_ssclz",
                  (double[]){0, example_scores[1], example_scores[2], example_scores[3]});
    assert_near(test_score(vmaf, "integer_vif_num_scale0_ssclz", 0), 0, 0);
    assert_near(test_score(vmaf, "integer_vif_den_scale0_ssclz", 0), -1, 0);
    assert_near(test_score(vmaf, "integer_vif_den_ssclz", 0), 613.119140625, 0);
    vmaf_close(vmaf);
}

static void the_largest_variance_on_the_smallest_flat_picture_scores_below_zero(void **state)
{
    (void)state;
    TestClip clip = clip_of(16, grey16, checkerboard16);
    clip.format.w = clip.format.h = 16;
    VmafContext *vmaf = test_run(&clip, "vif", NULL);
    assert_near(test_score(vmaf, "VMAF_integer_feature_vif_scale0_score", 0), -0.0078, 1e-4);
    vmaf_close(vmaf);
}

static void small_pictures_and_limits_out_of_range_are_refused(void **state)
{
    (void)state;
    VmafPictureFormat format = clip_of(8, source, faded).format;
    test_refusal(&format, "vif", "vif_enhn_gain_limit=0.9", "vif_enhn_gain_limit");
    test_refusal(&format, "vif", "vif_enhn_gain_limit=101", "vif_enhn_gain_limit");
    format.w = 15;
    test_refusal(&format, "vif", NULL, "16x16");
    format.w = 16;
    format.h = 15;
    test_refusal(&format, "vif", NULL, "16x16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logarithms_are_rounded_through_single_precision),
        cmocka_unit_test(sums_are_exact),
        cmocka_unit_test(scores_are_exact_at_any_depth),
        cmocka_unit_test(debug_adds_the_fractions_and_their_total),
        cmocka_unit_test(a_gain_limit_of_one_rewards_no_enhancement),
        cmocka_unit_test(a_skipped_scale_scores_zero_and_leaves_the_totals),
        cmocka_unit_test(the_largest_variance_on_the_smallest_flat_picture_scores_below_zero),
        cmocka_unit_test(small_pictures_and_limits_out_of_range_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
