#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "feature/cambi/cambi.h"
#include "feature/request.h"
#include "libvmaf/ladder.h"
#include "support.h"

extern const VmafExtractor vmaf_cambi_extractor;

#define V1_OPTIONS "cambi_high_res_speedup=1080:cambi_vis_lum_threshold=0.06:cambi_max_val=17"
#define V1_NAME "cambi_hrs_1080_cmxv_17_vlt_0.06"
#define PLAIN_NAME "Cambi_feature_cambi_score"
#define RAMP_SCORE 21.79915455477693

/* Dark diagonal bands with sparse dither. */
static unsigned ramp(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)plane, (void)frame;
    return 17 + (x + 2 * y) / 24 % 60 + ((x * x + 3 * y * y + x * y) % 29 == 0);
}

static unsigned ramp_10(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 4 * ramp(x, y, plane, frame);
}

/* Within rounding of ramp_10. */
static unsigned ramp_16(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 256 * ramp(x, y, plane, frame) - 32 + (x + y) % 64;
}

static unsigned grey(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)x, (void)y, (void)plane, (void)frame;
    return 40;
}

static unsigned grey_then_ramp(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return (frame ? ramp : grey)(x, y, plane, frame);
}

static TestClip clip_of(unsigned w, unsigned h)
{
    return (TestClip){{VMAF_PIX_FMT_YUV400P, 8, w, h}, grey, ramp};
}

static double score_of(TestClip clip, const char *options, const char *name)
{
    VmafContext *vmaf = test_run(&clip, "cambi", options);
    const double score = test_score(vmaf, name, 0);
    vmaf_close(vmaf);
    return score;
}

static void scores_match_libvmaf(void **state)
{
    (void)state;
    static const struct {
        unsigned w, h;
        const char *options, *name;
        double score;
    } cases[] = {
        {321, 241, NULL, PLAIN_NAME, RAMP_SCORE},
        {321, 241, "cambi_vis_lum_threshold=0.06", "cambi_vlt_0.06", 21.78469844726608},
        {321, 241, V1_OPTIONS, V1_NAME, 17},
        {321, 241, "enc_width=250:enc_height=180", "cambi_ench_180_encw_250", 21.864961951116303},
        {1920, 1080, V1_OPTIONS, V1_NAME, 14.381028478770132},
        {3840, 2160, "cambi_high_res_speedup=2160", "cambi_hrs_2160", 7.671952310516666},
    };
    for (size_t i = 0; i < VMAF_COUNT(cases); i++)
        assert_near(score_of(clip_of(cases[i].w, cases[i].h), cases[i].options, cases[i].name),
                    cases[i].score, 1e-14);
}

/* These come from libvmaf's logs, which have six decimals. */
static void options_match_libvmaf(void **state)
{
    (void)state;
    static const struct {
        unsigned w, h;
        const char *options, *name;
        double score;
    } cases[] = {
        {321, 241, "eotf=pq:tvi_threshold=0.1", "cambi_eotf_pq_tvit_0.1", 21.474788},
        {321, 241, "cambi_eotf=pq:tvi_threshold=0.1", "cambi_ceot_pq_tvit_0.1", 21.474788},
        {321, 241, "topk=0.2:cambi_topk=0.9", "cambi_ctpk_0.9_topk_0.2", 27.207368},
        {321, 241, "cambi_topk=0.9", "cambi_ctpk_0.9", 17.477917},
        {321, 241, "topk=0.0001", "cambi_topk_0.0001", 28.322923},
        {321, 241, "max_log_contrast=0", "cambi_mlc_0", 0.093136},
        {321, 241, "max_log_contrast=5", "cambi_mlc_5", 22.617246},
        {321, 241, "window_size=127", "cambi_ws_127", 23.115252},
        {321, 241, "window_size=15", "cambi_ws_15", 0.0},
        {321, 241, "enc_bitdepth=10", "cambi_encbd_10", 21.927597},
        {321, 241, "enc_width=250", "cambi_encw_250", 21.799155},
        {321, 241, "enc_width=400:enc_height=200", "cambi_ench_200_encw_400", 21.799155},
        {321, 241, "tvi_threshold=0.06", "cambi_tvit_0.06", 21.798789},
        {216, 40, "window_size=127", "cambi_ws_127", 18.144155},
    };
    for (size_t i = 0; i < VMAF_COUNT(cases); i++)
        assert_near(score_of(clip_of(cases[i].w, cases[i].h), cases[i].options, cases[i].name),
                    cases[i].score, 5e-7);
}

