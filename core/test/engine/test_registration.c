#include <string.h>

#include "engine/context.h"
#include "fixture.h"

static void a_refused_dictionary_stays_the_callers(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){0}, NULL);
    VmafFeatureDictionary *dict = test_options("motion_max_val=-1");
    assert_fails(vmaf_use_feature(vmaf, "bogus", dict), -EINVAL, "bogus");
    assert_fails(vmaf_use_feature(vmaf, "motion", dict), -EINVAL, "motion_max_val");
    assert_fails(vmaf_use_feature(vmaf, NULL, dict), -EINVAL, "NULL");
    assert_ok(vmaf_feature_dictionary_free(&dict));
    vmaf_close(vmaf);
}

static void ignored_options_draw_one_warning_each(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){0}, NULL);
    FixtureLog log;
    fixture_capture(vmaf, &log);
    assert_ok(vmaf_use_feature(vmaf, "psnr", NULL));
    assert_string_equal(log.text, "");
    assert_ok(vmaf_use_feature(vmaf, "motion", test_options("mma=true")));
    assert_ok(vmaf_use_feature(vmaf, "motion", test_options("mma=true")));
    assert_string_equal(log.text, "motion has no option \"mma\"; it is ignored\n");
    assert_ok(vmaf_use_feature(vmaf, "psnr", test_options("enable_mse=true")));
    assert_non_null(strstr(log.text, "enable_mse=true is ignored"));
    assert_int_equal(vmaf->plan.n_requests, 2);
    vmaf_close(vmaf);
}

static void requests_that_differ_in_late_options_share_passes(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){0}, NULL);
    char options[32];
    for (unsigned weight = 2; weight <= VMAF_MAX_VARIANTS + 1; weight++) {
        snprintf(options, sizeof(options), "motion_fps_weight=%u", weight);
        assert_ok(vmaf_use_feature(vmaf, "motion", test_options(options)));
    }
    assert_ok(vmaf_use_feature(vmaf, "motion", test_options("motion_five_frame_window=true")));
    fixture_submit(vmaf, 0, 3);
    assert_int_equal(vmaf->plan.n_passes, 4); /* psnr, a full pass, its overflow, and the window */
    assert_near(test_score(vmaf, "integer_motion2_mfw_4", 1), 4 * test_score(vmaf, MOTION2, 1), 0);
    assert_near(test_score(vmaf, "integer_motion2_mfw_5", 1), 5 * test_score(vmaf, MOTION2, 1), 0);
    vmaf_close(vmaf);
}

static void registration_ends_with_the_first_picture(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = 2}, NULL);
    fixture_submit(vmaf, 0, 1);
    assert_fails(vmaf_use_feature(vmaf, "null", NULL), -EINVAL, "before the first picture");
    fixture_submit(vmaf, 1, 2);
    vmaf_close(vmaf);
}

static void a_model_registers_whole_or_not_at_all_and_may_be_destroyed_first(void **state)
{
    (void)state;
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){0}));
    VmafModel *model = fixture_model("m", 1);
    assert_ok(vmaf_model_feature_overload(model, "motion", test_options("motion_fps_weight=9")));
    assert_fails(vmaf_use_features_from_model(vmaf, model), -EINVAL,
                 "model \"m\": motion: motion_fps_weight");
    assert_int_equal(vmaf->plan.n_requests, 0);

    assert_ok(vmaf_model_feature_overload(model, "motion", test_options("motion_fps_weight=2")));
    assert_ok(vmaf_use_features_from_model(vmaf, model));
    vmaf_model_destroy(model);
    fixture_submit(vmaf, 0, 3);
    assert_true(test_score(vmaf, "integer_motion2_mfw_2", 1) > 0);
    vmaf_close(vmaf);
}

static void a_refused_size_leaves_the_context_usable(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){0}, NULL);
    VmafInputNeeds needs;
    assert_fails(vmaf_prepare(vmaf, &(VmafPictureFormat){VMAF_PIX_FMT_YUV420P, 8, 2, 2}, NULL),
                 -EINVAL, "too small");
    assert_ok(vmaf_prepare(vmaf, &FIXTURE_CLIP.format, &needs));
    assert_memory_equal(&needs, (&(VmafInputNeeds){1, 1, 1, 1, 2}), sizeof(needs));
    fixture_submit(vmaf, 0, 1);
    vmaf_close(vmaf);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_dictionary_stays_the_callers),
        cmocka_unit_test(ignored_options_draw_one_warning_each),
        cmocka_unit_test(requests_that_differ_in_late_options_share_passes),
        cmocka_unit_test(registration_ends_with_the_first_picture),
        cmocka_unit_test(a_model_registers_whole_or_not_at_all_and_may_be_destroyed_first),
        cmocka_unit_test(a_refused_size_leaves_the_context_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
