#include "worked_example.h"

static void worked_example_gives_libvmafs_moments_at_any_depth(void **state)
{
    (void)state;
    const TestClip clips[] = {
        {WORKED(8), ref, dist}, {WORKED(10), ref10, dist10}, {WORKED(16), ref16, dist16}};
    for (unsigned i = 0; i < VMAF_COUNT(clips); i++) {
        VmafContext *vmaf = test_run(&clips[i], "float_moment", NULL);
        assert_string_equal(
            test_columns(vmaf),
            "float_moment_ref1st float_moment_dis1st float_moment_ref2nd float_moment_dis2nd");
        assert_near(test_score(vmaf, "float_moment_ref1st", 0), 127.399147727, 5e-10);
        assert_near(test_score(vmaf, "float_moment_dis1st", 0), 126.995590672, 5e-10);
        assert_near(test_score(vmaf, "float_moment_ref2nd", 0), 19296.224431818, 5e-10);
        assert_near(test_score(vmaf, "float_moment_dis2nd", 0), 19206.798739347, 5e-10);
        vmaf_close(vmaf);
    }
}

static void one_sample_is_enough(void **state)
{
    (void)state;
    const TestClip clip = {FORMAT(420, 10, 1, 1), ref10, dist10};
    assert_near(score_of(clip, "float_moment", NULL, "float_moment_ref2nd"), 32 * 32, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_example_gives_libvmafs_moments_at_any_depth),
        cmocka_unit_test(one_sample_is_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