static void each_scale_pools_its_worst_pixels(void **state)
{
    (void)state;
    static const double pooled[] = {46416, 11688, 2964, 762, 201};
    static const double means[] = {32.6105402749, 43.7947095751, 38.0497851211, 20.4512998726,
                                   2.22216268796};
    const TestClip clip = clip_of(321, 241);
    CambiSums *sums = test_sums(&clip, "cambi", "cambi_vis_lum_threshold=0.06");
    for (int k = 0; k < CAMBI_SCALES; k++) {
        const double fraction = ldexp((double)sums->dist[k].fraction, -CAMBI_FRACTION_BITS);
        assert_near(((double)sums->dist[k].whole + fraction) / pooled[k], means[k], 1e-10);
    }
    free(sums);
}

static void depth_matters_only_through_dither(void **state)
{
    (void)state;
    const TestClip ten = {{VMAF_PIX_FMT_YUV420P, 10, 321, 241}, grey, ramp_10};
    const TestClip sixteen = {{VMAF_PIX_FMT_YUV444P, 16, 321, 241}, grey, ramp_16};
    assert_near(score_of(ten, "enc_bitdepth=8", "cambi_encbd_8"), RAMP_SCORE, 1e-14);
    assert_near(score_of(sixteen, "enc_bitdepth=9", "cambi_encbd_9"), RAMP_SCORE, 1e-14);
    assert_near(score_of(sixteen, NULL, PLAIN_NAME),
                score_of(clip_of(321, 241), "enc_bitdepth=10", "cambi_encbd_10"), 0);
}

static void full_reference_subtracts_the_source(void **state)
{
    (void)state;
    TestClip clip = clip_of(321, 241);
    VmafContext *vmaf = test_run(&clip, "cambi", "full_ref=true:cambi_max_val=20");
    assert_string_equal(test_columns(vmaf), "cambi_cmxv_20 cambi_source cambi_full_reference");
    assert_near(test_score(vmaf, "cambi_source", 0), 0, 0);
    assert_near(test_score(vmaf, "cambi_full_reference", 0), 20, 0);
    vmaf_close(vmaf);

    clip.ref = ramp;
    assert_near(
        score_of(clip, "full_ref=true:enc_width=250:enc_height=180", "cambi_full_reference"),
        21.864961951116303 - RAMP_SCORE, 1e-14);
    clip.dist = grey;
    assert_near(score_of(clip, "full_ref=true", "cambi_full_reference"), 0, 0);
}

static void a_larger_source_leaves_the_distorted_score_alone(void **state)
{
    (void)state;
    const TestClip clip = {{VMAF_PIX_FMT_YUV420P, 10, 321, 241}, ramp_10, ramp_10};
    assert_near(
        score_of(clip, "full_ref=true:src_width=640:src_height=480", "cambi_srch_480_srcw_640"),
        score_of(clip, NULL, PLAIN_NAME), 0);
}

static void nothing_visible_scores_zero(void **state)
{
    (void)state;
    assert_near(score_of(clip_of(321, 241), "cambi_vis_lum_threshold=100", "cambi_vlt_100"), 0, 0);
    assert_near(score_of(clip_of(321, 241), "tvi_threshold=1", "cambi_tvit_1"), 0, 0);
}

/* Two halves one step apart, in a window that is taller than the picture. */
static unsigned halves(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)y, (void)plane, (void)frame;
    return 100 + (x >= 4096);
}

static void wide_windows_count_only_what_is_inside(void **state)
{
    (void)state;
    const TestClip clip = {{VMAF_PIX_FMT_YUV400P, 10, 8192, 64}, grey, halves};
    CambiSums *sums = test_sums(&clip, "cambi", NULL);
    /* The window is 89 wide, and scale 4 has 4 rows. */
    double want = 0;
    for (int other = 1; other <= 44; other++)
        want += 2 * 4 * (4.0 * other * (89 - other) / 89);
    const double got = (double)sums->dist[4].whole + ldexp((double)sums->dist[4].fraction, -24);
    assert_near(got, want, 1e-3);
    free(sums);
}

