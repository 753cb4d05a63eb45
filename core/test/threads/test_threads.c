/* The library under many threads of the caller's. `tools/dev tsan` runs this under ThreadSanitizer.
 * Where VMAF_CUDA_SIM is set, the cases also run on the simulator, whose pools are the GPU's. */

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "engine/fixture.h"
#include "libvmaf/backend.h"
#include "libvmaf/catalog.h"
#include "libvmaf/ladder.h"
#include "picture/picture.h"

enum {
    CALLERS = 4,
    FRAMES = 24,
};

typedef struct Shared {
    bool on_gpu;
    VmafContext *vmaf;
    VmafModel *model;
    atomic_uint next;
    VmafContext *results[CALLERS];
    VmafPicture kept[CALLERS];
} Shared;

/* cmocka's assertions work only on the main thread. */
static void require(int err)
{
    if (err) {
        fprintf(stderr, "failed with %d: %s\n", err, vmaf_last_error());
        abort();
    }
}

static void run_together(void *(*function)(void *), Shared *shared)
{
    pthread_t threads[CALLERS];
    for (unsigned i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, function, shared), 0);
    for (unsigned i = 0; i < CALLERS; i++)
        pthread_join(threads[i], NULL);
}

static Shared begin(void **state)
{
    if (*state && !getenv("VMAF_CUDA_SIM")) {
        print_message("# the build has no CUDA simulator\n");
        skip();
    }
    return (Shared){.on_gpu = *state};
}

static VmafContext *open_context(bool on_gpu, unsigned n_threads, uint64_t cpumask)
{
    VmafContext *vmaf;
    require(vmaf_init(&vmaf, (VmafConfiguration){.n_threads = n_threads, .cpumask = cpumask}));
    if (on_gpu)
        require(vmaf_use_cuda(vmaf, 0));
    return vmaf;
}

static VmafContext *open_pooled(bool on_gpu, const char *extractor, unsigned n_pictures)
{
    /* Only the C kernels are instrumented. */
    VmafContext *vmaf = open_context(on_gpu, 3, UINT64_MAX);
    const VmafPictureFormat *f = &FIXTURE_CLIP.format;
    require(vmaf_use_feature(vmaf, extractor, NULL));
    require(vmaf_use_feature(vmaf, "float_moment", NULL));
    require(vmaf_preallocate_pictures(
        vmaf, (VmafPictureConfiguration){{f->w, f->h, f->bpc, f->pix_fmt}, n_pictures}));
    return vmaf;
}

static void submit_pooled(VmafContext *vmaf, unsigned frame, VmafPicture *kept)
{
    VmafPicture pair[2];
    for (unsigned i = 0; i < 2; i++) {
        VmafPicture content =
            test_picture(&FIXTURE_CLIP.format, i ? FIXTURE_CLIP.dist : FIXTURE_CLIP.ref, frame);
        require(vmaf_fetch_preallocated_picture(vmaf, &pair[i]));
        for (unsigned p = 0; p < 3; p++)
            memcpy(pair[i].data[p], content.data[p], content.stride[p] * content.h[p]);
        vmaf_picture_drop(&content);
    }
    if (kept)
        require(vmaf_picture_ref(kept, &pair[0]));
    require(vmaf_read_pictures(vmaf, &pair[0], &pair[1], frame));
}

static void *score_own_clip(void *argument)
{
    Shared *shared = argument;
    const unsigned number = shared->next++;
    VmafContext *vmaf = open_context(shared->on_gpu && number % 2, number, UINT64_MAX);
    VmafModel *own;
    double mean;
    require(vmaf_model_load(&own, &(VmafModelConfig){"own"}, "vmaf_approx"));
    require(vmaf_use_features_from_model(vmaf, shared->model));
    for (unsigned frame = 0; frame < 4; frame++)
        require(test_submit(vmaf, &FIXTURE_CLIP, frame));
    require(vmaf_read_pictures(vmaf, NULL, NULL, 0));
    require(vmaf_score_pooled(vmaf, shared->model, VMAF_POOL_METHOD_MEAN, &mean, 0, 3));
    require(vmaf_score_pooled(vmaf, own, VMAF_POOL_METHOD_MEAN, &mean, 0, 3));
    require(vmaf_write_output(vmaf, "/dev/null", VMAF_OUTPUT_FORMAT_JSON));
    vmaf_model_destroy(own);
    shared->results[number] = vmaf;
    return NULL;
}

static void compare_and_close(Shared *shared, unsigned n_frames)
{
    for (unsigned i = CALLERS; i--;) {
        test_same_scores(shared->results[i], shared->results[0], 0, n_frames);
        vmaf_close(shared->results[i]);
    }
}

static void contexts_on_many_threads_share_a_model(void **state)
{
    Shared shared = begin(state);
    assert_ok(vmaf_model_load(&shared.model, NULL, "vmaf_approx"));
    vmaf_profile_enable(true);
    run_together(score_own_clip, &shared);
    vmaf_profile_enable(false);
    assert_near(test_score(shared.results[0], "own", 3), test_score(shared.results[0], "vmaf", 3),
                0);
    compare_and_close(&shared, 4);
    vmaf_model_destroy(shared.model);
}

