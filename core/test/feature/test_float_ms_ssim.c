#include <stdio.h>

#include "worked_example.h"

FORMULA(negative, 255 - ref(x, y, plane, 0))

static double ms_ssim(TestClip clip, const char *options)
{
    return score_of(clip, "float_ms_ssim", options, "float_ms_ssim");
}

/* The coarsest level has two windows, too few for rounding errors to average out. */
static void worked_example_gives_libvmafs_score_and_components(void **state)
{
    (void)state;
    static const double want[5][3] = {
        {0.99996966, 0.99970537, 0.98971009}, {0.99999279, 0.99997032, 0.99895090},
        {0.99999541, 0.99998939, 0.99969441}, {0.99999547, 0.99999869, 0.99992549},
        {0.99999535, 1.00000000, 0.99993742},
    };
    VmafContext *vmaf =
        test_run(&(TestClip){WORKED(8), ref, dist}, "float_ms_ssim", "enable_lcs=true");
    assert_near(test_score(vmaf, "float_ms_ssim", 0), 0.999093790, 3e-6);
    for (int i = 0; i < 15; i++) {
        char name[32];
        snprintf(name, sizeof(name), "float_ms_ssim_%c_scale%d", "lcs"[i % 3], i / 3);
        assert_near(test_score(vmaf, name, 0), want[i / 3][i % 3], i / 3 < 4 ? 3e-6 : 2e-5);
    }
    vmaf_close(vmaf);
}

static void odd_levels_are_halved_as_libvmaf_does(void **state)
{
    (void)state;
    assert_near(ms_ssim((TestClip){FORMAT(444, 8, 353, 289), ref, dist}, NULL), 0.999059, 1e-6);
}

static void components_and_depth_do_not_change_the_score(void **state)
{
    (void)state;
    VmafContext *vmaf = test_run(&(TestClip){WORKED(8), ref, dist}, "float_ms_ssim", NULL);
    assert_string_equal(test_columns(vmaf), "float_ms_ssim");
    assert_near(ms_ssim((TestClip){WORKED(10), ref10, dist10}, "enable_lcs=true"),
                test_score(vmaf, "float_ms_ssim", 0), 0);
    vmaf_close(vmaf);
}

static void identical_pictures_give_one_or_the_cap(void **state)
{
    (void)state;
    const TestClip smallest = {FORMAT(400, 8, 176, 176), ref, ref};
    assert_near(ms_ssim(smallest, NULL), 1, 0);
    assert_near(ms_ssim(smallest, "enable_db=true:clip_db=true"), 97, 0);
}

static void a_negative_gets_the_worst_score(void **state)
{
    (void)state;
    const TestClip clip = {WORKED(8), ref, negative};
    assert_near(ms_ssim(clip, NULL), 0, 0);
    assert_near(ms_ssim(clip, "enable_db=true:clip_db=true"), 0, 0);
}

static void a_small_picture_is_refused(void **state)
{
    (void)state;
    test_refusal(&FORMAT(400, 8, 175, 176), "float_ms_ssim", NULL, "176x176");
    test_refusal(&FORMAT(400, 8, 176, 175), "float_ms_ssim", NULL, "176x176");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_example_gives_libvmafs_score_and_components),
        cmocka_unit_test(odd_levels_are_halved_as_libvmaf_does),
        cmocka_unit_test(components_and_depth_do_not_change_the_score),
        cmocka_unit_test(identical_pictures_give_one_or_the_cap),
        cmocka_unit_test(a_negative_gets_the_worst_score),
        cmocka_unit_test(a_small_picture_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
