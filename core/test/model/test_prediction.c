/* From features to scores, on models small enough to work out by hand. */

#include <math.h>

#include "model/toy.h"

#define TRANSFORM(members) TOY("'score_transform': {'enabled': true, " members "}")
#define TWO_VECTORS(kernel) \
    TOY(TOY_SVM(kernel "\\ntotal_sv 2\\nrho 0.25", "2 1:1 2:3 \\n-1 2:0.5\\n"))

/* At (2, 1) the dot products are 5 and 0.5, and the squared distances 5 and 4.25. */
static void each_kernel_follows_its_formula(void **state)
{
    (void)state;
    assert_near(toy_score(TWO_VECTORS("kernel_type linear"), 0, 2, 1), 10 - 0.5 - 0.25, 0);
    assert_near(toy_score(TWO_VECTORS("kernel_type rbf\\ngamma 5e-1"), 0, 2, 1),
                2 * exp(-2.5) - exp(-2.125) - 0.25, 1e-15);
    assert_near(toy_score(TWO_VECTORS("kernel_type sigmoid\\ngamma 0.5\\ncoef0 -1"), 0, 2, 1),
                2 * tanh(1.5) - tanh(-0.75) - 0.25, 1e-15);
    assert_near(
        toy_score(TWO_VECTORS("degree 5\\nkernel_type polynomial\\ngamma 2\\ncoef0 1"), 0, 2, 1),
        2 * 161051 - 32 - 0.25, 0);
}

static void features_are_rescaled_and_the_score_is_scaled_back(void **state)
{
    (void)state;
    const char *json = TOY("'norm_type': 'linear_rescale', 'slopes': [0.5, 2, 4], "
                           "'intercepts': [1, 10, -3]");
    assert_near(toy_score(json, 0, 3, 5), ((2 * 3 + 10) + 2 * (4 * 5 - 3) - 1) / 0.5, 0);
}

static void clipping_holds_both_ends_unless_disabled(void **state)
{
    (void)state;
    const char *json = TOY("'score_clip': [0, 110]");
    assert_near(toy_score(json, 0, -5, 0), 0, 0);
    assert_near(toy_score(json, 0, 105, 0), 105, 0);
    assert_near(toy_score(json, 0, 120, 0), 110, 0);
    assert_true(isnan(toy_score(json, 0, NAN, 0)));
    assert_near(toy_score(json, VMAF_MODEL_FLAG_DISABLE_CLIP, 120, 0), 120, 0);
    assert_near(toy_score(TOY("'score_clip': null"), 0, -5, 0), -5, 0);
}

static void flags_turn_the_transform_on_and_off(void **state)
{
    (void)state;
    const uint64_t on = VMAF_MODEL_FLAG_ENABLE_TRANSFORM, off = VMAF_MODEL_FLAG_DISABLE_TRANSFORM;
    const char *dormant = TOY("'score_transform': {'p1': 2}");
    assert_near(toy_score(dormant, 0, 10, 0), 10, 0);
    assert_near(toy_score(dormant, on, 10, 0), 20, 0);
    assert_near(toy_score(dormant, on | off, 10, 0), 10, 0);
    assert_near(toy_score(TRANSFORM("'p1': 2"), 0, 10, 0), 20, 0);
    assert_near(toy_score(TRANSFORM("'p1': 2"), off, 10, 0), 10, 0);
    assert_near(toy_score(TOY_PLAIN, on, 10, 0), 10, 0);
}

static void the_polynomial_leaves_out_absent_terms(void **state)
{
    (void)state;
    assert_near(toy_score(TRANSFORM("'p0': 1, 'p1': 2, 'p2': 3"), 0, 10, 0), 321, 0);
    assert_near(toy_score(TRANSFORM("'p0': 1, 'p1': null, 'p2': 3"), 0, 10, 0), 301, 0);
    assert_near(toy_score(TRANSFORM("'p0': 0"), 0, 10, 0), 0, 0);
    assert_near(toy_score(TRANSFORM("'p0': null, 'knots': null"), 0, 10, 0), 10, 0);
}

