/* Every allocation and thread creation fails in turn; and how much is allocated when none does. */

#include <stdatomic.h>
#include <string.h>

#include "engine/fixture.h"
#include "injector.h"
#include "libvmaf/backend.h"
#include "libvmaf/damage_map.h"
#include "libvmaf/ladder.h"
#include "libvmaf/statistics.h"
#include "model/toy.h"

enum {
    FRAMES = 3
};

#define MEMBER(weight)                                                        \
    TOY_BOOTSTRAP(                                                            \
        "'feature_names': ['psnr_y', '" MOTION2 "'], 'feature_opts_dicts': [" \
        "{'enable_apsnr': true}, {'motion_fps_weight': 2}], " TOY_LINEAR("1 1:1 2:" weight))

/* What a client holds. Whatever fails, it releases these and nothing else. */
typedef struct Session {
    VmafContext *vmaf, *other;
    VmafScoreColumn *column, *columns;
    VmafModel *model;
    VmafModelCollection *collection;
    VmafFeatureDictionary *dict;
    VmafPicture ref, dist;
} Session;

typedef struct Work {
    int (*run)(Session *session, const struct Work *work);
    unsigned n_threads;
    bool on_gpu;
    const char *extractor, *key, *value;
} Work;

#define TRY(call)                \
    do {                         \
        const int err_ = (call); \
        if (err_)                \
            return err_;         \
    } while (0)

static int open_context(Session *s, const Work *work)
{
    TRY(vmaf_init(&s->vmaf, (VmafConfiguration){.n_threads = work->n_threads}));
    return work->on_gpu ? vmaf_use_cuda(s->vmaf, 0) : 0;
}

static int use_extractor(Session *s, const Work *work)
{
    if (work->key)
        TRY(vmaf_feature_dictionary_set(&s->dict, work->key, work->value));
    TRY(vmaf_use_feature(s->vmaf, work->extractor, s->dict));
    s->dict = NULL;
    return 0;
}

static int use_collection(Session *s)
{
    TRY(vmaf_model_collection_load_from_path(&s->model, &s->collection, NULL, "b.json"));
    TRY(vmaf_feature_dictionary_set(&s->dict, "motion_max_val", "30"));
    TRY(vmaf_model_collection_feature_overload(s->model, &s->collection, "motion", s->dict));
    s->dict = NULL;
    return vmaf_use_features_from_model_collection(s->vmaf, s->collection);
}

/* The pictures come in all three ways: from the pool, allocated, and wrapped. */
static int submit_clip(Session *s)
{
    static uint8_t samples[FRAMES][40 * 36];
    const VmafPictureFormat *f = &FIXTURE_CLIP.format;
    TRY(vmaf_preallocate_pictures(s->vmaf,
                                  (VmafPictureConfiguration){{f->w, f->h, f->bpc, f->pix_fmt}, 2}));
    for (unsigned i = 0; i < FRAMES; i++) {
        memset(samples[i], (int)(20 * i * i), sizeof(samples[i]));
        TRY(vmaf_picture_wrap(&s->ref, f, (void *[]){samples[i], samples[i], samples[i]},
                              (ptrdiff_t[]){40, 20, 20}, NULL, NULL));
        TRY(i ? vmaf_fetch_preallocated_picture(s->vmaf, &s->dist)
              : vmaf_picture_alloc(&s->dist, f->pix_fmt, f->bpc, f->w, f->h));
        for (unsigned p = 0; p < 3; p++)
            memset(s->dist.data[p], 9, s->dist.stride[p] * s->dist.h[p]);
        TRY(vmaf_read_pictures(s->vmaf, &s->ref, &s->dist, i));
    }
    return vmaf_read_pictures(s->vmaf, NULL, NULL, 0);
}

static int score_clip(Session *s, const Work *work)
{
    double mean;
    VmafModelCollectionScore statistics;
    TRY(open_context(s, work));
    TRY(use_collection(s));
    TRY(use_extractor(s, work));
    TRY(submit_clip(s));
    TRY(vmaf_model_column(s->vmaf, s->model, &s->column, 0, 1));
    TRY(vmaf_column_percentiles(s->column, (double[]){50}, &mean, 1));
    TRY(vmaf_score_columns(s->vmaf, &s->columns, 0, FRAMES));
    TRY(vmaf_score_pooled(s->vmaf, s->model, VMAF_POOL_METHOD_MEAN, &mean, 0, FRAMES - 1));
    TRY(vmaf_score_pooled_model_collection(s->vmaf, s->collection, VMAF_POOL_METHOD_MEAN,
                                           &statistics, 0, FRAMES - 1));
    TRY(vmaf_import_feature_score(s->vmaf, "frameNum", 1, 0));
    TRY(vmaf_write_output(s->vmaf, "/dev/null", VMAF_OUTPUT_FORMAT_XML));
    return vmaf_write_output(s->vmaf, "log", VMAF_OUTPUT_FORMAT_CSV);
}

