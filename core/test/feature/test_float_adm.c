#include <math.h>

#include "support.h"

/* What the order of the sums, and dividing exactly, may change. */
#define TOLERANCE 5e-7
#define SIX_DECIMALS 5e-7

static unsigned ref(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)plane, (void)frame;
    return 28 + (x * x + 2 * y * y + 3 * x * y) / 8 % 200;
}

static unsigned dist(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    const unsigned source = ref(x, y, plane, frame);
    return x < 40 ? 9 * source / 8 - 10
                  : 3 * source / 4 + (7 * x + 13 * y) % 32 + 40 * ((x / 5 + y / 7) % 2);
}

static unsigned grey(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)x, (void)y, (void)plane, (void)frame;
    return 128;
}

static const TestClip CLIP = {{VMAF_PIX_FMT_YUV400P, 8, 75, 45}, ref, dist};

static void worked_example_gives_each_scale(void **state)
{
    (void)state;
    static const double num[] = {24.0196114, 44.6996765, 62.5083237, 59.5589333};
    static const double den[] = {25.4733067, 47.1660004, 63.112587, 53.7422142};
    VmafContext *vmaf = test_run(&CLIP, "float_adm", "debug=true");
    assert_near(test_score(vmaf, "VMAF_feature_adm2_score", 0), 1.0068204580, TOLERANCE);
    assert_near(test_score(vmaf, "VMAF_feature_aim_score", 0), 0.0923402919, TOLERANCE);
    assert_near(test_score(vmaf, "VMAF_feature_adm3_score", 0), 0.9572400831, TOLERANCE);
    for (int s = 0; s < 4; s++) {
        char name[64];
        snprintf(name, sizeof(name), "adm_num_scale%d", s);
        assert_near(test_score(vmaf, name, 0) / num[s], 1, TOLERANCE);
        snprintf(name, sizeof(name), "adm_den_scale%d", s);
        assert_near(test_score(vmaf, name, 0) / den[s], 1, TOLERANCE);
    }
    vmaf_close(vmaf);
}

static void each_option_gives_libvmafs_scores(void **state)
{
    (void)state;
    static const struct {
        const char *options, *suffix;
        double scores[3];
    } cases[] = {
        {"adm_enhn_gain_limit=1", "_egl_1", {0.888701, 0.093382, 0.897660}},
        {"adm_enhn_gain_limit=1.1:adm_dlm_weight=0.7",
         "_dlmw_0.7_egl_1.1",
         {0.983255, 0.092562, 0.960510}},
        {"adm_adm3_apply_hm=true", "_aah", {1.006820, 0.092340, 0.169166}},
        {"adm_bypass_cm=1:adm_min_val=0.95", "_bcm_1_min_0.95", {1.027875, 0.187393, 0.950000}},
        {"adm_csf_mode=1:adm_csf_scale=0.01:adm_csf_diag_scale=0.002",
         "_scfd_0.002_csf_1_scf_0.01",
         {1.048736, 0.091804, 0.978466}},
        {"adm_csf_mode=2:adm_norm_view_dist=1.5", "_csf_2_nvd_1.5", {1.010614, 0.109404, 0.950605}},
        {"adm_csf_mode=7:adm_ref_display_height=480",
         "_csf_7_rdf_480",
         {0.991829, 0.098726, 0.946551}},
        {"adm_f1s1=0.5:adm_f2s3=0", "_f1s1_0.5_f2s3_0", {0.975064, 0.086257, 0.944403}},
        {"adm_p_norm=2:adm_noise_weight=1", "_nw_1_apn_2", {0.972533, 0.057445, 0.957544}},
        {"adm_skip_aim_scale=2", "_sasc_2", {1.006820, 0.037593, 0.984614}},
        {"adm_skip_scale0=true", "_ssz", {1.016743, 0.094630, 0.961057}},
    };
    static const char *const stems[] = {"adm2", "aim", "adm3"};
    for (unsigned i = 0; i < VMAF_COUNT(cases); i++) {
        VmafContext *vmaf = test_run(&CLIP, "float_adm", cases[i].options);
        for (unsigned k = 0; k < 3; k++) {
            char name[128];
            snprintf(name, sizeof(name), "%s%s", stems[k], cases[i].suffix);
            assert_near(test_score(vmaf, name, 0), cases[i].scores[k], TOLERANCE + SIX_DECIMALS);
        }
        vmaf_close(vmaf);
    }
}

static void the_debug_score_keeps_its_name_under_options(void **state)
{
    (void)state;
    VmafContext *vmaf = test_run(&CLIP, "float_adm", "debug=true:adm_enhn_gain_limit=1");
    assert_near(test_score(vmaf, "adm", 0), test_score(vmaf, "adm2_egl_1", 0), 0);
    vmaf_close(vmaf);
}

static void a_reference_without_detail_scores_one(void **state)
{
    (void)state;
    VmafContext *vmaf =
        test_run(&(TestClip){CLIP.format, grey, dist}, "float_adm", "adm_noise_weight=0");
    assert_near(test_score(vmaf, "adm2_nw_0", 0), 1, 0);
    assert_near(test_score(vmaf, "aim_nw_0", 0), 0, 0);
    assert_true(isnan(test_score(vmaf, "adm_scale0_nw_0", 0)));
    vmaf_close(vmaf);
}

static void small_pictures_are_refused(void **state)
{
    (void)state;
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV400P, 8, 16, 64}, "float_adm", NULL, "17x17");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_example_gives_each_scale),
        cmocka_unit_test(each_option_gives_libvmafs_scores),
        cmocka_unit_test(the_debug_score_keeps_its_name_under_options),
        cmocka_unit_test(a_reference_without_detail_scores_one),
        cmocka_unit_test(small_pictures_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
