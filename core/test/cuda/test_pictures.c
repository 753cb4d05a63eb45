/* Frames that are already in device memory, in the layouts that decoders give. */

#include <string.h>

#include "libvmaf/damage_map.h"
#include "rig.h"

enum {
    FRAMES = 14,
    PITCH = 214, /* as unaligned as words allow */
    PLANE_BYTES = PITCH * 37,
    FRAME_BYTES = 2 + 3 * PLANE_BYTES,
};

static unsigned depth;

static unsigned ref(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return (x * 2654435761U + y * y * 40503 + plane * 977 + frame * frame * x) % (1U << depth);
}

static unsigned dist(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return ref(x, y, plane, frame) / (3 + plane) * (3 + plane);
}

/* Writes the frame as a decoder would store it, two bytes into the buffer. */
static void store(uint8_t *buffer, const VmafCudaFrame *frame, TestFormula formula, unsigned number)
{
    const unsigned size = vmaf_sample_size(depth);
    const bool high =
        frame->layout == VMAF_CUDA_LAYOUT_P010 || frame->layout == VMAF_CUDA_LAYOUT_PLANAR_HIGH;
    for (unsigned p = 0; p < 3; p++) {
        const bool alternating = p && frame->layout >= VMAF_CUDA_LAYOUT_NV12;
        for (unsigned y = 0; y < vmaf_plane_height(&frame->format, p); y++) {
            for (unsigned x = 0; x < vmaf_plane_width(&frame->format, p); x++) {
                const uint16_t sample = formula(x, y, p, number) << (high ? 16 - depth : 0);
                memcpy(&buffer[2 + (alternating ? 1 : p) * PLANE_BYTES + y * PITCH +
                               (alternating ? 2 * x + p - 1 : x) * size],
                       &sample, size);
            }
        }
    }
}

static VmafContext *open_context(unsigned n_threads)
{
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){.n_threads = n_threads}));
    assert_ok(vmaf_use_feature(vmaf, "psnr", NULL));
    assert_ok(vmaf_use_feature(vmaf, "motion", NULL));
    return vmaf;
}

/* One surface takes every frame in turn, and the host never waits for the stream. */
static void feed_from_surface(VmafContext *vmaf, const TestClip *clip, enum VmafCudaLayout layout)
{
    CUstream stream;
    CUdeviceptr surface;
    uint8_t *decoded;
    assert_cuda(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    assert_cuda(cuMemAlloc(&surface, FRAME_BYTES));
    assert_cuda(cuMemHostAlloc((void **)&decoded, (size_t)2 * FRAMES * FRAME_BYTES, 0));
    const uint8_t *start =
        (const uint8_t *)(uintptr_t)surface + 2; /* NOLINT(performance-no-int-to-ptr) */
    const VmafCudaFrame frame = {clip->format,
                                 layout,
                                 {start, start + PLANE_BYTES, start + (size_t)2 * PLANE_BYTES},
                                 {PITCH, PITCH, PITCH},
                                 stream};

    uint8_t *next = decoded;
    for (unsigned number = 0; number < FRAMES; number++) {
        VmafPicture pair[2];
        for (unsigned i = 0; i < 2; i++, next += FRAME_BYTES) {
            store(next, &frame, i ? clip->dist : clip->ref, number);
            assert_cuda(cuMemcpyHtoDAsync(surface, next, FRAME_BYTES, stream));
            assert_ok(vmaf_cuda_import_picture(vmaf, &frame, &pair[i]));
        }
        assert_ok(vmaf_read_pictures(vmaf, &pair[0], &pair[1], number));
    }
    assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));
    assert_cuda(cuMemFreeHost(decoded));
    assert_cuda(cuMemFree(surface));
    assert_cuda(cuStreamDestroy(stream));
}

