#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "feature/adm/adm.h"
#include "support.h"

extern const VmafExtractor vmaf_adm_extractor;

#define ADM2 "VMAF_integer_feature_adm2_score"
#define AIM "VMAF_integer_feature_aim_score"
#define ADM3 "VMAF_integer_feature_adm3_score"
#define V1_OPTIONS                                                             \
    "adm_csf_mode=2:adm_dlm_weight=0.7:adm_enhn_gain_limit=1:adm_min_val=0.5:" \
    "adm_noise_weight=0.02"

/* Scores pass through powf(), whose last bit depends on the maths library. */
#define TOLERANCE 3e-7

#define FORMULA(name, value)                                                     \
    static unsigned name(unsigned x, unsigned y, unsigned plane, unsigned frame) \
    {                                                                            \
        (void)x, (void)y, (void)plane, (void)frame;                              \
        return value;                                                            \
    }

FORMULA(rings, 28 + (x * x + 2 * y * y + 3 * x * y) / 8 % 200)
FORMULA(damaged,
        x < 40 ? 9 * rings(x, y, 0, 0) / 8 - 10
               : 3 * rings(x, y, 0, 0) / 4 + (7 * x + 13 * y) % 32 + 40 * ((x / 5 + y / 7) % 2))
FORMULA(rings_10, 4 * rings(x, y, 0, 0) + x % 4)
FORMULA(damaged_10, 4 * damaged(x, y, 0, 0) + y % 4)
FORMULA(rings_16, 256 * rings(x, y, 0, 0))
FORMULA(damaged_16, 256 * damaged(x, y, 0, 0))
FORMULA(speckles, 255 * ((x * x + 2 * y * y + 3 * x * y) / 8 % 2))
FORMULA(other_speckles, 255 * ((3 * x * x + y * y + x * y) / 4 % 2))
FORMULA(grey, 128)

static TestClip clip_of(unsigned w, unsigned h, unsigned bpc, TestFormula ref, TestFormula dist)
{
    return (TestClip){{.pix_fmt = VMAF_PIX_FMT_YUV400P, .bpc = bpc, .w = w, .h = h}, ref, dist};
}

static TestClip example(void)
{
    return clip_of(75, 45, 8, rings, damaged);
}

/* Checks adm2, aim and adm3, whose names end in `suffix`. */
static void expect_scores(TestClip clip, const char *options, const char *suffix, double adm2,
                          double aim, double adm3)
{
    const char *const plain[] = {ADM2, AIM, ADM3};
    const char *const stems[] = {"integer_adm2", "integer_aim", "integer_adm3"};
    const double want[] = {adm2, aim, adm3};
    VmafContext *vmaf = test_run(&clip, "adm", options);
    for (size_t i = 0; i < VMAF_COUNT(want); i++) {
        char name[128];
        (void)snprintf(name, sizeof(name), "%s%s", *suffix ? stems[i] : plain[i], suffix);
        assert_near(test_score(vmaf, name, 0), want[i], TOLERANCE);
    }
    vmaf_close(vmaf);
}

static void sums_match_libvmaf(void **state)
{
    (void)state;
    static const uint64_t masked[ADM_SCALES][ADM_PARTS][ADM_BANDS] = {
        {{17348289962497956, 5463411101059324, 8467771626452963},
         {46081567583999, 20821680332908, 44467787354}},
        {{548704099756816, 131187368176268, 21081833596665}, {13585254506, 104933785889, 0}},
        {{75057574938170, 23311518686393, 15341505410420},
         {10749710432, 2367072918081, 139424225054}},
        {{75761531515633, 4002376485181, 3832658383630}, {846219804, 0, 61792142}},
    };
    static const uint64_t reference[ADM_SCALES][ADM_BANDS] = {
        {32713717823823, 9354671017939, 27789220622856},
        {2237368058250789, 554588695594017, 1514499278740716},
        {179869977850808, 97966515099522, 275966632818522},
        {68767724179060, 3849856892652, 11344597141840},
    };
    const TestClip clip = example();
    AdmSums *sums = test_sums(&clip, "adm", NULL);
    assert_memory_equal(sums->masked[0], masked, sizeof(masked));
    assert_memory_equal(sums->reference, reference, sizeof(reference));
    free(sums);
}