static void reciprocals_round_as_in_libvmaf(void **state)
{
    (void)state;
    VmafRequest request;
    assert_ok(vmaf_request_init(&request, &vmaf_cambi_extractor, NULL));
    VmafPass pass = {&vmaf_cambi_extractor,
                     {{VMAF_PIX_FMT_YUV420P, 8, 7680, 4320}, VMAF_ISA_C, 1, 1, {request.options}}};
    assert_ok(vmaf_pass_open(&pass));
    const float *table = ((const CambiState *)pass.state)->reciprocals;
    int n_higher = 0, n_lower = 0;
    for (int i = 1; i <= 131 * 131; i++) {
        n_higher += table[i] > 1 / (float)i;
        n_lower += table[i] < 1 / (float)i;
    }
    assert_int_equal(n_higher, 14);
    assert_int_equal(n_lower, 28);
    assert_near(table[82], nextafterf(1 / 82.0F, 1), 0);
    assert_near(table[4224], nextafterf(1 / 4224.0F, 0), 0);
    vmaf_pass_close(&pass);
    vmaf_request_clear(&request);
}

static void visible_steps_follow_the_display(void **state)
{
    (void)state;
    static const int brightest[2][4] = {{178, 305, 432, 559}, {233, 1023, 1023, 1023}};
    static const int dark[2] = {78, 108};
    for (int eotf = CAMBI_BT1886; eotf <= CAMBI_PQ; eotf++) {
        const CambiOptions options = {
            .eotf = eotf, .tvi_threshold = 0.019, .vis_lum_threshold = 0.06, .max_log_contrast = 2};
        CambiVisibility visibility;
        vmaf_cambi_visibility(&options, &visibility);
        assert_memory_equal(visibility.brightest, brightest[eotf], sizeof(brightest[eotf]));
        assert_int_equal(visibility.darkest[0], dark[eotf] - 4);
    }
}

/* Reads and removes the two-frame heat map of one scale; the caller frees it. */
static uint16_t *take_heatmap(const char *folder, int k, size_t w, size_t h)
{
    char path[256];
    (void)snprintf(path, sizeof(path), "%s/cambi_heatmap_scale_%d_%zux%zu_16b.gray", folder, k, w,
                   h);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    uint16_t *samples = calloc(2 * w * h + 1, sizeof(*samples));
    assert_int_equal(fread(samples, sizeof(*samples), 2 * w * h + 1, file), 2 * w * h);
    (void)fclose(file);
    assert_int_equal(unlink(path), 0);
    return samples;
}

static void heat_maps_hold_each_frame_at_its_place(void **state)
{
    (void)state;
    static const int n_banded[] = {58863, 19416, 4924, 1260, 120};
    char parent[] = "/tmp/vmaf-cambi-XXXXXX", folder[64], options[128];
    assert_non_null(mkdtemp(parent));
    (void)snprintf(folder, sizeof(folder), "%s/maps", parent);
    (void)snprintf(options, sizeof(options), "cambi_vis_lum_threshold=0.06:heatmaps_path=%s",
                   folder);
    const TestClip clip = {{VMAF_PIX_FMT_YUV400P, 8, 321, 241}, grey, grey_then_ramp, 2};
    vmaf_close(test_run(&clip, "cambi", options));

    for (int k = 0; k < CAMBI_SCALES; k++) {
        const size_t w = (320 >> k) + 1, h = (240 >> k) + 1;
        uint16_t *samples = take_heatmap(folder, k, w, h);
        int n_set[2] = {0};
        for (size_t i = 0; i < 2 * w * h; i++)
            n_set[i >= w * h] += samples[i] > 0;
        assert_int_equal(n_set[0], 0);
        assert_int_equal(n_set[1], n_banded[k]);
        if (k == 1)
            assert_int_equal(samples[(h + 50) * w + 50], (int)(65535 * 20.8 / 49));
        free(samples);
    }
    assert_int_equal(rmdir(folder), 0);
    assert_int_equal(rmdir(parent), 0);
}

static VmafContext *open_with_heat_maps(const char *parent, const char *rest)
{
    char options[128];
    (void)snprintf(options, sizeof(options), "heatmaps_path=%s/%s", parent, rest);
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){0}));
    assert_ok(vmaf_use_feature(vmaf, "cambi", test_options(options)));
    return vmaf;
}

