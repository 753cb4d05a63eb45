#include <limits.h>
#include <math.h>

#include "score/pooling.h"
#include "score/table.h"
#include "support.h"

static void sparse_indices_in_any_order_come_back_ascending(void **state)
{
    (void)state;
    static const unsigned stored[] = {UINT_MAX, 64, 0, 1000000, 63, 65};
    static const unsigned sorted[] = {0, 63, 64, 65, 1000000, UINT_MAX};
    VmafScoreTable table = {0};
    VmafSeries *series;
    assert_ok(vmaf_table_series(&table, "x", "x", &series));
    for (unsigned i = 0; i < VMAF_COUNT(stored); i++)
        assert_ok(vmaf_series_set(series, stored[i], stored[i] + 0.5));
    assert_int_equal(series->n_pages, 4);
    assert_fails(vmaf_series_set(series, 63, 0), -EINVAL, "frame 63");

    uint64_t from = 0;
    unsigned index;
    double value;
    for (unsigned i = 0; i < VMAF_COUNT(sorted); i++, from = index + UINT64_C(1)) {
        assert_true(vmaf_series_next(series, from, &index));
        assert_int_equal(index, sorted[i]);
        assert_true(vmaf_series_get(series, index, &value));
        assert_near(value, index + 0.5, 0);
    }
    assert_false(vmaf_series_next(series, from, &index));
    assert_false(vmaf_series_get(series, 62, &value));
    assert_false(vmaf_series_get(series, 128, &value));
    vmaf_table_clear(&table);
}

static void pooling_methods_follow_their_definitions(void **state)
{
    (void)state;
    VmafPooling pooling = {0};
    vmaf_pooling_add(&pooling, 3);
    vmaf_pooling_add(&pooling, 1);
    vmaf_pooling_add(&pooling, 3);
    assert_near(vmaf_pooling_result(&pooling, VMAF_POOL_METHOD_MIN), 1, 0);
    assert_near(vmaf_pooling_result(&pooling, VMAF_POOL_METHOD_MAX), 3, 0);
    assert_near(vmaf_pooling_result(&pooling, VMAF_POOL_METHOD_MEAN), 7.0 / 3, 0);
    assert_near(vmaf_pooling_result(&pooling, VMAF_POOL_METHOD_HARMONIC_MEAN), 2, 0);

    vmaf_pooling_add(&pooling, NAN);
    assert_near(vmaf_pooling_result(&pooling, VMAF_POOL_METHOD_MAX), 3, 0);
    assert_true(isnan(vmaf_pooling_result(&pooling, VMAF_POOL_METHOD_MEAN)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sparse_indices_in_any_order_come_back_ascending),
        cmocka_unit_test(pooling_methods_follow_their_definitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
