#include <math.h>

#include "worked_example.h"

static double psnr(TestClip clip)
{
    return score_of(clip, "float_psnr", NULL, "float_psnr");
}

static void worked_example_gives_libvmafs_scores(void **state)
{
    (void)state;
    assert_near(psnr((TestClip){WORKED(8), ref, dist}), 36.402166333, 5e-10);
    assert_near(psnr((TestClip){WORKED(10), ref10, dist10}), 36.427675572, 5e-10);
}

static void identical_pictures_give_the_cap_of_their_depth(void **state)
{
    (void)state;
    assert_near(psnr((TestClip){WORKED(8), ref, ref}), 60, 0);
    assert_near(psnr((TestClip){WORKED(16), ref16, ref16}), 108, 0);
}

static void one_sample_is_enough(void **state)
{
    (void)state;
    assert_near(psnr((TestClip){FORMAT(420, 8, 1, 1), ref, dist}), 20 * log10(255.0 / 6), 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_example_gives_libvmafs_scores),
        cmocka_unit_test(identical_pictures_give_the_cap_of_their_depth),
        cmocka_unit_test(one_sample_is_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