static void each_context_of_a_ladder_needs_its_own_folder(void **state)
{
    (void)state;
    char parent[] = "/tmp/vmaf-cambi-XXXXXX", folder[64];
    assert_non_null(mkdtemp(parent));
    const VmafPictureFormat format = {VMAF_PIX_FMT_YUV400P, 8, 321, 241};
    static const char *const clashes[] = {"0", "0:window_size=31", "./0/"};
    for (size_t i = 0; i < VMAF_COUNT(clashes); i++) {
        VmafContext *pair[] = {open_with_heat_maps(parent, "0"),
                               open_with_heat_maps(parent, clashes[i])};
        assert_fails(vmaf_ladder_join(pair, 2, &format), -EEXIST,
                     "heatmaps_path takes one encode at a time");
        assert_ok(vmaf_close(pair[0]));
        assert_ok(vmaf_close(pair[1]));
    }

    VmafContext *pair[] = {open_with_heat_maps(parent, "0"), open_with_heat_maps(parent, "1")};
    assert_ok(vmaf_ladder_join(pair, 2, &format));
    for (unsigned frame = 0; frame < 2; frame++) {
        VmafPicture ref = test_picture(&format, grey, frame);
        VmafPicture dist[] = {test_picture(&format, grey, frame),
                              test_picture(&format, grey_then_ramp, frame)};
        assert_ok(vmaf_ladder_read_pictures(pair, 2, &ref, dist, frame));
    }
    for (int i = 0; i < 2; i++) {
        assert_ok(vmaf_read_pictures(pair[i], NULL, NULL, 0));
        assert_ok(vmaf_close(pair[i]));
        (void)snprintf(folder, sizeof(folder), "%s/%d", parent, i);
        for (int k = 0; k < CAMBI_SCALES; k++) {
            const size_t w = (320 >> k) + 1, h = (240 >> k) + 1;
            uint16_t *samples = take_heatmap(folder, k, w, h);
            bool banded = false;
            for (size_t s = 0; s < 2 * w * h; s++)
                banded |= samples[s] > 0;
            assert_int_equal(banded, i);
            free(samples);
        }
        assert_int_equal(rmdir(folder), 0);
    }
    assert_int_equal(rmdir(parent), 0);
}

static void one_long_side_is_enough(void **state)
{
    (void)state;
    assert_near(score_of(clip_of(216, 1), NULL, PLAIN_NAME), 0, 0);
    assert_near(score_of(clip_of(1, 216), NULL, PLAIN_NAME), 0, 0);
}

static void what_cannot_work_is_refused(void **state)
{
    (void)state;
    const VmafPictureFormat small = clip_of(215, 215).format, usual = clip_of(640, 360).format;
    const VmafPictureFormat wide = clip_of(16000, 2).format;
    test_refusal(&small, "cambi", NULL, "minimum is 216");
    test_refusal(&usual, "cambi", "enc_width=200:enc_height=150", "encode of 200x150");
    test_refusal(&usual, "cambi", "full_ref=true:src_width=800:src_height=300", "src_width");
    test_refusal(&usual, "cambi", "eotf=hlg", "bt1886 or pq");
    test_refusal(&usual, "cambi", "enc_width=0", "from 180 to 7680");
    test_refusal(&usual, "cambi", "heatmaps_path=", "must name a folder");
    test_refusal(&wide, "cambi", "window_size=96", "at most 95");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_match_libvmaf),
        cmocka_unit_test(options_match_libvmaf),
        cmocka_unit_test(each_scale_pools_its_worst_pixels),
        cmocka_unit_test(depth_matters_only_through_dither),
        cmocka_unit_test(full_reference_subtracts_the_source),
        cmocka_unit_test(a_larger_source_leaves_the_distorted_score_alone),
        cmocka_unit_test(nothing_visible_scores_zero),
        cmocka_unit_test(wide_windows_count_only_what_is_inside),
        cmocka_unit_test(reciprocals_round_as_in_libvmaf),
        cmocka_unit_test(visible_steps_follow_the_display),
        cmocka_unit_test(heat_maps_hold_each_frame_at_its_place),
        cmocka_unit_test(each_context_of_a_ladder_needs_its_own_folder),
        cmocka_unit_test(one_long_side_is_enough),
        cmocka_unit_test(what_cannot_work_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
