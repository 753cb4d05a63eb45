#include <math.h>

#include "support.h"

static unsigned scene(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 60 + (x * x + 7 * y + plane + 3 * frame) % 40 + x / 2;
}

/* The box covers four whole blocks, of which those on the right hide the brighter part. */
static unsigned boxed(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    const bool inside = frame == 2 && !plane && x - 101 < 48 && y - 37 < 48;
    return inside ? 16 : scene(x, y, plane, frame);
}

static void a_black_box_is_found_at_its_frame_and_place(void **state)
{
    (void)state;
    const TestClip clip = {{VMAF_PIX_FMT_YUV420P, 8, 200, 120}, scene, boxed, 4};
    VmafContext *vmaf = test_run(&clip, "worst_block", NULL);
    assert_string_equal(test_columns(vmaf), "worst_block worst_block_x worst_block_y");
    for (unsigned frame = 0; frame < 4; frame++) {
        const double x = test_score(vmaf, "worst_block_x", frame);
        const double y = test_score(vmaf, "worst_block_y", frame);
        const double error = test_score(vmaf, "worst_block", frame);
        if (frame == 2)
            assert_true(x == 128 && (y == 48 || y == 64) && error > 120 && error < 140);
        else
            assert_true(x == 0 && y == 0 && error == 0);
    }
    vmaf_close(vmaf);
}

static unsigned black(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)x, (void)y, (void)plane, (void)frame;
    return 0;
}

/* In frame 0 everything after the first block is white; in frame 1 only a corner of 4x8. */
static unsigned white16(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)plane;
    return (frame ? x >= 48 && y >= 32 : x >= 16 || y >= 16) ? 65535 : 0;
}

static void errors_are_in_8_bit_steps_and_the_first_of_equals_wins(void **state)
{
    (void)state;
    const TestClip clip = {{VMAF_PIX_FMT_YUV400P, 16, 52, 40}, black, white16, 2};
    VmafContext *vmaf = test_run(&clip, "worst_block", NULL);
    assert_near(test_score(vmaf, "worst_block", 0), 65535.0 / 256, 0);
    assert_near(test_score(vmaf, "worst_block_x", 0), 16, 0);
    assert_near(test_score(vmaf, "worst_block_y", 0), 0, 0);
    assert_near(test_score(vmaf, "worst_block", 1), 65535.0 / 256 * sqrt(32.0 / 256), 1e-12);
    assert_near(test_score(vmaf, "worst_block_x", 1), 48, 0);
    assert_near(test_score(vmaf, "worst_block_y", 1), 32, 0);
    vmaf_close(vmaf);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_black_box_is_found_at_its_frame_and_place),
        cmocka_unit_test(errors_are_in_8_bit_steps_and_the_first_of_equals_wins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
