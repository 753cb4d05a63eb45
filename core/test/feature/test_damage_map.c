#include <math.h>

#include "feature/adm/adm_geometry.h"
#include "feature/vif/vif.h"
#include "libvmaf/damage_map.h"
#include "support.h"

static unsigned depth; /* of the formulas */

static unsigned noise(unsigned x, unsigned y, unsigned seed)
{
    const uint32_t mixed = (x * 73856093U ^ y * 19349663U ^ seed) * 2654435761U;
    return (mixed ^ mixed >> 15) * 2246822519U >> 16;
}

/* Texture at every scale, and a flat strip on the left. */
static unsigned scene(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    (void)plane, (void)frame;
    const unsigned detail = noise(x, y, 1) / 4 + noise(x / 3, y / 3, 2) / 4;
    return (x < 12 ? 30000 : 4096 + detail + noise(x / 11, y / 11, 3) / 4) >> (16 - depth);
}

static unsigned degraded(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    const unsigned sample =
        y % 24 < 12 ? scene(x & ~1U, y, plane, frame) : scene(x, y, plane, frame) * 9 / 8;
    return sample + (noise(x, y, 4) >> (21 - depth));
}

static unsigned boxed(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return x - 128 < 48 && y - 64 < 48 ? 16 : scene(x, y, plane, frame);
}

static VmafDamageMap *map_of(const TestClip *clip, const char *vif, const char *adm,
                             uint64_t cpumask)
{
    depth = clip->format.bpc;
    VmafPicture ref = test_picture(&clip->format, clip->ref, 0);
    VmafPicture dist = test_picture(&clip->format, clip->dist, 0);
    VmafFeatureDictionary *vif_options = test_options(vif), *adm_options = test_options(adm);
    VmafDamageMap *map;
    assert_ok(vmaf_damage_map(&map, &ref, &dist, vif_options, adm_options, cpumask));
    vmaf_feature_dictionary_free(&vif_options);
    vmaf_feature_dictionary_free(&adm_options);
    vmaf_picture_unref(&ref);
    vmaf_picture_unref(&dist);
    return map;
}

static double total(const VmafDamageMap *map, const double *cells)
{
    double sum = 0;
    for (size_t i = 0; i < (size_t)map->columns * map->rows; i++)
        sum += cells[i];
    return sum;
}

static const VmafPictureFormat FORMATS[] = {
    {VMAF_PIX_FMT_YUV420P, 8, 250, 97},  {VMAF_PIX_FMT_YUV400P, 10, 113, 66},
    {VMAF_PIX_FMT_YUV400P, 16, 227, 35}, {VMAF_PIX_FMT_YUV400P, 8, 17, 17},
    {VMAF_PIX_FMT_YUV400P, 12, 962, 33},
};

static void vif_cells_add_up_to_the_sums_of_the_score(void **state)
{
    (void)state;
    for (size_t i = 0; i < VMAF_COUNT(FORMATS); i++) {
        const TestClip clip = {FORMATS[i], scene, degraded};
        const char *options = i % 2 ? "vif_enhn_gain_limit=1" : NULL;
        VmafDamageMap *map = map_of(&clip, options, NULL, 0);
        VifSums *sums = test_sums(&clip, "vif", options);
        for (int s = 0; s < VIF_SCALES; s++) {
            const VifScaleSums *t = &sums->scales[s];
            assert_near(total(map, map->vif_den[s]), vif_denominator(t->held, t->n_flat), 0);
            assert_near(total(map, map->vif_num[s]),
                        vif_numerator(t->kept[0], t->n_flat, t->flat_variance), 1e-8);
        }
        free(sums);
        vmaf_damage_map_free(map);
    }
}

