/* Whatever the driver refuses, a run ends in an error or in the right scores, and leaks nothing. */

#include <string.h>

#include "rig.h"

enum {
    FRAMES = 7
};

/* Returns whether the planted failure was reached. */
static bool run_failing(VmafContext *want, RigSource source, unsigned n_threads, uint64_t call,
                        bool sticky)
{
    const uint64_t failed = cuda_sim_stats().failed_calls;
    VmafContext *got = fixture_open((VmafConfiguration){.n_threads = n_threads}, RIG_MOTION);
    cuda_sim_fail_call(call, sticky);
    int err = vmaf_use_cuda(got, 0);
    if (!err)
        err = rig_feed(got, source, FRAMES);
    const bool met = cuda_sim_stats().failed_calls > failed;
    assert_int_equal(err < 0, met);
    if (err)
        assert_non_null(strstr(vmaf_last_error(), "CUDA error"));
    else
        test_same_scores(got, want, 0, FRAMES);
    assert_ok(vmaf_close(got));
    cuda_sim_fail_call(0, false);
    assert_int_equal(cuda_sim_live_objects(), 0);
    return cuda_sim_stats().failed_calls > failed;
}

static void each_driver_call_can_fail_once_or_for_good(void **state)
{
    (void)state;
    VmafContext *want = rig_reference(FRAMES);
    for (unsigned variant = 0; variant < 4; variant++) {
        uint64_t call = 1;
        while (run_failing(want, variant & 1 ? RIG_POOLED : RIG_ALLOCATED,
                           variant == 1 || variant == 2 ? 3 : 0, call, variant & 2))
            call++;
        assert_true(call > 200);
    }
    vmaf_close(want);
}

static void each_driver_call_can_fail_with_preallocated_pictures(void **state)
{
    (void)state;
    VmafContext *want = rig_reference(FRAMES);
    for (RigSource source = RIG_HOST; source <= RIG_PINNED; source++) {
        uint64_t call = 1;
        while (run_failing(want, source, 0, call, call % 2))
            call++;
        assert_true(call > 200);
    }
    vmaf_close(want);
}

/* Returns the first error of a run on device pictures, which are left blank. A host extractor
 * makes it download them too. */
static int score_device_pictures(VmafContext *vmaf, const VmafCudaFrame *imported)
{
    const VmafPictureFormat *f = &FIXTURE_CLIP.format;
    const VmafCudaPictureConfiguration pool = {{f->w, f->h, f->bpc, f->pix_fmt},
                                               VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE};
    int err = vmaf_use_cuda(vmaf, 0);
    if (!err)
        err = vmaf_cuda_preallocate_pictures(vmaf, pool);
    for (unsigned frame = 0; frame < 3 && !err; frame++) {
        VmafPicture ref = {0}, dist = {0};
        if (!(err = vmaf_cuda_fetch_preallocated_picture(vmaf, &ref)) &&
            !(err = vmaf_cuda_import_picture(vmaf, imported, &dist)))
            err = vmaf_read_pictures(vmaf, &ref, &dist, frame);
        vmaf_picture_drop(&ref);
        vmaf_picture_drop(&dist);
    }
    return err ? err : vmaf_read_pictures(vmaf, NULL, NULL, 0);
}

static void each_driver_call_can_fail_with_device_pictures(void **state)
{
    (void)state;
    enum {
        PITCH = 256,
        BYTES = 1 << 16
    };
    CUcontext context;
    CUdeviceptr surface;
    assert_cuda(cuInit(0));
    assert_cuda(cuDevicePrimaryCtxRetain(&context, 0));
    assert_cuda(cuCtxPushCurrent(context));
    assert_cuda(cuMemAlloc(&surface, BYTES));
    assert_cuda(cuMemsetD8Async(surface, 0, BYTES, NULL));
    assert_cuda(cuStreamSynchronize(NULL));
    const void *data = (const void *)(uintptr_t)surface; /* NOLINT(performance-no-int-to-ptr) */
    const VmafCudaFrame frame = {
        FIXTURE_CLIP.format, VMAF_CUDA_LAYOUT_PLANAR, {data, data, data}, {PITCH, PITCH, PITCH}};
    const uint64_t held = cuda_sim_live_objects();

    uint64_t call = 0;
    for (bool met = true; met;) {
        const uint64_t failed = cuda_sim_stats().failed_calls;
        VmafContext *vmaf;
        assert_ok(vmaf_init(&vmaf, (VmafConfiguration){.gpumask = 1}));
        assert_ok(vmaf_use_feature(vmaf, "psnr", NULL));
        assert_ok(vmaf_use_feature(vmaf, "motion_cuda", NULL));
        cuda_sim_fail_call(++call, false);
        const int err = score_device_pictures(vmaf, &frame);
        met = cuda_sim_stats().failed_calls > failed;
        cuda_sim_fail_call(0, false);
        assert_int_equal(err < 0, met);
        assert_ok(vmaf_close(vmaf));
        assert_int_equal(cuda_sim_live_objects(), held);
    }
    assert_true(call > 100);
    assert_cuda(cuMemFree(surface));
    assert_cuda(cuCtxPopCurrent(&context));
    assert_cuda(cuDevicePrimaryCtxRelease(0));
}

static void a_full_gpu_is_reported(void **state)
{
    (void)state;
    for (uint64_t bytes = 512; bytes <= 1 << 16; bytes *= 4) {
        VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = 2}, RIG_MOTION);
        cuda_sim_set_memory(bytes);
        assert_ok(vmaf_use_cuda(vmaf, 0));
        assert_fails(rig_feed(vmaf, RIG_ALLOCATED, FRAMES), -ENOMEM, "out of memory");
        vmaf_close(vmaf);
        assert_int_equal(cuda_sim_live_objects(), 0);
    }
    cuda_sim_set_memory(UINT64_C(1) << 32);
}

static void without_the_gpu_a_context_still_scores_on_the_cpu(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){0}, RIG_MOTION);
    VmafCudaState *gpu;
    assert_fails(vmaf_use_cuda(vmaf, 1), -EINVAL, "no GPU 1");
    cuda_sim_set_devices(0);
    assert_fails(vmaf_cuda_state_init(&gpu, (VmafCudaConfiguration){0}), -EINVAL, "cuInit");
    assert_null(gpu);
    cuda_sim_set_devices(1);
    assert_ok(rig_feed(vmaf, RIG_ALLOCATED, FRAMES));
    assert_string_equal(rig_passes(vmaf), "psnr motion");
    assert_fails(vmaf_use_cuda(vmaf, 0), -EINVAL, "before the first picture");
    assert_fails(vmaf_use_feature(vmaf, "psnr_cuda", NULL), -EINVAL, "before the first picture");
    vmaf_close(vmaf);
}

static void a_twin_named_outright_needs_the_backend(void **state)
{
    (void)state;
    test_refusal(&FIXTURE_CLIP.format, "psnr_cuda", NULL, "needs the CUDA backend");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_driver_call_can_fail_once_or_for_good),
        cmocka_unit_test(each_driver_call_can_fail_with_preallocated_pictures),
        cmocka_unit_test(each_driver_call_can_fail_with_device_pictures),
        cmocka_unit_test(a_full_gpu_is_reported),
        cmocka_unit_test(without_the_gpu_a_context_still_scores_on_the_cpu),
        cmocka_unit_test(a_twin_named_outright_needs_the_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
