#include <math.h>

#include "worked_example.h"

FORMULA(flat, 77)
FORMULA(grey, 128)
FORMULA(white16, 65535)

static double ansnr(TestClip clip)
{
    return score_of(clip, "float_ansnr", NULL, "float_ansnr");
}

static void worked_example_gives_libvmafs_scores(void **state)
{
    (void)state;
    VmafContext *vmaf = test_run(&(TestClip){WORKED(8), ref, dist}, "float_ansnr", NULL);
    assert_string_equal(test_columns(vmaf), "float_ansnr float_anpsnr");
    assert_near(test_score(vmaf, "float_ansnr", 0), 20.073318867, 6e-6);
    assert_near(test_score(vmaf, "float_anpsnr", 0), 34.985185034, 6e-6);
    vmaf_close(vmaf);
    assert_near(ansnr((TestClip){WORKED(16), ref16, dist16}), 20.073318867, 6e-6);
    assert_near(ansnr((TestClip){WORKED(8), ref, ref}), 20.478631551, 6e-6);
}

static void identical_flat_pictures_give_the_cap(void **state)
{
    (void)state;
    const TestClip smallest = {FORMAT(400, 8, 3, 3), flat, flat};
    assert_near(ansnr(smallest), 60, 0);
    assert_near(score_of(smallest, "float_ansnr", NULL, "float_anpsnr"), 60, 0);
}

static void a_mid_grey_reference_has_no_signal(void **state)
{
    (void)state;
    assert_true(ansnr((TestClip){WORKED(8), grey, dist}) == -INFINITY);
}

static void the_largest_error_does_not_overflow(void **state)
{
    (void)state;
    assert_near(
        score_of((TestClip){WORKED(16), black, white16}, "float_ansnr", NULL, "float_anpsnr"), 0,
        1e-12);
}

static void a_small_picture_is_refused(void **state)
{
    (void)state;
    test_refusal(&FORMAT(400, 8, 3, 2), "float_ansnr", NULL, "3x3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_example_gives_libvmafs_scores),
        cmocka_unit_test(identical_flat_pictures_give_the_cap),
        cmocka_unit_test(a_mid_grey_reference_has_no_signal),
        cmocka_unit_test(the_largest_error_does_not_overflow),
        cmocka_unit_test(a_small_picture_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