/* The score rounds each row's sum, and then takes cube roots in single precision. */
static void adm_cells_add_up_to_the_norms_of_the_score(void **state)
{
    (void)state;
    for (size_t i = 0; i < VMAF_COUNT(FORMATS); i++) {
        const TestClip clip = {FORMATS[i], scene, degraded};
        VmafDamageMap *map = map_of(&clip, NULL, NULL, 0);
        VmafContext *vmaf = test_run(&clip, "adm", "debug=true");
        AdmAxis x[ADM_SCALES], y[ADM_SCALES];
        vmaf_adm_axes((int)clip.format.w, x);
        vmaf_adm_axes((int)clip.format.h, y);
        for (int s = 0; s < ADM_SCALES; s++) {
            double num = 3 * cbrt(adm_length(x[s].region) * adm_length(y[s].region) / 32.0);
            double den = num;
            for (int b = 0; b < ADM_BANDS; b++) {
                num += cbrt(total(map, map->adm_restored[s][b]));
                den += cbrt(total(map, map->adm_reference[s][b]));
            }
            char name[64];
            snprintf(name, sizeof(name), "integer_adm_num_scale%d", s);
            assert_near(num / test_score(vmaf, name, 0), 1, 1e-6);
            snprintf(name, sizeof(name), "integer_adm_den_scale%d", s);
            assert_near(den / test_score(vmaf, name, 0), 1, 1e-6);
        }
        vmaf_close(vmaf);
        vmaf_damage_map_free(map);
    }
}

static void every_instruction_set_gives_the_same_map(void **state)
{
    (void)state;
    for (size_t i = 0; i < VMAF_COUNT(FORMATS); i++) {
        const TestClip clip = {FORMATS[i], scene, degraded};
        VmafDamageMap *want = map_of(&clip, NULL, NULL, 255);
        const size_t size = sizeof(double) * want->columns * want->rows;
        for (uint64_t cpumask = 16; cpumask <= 64; cpumask *= 2) {
            VmafDamageMap *got = map_of(&clip, NULL, NULL, cpumask % 64);
            assert_memory_equal(got->vif_loss, want->vif_loss, size);
            assert_memory_equal(got->adm_loss, want->adm_loss, size);
            vmaf_damage_map_free(got);
        }
        vmaf_damage_map_free(want);
    }
}

static void a_black_box_shows_in_its_own_cells(void **state)
{
    (void)state;
    VmafDamageMap *map =
        map_of(&(TestClip){{VMAF_PIX_FMT_YUV420P, 8, 330, 200}, scene, boxed}, NULL, NULL, 0);
    assert_true(map->columns == 21 && map->rows == 13 && map->cell_size == 16);
    for (int row = 0; row < 13; row++) {
        for (int column = 0; column < 21; column++) {
            const double vif = map->vif_loss[row * 21 + column];
            const double adm = map->adm_loss[row * 21 + column];
            const int distance = VMAF_MAX(abs(column - 9), abs(row - 5));
            if (!distance)
                assert_true(vif > 0.9 && adm > 0.7);
            if (distance > 3)
                assert_true(fabs(vif) < 0.001 && !(fabs(adm) > 0.01));
            assert_int_equal(!!isnan(adm), column == 0 || column == 20); /* ADM's margins */
        }
    }
    vmaf_damage_map_free(map);
}

static void unfit_pictures_and_options_are_refused(void **state)
{
    (void)state;
    depth = 8;
    VmafPicture large = test_picture(&FORMATS[0], scene, 0);
    VmafPicture small =
        test_picture(&(VmafPictureFormat){VMAF_PIX_FMT_YUV400P, 8, 16, 40}, scene, 0);
    VmafFeatureDictionary *options = test_options("vif_enhn_gain_limit=0");
    VmafDamageMap *map;
    assert_fails(vmaf_damage_map(&map, &large, &small, NULL, NULL, 0), -EINVAL, "16x40");
    assert_fails(vmaf_damage_map(&map, &small, &small, NULL, NULL, 0), -EINVAL, "17x17");
    assert_fails(vmaf_damage_map(&map, &large, &large, options, NULL, 0), -EINVAL, "gain_limit");
    assert_fails(vmaf_damage_map(&map, &large, &(VmafPicture){0}, NULL, NULL, 0), -EINVAL, "empty");
    assert_null(map);
    vmaf_feature_dictionary_free(&options);
    vmaf_picture_unref(&large);
    vmaf_picture_unref(&small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vif_cells_add_up_to_the_sums_of_the_score),
        cmocka_unit_test(adm_cells_add_up_to_the_norms_of_the_score),
        cmocka_unit_test(every_instruction_set_gives_the_same_map),
        cmocka_unit_test(a_black_box_shows_in_its_own_cells),
        cmocka_unit_test(unfit_pictures_and_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