static void every_option_scores_as_in_libvmaf(void **state)
{
    (void)state;
    static const struct {
        const char *options, *suffix;
        double adm2, aim, adm3;
    } cases[] = {
        {NULL, "", 1.0068298072363357, 0.09233142195262485, 0.9572491926418554},
        {V1_OPTIONS, "_csf_2_dlmw_0.7_egl_1_min_0.5_nw_0.02", 0.8958454485551762,
         0.08967550270237014, 0.9001891631779124},
        {"adm_enhn_gain_limit=1", "_egl_1", 0.8887059722, 0.09337235891, 0.8976668066},
        {"adm_enhn_gain_limit=1.07", "_egl_1.07", 0.9550026241, 0.09277498304, 0.9311138205},
        {"adm_dlm_weight=0.2", "_dlmw_0.2", 1.006829807, 0.09233142195, 0.9275008239},
        {"adm_min_val=0.99", "_min_0.99", 1.006829807, 0.09233142195, 0.99},
        {"adm_noise_weight=7", "_nw_7", 1.004458328, 0.06027147256, 0.9720934277},
        {"adm_skip_aim=true", "", 1.006829807, 0, 1.003414904},
        {"adm_skip_scale0=true", "_ssz", 1.016747502, 0.09462002124, 0.9610637405},
        {"adm_norm_view_dist=4.5", "_nvd_4.5", 1.013095387, 0.08475397526, 0.964170706},
        {"adm_ref_display_height=1440", "_rdh_1440", 1.01142755, 0.08732663162, 0.9620504592},
        {"adm_csf_mode=1:adm_csf_scale=0.002893:adm_csf_diag_scale=0.001586",
         "_scfd_0.001586_csf_1_scf_0.002893", 1.040362015, 0.08021975748, 0.9800711289},
        {"adm_csf_mode=2", "_csf_2", 1.020050983, 0.0872800306, 0.9663854763},
        {"adm_csf_mode=2:adm_norm_view_dist=5", "_csf_2_nvd_5", 1.030532405, 0.08012267825,
         0.9752048633},
        {"adm_csf_mode=2:adm_ref_display_height=2160", "_csf_2_rdh_2160", 1.034103286,
         0.07631320306, 0.9788950414},
        {"adm_csf_mode=2:adm_norm_view_dist=1.5:adm_ref_display_height=2160",
         "_csf_2_nvd_1.5_rdh_2160", 1.020050983, 0.0872800306, 0.9663854763},
        {"adm_csf_mode=2:adm_norm_view_dist=5:adm_ref_display_height=2160", "_csf_2_nvd_5_rdh_2160",
         1.042012224, 0.06526675471, 0.9883727349},
        {"adm_csf_mode=2:adm_norm_view_dist=5:adm_ref_display_height=720", "_csf_2_nvd_5_rdh_720",
         1.022313409, 0.08622794792, 0.9680427303},
        {"adm_csf_mode=3", "_csf_3", 1.015714916, 0.08730153512, 0.9642066903},
        {"adm_csf_mode=3:adm_norm_view_dist=5", "_csf_3_nvd_5", 1.026629235, 0.08058124597,
         0.9730239944},
        {"adm_csf_mode=3:adm_ref_display_height=2160", "_csf_3_rdh_2160", 1.030550053,
         0.07659005646, 0.9769799983},
        {"adm_csf_mode=3:adm_norm_view_dist=1.5:adm_ref_display_height=2160",
         "_csf_3_nvd_1.5_rdh_2160", 1.015714916, 0.08730153512, 0.9642066903},
        {"adm_csf_mode=3:adm_norm_view_dist=5:adm_ref_display_height=2160", "_csf_3_nvd_5_rdh_2160",
         1.039553379, 0.06535610847, 0.9870986352},
        {"adm_csf_mode=3:adm_norm_view_dist=5:adm_ref_display_height=720", "_csf_3_nvd_5_rdh_720",
         1.017971438, 0.08649151804, 0.9657399601},

    };
    for (size_t i = 0; i < VMAF_COUNT(cases); i++)
        expect_scores(example(), cases[i].options, cases[i].suffix, cases[i].adm2, cases[i].aim,
                      cases[i].adm3);
}