static int submit_only(Session *s, const Work *work)
{
    TRY(open_context(s, work));
    TRY(use_extractor(s, work));
    TRY(submit_clip(s));
    return vmaf_write_output(s->vmaf, "log", VMAF_OUTPUT_FORMAT_CSV);
}

static int score_ladder(Session *s, const Work *work)
{
    const VmafPictureFormat *f = &FIXTURE_CLIP.format;
    TRY(open_context(s, work));
    TRY(use_extractor(s, work));
    TRY(vmaf_init(&s->other, (VmafConfiguration){0}));
    TRY(vmaf_use_feature(s->other, work->extractor, NULL));
    VmafContext *const contexts[] = {s->other, s->vmaf};
    TRY(vmaf_ladder_join(contexts, 2, f));
    for (unsigned i = 0; i < FRAMES; i++) {
        TRY(vmaf_picture_alloc(&s->ref, f->pix_fmt, f->bpc, f->w, f->h));
        VmafPicture dist[2];
        vmaf_picture_ref(&dist[0], &s->ref);
        vmaf_picture_ref(&dist[1], &s->ref);
        const int err = vmaf_ladder_read_pictures(contexts, 2, &s->ref, dist, i);
        if (err && dist[0].ref)
            vmaf_picture_unref(&dist[0]);
        if (err && dist[1].ref)
            vmaf_picture_unref(&dist[1]);
        TRY(err);
    }
    TRY(vmaf_read_pictures(s->vmaf, NULL, NULL, 0));
    return vmaf_write_output(s->vmaf, "log", VMAF_OUTPUT_FORMAT_CSV);
}

static int map_damage(Session *s, const Work *work)
{
    VmafDamageMap *map;
    TRY(vmaf_feature_dictionary_set(&s->dict, work->key, work->value));
    TRY(vmaf_picture_alloc(&s->ref, VMAF_PIX_FMT_YUV400P, 8, 40, 36));
    TRY(vmaf_damage_map(&map, &s->ref, &s->ref, s->dict, NULL, 0));
    vmaf_damage_map_free(map);
    return 0;
}

static int prepare_extractor(Session *s, const Work *work)
{
    TRY(open_context(s, work));
    TRY(use_extractor(s, work));
    return vmaf_prepare(s->vmaf, &(VmafPictureFormat){VMAF_PIX_FMT_YUV420P, 10, 352, 288}, NULL);
}

/* Returns the work's result, and sets how many requests it made and how many were refused. */
static int attempt(const Work *work, long n, bool lasting, InjectorCounts *counts)
{
    Session s = {0};
    char cause[1024];
    const long before = injector_counts().blocks;
    injector_arm(n, lasting);
    const int err = work->run(&s, work);
    snprintf(cause, sizeof(cause), "%s", vmaf_last_error());
    vmaf_picture_unref(&s.ref);
    vmaf_picture_unref(&s.dist);
    vmaf_feature_dictionary_free(&s.dict);
    vmaf_model_destroy(s.model);
    vmaf_model_collection_destroy(s.collection);
    vmaf_column_free(s.column);
    vmaf_column_free(s.columns);
    vmaf_close(s.vmaf);
    vmaf_close(s.other);
    *counts = injector_counts();
    injector_arm(0, false);

    if (err && !(err == -ENOMEM && strcasestr(cause, "memory")) &&
        !(err == -EAGAIN && strstr(cause, "cannot start a thread")))
        fail_msg("%s, request %ld: error %d, \"%s\"", work->extractor, n, err, cause);
    /* The first run fills the C library's caches, and the simulator keeps records. */
    if (n && !work->on_gpu && injector_sees_every_block() && counts->blocks != before)
        fail_msg("%s, request %ld: %ld blocks leaked", work->extractor, n, counts->blocks - before);
    return err;
}

/* A run may survive a refusal, as of a stream's buffer, but then its log must be right. Returns how
 * many runs failed. */
static long fail_each_request(const Work *work, bool lasting)
{
    static const char earlier[] = "an earlier log";
    char right[8192];
    InjectorCounts counts;
    sandbox_write("log", earlier);
    assert_ok(attempt(work, 0, false, &counts));
    snprintf(right, sizeof(right), "%s", sandbox_read("log"));

    long n_failed = 0;
    for (long n = 1; n <= counts.requests || counts.refusals; n++) {
        sandbox_write("log", earlier);
        const int err = attempt(work, n, lasting, &counts);
        assert_string_equal(sandbox_read("log"), err ? earlier : right);
        assert_true(!err || counts.refusals);
        n_failed += err != 0;
    }
    return n_failed;
}

static void fail_while_scoring(unsigned n_threads, bool lasting)
{
    const Work work = {score_clip, n_threads, false, "vif", "no_such_option", "1"};
    toy_write("b.json", "{'0': " MEMBER("0") ", '1': " MEMBER("1") ", '2': " MEMBER("2") "}");
    const long n_failed = fail_each_request(&work, lasting);
    print_message("# %ld runs failed cleanly\n", n_failed);
    assert_true(n_failed > 200);
}

