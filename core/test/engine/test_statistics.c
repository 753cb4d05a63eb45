#include <limits.h>
#include <math.h>

#include "fixture.h"
#include "libvmaf/statistics.h"

static VmafContext *imported(unsigned n_subsample, const unsigned *indices, const double *values,
                             unsigned count)
{
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){.n_subsample = n_subsample}));
    for (unsigned i = 0; i < count; i++) {
        assert_ok(vmaf_import_feature_score(vmaf, "psnr_y", values[i], indices[i]));
        assert_ok(vmaf_import_feature_score(vmaf, MOTION2, 1, indices[i]));
    }
    return vmaf;
}

static const unsigned INDICES[] = {0, 3, 4, 70, 71, 200, 1000, UINT_MAX};
static const double VALUES[] = {4, 9, 2, 5, 4, 7, 4, 5};

static void statistics_pass_over_gaps(void **state)
{
    (void)state;
    VmafContext *vmaf = imported(1, INDICES, VALUES, 8);
    VmafScoreColumn *column;
    assert_ok(vmaf_feature_column(vmaf, "psnr_y", &column, 0, UINT_MAX));
    vmaf_close(vmaf);
    assert_int_equal(column->count, 8);
    assert_memory_equal(column->indices, INDICES, sizeof(INDICES));
    assert_memory_equal(column->values, VALUES, sizeof(VALUES));
    assert_near(column->mean, 5, 0);
    assert_near(column->stddev, 2, 0);
    assert_near(column->harmonic_mean, 8 / (3. / 5 + 1. / 10 + 2. / 3 + 1. / 8) - 1, 1e-12);
    assert_true(column->min == 2 && column->min_index == 4);
    assert_true(column->max == 9 && column->max_index == 3);

    const double percents[] = {0, 5, 50, 90, 100}, expected[] = {2, 2.7, 4.5, 7.6, 9};
    double results[5];
    assert_ok(vmaf_column_percentiles(column, percents, results, 5));
    for (unsigned i = 0; i < 5; i++)
        assert_near(results[i], expected[i], 1e-12);
    assert_fails(vmaf_column_percentiles(column, (double[]){101}, results, 1), -EINVAL, "101");
    assert_fails(vmaf_column_percentiles(column, (double[]){NAN}, results, 1), -EINVAL, "0 to 100");
    vmaf_column_free(column);
}

static double median_of(double a, double b, double c, double d)
{
    VmafContext *vmaf = imported(1, INDICES, (double[]){a, b, c, d}, 4);
    VmafScoreColumn *column;
    double median;
    assert_ok(vmaf_feature_column(vmaf, "psnr_y", &column, 0, UINT_MAX));
    assert_ok(vmaf_column_percentiles(column, (double[]){50}, &median, 1));
    vmaf_column_free(column);
    vmaf_close(vmaf);
    return median;
}

static void percentiles_rank_infinities_and_show_a_nan(void **state)
{
    (void)state;
    assert_near(median_of(INFINITY, 1, 3, -INFINITY), 2, 0);
    assert_true(median_of(INFINITY, INFINITY, 3, INFINITY) == INFINITY);
    assert_true(isnan(median_of(1, NAN, 3, 2)));
}

static void a_column_has_the_selected_frames_of_its_range(void **state)
{
    (void)state;
    VmafContext *vmaf = imported(2, INDICES, VALUES, 8);
    VmafScoreColumn *column;
    assert_ok(vmaf_score_columns(vmaf, &column, 3, 200));
    assert_int_equal(column->count, 3);
    assert_memory_equal(column->indices, ((unsigned[]){4, 70, 200}), 3 * sizeof(unsigned));
    assert_string_equal(column->next->name, MOTION2);
    assert_string_equal(column->next->logged_name, "integer_motion2");
    assert_int_equal(column->next->max_index, 4);
    assert_null(column->next->next);
    vmaf_column_free(column);

    assert_ok(vmaf_score_columns(vmaf, &column, 5, 69));
    assert_null(column);
    assert_fails(vmaf_feature_column(vmaf, "integer_motion2", &column, 5, 69), -EINVAL, "5 to 69");
    assert_fails(vmaf_feature_column(vmaf, "ssim", &column, 0, 9), -EINVAL, "ssim");
    vmaf_close(vmaf);
}

static void columns_share_their_indices_only_where_they_are_the_same(void **state)
{
    (void)state;
    static const char *const names[] = {"a", "b", "c", "d"};
    static const unsigned indices[][2] = {{1, 2}, {1, 2}, {1, 3}, {1, 3}};
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){0}));
    for (unsigned c = 0; c < 4; c++) {
        for (unsigned i = 0; i < 2; i++)
            assert_ok(vmaf_import_feature_score(vmaf, names[c], 10.0 * c + i, indices[c][i]));
    }
    assert_ok(vmaf_import_feature_score(vmaf, "d", 32, 4));
    VmafScoreColumn *first;
    assert_ok(vmaf_score_columns(vmaf, &first, 0, UINT_MAX));
    vmaf_close(vmaf);

    assert_ptr_equal(first->indices, first->next->indices);
    const VmafScoreColumn *column = first;
    for (unsigned c = 0; c < 4; c++, column = column->next) {
        assert_string_equal(column->name, names[c]);
        assert_memory_equal(column->indices, indices[c], sizeof(indices[c]));
        assert_near(column->values[1], 10.0 * c + 1, 0);
        assert_int_equal(column->max_index, c < 3 ? indices[c][1] : 4);
    }
    vmaf_column_free(first);
}

static void a_model_is_predicted_where_its_features_exist(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = 2}, NULL);
    VmafModel *model = fixture_model(NULL, 2), *namesake = fixture_model(NULL, 0);
    VmafScoreColumn *column;
    fixture_submit(vmaf, 0, 3);
    fixture_submit(vmaf, 7, 10);
    assert_ok(vmaf_model_column(vmaf, model, &column, 1, UINT_MAX));
    assert_int_equal(column->count, 4); /* frame 9 waits for the next */
    assert_memory_equal(column->indices, ((unsigned[]){1, 2, 7, 8}), 4 * sizeof(unsigned));
    assert_near(column->values[2], test_score(vmaf, "psnr_y", 7) + 2 * test_score(vmaf, MOTION2, 7),
                0);
    assert_near(test_score(vmaf, "vmaf", 7), column->values[2], 0);
    vmaf_column_free(column);

    assert_ok(vmaf_model_column(vmaf, namesake, &column, 7, 7));
    assert_near(column->mean, test_score(vmaf, "psnr_y", 7), 0);
    vmaf_column_free(column);
    vmaf_model_destroy(model);
    vmaf_model_destroy(namesake);
    vmaf_close(vmaf);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_pass_over_gaps),
        cmocka_unit_test(percentiles_rank_infinities_and_show_a_nan),
        cmocka_unit_test(a_column_has_the_selected_frames_of_its_range),
        cmocka_unit_test(columns_share_their_indices_only_where_they_are_the_same),
        cmocka_unit_test(a_model_is_predicted_where_its_features_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
