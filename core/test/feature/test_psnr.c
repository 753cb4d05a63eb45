#include "engine/context.h"
#include "support.h"

#define CTC "reduced_hbd_peak=true:enable_apsnr=true:min_sse=0.5"

static unsigned ref(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)frame;
    return 32 + (3 * y + 5 * x + x * y / 16 + 40 * plane) % 192;
}

static unsigned dist(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return ref(x, y, plane, frame) + (7 * y + 11 * x + x * y + plane) % 13 - 6;
}

static unsigned ref10(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 4 * ref(x, y, plane, frame);
}

static unsigned dist10(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 4 * dist(x, y, plane, frame);
}

static const VmafPictureFormat FORMAT = {VMAF_PIX_FMT_YUV420P, 8, 192, 176};
static const VmafPictureFormat FORMAT10 = {VMAF_PIX_FMT_YUV420P, 10, 192, 176};

static void worked_example_gives_psnr_mse_and_apsnr(void **state)
{
    (void)state;
    static const struct {
        const char *psnr, *mse, *apsnr;
        double db, error;
    } planes[] = {
        {"psnr_y", "mse_y", "apsnr_y", 36.402166333, 14.888938210},
        {"psnr_cb", "mse_cb", "apsnr_cb", 36.623355470, 14.149621212},
        {"psnr_cr", "mse_cr", "apsnr_cr", 36.788381867, 13.622040720},
    };
    VmafContext *vmaf =
        test_run(&(TestClip){FORMAT, ref, dist, 2}, "psnr", "enable_mse=true:enable_apsnr=true");
    assert_string_equal(test_columns(vmaf), "psnr_y mse_y psnr_cb mse_cb psnr_cr mse_cr");
    assert_int_equal(vmaf->table.n_aggregates, 3);
    for (unsigned p = 0; p < 3; p++) {
        assert_near(test_score(vmaf, planes[p].psnr, 1), planes[p].db, 5e-10);
        assert_near(test_score(vmaf, planes[p].mse, 1), planes[p].error, 5e-10);
        assert_string_equal(vmaf->table.aggregates[p].name, planes[p].apsnr);
        assert_near(vmaf->table.aggregates[p].value, planes[p].db, 5e-10);
    }
    vmaf_close(vmaf);
}

static void identical_pictures_give_the_caps(void **state)
{
    (void)state;
    VmafContext *vmaf = test_run(&(TestClip){FORMAT, ref, ref}, "psnr", "enable_apsnr=true");
    assert_near(test_score(vmaf, "psnr_y", 0), 60, 0);
    assert_near(vmaf->table.aggregates[0].value, 97, 0);
    assert_near(vmaf->table.aggregates[1].value, 91, 0);
    vmaf_close(vmaf);

    vmaf = test_run(&(TestClip){FORMAT10, ref10, ref10}, "psnr", CTC);
    assert_near(test_score(vmaf, "psnr_y", 0), 109, 0);
    assert_near(test_score(vmaf, "psnr_cb", 0), 103, 0);
    vmaf_close(vmaf);
}

static void reduced_peak_makes_ten_bits_score_as_eight(void **state)
{
    (void)state;
    const TestClip clip = {FORMAT10, ref10, dist10};
    VmafContext *full = test_run(&clip, "psnr", NULL), *reduced = test_run(&clip, "psnr", CTC);
    assert_near(test_score(full, "psnr_y", 0), 36.427675572, 5e-10);
    assert_near(test_score(reduced, "psnr_y", 0), 36.402166333, 5e-10);
    vmaf_close(full);
    vmaf_close(reduced);
}

static void without_chroma_only_luma_is_logged(void **state)
{
    (void)state;
    const VmafPictureFormat grey = {VMAF_PIX_FMT_YUV400P, 8, 192, 176};
    VmafContext *runs[] = {
        test_run(&(TestClip){grey, ref, dist}, "psnr", "enable_apsnr=true"),
        test_run(&(TestClip){FORMAT, ref, dist}, "psnr", "enable_apsnr=true:enable_chroma=false"),
    };
    for (unsigned i = 0; i < VMAF_COUNT(runs); i++) {
        assert_string_equal(test_columns(runs[i]), "psnr_y");
        assert_int_equal(runs[i]->table.n_aggregates, 1);
        vmaf_close(runs[i]);
    }
}

static void an_empty_chroma_plane_is_refused(void **state)
{
    (void)state;
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV420P, 8, 8, 1}, "psnr", NULL, "2x2");
    test_refusal(&(VmafPictureFormat){VMAF_PIX_FMT_YUV422P, 8, 1, 8}, "psnr", NULL, "2x1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_example_gives_psnr_mse_and_apsnr),
        cmocka_unit_test(identical_pictures_give_the_caps),
        cmocka_unit_test(reduced_peak_makes_ten_bits_score_as_eight),
        cmocka_unit_test(without_chroma_only_luma_is_logged),
        cmocka_unit_test(an_empty_chroma_plane_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