static void *score_everything(void *argument)
{
    Shared *shared = argument;
    const unsigned number = shared->next++;
    const TestClip clip = {
        {VMAF_PIX_FMT_YUV420P, 8, 216, 176}, FIXTURE_CLIP.ref, FIXTURE_CLIP.dist};
    VmafContext *vmaf = open_context(false, 2, 0);
    VmafExtractorInfo info;
    for (unsigned i = 0; !vmaf_extractor_info(i, &info); i++)
        require(vmaf_use_feature(vmaf, info.name, NULL));
    for (unsigned frame = 0; frame < 2; frame++)
        require(test_submit(vmaf, &clip, frame));
    require(vmaf_read_pictures(vmaf, NULL, NULL, 0));
    shared->results[number] = vmaf;
    return NULL;
}

static void every_extractor_runs_in_many_contexts_at_once(void **state)
{
    Shared shared = begin(state);
    run_together(score_everything, &shared);
    compare_and_close(&shared, 2);
}

static void *produce(void *argument)
{
    Shared *shared = argument;
    for (unsigned frame; (frame = shared->next++) < FRAMES;) {
        double score;
        submit_pooled(shared->vmaf, frame, NULL);
        if (frame % 3 == 0)
            require(vmaf_feature_score_at_index(shared->vmaf, "psnr_y", &score, frame));
    }
    return NULL;
}

static void many_threads_feed_and_query_one_context_through_a_small_pool(void **state)
{
    Shared shared = begin(state);
    /* The fewest pictures with which some caller can always complete a pair. */
    shared.vmaf = open_pooled(shared.on_gpu, "psnr", CALLERS + 1);
    run_together(produce, &shared);

    VmafContext *want = open_pooled(false, "psnr", 2);
    for (unsigned frame = 0; frame < FRAMES; frame++)
        submit_pooled(want, frame, NULL);
    test_same_scores(shared.vmaf, want, 0, FRAMES);
    vmaf_close(want);
    vmaf_close(shared.vmaf);
}

static void *climb(void *argument)
{
    Shared *shared = argument;
    const unsigned number = shared->next++;
    VmafContext *vmaf = shared->results[number];
    /* The last leaves early, with work in flight, while the others go on. */
    for (unsigned frame = 0; frame < (number == CALLERS - 1 ? 3 : FRAMES / 2); frame++)
        submit_pooled(vmaf, frame, NULL);
    require(number == CALLERS - 1 ? vmaf_close(vmaf) : vmaf_read_pictures(vmaf, NULL, NULL, 0));
    return NULL;
}

static void the_contexts_of_a_ladder_are_fed_and_closed_from_threads_of_their_own(void **state)
{
    Shared shared = begin(state);
    for (unsigned i = 0; i < CALLERS; i++)
        shared.results[i] = open_pooled(false, "motion", 4);
    assert_ok(vmaf_ladder_join(shared.results, CALLERS, &FIXTURE_CLIP.format));
    run_together(climb, &shared);

    VmafContext *alone = shared.results[CALLERS - 1] = open_pooled(false, "motion", 2);
    for (unsigned frame = 0; frame < FRAMES / 2; frame++)
        submit_pooled(alone, frame, NULL);
    assert_ok(vmaf_read_pictures(alone, NULL, NULL, 0));
    compare_and_close(&shared, FRAMES / 2);
}

static void *close_or_drop(void *argument)
{
    Shared *shared = argument;
    const unsigned number = shared->next++;
    if (number == 1)
        require(vmaf_close(shared->vmaf));
    const unsigned sample = *(const uint8_t *)shared->kept[number].data[0];
    require(sample != FIXTURE_CLIP.ref(0, 0, 0, number));
    require(vmaf_picture_unref(&shared->kept[number]));
    return NULL;
}

static void a_busy_context_closes_while_others_drop_its_pictures(void **state)
{
    for (unsigned repeat = 0; repeat < 8; repeat++) {
        Shared shared = begin(state);
        shared.vmaf = open_pooled(shared.on_gpu, "motion", 4 * CALLERS);
        for (unsigned frame = 0; frame < CALLERS; frame++)
            submit_pooled(shared.vmaf, frame, &shared.kept[frame]);
        run_together(close_or_drop, &shared);
        for (unsigned i = 0; i < CALLERS; i++)
            assert_null(shared.kept[i].ref);
    }
}

#define ON_BOTH(test)                                     \
    cmocka_unit_test(test),                               \
    {                                                     \
#test "_with_a_gpu", test, .initial_state = "gpu" \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_extractor_runs_in_many_contexts_at_once),
        cmocka_unit_test(the_contexts_of_a_ladder_are_fed_and_closed_from_threads_of_their_own),
        ON_BOTH(contexts_on_many_threads_share_a_model),
        ON_BOTH(many_threads_feed_and_query_one_context_through_a_small_pool),
        ON_BOTH(a_busy_context_closes_while_others_drop_its_pictures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