static void knots_follow_the_polynomial_and_extend_outwards(void **state)
{
    (void)state;
    const char *json = TRANSFORM("'p1': 2, 'knots': [[0, 0], [10, 20], [20, 20], [40, 30]]");
    const double cases[][2] = {{-1, -4}, {2, 8}, {5, 20}, {8, 20}, {15, 25}, {30, 40}};
    for (size_t i = 0; i < VMAF_COUNT(cases); i++)
        assert_near(toy_score(json, 0, cases[i][0], 0), cases[i][1], 0);
}

static void the_transform_can_be_held_to_one_side_of_the_raw_score(void **state)
{
    (void)state;
    const char *at_most = TRANSFORM("'p0': 50, 'out_lte_in': 'true', 'out_gte_in': 'false'");
    const char *at_least = TRANSFORM("'p0': 50, 'out_lte_in': false, 'out_gte_in': true");
    assert_near(toy_score(at_most, 0, 40, 0), 40, 0);
    assert_near(toy_score(at_most, 0, 60, 0), 50, 0);
    assert_near(toy_score(at_least, 0, 40, 0), 50, 0);
    assert_near(toy_score(at_least, 0, 60, 0), 60, 0);
}

static void a_chroma_score_of_zero_is_estimated_from_detail_loss(void **state)
{
    (void)state;
    const char *json = TOY("'feature_names': ['a_adm3', 'a_speed_chroma_uv'], "
                           "'norm_type': 'linear_rescale', 'slopes': [1, 4, 2], "
                           "'intercepts': [0, -1, 5], 'chroma_correction_parameter': 120");
    assert_near(toy_score(json, 0, 0.75, 0), 2 + 2 * (2 * 30 + 5), 0);
    assert_near(toy_score(json, 0, 0.75, 1), 2 + 2 * (2 * 1 + 5), 0);
    assert_near(toy_score(TOY("'chroma_correction_parameter': 0"), 0, 0.75, 0), 0.75, 0);
}

static void bootstrap_statistics_go_through_the_first_members_transform(void **state)
{
    (void)state;
    const char *first = TOY_BOOTSTRAP("'score_clip': [0, 100], "
                                      "'score_transform': {'enabled': true, 'p1': 2}");
    VmafModel *members[] = {toy_load(first, 0), NULL, NULL, NULL};
    const VmafModelCollection collection = {.n_members = 4, .members = members};

    VmafModelCollectionScore score = vmaf_model_bootstrap(&collection, (double[]){40, 10, 30, 20});
    assert_int_equal(score.type, VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP);
    assert_near(score.bootstrap.bagging_score, 50, 0);
    assert_near(score.bootstrap.stddev, 2 * sqrt(125), 1e-10);
    assert_near(score.bootstrap.ci.p95.lo, 2 * 10.75, 1e-12);
    assert_near(score.bootstrap.ci.p95.hi, 2 * 39.25, 1e-12);

    score = vmaf_model_bootstrap(&collection, (double[]){60, 70, 80, 90});
    assert_near(score.bootstrap.bagging_score, 100, 0);
    assert_near(score.bootstrap.stddev, 0, 0);

    const VmafModelCollection alone = {.n_members = 1, .members = members};
    assert_near(vmaf_model_bootstrap(&alone, (double[]){7}).bootstrap.ci.p95.hi, 14, 0);
    vmaf_model_destroy(members[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sandbox_test(each_kernel_follows_its_formula),
        sandbox_test(features_are_rescaled_and_the_score_is_scaled_back),
        sandbox_test(clipping_holds_both_ends_unless_disabled),
        sandbox_test(flags_turn_the_transform_on_and_off),
        sandbox_test(the_polynomial_leaves_out_absent_terms),
        sandbox_test(knots_follow_the_polynomial_and_extend_outwards),
        sandbox_test(the_transform_can_be_held_to_one_side_of_the_raw_score),
        sandbox_test(a_chroma_score_of_zero_is_estimated_from_detail_loss),
        sandbox_test(bootstrap_statistics_go_through_the_first_members_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
