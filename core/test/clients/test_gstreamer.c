/* The calls of GStreamer's vmaf element, which scores luma alone and posts a message per frame. */

#include <string.h>

#include "client.h"
#include "model/locate.h"
#include "model/toy.h"

enum {
    FRAMES = 4
};

#define MEMBER(weight) \
    TOY_BOOTSTRAP("'feature_names': ['psnr_y', '" MOTION2 "'], " TOY_LINEAR("1 1:1 2:" weight))

typedef struct Element {
    VmafContext *vmaf;
    VmafModel *model;
    VmafModelCollection *collection;
} Element;

static TestClip grey_clip(void)
{
    return (TestClip){
        {VMAF_PIX_FMT_YUV400P, 8, 176, 176}, FIXTURE_CLIP.ref, FIXTURE_CLIP.dist, FRAMES};
}

/* The user's string is tried as a name first, and whatever that leaves is destroyed. */
static Element start(const char *path, unsigned n_threads, bool confidence)
{
    Element e;
    memset(&e, 0xaa, sizeof(e));
    VmafModelConfig config = {"self"};
    assert_ok(vmaf_init(&e.vmaf, (VmafConfiguration){.n_threads = n_threads, .n_subsample = 1}));
    if (confidence) {
        assert_fails(vmaf_model_collection_load(&e.model, &e.collection, &config, path), -EINVAL,
                     path);
        vmaf_model_destroy(e.model);
        vmaf_model_collection_destroy(e.collection);
        assert_ok(vmaf_model_collection_load_from_path(&e.model, &e.collection, &config, path));
        assert_ok(vmaf_use_features_from_model_collection(e.vmaf, e.collection));
        return e;
    }
    e.collection = NULL;
    assert_fails(vmaf_model_load(&e.model, &config, path), -EINVAL, path);
    vmaf_model_destroy(e.model);
    assert_ok(vmaf_model_load_from_path(&e.model, &config, path));
    assert_ok(vmaf_use_features_from_model(e.vmaf, e.model));
    assert_ok(vmaf_use_feature(e.vmaf, "psnr", test_options("enable_chroma=false")));
    assert_ok(vmaf_use_feature(e.vmaf, "float_ssim", NULL));
    assert_ok(vmaf_use_feature(e.vmaf, "float_ms_ssim", NULL));
    return e;
}

/* The end of the stream can be handled twice, and without a path. Returns the mean. */
static double finish_twice_and_stop(const Element *e)
{
    double means[2];
    for (unsigned i = 0; i < 2; i++) {
        VmafModelCollectionScore statistics;
        assert_int_equal(vmaf_read_pictures(e->vmaf, NULL, NULL, 0), i ? -EINVAL : 0);
        if (e->collection) {
            assert_ok(vmaf_score_pooled_model_collection(
                e->vmaf, e->collection, VMAF_POOL_METHOD_MEAN, &statistics, 0, FRAMES - 1));
            assert_int_equal(statistics.type, VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP);
            assert_true(statistics.bootstrap.ci.p95.lo < statistics.bootstrap.ci.p95.hi);
        }
        assert_ok(
            vmaf_score_pooled(e->vmaf, e->model, VMAF_POOL_METHOD_MEAN, &means[i], 0, FRAMES - 1));
        assert_fails(vmaf_write_output(e->vmaf, NULL, VMAF_OUTPUT_FORMAT_CSV), -EINVAL, "NULL");
        assert_fails(vmaf_write_output(NULL, "log", VMAF_OUTPUT_FORMAT_CSV), -EINVAL, "NULL");
        assert_ok(vmaf_write_output(e->vmaf, "log", VMAF_OUTPUT_FORMAT_CSV));
    }
    assert_near(means[1], means[0], 0);
    assert_ok(vmaf_close(e->vmaf));
    vmaf_model_destroy(e->model);
    vmaf_model_collection_destroy(e->collection);
    return means[0];
}

static void each_frames_message_has_the_scores_of_the_frame_before(void **state)
{
    (void)state;
    const TestClip clip = grey_clip();
    TestClip in_colour = clip;
    in_colour.format.pix_fmt = VMAF_PIX_FMT_YUV420P;
    VmafContext *want = client_expected(&in_colour, "self", "float_ms_ssim");

    sandbox_write("model.json", vmaf_named_model(CLIENT_MODEL)->json);
    const Element e = start("model.json", 0, false);
    for (unsigned k = 0; k < FRAMES; k++) {
        double score;
        assert_ok(test_submit(e.vmaf, &clip, k));
        assert_int_equal(vmaf_score_at_index(e.vmaf, e.model, &score, k - 1), k ? 0 : -EINVAL);
        if (!k)
            continue;
        assert_near(score, test_score(want, "self", k - 1), 0);
        assert_near(test_score(e.vmaf, "float_ms_ssim", k - 1),
                    test_score(want, "float_ms_ssim", k - 1), 0);
        assert_near(test_score(e.vmaf, "psnr_y", k - 1), 45, 10);
        assert_near(test_score(e.vmaf, "float_ssim", k - 1), 0.99, 0.01);
    }
    double mean;
    assert_ok(vmaf_feature_score_pooled(want, "self", VMAF_POOL_METHOD_MEAN, &mean, 0, FRAMES - 1));
    assert_near(finish_twice_and_stop(&e), mean, 0);
    assert_non_null(strstr(sandbox_read("log"), ",self,"));
    vmaf_close(want);
}

static void registering_a_collection_alone_also_serves_its_main_model(void **state)
{
    (void)state;
    const TestClip clip = grey_clip();
    toy_write("b.json", "{'0': " MEMBER("0") ", '1': " MEMBER("1") ", '2': " MEMBER("2") "}");
    const Element e = start("b.json", 3, true);
    for (unsigned k = 0; k < FRAMES; k++)
        assert_ok(test_submit(e.vmaf, &clip, k));
    double psnr;
    assert_ok(
        vmaf_feature_score_pooled(e.vmaf, "psnr_y", VMAF_POOL_METHOD_MEAN, &psnr, 0, FRAMES - 1));
    assert_near(finish_twice_and_stop(&e), psnr, 0);
    assert_non_null(strstr(sandbox_read("log"), ",self_ci_p95_hi,"));
}

/* The element copies half of each 10-bit row, so what is in the other half decides its scores. */
static void a_new_picture_is_zero_even_in_memory_that_was_used(void **state)
{
    (void)state;
    static const uint16_t zeros[64 * 8];
    for (unsigned repeat = 0; repeat < 3; repeat++) {
        VmafPicture pic;
        assert_ok(vmaf_picture_alloc(&pic, VMAF_PIX_FMT_YUV400P, 10, 64, 8));
        assert_memory_equal(pic.data[0], zeros, sizeof(zeros));
        memset(pic.data[0], 0xff, sizeof(zeros));
        assert_ok(vmaf_picture_unref(&pic));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sandbox_test(each_frames_message_has_the_scores_of_the_frame_before),
        sandbox_test(registering_a_collection_alone_also_serves_its_main_model),
        sandbox_test(a_new_picture_is_zero_even_in_memory_that_was_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
