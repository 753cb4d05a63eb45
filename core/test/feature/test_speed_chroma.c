#include <stdio.h>

#include "feature/speed/speed_dsp.h"
#include "speed_clips.h"

#define V1 "speed_max_val=45:speed_nn_floor=0.1:speed_sigma_nn=0.19:speed_weight_var_mode=5"
#define V1_SUFFIX "_mxv_45_nnf_0.1_snn_0.19_wvm_5"

typedef struct Scores {
    double u, v, uv;
} Scores;

static double score_of(VmafContext *vmaf, const char *planes, const char *suffix)
{
    char name[128];
    snprintf(name, sizeof(name), "speed_chroma_%s%s", planes, suffix);
    return test_score(vmaf, name, 0);
}

static Scores run(TestClip clip, const char *options, const char *suffix)
{
    VmafContext *vmaf = test_run(&clip, "speed_chroma", options);
    const Scores scores = {score_of(vmaf, "u", suffix), score_of(vmaf, "v", suffix),
                           score_of(vmaf, "uv", suffix)};
    vmaf_close(vmaf);
    return scores;
}

static void the_options_of_the_v1_models_give_the_bits_of_libvmaf(void **state)
{
    (void)state;
    Scores got = run(waves_against(banded, 1), V1, V1_SUFFIX);
    assert_near(got.u, 2.8321847915649414, 0);
    assert_near(got.v, 2.410364866256714, 0);
    assert_near(got.uv, 2.621274948120117, 0);
    got = run(waves_against(banded, 1), V1 ":speed_prescale=0.6:speed_prescale_method=bilinear",
              "_mxv_45_nnf_0.1_ps_0.6_psm_bilinear_snn_0.19_wvm_5");
    assert_near(got.u, 1.4045003652572632, 0);
    assert_near(got.v, 2.7177734375, 0);
    assert_near(got.uv, 2.0611369609832764, 0);
}

static void every_option_prints_the_digits_of_libvmaf(void **state)
{
    (void)state;
    static const struct {
        const char *options, *suffix;
        double uv;
    } cases[] = {
        {"speed_weight_var_mode=1", "_wvm_1", 1.252665},
        {"speed_weight_var_mode=2", "_wvm_2", 1.250630},
        {"speed_weight_var_mode=3", "_wvm_3", 1.251971},
        {"speed_weight_var_mode=4", "_wvm_4", 3.959074},
        {"speed_weight_var_mode=5", "_wvm_5", 2.607036},
        {"speed_weight_var_mode=6", "_wvm_6", 5.309144},
        {"speed_kernelscale=0.5", "_ks_0.5", 10.140091},
        {"speed_kernelscale=2.4", "_ks_2.4", 9.270930},
        {"speed_max_val=1.5", "_mxv_1.5", 1.500000},
        {"speed_nn_floor=1:speed_sigma_nn=2", "_nnf_1_snn_2", 6.673671},
        {"speed_prescale=0.7", "_ps_0.7", 4.095583},
        {"speed_prescale=1.3:speed_prescale_method=bicubic", "_ps_1.3_psm_bicubic", 7.904579},
        {"speed_prescale=0.8:speed_prescale_method=lanczos4", "_ps_0.8_psm_lanczos4", 5.385012},
    };
    for (size_t i = 0; i < VMAF_COUNT(cases); i++)
        assert_near(run(waves_against(banded, 1), cases[i].options, cases[i].suffix).uv,
                    cases[i].uv, PRINTED);
}

/* The v1 models replace an exact 0. */
static void identical_planes_keep_a_rounding_residue(void **state)
{
    (void)state;
    const double uv = run(waves_against(waves, 1), V1, V1_SUFFIX).uv;
    assert_true(uv > 0 && uv < 1e-4);
}

static unsigned flat_cb(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return plane == 1 ? 128 : banded(x, y, plane, frame);
}

static void a_singular_plane_scores_zero_and_leaves_uv_to_the_other(void **state)
{
    (void)state;
    const Scores got = run(waves_against(flat_cb, 1), V1, V1_SUFFIX);
    assert_near(got.u, 0, 0);
    assert_near(got.v, 2.410364866256714, 0);
    assert_near(got.uv, got.v, 0);
}

static void the_smallest_picture_scores_zero(void **state)
{
    (void)state;
    const TestClip clip = {{VMAF_PIX_FMT_YUV420P, 8, 160, 160}, waves, banded};
    assert_near(run(clip, V1, V1_SUFFIX).uv, 0, 0);
}

static void what_cannot_work_is_refused(void **state)
{
    (void)state;
    const VmafPictureFormat low = {VMAF_PIX_FMT_YUV420P, 8, 400, 159};
    test_refusal(&low, "speed_chroma", NULL, "minimum is 160x160");
    test_refusal(&low, "speed_chroma", "speed_prescale=0.6", "minimum is 266x266");
    test_refusal(&low, "speed_chroma", "speed_prescale=0.5", "minimum is 318x318");
    test_refusal(&low, "speed_chroma", "speed_kernelscale=0.9", "0.741, 1.000");
    test_refusal(&low, "speed_chroma", "speed_prescale_method=area", "bilinear");
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV422P, 8, 159, 80}, "speed_chroma", NULL,
                 "minimum is 160x80");
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV400P, 8, 400, 400}, "speed_chroma", NULL,
                 "no chroma");
}

/* Pictures seldom give the scales of a failed solve, for which SIMD code must not estimate. */
static void entropies_have_the_bits_of_the_c_library_at_any_scale(void **state)
{
    (void)state;
    static const float failed[] = {-1, -1e-9F, INFINITY, 1e37F};
    float eigenvalues[SPEED_AREA], scales[SPEED_COLUMNS], want[SPEED_COLUMNS], got[SPEED_COLUMNS];
    for (int k = 0; k < SPEED_AREA; k++)
        eigenvalues[k] = 1e-3F * powf(1.9F, (float)k);
    for (unsigned run = 0; run < 500; run++) {
        for (unsigned j = 0; j < SPEED_COLUMNS; j++)
            scales[j] = expf((float)(run * SPEED_COLUMNS + j) / 400 - 20);
        if (run % 25 == 0)
            scales[run % SPEED_COLUMNS] = failed[run % VMAF_COUNT(failed)];
        vmaf_speed_dsp_c.entropies(want, scales, eigenvalues, 0.19F);
        for (VmafIsa isa = VMAF_ISA_C + 1; isa <= vmaf_cpu_isa(0); isa++) {
            VMAF_DSP_SELECT(vmaf_speed_dsp, isa)->entropies(got, scales, eigenvalues, 0.19F);
            assert_memory_equal(got, want, sizeof(want));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_options_of_the_v1_models_give_the_bits_of_libvmaf),
        cmocka_unit_test(every_option_prints_the_digits_of_libvmaf),
        cmocka_unit_test(identical_planes_keep_a_rounding_residue),
        cmocka_unit_test(a_singular_plane_scores_zero_and_leaves_uv_to_the_other),
        cmocka_unit_test(the_smallest_picture_scores_zero),
        cmocka_unit_test(entropies_have_the_bits_of_the_c_library_at_any_scale),
        cmocka_unit_test(what_cannot_work_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
