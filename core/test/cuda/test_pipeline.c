/* Scores from the GPU equal the CPU's, whatever the pictures' memory, the threads and the seed. */

#include <string.h>

#include "rig.h"

enum {
    FRAMES = 26 /* enough for every ring to go round twice */
};

static CUcontext retain_and_push(void)
{
    CUcontext context;
    assert_cuda(cuInit(0));
    assert_cuda(cuDevicePrimaryCtxRetain(&context, 0));
    assert_cuda(cuCtxPushCurrent(context));
    return context;
}

static void pop_and_release(void)
{
    CUcontext context;
    assert_cuda(cuCtxPopCurrent(&context));
    assert_cuda(cuDevicePrimaryCtxRelease(0));
    assert_int_equal(cuda_sim_live_objects(), 0);
}

/* With `mixed`, psnr stays on the CPU, so that pictures are needed on both sides. */
static void check_run(VmafContext *want, RigSource source, unsigned n_threads, bool mixed)
{
    const uint64_t psnr = cuda_sim_launches("psnr_sse"), motion = cuda_sim_launches("motion_sad");
    VmafContext *got =
        fixture_open((VmafConfiguration){.n_threads = n_threads, .gpumask = mixed}, RIG_MOTION);
    assert_ok(vmaf_use_feature(got, "motion_cuda", test_options(RIG_MOTION)));
    assert_ok(vmaf_use_cuda(got, 0));
    assert_ok(rig_feed(got, source, FRAMES));
    test_same_scores(got, want, 0, FRAMES);
    assert_string_equal(rig_passes(got), mixed ? "psnr motion_cuda" : "psnr_cuda motion_cuda");
    assert_int_equal(cuda_sim_launches("psnr_sse") - psnr, mixed ? 0 : FRAMES);
    assert_int_equal(cuda_sim_launches("motion_sad") - motion, FRAMES - 2);
    vmaf_close(got);
}

static void every_kind_of_picture_scores_as_on_the_cpu(void **state)
{
    (void)state;
    VmafContext *want = rig_reference(FRAMES);
    retain_and_push();
    for (unsigned seed = 1; seed <= 4; seed++) {
        cuda_sim_set_seed(seed);
        for (RigSource source = 0; source < RIG_SOURCES; source++) {
            for (unsigned n_threads = 0; n_threads <= 7; n_threads = 2 * n_threads + 1)
                check_run(want, source, n_threads, seed % 2);
        }
    }
    pop_and_release();
    vmaf_close(want);
}

static void only_planes_and_frames_that_are_read_are_copied(void **state)
{
    (void)state;
    VmafContext *want = rig_reference(FRAMES), *got;
    const uint64_t before = cuda_sim_stats().host_to_device, luma = UINT64_C(40) * 36;
    assert_ok(vmaf_init(&got, (VmafConfiguration){0}));
    assert_ok(vmaf_use_cuda(got, 0));
    assert_ok(vmaf_use_feature(got, "motion", test_options(RIG_MOTION)));
    assert_ok(rig_feed(got, RIG_ALLOCATED, FRAMES));
    test_same_scores(want, got, 0, FRAMES);
    assert_int_equal(cuda_sim_stats().host_to_device - before, FRAMES * luma);
    vmaf_close(got);
    vmaf_close(want);

    got = fixture_open((VmafConfiguration){0}, "motion_force_zero=true");
    assert_ok(vmaf_use_cuda(got, 0));
    VmafPicture pic = test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.ref, 0), same;
    assert_ok(vmaf_picture_ref(&same, &pic));
    assert_ok(vmaf_read_context_pictures(got, &pic, &same, 0));
    assert_int_equal(cuda_sim_stats().host_to_device - before, (FRAMES + 1) * luma);
    vmaf_close(got);
}

static void a_score_can_be_read_while_frames_are_on_the_gpu(void **state)
{
    (void)state;
    VmafContext *want = rig_reference(FRAMES),
                *got = fixture_open((VmafConfiguration){0}, RIG_MOTION);
    assert_ok(vmaf_use_cuda(got, 0));
    fixture_submit(got, 0, 9);
    test_same_scores(got, want, 0, 8);
    fixture_submit(got, 9, 13);
    assert_ok(vmaf_close(got));
    assert_int_equal(cuda_sim_live_objects(), 0);
    vmaf_close(want);
}

