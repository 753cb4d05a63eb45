#include "feature/psnr_hvs/psnr_hvs.h"
#include "worked_example.h"

FORMULA(white12, 4095)
FORMULA(changed_at_the_edges, x > 14 || y > 14 ? 0 : ref(x, y, plane, 0))

static void transform_has_the_reference_roundings(void **state)
{
    (void)state;
    int line[] = {10, 200, 35, 7, 255, 0, 90, 131};
    const int want[] = {258, -29, -8, -8, 27, -187, -141, 94};
    hvs_dct(line, 1);
    assert_memory_equal(line, want, sizeof(want));
}

static void worked_example_gives_libvmafs_scores(void **state)
{
    (void)state;
    static const char *const names[] = {"psnr_hvs_y", "psnr_hvs_cb", "psnr_hvs_cr", "psnr_hvs"};
    static const double want[2][4] = {{46.602072, 46.074781, 47.299339, 46.610434},
                                      {46.872032, 46.746544, 47.918054, 46.953009}};
    const TestClip clips[] = {{WORKED(8), ref, dist}, {WORKED(10), ref10, dist10}};
    for (unsigned i = 0; i < VMAF_COUNT(clips); i++) {
        VmafContext *vmaf = test_run(&clips[i], "psnr_hvs", NULL);
        assert_string_equal(test_columns(vmaf), "psnr_hvs_y psnr_hvs_cb psnr_hvs_cr psnr_hvs");
        for (unsigned k = 0; k < VMAF_COUNT(names); k++)
            assert_near(test_score(vmaf, names[k], 0), want[i][k], 2e-6);
        vmaf_close(vmaf);
    }
}

static void the_running_sum_drifts_as_libvmafs_does(void **state)
{
    (void)state;
    const TestClip clip = {FORMAT(420, 8, 1920, 1080), ref, dist};
    assert_near(score_of(clip, "psnr_hvs", NULL, "psnr_hvs_y"), 46.561435, 1e-5);
}

static void black_against_white_at_twelve_bits_is_the_error_of_the_dc(void **state)
{
    (void)state;
    const TestClip clip = {FORMAT(444, 12, 8, 8), black, white12};
    assert_near(score_of(clip, "psnr_hvs", NULL, "psnr_hvs_y"), -20 * log10(1.6193873005), 1e-3);
}

static void samples_beyond_the_last_block_do_not_count(void **state)
{
    (void)state;
    const TestClip clip = {FORMAT(444, 8, 21, 21), ref, changed_at_the_edges};
    assert_true(score_of(clip, "psnr_hvs", NULL, "psnr_hvs") == INFINITY);
}

static void every_plane_needs_a_block(void **state)
{
    (void)state;
    test_refusal(&FORMAT(420, 8, 16, 15), "psnr_hvs", NULL, "16x16");
    test_refusal(&FORMAT(422, 8, 15, 8), "psnr_hvs", NULL, "16x8");
    test_refusal(&FORMAT(444, 8, 8, 7), "psnr_hvs", NULL, "8x8");
    assert_true(isfinite(
        score_of((TestClip){FORMAT(420, 8, 16, 16), ref, dist}, "psnr_hvs", NULL, "psnr_hvs")));
}

static void grey_and_deep_pictures_are_refused(void **state)
{
    (void)state;
    test_refusal(&FORMAT(400, 8, 64, 64), "psnr_hvs", NULL, "4:0:0");
    test_refusal(&FORMAT(420, 13, 64, 64), "psnr_hvs", NULL, "the maximum is 12");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transform_has_the_reference_roundings),
        cmocka_unit_test(worked_example_gives_libvmafs_scores),
        cmocka_unit_test(the_running_sum_drifts_as_libvmafs_does),
        cmocka_unit_test(black_against_white_at_twelve_bits_is_the_error_of_the_dc),
        cmocka_unit_test(samples_beyond_the_last_block_do_not_count),
        cmocka_unit_test(every_plane_needs_a_block),
        cmocka_unit_test(grey_and_deep_pictures_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