static void deep_samples_score_as_in_libvmaf(void **state)
{
    (void)state;
    expect_scores(clip_of(75, 45, 10, rings_10, damaged_10), NULL, "", 1.0057048977271774,
                  0.09236377200481471, 0.9566705628611814);
    expect_scores(clip_of(75, 45, 16, rings_16, damaged_16), NULL, "", 1.0068298072363357,
                  0.09233142195262485, 0.9572491926418554);
}

/* Without the wrap adm2 would be 0.3122. */
static void strong_maskers_wrap_as_in_libvmaf(void **state)
{
    (void)state;
    expect_scores(clip_of(75, 45, 8, speckles, other_speckles), NULL, "", 0.31320866932774805,
                  0.4769040931552038, 0.41815228808627214);
}

static void debug_adds_the_terms_of_each_ratio(void **state)
{
    (void)state;
    static const double num[] = {24.02034, 44.6994858, 62.5100708, 59.5640869};
    static const double den[] = {25.4731293, 47.16605, 63.113884, 53.7466736};
    const TestClip clip = example();
    VmafContext *vmaf = test_run(&clip, "adm", NULL);
    assert_string_equal(test_columns(vmaf),
                        "integer_adm2 integer_aim integer_adm3 integer_adm_scale0 "
                        "integer_adm_scale1 integer_adm_scale2 integer_adm_scale3");
    vmaf_close(vmaf);

    vmaf = test_run(&clip, "adm", "debug=true");
    for (int s = 0; s < ADM_SCALES; s++) {
        char name[64];
        (void)snprintf(name, sizeof(name), "integer_adm_num_scale%d", s);
        assert_near(test_score(vmaf, name, 0), num[s], 1e-5);
        (void)snprintf(name, sizeof(name), "integer_adm_den_scale%d", s);
        assert_near(test_score(vmaf, name, 0), den[s], 1e-5);
        (void)snprintf(name, sizeof(name), "integer_adm_scale%d", s);
        assert_near(test_score(vmaf, name, 0), num[s] / den[s], TOLERANCE);
    }
    assert_near(test_score(vmaf, "integer_adm_num", 0), num[0] + num[1] + num[2] + num[3], 4e-5);
    assert_near(test_score(vmaf, "integer_adm_den", 0), den[0] + den[1] + den[2] + den[3], 4e-5);
    assert_near(test_score(vmaf, "integer_adm", 0), test_score(vmaf, ADM2, 0), 0);
    vmaf_close(vmaf);
}

static void a_reference_without_energy_loses_nothing(void **state)
{
    (void)state;
    const TestClip clip = clip_of(40, 40, 8, grey, rings);
    expect_scores(clip, "adm_noise_weight=0", "_nw_0", 1, 0, 1);
    VmafContext *vmaf = test_run(&clip, "adm", "adm_noise_weight=0");
    assert_true(isnan(test_score(vmaf, "integer_adm_scale0_nw_0", 0)));
    vmaf_close(vmaf);
}

static void unusable_sizes_and_options_are_refused(void **state)
{
    (void)state;
    const TestClip narrow = clip_of(16, 17, 8, grey, grey), low = clip_of(17, 16, 8, grey, grey);
    test_refusal(&narrow.format, "adm", NULL, "17x17");
    test_refusal(&low.format, "adm", NULL, "17x17");

    const VmafPictureFormat format = example().format;
    test_refusal(&format, "adm", "adm_ref_display_height=1079", "is 3237; the least is 3240");
    test_refusal(&format, "adm", "adm_csf_mode=2:adm_ref_display_height=720", "least is 3240");
    test_refusal(&format, "adm", "adm_csf_mode=2:adm_norm_view_dist=4", "no weights");
    test_refusal(&format, "adm", "adm_csf_mode=3:adm_ref_display_height=1440", "no weights");
    test_refusal(&format, "adm", "adm_csf_mode=1", "adm_csf_scale is too large");
    test_refusal(&format, "adm", "adm_csf_mode=1:adm_csf_scale=0.002",
                 "adm_csf_diag_scale is too large");
    test_refusal(&format, "adm", "adm_enhn_gain_limit=0.9", "adm_enhn_gain_limit");
}