static void contexts_share_a_state_and_its_pictures(void **state)
{
    (void)state;
    VmafContext *want = rig_reference(FRAMES), *got[2];
    VmafCudaState *gpu;
    const VmafPictureFormat *f = &FIXTURE_CLIP.format;
    assert_ok(vmaf_cuda_state_init(&gpu, (VmafCudaConfiguration){0}));
    for (unsigned c = 0; c < 2; c++) {
        got[c] = fixture_open((VmafConfiguration){.n_threads = 2 * c}, RIG_MOTION);
        assert_ok(vmaf_cuda_import_state(got[c], gpu));
    }
    vmaf_cuda_state_free(gpu);
    assert_ok(vmaf_preallocate_pictures(
        got[0], (VmafPictureConfiguration){{f->w, f->h, f->bpc, f->pix_fmt}, 2}));
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        VmafPicture shared, content = test_picture(f, FIXTURE_CLIP.ref, frame);
        assert_ok(vmaf_fetch_preallocated_picture(got[0], &shared));
        memcpy(shared.data[0], content.data[0], content.stride[0] * content.h[0]);
        for (unsigned c = 0; c < 2; c++) {
            VmafPicture ref, dist = test_picture(f, FIXTURE_CLIP.dist, frame);
            assert_ok(vmaf_picture_ref(&ref, &shared));
            assert_ok(vmaf_read_pictures(got[c], &ref, &dist, frame));
        }
        vmaf_picture_drop(&shared);
        vmaf_picture_drop(&content);
    }
    for (unsigned c = 0; c < 2; c++) {
        assert_ok(vmaf_read_pictures(got[c], NULL, NULL, 0));
        test_same_scores(got[c], want, 0, FRAMES);
        vmaf_close(got[c]);
    }
    assert_int_equal(cuda_sim_live_objects(), 0);
    vmaf_close(want);
}

static void a_callers_own_context_is_used_and_left_as_it_was(void **state)
{
    (void)state;
    VmafContext *want = rig_reference(FRAMES),
                *got = fixture_open((VmafConfiguration){.n_threads = 2}, RIG_MOTION);
    CUcontext own, current;
    VmafCudaState *gpu;
    assert_cuda(cuInit(0));
#if CUDA_VERSION >= 13000
    assert_cuda(cuCtxCreate(&own, NULL, 0, 0));
#else
    assert_cuda(cuCtxCreate(&own, 0, 0));
#endif
    assert_ok(vmaf_cuda_state_init(&gpu, (VmafCudaConfiguration){own}));
    assert_ok(vmaf_cuda_import_state(got, gpu));
    assert_ok(rig_feed(got, RIG_DEVICE, FRAMES));
    test_same_scores(got, want, 0, FRAMES);
    assert_cuda(cuCtxPopCurrent(&current));
    assert_ptr_equal(current, own);

    vmaf_close(got);
    assert_cuda(cuCtxGetCurrent(&current));
    assert_null(current);
    assert_int_equal(cuda_sim_live_objects(), 1);
    assert_cuda(cuCtxDestroy(own));
    vmaf_close(want);
}

static void with_a_gpumask_device_pictures_come_down_to_the_cpu(void **state)
{
    (void)state;
    VmafContext *want = rig_reference(FRAMES),
                *got = fixture_open((VmafConfiguration){.n_threads = 3, .gpumask = 1}, RIG_MOTION);
    const uint64_t launches = cuda_sim_launches(NULL);
    retain_and_push();
    assert_ok(vmaf_use_cuda(got, 0));
    assert_ok(rig_feed(got, RIG_DEVICE, FRAMES));
    test_same_scores(got, want, 0, FRAMES);
    assert_int_equal(cuda_sim_launches(NULL), launches);
    vmaf_close(got);
    pop_and_release();
    vmaf_close(want);
}

static void chroma_from_preallocated_device_pictures_draws_a_warning(void **state)
{
    (void)state;
    VmafContext *vmaf;
    FixtureLog log;
    retain_and_push();
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){0}));
    fixture_capture(vmaf, &log);
    assert_ok(vmaf_use_cuda(vmaf, 0));
    assert_ok(vmaf_use_feature(vmaf, "psnr", NULL));
    assert_ok(rig_feed(vmaf, RIG_DEVICE, 3));
    assert_non_null(strstr(log.text, "fills only luma"));
    assert_ptr_equal(strchr(log.text, '\n'), strrchr(log.text, '\n'));
    vmaf_close(vmaf);
    pop_and_release();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_picture_scores_as_on_the_cpu),
        cmocka_unit_test(only_planes_and_frames_that_are_read_are_copied),
        cmocka_unit_test(a_score_can_be_read_while_frames_are_on_the_gpu),
        cmocka_unit_test(contexts_share_a_state_and_its_pictures),
        cmocka_unit_test(a_callers_own_context_is_used_and_left_as_it_was),
        cmocka_unit_test(with_a_gpumask_device_pictures_come_down_to_the_cpu),
        cmocka_unit_test(chroma_from_preallocated_device_pictures_draws_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