static void decoder_layouts_score_as_host_pictures_do(void **state)
{
    (void)state;
    static const struct {
        enum VmafCudaLayout layout;
        VmafPictureFormat format;
    } cases[] = {
        {VMAF_CUDA_LAYOUT_PLANAR, {VMAF_PIX_FMT_YUV420P, 8, 51, 37}},
        {VMAF_CUDA_LAYOUT_PLANAR, {VMAF_PIX_FMT_YUV422P, 12, 50, 36}},
        {VMAF_CUDA_LAYOUT_PLANAR_HIGH, {VMAF_PIX_FMT_YUV444P, 10, 51, 37}},
        {VMAF_CUDA_LAYOUT_NV12, {VMAF_PIX_FMT_YUV420P, 8, 51, 37}},
        {VMAF_CUDA_LAYOUT_P010, {VMAF_PIX_FMT_YUV420P, 10, 50, 36}},
        {VMAF_CUDA_LAYOUT_P010, {VMAF_PIX_FMT_YUV444P, 16, 51, 37}},
    };
    CUcontext context;
    assert_cuda(cuInit(0));
    assert_cuda(cuDevicePrimaryCtxRetain(&context, 0));
    assert_cuda(cuCtxPushCurrent(context));
    for (unsigned i = 0; i < 2 * VMAF_COUNT(cases); i++) {
        const TestClip clip = {cases[i / 2].format, ref, dist};
        depth = clip.format.bpc;
        cuda_sim_set_seed(i);
        VmafContext *want = open_context(0), *got = open_context(i % 2 * 3);
        for (unsigned frame = 0; frame < FRAMES; frame++)
            assert_ok(test_submit(want, &clip, frame));
        assert_ok(vmaf_read_pictures(want, NULL, NULL, 0));
        assert_ok(vmaf_use_cuda(got, 0));
        feed_from_surface(got, &clip, cases[i / 2].layout);
        test_same_scores(got, want, 0, FRAMES);
        vmaf_close(got);
        vmaf_close(want);
    }
    assert_cuda(cuCtxPopCurrent(&context));
    assert_cuda(cuDevicePrimaryCtxRelease(0));
    assert_int_equal(cuda_sim_live_objects(), 0);
}

static void a_frame_that_cannot_be_read_is_refused(void **state)
{
    (void)state;
    static const uint16_t somewhere[1];
    VmafContext *vmaf = open_context(0);
    VmafPicture pic;
    VmafCudaFrame frame = {
        {VMAF_PIX_FMT_YUV420P, 10, 64, 64}, VMAF_CUDA_LAYOUT_NV12, {somewhere}, {128, 126}};
    assert_fails(vmaf_cuda_import_picture(vmaf, &frame, &pic), -EINVAL, "no GPU");
    assert_ok(vmaf_use_cuda(vmaf, 0));
    assert_fails(vmaf_cuda_import_picture(vmaf, &frame, &pic), -EINVAL, "10-bit");
    frame.layout = VMAF_CUDA_LAYOUT_P010;
    assert_fails(vmaf_cuda_import_picture(vmaf, &frame, &pic), -EINVAL, "plane 1");
    frame.data[1] = somewhere;
    assert_fails(vmaf_cuda_import_picture(vmaf, &frame, &pic), -EINVAL, "126");
    vmaf_close(vmaf);
}

static void a_device_picture_outlives_its_context_and_is_refused_by_the_cpu(void **state)
{
    (void)state;
    VmafContext *owner = open_context(0), *cpu = open_context(0);
    VmafPicture pic, same;
    assert_ok(vmaf_use_cuda(owner, 0));
    assert_fails(vmaf_use_cuda(owner, 0), -EINVAL, "already has a GPU");
    assert_fails(vmaf_cuda_fetch_preallocated_picture(owner, &pic), -EINVAL, "preallocate");
    assert_ok(vmaf_cuda_preallocate_pictures(
        owner, (VmafCudaPictureConfiguration){{64, 64, 8, VMAF_PIX_FMT_YUV420P},
                                              VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE}));
    assert_ok(vmaf_cuda_fetch_preallocated_picture(owner, &pic));
    vmaf_close(owner);
    assert_ok(vmaf_picture_ref(&same, &pic));
    assert_fails(vmaf_read_pictures(cpu, &pic, &same, 0), -EINVAL, "on a GPU");
    VmafDamageMap *map;
    assert_fails(vmaf_damage_map(&map, &pic, &same, NULL, NULL, 0), -EINVAL, "host memory");
    vmaf_close(cpu);
    assert_ok(vmaf_picture_unref(&same));
    assert_ok(vmaf_picture_unref(&pic));
    assert_int_equal(cuda_sim_live_objects(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decoder_layouts_score_as_host_pictures_do),
        cmocka_unit_test(a_frame_that_cannot_be_read_is_refused),
        cmocka_unit_test(a_device_picture_outlives_its_context_and_is_refused_by_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