/* The approximation follows the bands. */
enum {
    APPROXIMATION = ADM_BANDS
};
typedef struct Coefficients {
    int32_t of[ADM_BANDS + 1];
} Coefficients;

/* One position of a scale, from the whole plane of the scale before. */
static Coefficients transform_at(const AdmScale *scale, const Coefficients *input, int x, int y)
{
    const int w = scale->x.input_size, h = scale->y.input_size, shift = scale->horizontal_shift;
    int32_t low[ADM_TAPS], high[ADM_TAPS], u[ADM_TAPS];
    for (int i = 0; i < ADM_TAPS; i++) {
        for (int j = 0; j < ADM_TAPS; j++)
            u[j] = input[adm_mirror(2 * y - 1 + j, h) * w + adm_mirror(2 * x - 1 + i, w)]
                       .of[APPROXIMATION];
        low[i] = adm_low_pass(u, scale->vertical_shift);
        high[i] = adm_high_pass(u, scale->vertical_shift);
    }
    return (Coefficients){{adm_low_pass(high, shift), adm_high_pass(low, shift),
                           adm_high_pass(high, shift), adm_low_pass(low, shift)}};
}

/* Frees the input. */
static Coefficients *transform_plane(const AdmScale *scale, Coefficients *input)
{
    const int w = scale->x.size, h = scale->y.size;
    Coefficients *output = calloc((size_t)w * h, sizeof(*output));
    assert_non_null(output);
    for (int i = 0; i < w * h; i++)
        output[i] = transform_at(scale, input, i % w, i / w);
    free(input);
    return output;
}

static Coefficients *picture_plane(const VmafPictureFormat *format, TestFormula formula)
{
    Coefficients *plane = calloc((size_t)format->w * format->h, sizeof(*plane));
    assert_non_null(plane);
    for (unsigned i = 0; i < format->w * format->h; i++)
        plane[i].of[APPROXIMATION] = (int32_t)formula(i % format->w, i / format->w, 0, 0) - 128;
    return plane;
}

static int32_t part_of(const int32_t *o, const int32_t *t, int part, int b)
{
    int32_t r = adm_restore(o[b], adm_divisor(o[b]), t[b]);
    if (adm_aligned(o[ADM_H], o[ADM_V], t[ADM_H], t[ADM_V]))
        r = adm_enhance(r, t[b], 100);
    return part == ADM_RESTORED ? r : t[b] - r;
}

static int64_t threshold_at(const AdmScale *scale, const Coefficients *o, const Coefficients *t,
                            int part, int x, int y)
{
    int64_t threshold = 0;
    for (int k = 0; k < 9; k++) {
        const int i = adm_mirror(y + k / 3 - 1, scale->y.size) * scale->x.size +
                      adm_mirror(x + k % 3 - 1, scale->x.size);
        for (int b = 0; b < ADM_BANDS; b++) {
            const AdmMasker masker = adm_masker(scale, b, part_of(o[i].of, t[i].of, !part, b));
            threshold += k == 4 ? masker.centre : masker.around;
        }
    }
    return threshold;
}

static void add_row(const AdmScale *scale, const Coefficients *o, const Coefficients *t, int y,
                    AdmSums *sums)
{
    uint64_t reference[ADM_BANDS] = {0}, masked[ADM_PARTS][ADM_BANDS] = {{0}};
    for (int x = scale->x.region.begin; x < scale->x.region.end; x++) {
        const int i = y * scale->x.size + x;
        for (int b = 0; b < ADM_BANDS; b++)
            reference[b] += adm_reference_cube(scale, o[i].of[b]);
        for (int part = 0; part < ADM_PARTS; part++) {
            const int64_t threshold = threshold_at(scale, o, t, part, x, y);
            for (int b = 0; b < ADM_BANDS; b++)
                masked[part][b] +=
                    adm_masked_cube(scale, b, part_of(o[i].of, t[i].of, part, b), threshold);
        }
    }
    for (int b = 0; b < ADM_BANDS; b++) {
        sums->reference[scale->index][b] += adm_reference_row(scale, reference[b]);
        for (int part = 0; part < ADM_PARTS; part++)
            sums->masked[0][scale->index][part][b] += adm_masked_row(scale, b, masked[part][b]);
    }
}

