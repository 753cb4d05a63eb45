#include <math.h>

#include "feature/ciede/ciede_math.h"
#include "support.h"

static unsigned pattern(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)frame;
    return 32 + (3 * y + 5 * x + x * y / 16 + 40 * plane) % 192;
}

static unsigned noisy(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return pattern(x, y, plane, frame) + (7 * y + 11 * x + x * y + plane) % 13 - 6;
}

#define VARIANTS(suffix, scale, column, row)                                                 \
    static unsigned pattern_##suffix(unsigned x, unsigned y, unsigned plane, unsigned frame) \
    {                                                                                        \
        return (scale)*pattern(plane ? (column) : x, plane ? (row) : y, plane, frame);       \
    }                                                                                        \
    static unsigned noisy_##suffix(unsigned x, unsigned y, unsigned plane, unsigned frame)   \
    {                                                                                        \
        return (scale)*noisy(plane ? (column) : x, plane ? (row) : y, plane, frame);         \
    }

VARIANTS(10, 4, x, y)
VARIANTS(16, 256, x, y)
/* The chroma of a 4:2:0 picture of 67x35, repeated. */
VARIANTS(422, 1, x, VMAF_MIN(y / 2, 16))
VARIANTS(444, 1, VMAF_MIN(x / 2, 32), VMAF_MIN(y / 2, 16))

static double score_of(enum VmafPixelFormat layout, unsigned bpc, unsigned w, unsigned h,
                       TestFormula ref, TestFormula dist)
{
    VmafContext *vmaf = test_run(&(TestClip){{layout, bpc, w, h}, ref, dist}, "ciede", NULL);
    const double score = test_score(vmaf, "ciede2000", 0);
    vmaf_close(vmaf);
    return score;
}

static void scores_match_libvmaf_at_every_depth(void **state)
{
    (void)state;
    const double score = score_of(VMAF_PIX_FMT_YUV420P, 8, 192, 176, pattern, noisy);
    assert_near(score, 38.231099, 1e-5);
    assert_near(score_of(VMAF_PIX_FMT_YUV420P, 10, 192, 176, pattern_10, noisy_10), score, 0);
    assert_near(score_of(VMAF_PIX_FMT_YUV420P, 16, 192, 176, pattern_16, noisy_16), score, 0);
}

static void one_pixel_follows_the_formula(void **state)
{
    (void)state;
    const CiedeLab lab = ciede_lab(ciede_rgb(32, 72, 112, 8));
    assert_near(lab.l, 10.418180, 2e-5);
    assert_near(lab.a, -43.501452, 1e-4);
    assert_near(lab.b, 62.785415, 1e-4);
    assert_near(score_of(VMAF_PIX_FMT_YUV444P, 8, 1, 1, pattern, noisy), 45 - 20 * log10(3.132928),
                1e-4);
}

static void chroma_is_repeated_up_to_odd_edges(void **state)
{
    (void)state;
    const double score = score_of(VMAF_PIX_FMT_YUV420P, 8, 67, 35, pattern, noisy);
    assert_near(score_of(VMAF_PIX_FMT_YUV422P, 8, 67, 35, pattern_422, noisy_422), score, 0);
    assert_near(score_of(VMAF_PIX_FMT_YUV444P, 8, 67, 35, pattern_444, noisy_444), score, 0);
    assert_near(score_of(VMAF_PIX_FMT_YUV422P, 8, 192, 176, pattern, noisy), 38.192149, 1e-5);
}

static void identical_pictures_score_infinity(void **state)
{
    (void)state;
    assert_true(score_of(VMAF_PIX_FMT_YUV420P, 8, 193, 177, noisy, noisy) == INFINITY);
}

static void pictures_without_chroma_are_refused(void **state)
{
    (void)state;
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV400P, 8, 64, 64}, "ciede", NULL, "4:0:0");
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV420P, 8, 2, 1}, "ciede", NULL, "is 2x2");
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV422P, 8, 1, 1}, "ciede", NULL, "is 2x1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_match_libvmaf_at_every_depth),
        cmocka_unit_test(one_pixel_follows_the_formula),
        cmocka_unit_test(chroma_is_repeated_up_to_odd_edges),
        cmocka_unit_test(identical_pictures_score_infinity),
        cmocka_unit_test(pictures_without_chroma_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
