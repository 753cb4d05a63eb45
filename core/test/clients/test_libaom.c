/* The calls of libaom's --tune=vmaf modes, which open a context for each measurement. */

#include "client.h"
#include "model/locate.h"
#include "model/toy.h"

enum {
    BLOCKS = 4
};

/* Scores the float extractors' adm2 + 2 vif_scale0 + 100 motion2. */
#define FLOAT_MODEL                                                                     \
    TOY("'feature_names': ['VMAF_feature_adm2_score', 'VMAF_feature_vif_scale0_score'," \
        "'VMAF_feature_motion2_score'], " TOY_LINEAR("1 1:1 2:2 3:100"))

static unsigned source(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)frame;
    return plane ? 0 : 70 + FIXTURE_CLIP.ref(x, y, 0, 0) / 2;
}

/* Each trial has more contrast than the last, which only the NEG options deny credit for. */
static unsigned trial(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    const int contrast = ((int)source(x, y, 0, 0) - 130) * (11 + (int)frame) / 10;
    return plane ? 0 : (unsigned)(130 + contrast);
}

static const TestClip CLIP = {{VMAF_PIX_FMT_YUV420P, 8, 64, 64}, source, trial, BLOCKS};

static VmafModel *load(const char *path)
{
    VmafModel *model;
    VmafModelConfig config = {"vmaf", VMAF_MODEL_FLAG_DISABLE_CLIP};
    assert_ok(vmaf_model_load_from_path(&model, &config, path));
    return model;
}

static void measure(VmafModel *model, bool neg, unsigned n_pairs, double *scores)
{
    VmafContext *vmaf;
    /* libaom leaves gpumask uninitialised. */
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){.gpumask = 0xdeadbeefcafe}));
    if (neg) {
        assert_ok(vmaf_model_feature_overload(model, "float_vif",
                                              test_options("vif_enhn_gain_limit=1.0")));
        assert_ok(
            vmaf_model_feature_overload(model, "adm", test_options("adm_enhn_gain_limit=1.0")));
    }
    assert_ok(
        vmaf_model_feature_overload(model, "float_motion", test_options("motion_force_zero=1")));
    assert_ok(vmaf_use_features_from_model(vmaf, model));

    for (unsigned i = 0; i < n_pairs; i++) {
        VmafPicture ref = test_picture(&CLIP.format, source, i);
        VmafPicture dist = test_picture(&CLIP.format, trial, i);
        assert_ok(vmaf_read_pictures(vmaf, &ref, &dist, i));
        assert_int_equal(vmaf_picture_unref(&ref), -EINVAL);
        assert_int_equal(vmaf_picture_unref(&dist), -EINVAL);
    }
    assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));
    for (unsigned i = 0; i < n_pairs; i++)
        assert_ok(vmaf_score_at_index(vmaf, model, &scores[i], i));
    assert_ok(vmaf_close(vmaf));
}

static void overloads_of_float_extractors_leave_an_integer_model_alone(void **state)
{
    (void)state;
    sandbox_write("model.json", vmaf_named_model(CLIENT_MODEL)->json);
    VmafModel *model = load("model.json"), *plain = load("model.json");
    VmafContext *want = client_expected(&CLIP, "clipped", NULL);

    double scores[BLOCKS], neg_scores[BLOCKS], score;
    for (unsigned n_pairs = 1; n_pairs <= BLOCKS; n_pairs++) {
        measure(model, false, n_pairs, scores);
        for (unsigned i = 0; i < n_pairs; i++) {
            assert_ok(vmaf_score_at_index(want, plain, &score, i));
            assert_near(scores[i], score, 0);
        }
    }
    assert_true(scores[BLOCKS - 1] > 100);

    /* "adm" reaches the model, and "float_vif" is not "vif". */
    measure(model, true, BLOCKS, neg_scores);
    assert_true(neg_scores[0] < scores[0] - 1);
    assert_ok(vmaf_model_feature_overload(plain, "adm", test_options("adm_enhn_gain_limit=1")));
    measure(plain, false, BLOCKS, scores);
    assert_memory_equal(scores, neg_scores, sizeof(scores));

    vmaf_close(want);
    vmaf_model_destroy(plain);
    vmaf_model_destroy(model);
}

static void a_float_model_takes_the_overloads(void **state)
{
    (void)state;
    toy_write("model.json", FLOAT_MODEL);
    VmafModel *model = load("model.json");
    VmafContext *adm = test_run(&CLIP, "float_adm", NULL);
    VmafContext *vif = test_run(&CLIP, "float_vif", "vif_enhn_gain_limit=1");
    for (unsigned repeat = 0; repeat < 2; repeat++) {
        double scores[BLOCKS];
        measure(model, true, BLOCKS, scores);
        for (unsigned i = 0; i < BLOCKS; i++)
            assert_near(scores[i],
                        test_score(adm, "VMAF_feature_adm2_score", i) +
                            2 * test_score(vif, "vif_scale0_egl_1", i),
                        0);
    }
    vmaf_close(vif);
    vmaf_close(adm);
    vmaf_model_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sandbox_test(overloads_of_float_extractors_leave_an_integer_model_alone),
        sandbox_test(a_float_model_takes_the_overloads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
