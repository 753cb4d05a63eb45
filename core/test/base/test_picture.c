#include "base/log.h"
#include "picture/picture_pool.h"
#include "support.h"

static void layout_is_that_of_libvmaf(void **state)
{
    (void)state;
    VmafPicture pic;
    assert_ok(vmaf_picture_alloc(&pic, VMAF_PIX_FMT_YUV420P, 10, 65, 49));
    assert_memory_equal(pic.w, ((unsigned[]){65, 32, 32}), sizeof(pic.w));
    assert_memory_equal(pic.h, ((unsigned[]){49, 24, 24}), sizeof(pic.h));
    assert_memory_equal(pic.stride, ((ptrdiff_t[]){192, 64, 64}), sizeof(pic.stride));
    const uint8_t *start = pic.data[0];
    assert_int_equal((uintptr_t)start % 32, 0);
    assert_ptr_equal(pic.data[1], start + 9408);
    assert_ptr_equal(pic.data[2], start + 10944);
    static const uint8_t zeros[10944 + 24 * 64];
    assert_memory_equal(start, zeros, sizeof(zeros));

    assert_ok(vmaf_picture_unref(&pic));
    assert_memory_equal(&pic, zeros, sizeof(pic));
    assert_int_equal(vmaf_picture_unref(&pic), -EINVAL);
}

static void grey_pictures_have_no_chroma(void **state)
{
    (void)state;
    VmafPicture pic;
    assert_ok(vmaf_picture_alloc(&pic, VMAF_PIX_FMT_YUV400P, 8, 9, 9));
    assert_true(!pic.data[1] && !pic.data[2] && !pic.w[1] && !pic.h[2] && !pic.stride[1]);
    vmaf_picture_unref(&pic);
}

static void impossible_formats_are_refused(void **state)
{
    (void)state;
    VmafPicture pic;
    vmaf_log_set_thread_level(VMAF_LOG_LEVEL_NONE);
    assert_fails(vmaf_picture_alloc(&pic, VMAF_PIX_FMT_UNKNOWN, 8, 9, 9), -EINVAL, "pixel format");
    assert_fails(vmaf_picture_alloc(&pic, VMAF_PIX_FMT_YUV420P, 17, 9, 9), -EINVAL, "8 to 16");
    assert_fails(vmaf_picture_alloc(&pic, VMAF_PIX_FMT_YUV420P, 8, 0, 9), -EINVAL, "0x9");
    assert_fails(vmaf_picture_alloc(&pic, VMAF_PIX_FMT_YUV420P, 8, 9, 16385), -EINVAL, "16384");
    assert_fails(vmaf_picture_alloc(NULL, VMAF_PIX_FMT_YUV420P, 8, 9, 9), -EINVAL, "NULL");
}

static void count_release(void *user)
{
    ++*(unsigned *)user;
}

static void wrapped_memory_is_released_with_the_last_reference(void **state)
{
    (void)state;
    uint16_t samples[12];
    unsigned releases = 0;
    const VmafPictureFormat format = {VMAF_PIX_FMT_YUV400P, 10, 4, 3};
    VmafPicture first, second;
    vmaf_log_set_thread_level(VMAF_LOG_LEVEL_NONE);
    assert_fails(vmaf_picture_wrap(&first, &format, (void *[3]){samples}, (ptrdiff_t[3]){6},
                                   count_release, &releases),
                 -EINVAL, "stride");
    assert_ok(vmaf_picture_wrap(&first, &format, (void *[3]){samples}, (ptrdiff_t[3]){8},
                                count_release, &releases));
    assert_ok(vmaf_picture_ref(&second, &first));
    vmaf_picture_unref(&first);
    assert_int_equal(releases, 0);
    assert_ptr_equal(second.data[0], samples);
    vmaf_picture_unref(&second);
    assert_int_equal(releases, 1);
}

static void a_pool_reuses_pictures_which_may_outlive_it(void **state)
{
    (void)state;
    VmafPicturePool *pool;
    VmafPicture pic;
    assert_ok(
        vmaf_picture_pool_create(&pool, &(VmafPictureFormat){VMAF_PIX_FMT_YUV444P, 8, 8, 8}, 4));
    assert_ok(vmaf_picture_pool_fetch(pool, &pic));
    *(uint8_t *)pic.data[2] = 42;
    vmaf_picture_unref(&pic);
    assert_ok(vmaf_picture_pool_fetch(pool, &pic));
    vmaf_picture_pool_close(pool);
    assert_int_equal(*(uint8_t *)pic.data[2], 42);
    vmaf_picture_unref(&pic);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_is_that_of_libvmaf),
        cmocka_unit_test(grey_pictures_have_no_chroma),
        cmocka_unit_test(impossible_formats_are_refused),
        cmocka_unit_test(wrapped_memory_is_released_with_the_last_reference),
        cmocka_unit_test(a_pool_reuses_pictures_which_may_outlive_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
