#include <math.h>

#include "worked_example.h"

#define TOLERANCE 3e-6

FORMULA(flat, 201)

static double ssim(TestClip clip, const char *options)
{
    return score_of(clip, "float_ssim", options, "float_ssim");
}

static void worked_example_gives_libvmafs_score_and_components(void **state)
{
    (void)state;
    const TestClip clip = {WORKED(8), ref, dist};
    VmafContext *vmaf = test_run(&clip, "float_ssim", "enable_lcs=true");
    assert_string_equal(test_columns(vmaf), "float_ssim float_ssim_l float_ssim_c float_ssim_s");
    assert_near(test_score(vmaf, "float_ssim", 0), 0.989391506, TOLERANCE);
    assert_near(test_score(vmaf, "float_ssim_l", 0), 0.99996966, TOLERANCE);
    assert_near(test_score(vmaf, "float_ssim_c", 0), 0.99970537, TOLERANCE);
    assert_near(test_score(vmaf, "float_ssim_s", 0), 0.98971009, TOLERANCE);

    VmafContext *plain = test_run(&clip, "float_ssim", NULL);
    assert_string_equal(test_columns(plain), "float_ssim");
    assert_near(test_score(plain, "float_ssim", 0), test_score(vmaf, "float_ssim", 0), 0);
    vmaf_close(plain);
    vmaf_close(vmaf);
}

static void depth_does_not_change_the_score(void **state)
{
    (void)state;
    const double want = ssim((TestClip){WORKED(8), ref, dist}, NULL);
    assert_near(ssim((TestClip){WORKED(10), ref10, dist10}, NULL), want, 0);
    assert_near(ssim((TestClip){WORKED(16), ref16, dist16}, NULL), want, 0);
}

static void scale_reduces_even_and_odd_sizes_as_libvmaf_does(void **state)
{
    (void)state;
    assert_near(ssim((TestClip){WORKED(8), ref, dist}, "scale=3"), 0.999514461, TOLERANCE);
    assert_near(ssim((TestClip){FORMAT(444, 8, 45, 33), ref, dist}, "scale=3"), 0.999564,
                TOLERANCE);
}

static void the_shorter_side_chooses_the_scale(void **state)
{
    (void)state;
    const TestClip below = {FORMAT(400, 8, 400, 383), ref, dist},
                   at = {FORMAT(400, 8, 384, 400), ref, dist};
    assert_near(ssim(below, NULL), ssim(below, "scale=1"), 0);
    assert_near(ssim(at, NULL), ssim(at, "scale=2"), 0);
}

static void decibels_are_of_the_distance_from_one(void **state)
{
    (void)state;
    const TestClip clip = {WORKED(8), ref, dist};
    assert_near(ssim(clip, "enable_db=true:clip_db=true"),
                -10 * log10(1 - ssim(clip, "clip_db=true")), 1e-12);
}

static void identical_pictures_give_one_or_the_cap(void **state)
{
    (void)state;
    const TestClip clip = {WORKED(8), ref, ref};
    assert_near(ssim(clip, NULL), 1, 0);
    assert_true(ssim(clip, "enable_db=true") == INFINITY);
    assert_near(ssim(clip, "enable_db=true:clip_db=true:scale=4"), 97, 0);
    assert_near(ssim((TestClip){WORKED(8), flat, flat}, "enable_db=true:clip_db=true"), 97, 0);
}

static void the_reduced_picture_must_hold_a_window(void **state)
{
    (void)state;
    test_refusal(&FORMAT(400, 8, 11, 10), "float_ssim", NULL, "11x11");
    test_refusal(&FORMAT(400, 8, 32, 64), "float_ssim", "scale=3", "33x33 with scale=3");
    test_refusal(&WORKED(8), "float_ssim", "scale=11", "10");
    assert_near(ssim((TestClip){FORMAT(400, 8, 11, 11), ref, ref}, NULL), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_example_gives_libvmafs_score_and_components),
        cmocka_unit_test(depth_does_not_change_the_score),
        cmocka_unit_test(scale_reduces_even_and_odd_sizes_as_libvmaf_does),
        cmocka_unit_test(the_shorter_side_chooses_the_scale),
        cmocka_unit_test(decibels_are_of_the_distance_from_one),
        cmocka_unit_test(identical_pictures_give_one_or_the_cap),
        cmocka_unit_test(the_reduced_picture_must_hold_a_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
