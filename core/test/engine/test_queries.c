#include <limits.h>
#include <math.h>

#include "fixture.h"

static void a_score_is_readable_once_the_next_frame_is_submitted(void **state)
{
    (void)state;
    VmafModel *model = fixture_model(NULL, 2);
    for (unsigned n_threads = 0; n_threads <= 3; n_threads += 3) {
        VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = n_threads}, NULL);
        double score;
        assert_int_equal(vmaf_score_at_index(vmaf, model, &score, UINT_MAX), -EINVAL);
        fixture_submit(vmaf, 0, 1);
        for (unsigned i = 0; i < 8; i++) {
            const double psnr = test_score(vmaf, "psnr_y", i);
            assert_fails(vmaf_score_at_index(vmaf, model, &score, i), -EINVAL, "motion2");
            fixture_submit(vmaf, i + 1, i + 2);
            assert_ok(vmaf_score_at_index(vmaf, model, &score, i));
            assert_near(score, psnr + 2 * test_score(vmaf, MOTION2, i), 0);
            assert_near(test_score(vmaf, "vmaf", i), score, 0);
        }
        vmaf_close(vmaf);
    }
    vmaf_model_destroy(model);
}

/* Frame i has psnr_y 10 + i and motion2 1. */
static VmafContext *imported(unsigned n_subsample)
{
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){.n_subsample = n_subsample}));
    for (unsigned i = 0; i < 10; i++) {
        assert_ok(vmaf_import_feature_score(vmaf, "psnr_y", 10 + i, i));
        assert_ok(vmaf_import_feature_score(vmaf, MOTION2, 1, i));
    }
    return vmaf;
}

static void imported_values_are_found_by_full_name_and_set_once(void **state)
{
    (void)state;
    VmafContext *vmaf = imported(1);
    double score;
    assert_string_equal(test_columns(vmaf), "psnr_y integer_motion2");
    assert_fails(vmaf_feature_score_at_index(vmaf, "integer_motion2", &score, 0), -EINVAL,
                 "integer_motion2");
    assert_fails(vmaf_import_feature_score(vmaf, "psnr_y", 0, 9), -EINVAL, "already");
    vmaf_close(vmaf);
}

static void pooling_covers_the_selected_indices_of_the_range(void **state)
{
    (void)state;
    VmafContext *vmaf = imported(4);
    VmafModel *model = fixture_model(NULL, 100);
    double score;
    assert_ok(vmaf_feature_score_pooled(vmaf, "psnr_y", VMAF_POOL_METHOD_MIN, &score, 1, 9));
    assert_near(score, 14, 0);
    assert_ok(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MEAN, &score, 1, 11));
    assert_near(score, 116, 0);

    assert_fails(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MEAN, &score, 1, 3), -EINVAL,
                 "no frames");
    assert_fails(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MEAN, &score, 4, 0), -EINVAL,
                 "no frames");
    assert_fails(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MEAN, &score, 0, UINT_MAX),
                 -EINVAL, "frame 12");
    assert_fails(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_NB, &score, 0, 9), -EINVAL,
                 "method");
    vmaf_model_destroy(model);
    vmaf_close(vmaf);
}

static void a_value_imported_under_a_models_name_is_returned(void **state)
{
    (void)state;
    VmafContext *vmaf = imported(1);
    VmafModel *model = fixture_model(NULL, 1);
    double score;
    assert_ok(vmaf_import_feature_score(vmaf, "vmaf", 99, 1));
    assert_ok(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MEAN, &score, 0, 1));
    assert_near(score, (11 + 99) / 2.0, 0);
    vmaf_model_destroy(model);
    vmaf_close(vmaf);
}

static void two_models_with_one_name_keep_their_own_scores(void **state)
{
    (void)state;
    VmafContext *vmaf = imported(1);
    VmafModel *first = fixture_model(NULL, 1), *second = fixture_model(NULL, 5);
    FixtureLog log;
    fixture_capture(vmaf, &log);
    double a, b;
    assert_ok(vmaf_score_pooled(vmaf, first, VMAF_POOL_METHOD_MAX, &a, 0, 9));
    assert_ok(vmaf_score_pooled(vmaf, second, VMAF_POOL_METHOD_MAX, &b, 0, 9));
    assert_near(a, 20, 0);
    assert_near(b, 24, 0);
    assert_near(test_score(vmaf, "vmaf", 9), 20, 0);
    assert_string_equal(log.text, "two models are named \"vmaf\"; the log has only the first\n");
    vmaf_model_destroy(first);
    vmaf_model_destroy(second);
    vmaf_close(vmaf);
}

static void a_collection_can_be_scored_repeatedly(void **state)
{
    (void)state;
    VmafContext *vmaf = imported(1);
    VmafModel *main_model;
    VmafModelCollection *collection = fixture_collection(&main_model);
    VmafModelCollectionScore score;
    assert_ok(vmaf_score_at_index_model_collection(vmaf, collection, &score, 0));
    assert_near(score.bootstrap.bagging_score, 12, 0);
    for (unsigned i = 0; i < 2; i++) {
        assert_ok(vmaf_score_pooled_model_collection(vmaf, collection, VMAF_POOL_METHOD_MEAN,
                                                     &score, 0, 2));
        assert_int_equal(score.type, VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP);
        assert_near(score.bootstrap.bagging_score, 13, 0);
        assert_near(score.bootstrap.stddev, sqrt(2.0 / 3), 1e-12);
        assert_near(score.bootstrap.ci.p95.lo, 12.05, 1e-12);
        assert_near(score.bootstrap.ci.p95.hi, 13.95, 1e-12);
    }
    assert_string_equal(
        test_columns(vmaf),
        "psnr_y integer_motion2 b_0001 b_0002 b_0003 b_bagging b_stddev b_ci_p95_lo b_ci_p95_hi");
    vmaf_model_collection_destroy(collection);
    vmaf_model_destroy(main_model);
    vmaf_close(vmaf);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_score_is_readable_once_the_next_frame_is_submitted),
        cmocka_unit_test(imported_values_are_found_by_full_name_and_set_once),
        cmocka_unit_test(pooling_covers_the_selected_indices_of_the_range),
        cmocka_unit_test(a_value_imported_under_a_models_name_is_returned),
        cmocka_unit_test(two_models_with_one_name_keep_their_own_scores),
        cmocka_unit_test(a_collection_can_be_scored_repeatedly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
