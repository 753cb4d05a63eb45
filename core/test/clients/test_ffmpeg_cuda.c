/* The calls of FFmpeg's libvmaf_cuda filter, on the simulator. */

#include <string.h>

#include "client.h"
#include "cuda/rig.h"
#include "model/sandbox.h"

enum {
    FRAMES = 6
};

/* FFmpeg's context is current only around its own copy, which is still queued on return. */
static VmafPicture fetch_and_fill(VmafContext *vmaf, CUcontext context, CUdeviceptr surface,
                                  VmafPicture decoded)
{
    VmafPicture pic;
    assert_ok(vmaf_cuda_fetch_preallocated_picture(vmaf, &pic));
    assert_cuda(cuCtxPushCurrent(context));
    rig_copy_luma(&pic, &decoded, surface);
    assert_cuda(cuCtxPopCurrent(&context));
    vmaf_picture_drop(&decoded);
    return pic;
}

static void run_filter(CUcontext context, CUdeviceptr surface, const TestClip *clip,
                       unsigned n_threads)
{
    const VmafPictureFormat *f = &clip->format;
    VmafContext *vmaf;
    VmafCudaState *cu_state;
    VmafModel *model;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){.n_threads = n_threads, .n_subsample = 1}));
    assert_ok(vmaf_cuda_state_init(&cu_state, (VmafCudaConfiguration){context}));
    assert_ok(vmaf_cuda_import_state(vmaf, cu_state));
    assert_ok(vmaf_cuda_preallocate_pictures(
        vmaf, (VmafCudaPictureConfiguration){{f->w, f->h, f->bpc, f->pix_fmt},
                                             VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE}));
    assert_ok(vmaf_model_load(&model, &(VmafModelConfig){0}, CLIENT_MODEL));
    assert_ok(vmaf_use_features_from_model(vmaf, model));

    for (unsigned i = 0; i < clip->n_frames; i++) {
        VmafPicture ref = fetch_and_fill(vmaf, context, surface, test_picture(f, clip->ref, i));
        VmafPicture dist = fetch_and_fill(vmaf, context, surface, test_picture(f, clip->dist, i));
        assert_ok(vmaf_read_pictures(vmaf, &ref, &dist, i));
    }
    if (clip->n_frames) {
        double mean;
        assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));
        assert_ok(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MEAN, &mean, 0, FRAMES - 1));
        assert_ok(vmaf_write_output(vmaf, "log", VMAF_OUTPUT_FORMAT_CSV));
        assert_non_null(strstr(sandbox_read("log"), ",vmaf,"));
        assert_string_equal(rig_passes(vmaf), "adm_cuda motion_cuda vif_cuda");
        VmafContext *want = client_expected(clip, "vmaf", NULL);
        test_same_scores(vmaf, want, 0, FRAMES);
        vmaf_close(want);
    }
    vmaf_model_destroy(model);
    assert_ok(vmaf_close(vmaf));
}

static unsigned deep_ref(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return FIXTURE_CLIP.ref(x, y, plane, frame) * 257;
}

static unsigned deep_dist(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return FIXTURE_CLIP.dist(x, y, plane, frame) * 257;
}

static void the_filter_gets_the_cpus_scores_and_leaves_nothing_behind(void **state)
{
    (void)state;
    const TestClip clips[] = {
        {FIXTURE_CLIP.format, FIXTURE_CLIP.ref, FIXTURE_CLIP.dist, FRAMES},
        {{VMAF_PIX_FMT_YUV444P, 16, 40, 36}, deep_ref, deep_dist, FRAMES},
        {FIXTURE_CLIP.format}, /* no frame comes, and there is no flush */
    };
    CUcontext context, current;
    CUdeviceptr surface;
    assert_cuda(cuInit(0));
    assert_cuda(cuDevicePrimaryCtxRetain(&context, 0));
    assert_cuda(cuCtxPushCurrent(context));
    assert_cuda(cuMemAlloc(&surface, 1 << 16));
    assert_cuda(cuCtxPopCurrent(&context));
    const uint64_t own_objects = cuda_sim_live_objects();

    for (unsigned i = 0; i < 2 * VMAF_COUNT(clips); i++) {
        cuda_sim_set_seed(i);
        run_filter(context, surface, &clips[i / 2], i % 2 * 3);
        assert_cuda(cuCtxGetCurrent(&current));
        assert_null(current);
        assert_int_equal(cuda_sim_live_objects(), own_objects);
    }
    assert_cuda(cuCtxPushCurrent(context));
    assert_cuda(cuMemFree(surface));
    assert_cuda(cuCtxPopCurrent(&context));
    assert_cuda(cuDevicePrimaryCtxRelease(0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sandbox_test(the_filter_gets_the_cpus_scores_and_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
