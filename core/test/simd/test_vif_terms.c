#include "support.h"
#include "vif_terms.h"

static uint16_t table[VIF_LOG_ENTRIES];

static void the_logarithm_equals_every_entry_of_the_table(void **state)
{
    (void)state;
    for (unsigned i = 0; i < VIF_LOG_ENTRIES; i++)
        table[i] = vif_log_entry(i);
    for (int shift = 2; shift <= 15; shift++) {
        for (uint32_t index = VIF_LOG_ENTRIES; index < 2 * VIF_LOG_ENTRIES; index++) {
            const uint32_t value = index << shift | (index + shift) % 2 * ((1U << shift) - 1);
            assert_near(vector_log((int32_t)value), vif_log(table, value) - VIF_LOG_NOISE, 0);
        }
    }
}

static void check_powers(VifMoments m, double gain_limit)
{
    const double gain = m.covariance / (m.ref_variance + VIF_EPSILON),
                 limited = VMAF_MIN(gain, gain_limit);
    const int32_t residual = (int32_t)(m.dist_variance - gain * m.covariance);
    int32_t noise, with_signal;
    vector_powers(m, gain_limit, &noise, &with_signal);
    assert_int_equal(noise, VIF_NOISE + VMAF_MAX(residual, 0));
    assert_int_equal(with_signal - noise, (int32_t)(limited * limited * m.ref_variance));
}

/* With a covariance of gain * variance + k, the explained variance is k^2 / variance above a whole
 * number, which small k keep within reach of the epsilon. */
static void powers_are_exact_where_the_explained_variance_is_nearly_whole(void **state)
{
    (void)state;
    static const double limits[] = {1, 1.5, 4, 4.001, 100};
    for (int32_t variance = VIF_NOISE; variance < 1 << 30; variance += variance / 16 + 1) {
        for (int64_t gain = 0; gain <= 12 && gain * gain * variance < 1 << 30; gain++) {
            for (int k = gain ? -40 : 1; k <= 40; k++) {
                const VifMoments m = {variance, (int32_t)(gain * gain * variance + 77),
                                      (int32_t)(gain * variance + k)};
                for (unsigned i = 0; i < VMAF_COUNT(limits); i++)
                    check_powers(m, limits[i]);
            }
        }
    }
}

int main(void)
{
    if (vmaf_cpu_isa(0) < SIMD_LEVEL)
        return puts("1..0 # SKIP this processor lacks the instructions") < 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_logarithm_equals_every_entry_of_the_table),
        cmocka_unit_test(powers_are_exact_where_the_explained_variance_is_nearly_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