static AdmOptions parse(const char *text)
{
    AdmOptions options;
    VmafFeatureDictionary *dict = test_options(text);
    assert_int_equal(vmaf_options_parse(vmaf_adm_extractor.options, dict, &options), 0);
    vmaf_feature_dictionary_free(&dict);
    return options;
}

static void expect_sums_of_whole_planes(unsigned w, unsigned h)
{
    const TestClip clip = clip_of(w, h, 8, rings, damaged);
    const AdmOptions options = parse(NULL);
    AdmScale scales[ADM_SCALES];
    assert_int_equal(vmaf_adm_set_weights(scales, &options), 0);
    vmaf_adm_set_format(scales, &clip.format);

    AdmSums want = {0};
    Coefficients *o = picture_plane(&clip.format, clip.ref);
    Coefficients *t = picture_plane(&clip.format, clip.dist);
    for (const AdmScale *scale = scales; scale < scales + ADM_SCALES; scale++) {
        o = transform_plane(scale, o);
        t = transform_plane(scale, t);
        for (int y = scale->y.region.begin; y < scale->y.region.end; y++)
            add_row(scale, o, t, y, &want);
    }
    free(o);
    free(t);

    AdmSums *got = test_sums(&clip, "adm", NULL);
    assert_memory_equal(got, &want, sizeof(want));
    free(got);
}

/* libvmaf has no valid scores below 33 samples a side. From 543 on, both borders are skipped. */
static void streaming_gives_the_sums_of_whole_planes(void **state)
{
    (void)state;
    for (unsigned side = ADM_MIN_SIZE; side < 660; side += 1 + side / 50 * 6) {
        expect_sums_of_whole_planes(side, ADM_MIN_SIZE);
        expect_sums_of_whole_planes(ADM_MIN_SIZE, side);
    }
}

static void a_shared_pass_scores_as_separate_ones_do(void **state)
{
    (void)state;
    enum {
        N_DIST = 3,
        N_VARIANTS = 4
    };
    const char *const texts[N_VARIANTS] = {"adm_skip_aim=true", "adm_enhn_gain_limit=1",
                                           "debug=true", "adm_enhn_gain_limit=1.05"};
    const char *const names[N_VARIANTS] = {ADM3, "integer_adm3_egl_1", ADM3,
                                           "integer_adm3_egl_1.05"};
    const TestFormula formulas[N_DIST] = {damaged, speckles, rings};

    TestClip clip = example();
    VmafPass pass = {&vmaf_adm_extractor, {clip.format, vmaf_cpu_isa(0), N_DIST, N_VARIANTS}};
    AdmOptions options[N_VARIANTS];
    for (int v = 0; v < N_VARIANTS; v++) {
        options[v] = parse(texts[v]);
        pass.setup.options[v] = &options[v];
    }
    assert_int_equal(vmaf_pass_open(&pass), 0);

    VmafPicture ref = test_picture(&clip.format, clip.ref, 0), dist[N_DIST];
    VmafWindow windows[N_DIST];
    for (int d = 0; d < N_DIST; d++) {
        dist[d] = test_picture(&clip.format, formulas[d], 0);
        windows[d] = (VmafWindow){{&dist[d]}};
    }
    _Alignas(VMAF_ALIGNMENT) AdmSums sums[N_DIST];
    void *scratch = aligned_alloc(VMAF_ALIGNMENT, pass.needs.scratch_size);
    assert_int_equal(vmaf_pass_measure(&pass, &(VmafFrame){0, {{&ref}}, windows}, scratch, sums),
                     0);

    for (int d = 0; d < N_DIST; d++) {
        clip.dist = formulas[d];
        for (unsigned v = 0; v < N_VARIANTS; v++) {
            double values[VMAF_MAX_OUTPUTS];
            vmaf_adm_extractor.score(pass.state, v, &sums[d], values);
            VmafContext *alone = test_run(&clip, "adm", texts[v]);
            assert_near(values[2], test_score(alone, names[v], 0), 0);
            vmaf_close(alone);
        }
        vmaf_picture_unref(&dist[d]);
    }
    free(scratch);
    vmaf_picture_unref(&ref);
    vmaf_pass_close(&pass);
}

