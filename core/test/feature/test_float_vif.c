#include <stdio.h>

#include "support.h"

/* Sums are exact here, and rounded to single precision at each step in libvmaf. */
#define TOLERANCE 1e-6

static unsigned textured(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)plane, (void)frame;
    return x < 10 ? 60 + (x + y) % 2 : (3 * x * x + 7 * y * y + 5 * x * y) % 256;
}

static unsigned faded(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 3 * textured(x, y, plane, frame) / 4 + (x + 2 * y) % 7 + 20;
}

static unsigned textured_13(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 32 * textured(x, y, plane, frame);
}

static unsigned faded_13(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 32 * faded(x, y, plane, frame);
}

static TestClip clip_of(unsigned w, unsigned h)
{
    return (TestClip){{VMAF_PIX_FMT_YUV444P, 8, w, h}, textured, faded};
}

typedef struct Expected {
    const char *options, *suffix;
    double scores[4];
} Expected;

static void expect(TestClip clip, const Expected *want)
{
    VmafContext *vmaf = test_run(&clip, "float_vif", want->options);
    for (int scale = 0; scale < 4; scale++) {
        char name[128];
        if (want->suffix[0])
            snprintf(name, sizeof(name), "vif_scale%d%s", scale, want->suffix);
        else
            snprintf(name, sizeof(name), "VMAF_feature_vif_scale%d_score", scale);
        assert_near(test_score(vmaf, name, 0), want->scores[scale], TOLERANCE);
    }
    vmaf_close(vmaf);
}

static const Expected small = {NULL, "", {0.762650689, 0.881544337, 0.879266227, 0.862585134}};

static void a_small_picture_scores_as_in_libvmaf(void **state)
{
    (void)state;
    expect(clip_of(19, 17), &small);
}

static void depth_alone_changes_nothing(void **state)
{
    (void)state;
    expect((TestClip){{VMAF_PIX_FMT_YUV400P, 13, 19, 17}, textured_13, faded_13}, &small);
}

/* The picture takes two tiles and several bands. The values are from libvmaf 3.2's log. */
static void every_option_scores_as_in_libvmaf(void **state)
{
    (void)state;
    static const Expected cases[] = {
        {"", "", {0.786181, 0.850210, 0.816882, 0.799536}},
        {"vif_kernelscale=0.5", "_ks_0.5", {0.787865, 0.878062, 0.852877, 0.826317}},
        {"vif_kernelscale=1.6666666667", "_ks_1.66667", {0.786072, 0.815670, 0.788217, 0.769169}},
        {"vif_kernelscale=3.711", "_ks_3.711", {0.786477, 0.776153, 0.820744, 0.880654}},
        {"vif_prescale=0.4", "_ps_0.4", {0.786238, 0.867537, 0.839622, 0.818233}},
        {"vif_prescale=1.5:vif_prescale_method=bilinear",
         "_ps_1.5_pm_bilinear",
         {0.827136, 0.869363, 0.841964, 0.819977}},
        {"vif_prescale=0.5:vif_prescale_method=bicubic",
         "_ps_0.5_pm_bicubic",
         {0.799067, 0.845603, 0.812017, 0.788646}},
        {"vif_prescale=0.77:vif_prescale_method=lanczos4",
         "_ps_0.77_pm_lanczos4",
         {0.789546, 0.834927, 0.803664, 0.786235}},
        {"vif_scale1_min_val=0.98:vif_scale2_min_val=0.99:vif_scale3_min_val=1",
         "_s1miv_0.98_s2miv_0.99_s3miv_1",
         {0.786181, 0.980000, 0.990000, 1.000000}},
        {"vif_sigma_nsq=0.3", "_snsq_0.3", {0.667095, 0.896411, 0.877101, 0.864774}},
        {"vif_skip_scale0=true", "_ssclz", {0.000000, 0.850210, 0.816882, 0.799536}},
    };
    for (size_t i = 0; i < VMAF_COUNT(cases); i++)
        expect(clip_of(403, 61), &cases[i]);
}

static void the_gain_limit_caps_what_enhancement_earns(void **state)
{
    (void)state;
    expect((TestClip){clip_of(403, 61).format, faded, textured},
           &(Expected){
               "vif_enhn_gain_limit=1.1", "_egl_1.1", {0.816392, 1.057728, 1.072351, 1.078590}});
}

static void debug_logs_the_sums_without_a_skipped_scale(void **state)
{
    (void)state;
    const TestClip clip = clip_of(19, 17);
    VmafContext *vmaf = test_run(&clip, "float_vif", "debug=true:vif_skip_scale0=true");
    const double num = 424.847687 + 94.5145721 + 20.4162369;
    const double den = 481.935699 + 107.492554 + 23.668663;
    assert_near(test_score(vmaf, "vif_num_scale0_ssclz", 0), 0, 0);
    assert_near(test_score(vmaf, "vif_den_scale0_ssclz", 0), -1, 0);
    assert_near(test_score(vmaf, "vif_num_scale3_ssclz", 0), 20.4162369, 1e-5);
    assert_near(test_score(vmaf, "vif_den_scale3_ssclz", 0), 23.668663, 1e-5);
    assert_near(test_score(vmaf, "vif_num_ssclz", 0), num, num * TOLERANCE);
    assert_near(test_score(vmaf, "vif_den_ssclz", 0), den, den * TOLERANCE);
    assert_near(test_score(vmaf, "vif_ssclz", 0), num / den, TOLERANCE);
    vmaf_close(vmaf);
}

static void the_smallest_size_follows_the_options(void **state)
{
    (void)state;
    static const struct {
        const char *options, *minimum;
        unsigned side;
    } cases[] = {
        {NULL, "minimum is 16x16", 16},
        {"vif_kernelscale=3", "minimum is 40x40", 40},
        {"vif_prescale=0.5", "minimum is 31x31", 31},
        {"vif_prescale=4:vif_prescale_method=lanczos4", "minimum is 6x6", 6},
    };
    for (size_t i = 0; i < VMAF_COUNT(cases); i++) {
        const unsigned side = cases[i].side;
        const TestClip fits = clip_of(side, side);
        const TestClip narrow = clip_of(side - 1, side), low = clip_of(side, side - 1);
        vmaf_close(test_run(&fits, "float_vif", cases[i].options));
        test_refusal(&narrow.format, "float_vif", cases[i].options, cases[i].minimum);
        test_refusal(&low.format, "float_vif", cases[i].options, cases[i].minimum);
    }
}

static void options_that_cannot_work_are_refused(void **state)
{
    (void)state;
    const TestClip clip = clip_of(64, 64);
    test_refusal(&clip.format, "float_vif", "vif_kernelscale=1.1", "1.000, 1.067, 1.111");
    test_refusal(&clip.format, "float_vif", "vif_prescale_method=area", "lanczos4");
    test_refusal(&clip.format, "float_vif", "vif_sigma_nsq=0", "vif_sigma_nsq");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_picture_scores_as_in_libvmaf),
        cmocka_unit_test(depth_alone_changes_nothing),
        cmocka_unit_test(every_option_scores_as_in_libvmaf),
        cmocka_unit_test(the_gain_limit_caps_what_enhancement_earns),
        cmocka_unit_test(debug_logs_the_sums_without_a_skipped_scale),
        cmocka_unit_test(the_smallest_size_follows_the_options),
        cmocka_unit_test(options_that_cannot_work_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