static void a_refusal_at_any_point_is_an_error_and_leaks_nothing(void **state)
{
    (void)state;
    fail_while_scoring(0, false);
    fail_while_scoring(3, false);
}

static void so_is_a_lack_of_memory_that_lasts(void **state)
{
    (void)state;
    fail_while_scoring(3, true);
}

static void a_ladder_can_fail_to_form_or_to_run(void **state)
{
    (void)state;
    assert_true(fail_each_request(&(Work){score_ladder, 2, .extractor = "motion"}, false) > 20);
}

static void a_damage_map_can_fail(void **state)
{
    (void)state;
    const Work work = {map_damage, 0, false, "vif", "vif_enhn_gain_limit", "1"};
    assert_true(fail_each_request(&work, false) > 10);
}

static void each_extractor_can_fail_to_start(void **state)
{
    (void)state;
    static const char *const options[][3] = {
        {"cambi", "full_ref", "true"},           {"cambi", "enc_width", "240"},
        {"cambi", "heatmaps_path", "maps"},      {"float_vif", "vif_prescale", "0.5"},
        {"speed_chroma", "speed_prescale", "2"}, {"speed_temporal", "speed_prescale", "0.5"},
    };
    VmafExtractorInfo info;
    for (unsigned i = 0; !vmaf_extractor_info(i, &info); i++)
        assert_true(fail_each_request(&(Work){prepare_extractor, .extractor = info.name}, false));
    for (unsigned i = 0; i < VMAF_COUNT(options); i++) {
        const Work work = {prepare_extractor, 0, false, options[i][0], options[i][1],
                           options[i][2]};
        assert_true(fail_each_request(&work, false));
    }
}

static void the_gpu_backend_can_fail_to_allocate(void **state)
{
    (void)state;
    if (!getenv("VMAF_CUDA_SIM")) {
        print_message("# the build has no CUDA simulator\n");
        skip();
    }
    const Work work = {submit_only, 2, true, "motion"};
    assert_true(fail_each_request(&work, false) > 20);
}

static atomic_int n_held;

static void release(void *user)
{
    (void)user;
    n_held--;
}

/* Submits frames that cost nothing to make. Returns the most pictures that the library held. */
static int flood(VmafContext *vmaf, unsigned n_frames)
{
    VmafPicture content = test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.ref, 0), pair[2];
    int most = 0;
    for (unsigned frame = 0; frame < n_frames; frame++) {
        for (unsigned i = 0; i < 2; i++, n_held++)
            assert_ok(vmaf_picture_wrap(&pair[i], &FIXTURE_CLIP.format, content.data,
                                        content.stride, release, NULL));
        assert_ok(vmaf_read_pictures(vmaf, &pair[0], &pair[1], frame));
        const int held = n_held;
        most = VMAF_MAX(most, held);
    }
    assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));
    vmaf_picture_unref(&content);
    return most;
}

static void a_fast_producer_is_held_back_and_memory_grows_only_by_scores(void **state)
{
    (void)state;
    enum {
        THREADS = 2,
        FEW = 64,
        MANY = 1088
    };
    long bytes[2];
    VmafModel *model;
    assert_ok(vmaf_model_load(&model, NULL, "vmaf_approx"));
    for (unsigned i = 0; i < 2; i++) {
        const unsigned n_frames = i ? MANY : FEW;
        const long before = injector_counts().bytes;
        VmafContext *vmaf;
        double mean;
        assert_ok(vmaf_init(&vmaf, (VmafConfiguration){.n_threads = THREADS}));
        assert_ok(vmaf_use_features_from_model(vmaf, model));
        /* A pair for each frame in flight, and motion's earlier reference. */
        assert_in_range(flood(vmaf, n_frames), 1, 2 * (THREADS + 1) + 1);
        assert_int_equal(n_held, 0);
        assert_ok(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MEAN, &mean, 0, n_frames - 1));
        bytes[i] = injector_counts().bytes - before;
        vmaf_close(vmaf);
    }
    print_message("# %ld bytes a frame\n", (bytes[1] - bytes[0]) / (MANY - FEW));
    assert_in_range((bytes[1] - bytes[0]) / (MANY - FEW), 8, 300);
    vmaf_model_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sandbox_test(a_refusal_at_any_point_is_an_error_and_leaks_nothing),
        sandbox_test(so_is_a_lack_of_memory_that_lasts),
        sandbox_test(a_ladder_can_fail_to_form_or_to_run),
        sandbox_test(a_damage_map_can_fail),
        sandbox_test(each_extractor_can_fail_to_start),
        sandbox_test(the_gpu_backend_can_fail_to_allocate),
        sandbox_test(a_fast_producer_is_held_back_and_memory_grows_only_by_scores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