enum {
    ROW_LENGTH = 1 << 16,
    ROW_PITCH = (ROW_LENGTH + ADM_PADDING) * sizeof(int32_t)
};

static AdmRows new_rows(int count)
{
    const AdmRows rows = {calloc(count, ROW_PITCH), ROW_PITCH};
    assert_non_null(rows.data);
    return rows;
}

/* Pictures reach few divisors, and hardly ever an angle within a thousandth of the limit. This row
 * has every divisor in D, and such angles in H and V. */
static void fill_hard_row(AdmRows ref, AdmRows dist, int exponent)
{
    for (int i = 0; i < ROW_LENGTH; i++) {
        const double length = ldexp(10000 + i % 9973, exponent), angle = i;
        const double turned = angle + M_PI / 180 * (1 + (i % 2001 - 1000) * 1e-6);
        const int32_t d = (i - ROW_LENGTH / 2) * (1 << exponent) + i % (1 << exponent);
        const double o[] = {length * cos(angle), length * sin(angle), d};
        const double t[] = {length * cos(turned), length * sin(turned), d * (0.9 + 0.2 * sin(i))};
        for (int b = 0; b < ADM_BANDS; b++) {
            ((int32_t *)adm_row(ref, b))[i] = (int32_t)o[b];
            ((int32_t *)adm_row(dist, b))[i] = (int32_t)t[b];
        }
    }
}

static void expect_exact_split(VmafIsa isa, AdmRows ref, AdmRows dist)
{
    const AdmScale scale = {.index = 1, .x.detail = {0, ROW_LENGTH}};
    const AdmRows divisors = new_rows(ADM_DIVISOR_ROWS), restored = new_rows(ADM_RESTORED_ROWS);
    const AdmDsp *dsp = VMAF_DSP_SELECT(vmaf_adm_dsp, isa);
    dsp->invert(&scale, ref, divisors);
    dsp->restore(&scale, ref, divisors, dist, restored);
    for (int i = 0; i < ROW_LENGTH; i++) {
        int32_t o[ADM_BANDS], t[ADM_BANDS];
        for (int b = 0; b < ADM_BANDS; b++) {
            o[b] = ((int32_t *)adm_row(ref, b))[i];
            t[b] = ((int32_t *)adm_row(dist, b))[i];
            assert_int_equal(((int32_t *)adm_row(restored, b))[i],
                             adm_restore(o[b], adm_divisor(o[b]), t[b]));
        }
        assert_int_equal(((int32_t *)adm_row(restored, ADM_ALIGNED_ROW))[i] >= 0,
                         adm_aligned(o[ADM_H], o[ADM_V], t[ADM_H], t[ADM_V]));
    }
    free(divisors.data);
    free(restored.data);
}

static void shortcuts_hold_for_every_divisor_and_close_angles(void **state)
{
    (void)state;
    const AdmRows ref = new_rows(ADM_BANDS), dist = new_rows(ADM_BANDS);
    for (int exponent = 0; exponent <= 15; exponent += 3) {
        fill_hard_row(ref, dist, exponent);
        for (VmafIsa isa = VMAF_ISA_C; isa <= vmaf_cpu_isa(0); isa++)
            expect_exact_split(isa, ref, dist);
    }
    free(ref.data);
    free(dist.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_match_libvmaf),
        cmocka_unit_test(every_option_scores_as_in_libvmaf),
        cmocka_unit_test(deep_samples_score_as_in_libvmaf),
        cmocka_unit_test(strong_maskers_wrap_as_in_libvmaf),
        cmocka_unit_test(debug_adds_the_terms_of_each_ratio),
        cmocka_unit_test(a_reference_without_energy_loses_nothing),
        cmocka_unit_test(unusable_sizes_and_options_are_refused),
        cmocka_unit_test(streaming_gives_the_sums_of_whole_planes),
        cmocka_unit_test(a_shared_pass_scores_as_separate_ones_do),
        cmocka_unit_test(shortcuts_hold_for_every_divisor_and_close_angles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
