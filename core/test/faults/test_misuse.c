/* Calls with NULL, in the wrong order, or with absurd numbers. */

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "engine/fixture.h"
#include "libvmaf/aggregates.h"
#include "libvmaf/backend.h"
#include "libvmaf/catalog.h"
#include "libvmaf/damage_map.h"
#include "libvmaf/ladder.h"
#include "libvmaf/output.h"
#include "libvmaf/statistics.h"
#include "model/sandbox.h"

#define MEAN VMAF_POOL_METHOD_MEAN
#define assert_refused(call, cause) (vmaf_set_error("%s", ""), assert_fails(call, -EINVAL, cause))
#define assert_null_refused(call) assert_refused(call, "is NULL")

static void query_with_null(VmafContext *v, VmafModel *m, VmafModelCollection *c)
{
    for (unsigned missing = 0; missing < 3; missing++) {
        double value;
        VmafModelCollectionScore statistics;
        VmafContext *vmaf = missing == 0 ? NULL : v;
        VmafModel *model = missing == 1 ? NULL : m;
        VmafModelCollection *collection = missing == 1 ? NULL : c;
        const char *name = missing == 1 ? NULL : "psnr_y", *text;
        double *score = missing == 2 ? NULL : &value;
        VmafModelCollectionScore *scores = missing == 2 ? NULL : &statistics;
        assert_null_refused(vmaf_score_at_index(vmaf, model, score, 0));
        assert_null_refused(vmaf_score_at_index_model_collection(vmaf, collection, scores, 0));
        assert_null_refused(vmaf_feature_score_at_index(vmaf, name, score, 0));
        assert_null_refused(vmaf_score_pooled(vmaf, model, MEAN, score, 0, 0));
        assert_null_refused(
            vmaf_score_pooled_model_collection(vmaf, collection, MEAN, scores, 0, 0));
        assert_null_refused(vmaf_feature_score_pooled(vmaf, name, MEAN, score, 0, 0));
        assert_null_refused(vmaf_score_name_at(vmaf, 0, name ? &text : NULL, score ? &text : NULL));
    }
}

static void null_is_refused_by_each_call_on_a_context(void **state)
{
    (void)state;
    VmafModel *m;
    VmafModelCollection *c = fixture_collection(&m);
    VmafContext *v = fixture_open((VmafConfiguration){0}, NULL);
    VmafPicture pic = test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.ref, 0);
    VmafPassInfo pass;
    for (unsigned i = 0; i < 2; i++) {
        /* Either the context is missing, or the argument. */
        VmafContext *vmaf = i ? v : NULL;
#define OR_NULL(argument) (i ? NULL : (argument))
        assert_null_refused(vmaf_use_features_from_model(vmaf, OR_NULL(m)));
        assert_null_refused(vmaf_use_features_from_model_collection(vmaf, OR_NULL(c)));
        assert_null_refused(vmaf_use_feature(vmaf, OR_NULL("vif"), NULL));
        assert_null_refused(vmaf_import_feature_score(vmaf, OR_NULL("x"), 0, 0));
        assert_null_refused(vmaf_read_pictures(vmaf, OR_NULL(&pic), &pic, 0));
        assert_null_refused(vmaf_read_pictures(vmaf, &pic, OR_NULL(&pic), 0));
        assert_null_refused(vmaf_read_context_pictures(vmaf, OR_NULL(&pic), OR_NULL(&pic), 0));
        assert_null_refused(vmaf_fetch_preallocated_picture(vmaf, OR_NULL(&pic)));
        assert_null_refused(vmaf_prepare(vmaf, OR_NULL(&FIXTURE_CLIP.format), NULL));
        assert_null_refused(vmaf_pass_info(vmaf, 0, OR_NULL(&pass)));
        assert_null_refused(vmaf_write_output(vmaf, OR_NULL("log"), VMAF_OUTPUT_FORMAT_XML));
        assert_null_refused(
            vmaf_write_output_stream(vmaf, OR_NULL(stderr), VMAF_OUTPUT_FORMAT_XML));
    }
    query_with_null(v, m, c);
    assert_null_refused(vmaf_init(NULL, (VmafConfiguration){0}));
    assert_null_refused(vmaf_read_pictures(NULL, NULL, NULL, 0));
    assert_null_refused(vmaf_preallocate_pictures(NULL, (VmafPictureConfiguration){0}));
    assert_null_refused(vmaf_set_log_handler(NULL, VMAF_LOG_LEVEL_NONE, NULL, NULL));
    assert_null_refused(vmaf_set_output_precision(NULL, 3));
    assert_null_refused(vmaf_use_cuda(NULL, 0));
    assert_null_refused(vmaf_close(NULL));

    fixture_submit(v, 0, 2);
    assert_ok(vmaf_picture_unref(&pic));
    assert_ok(vmaf_close(v));
    vmaf_model_collection_destroy(c);
    vmaf_model_destroy(m);
}

static void null_is_refused_by_the_other_calls(void **state)
{
    (void)state;
    VmafModel *m, *no_model;
    VmafModelCollection *c = fixture_collection(&m), *none = NULL;
    VmafFeatureDictionary *dict = test_options("debug=true");
    assert_null_refused(vmaf_model_load(NULL, NULL, "vmaf_approx"));
    assert_null_refused(vmaf_model_load(&no_model, NULL, NULL));
    assert_null_refused(vmaf_model_load_from_path(&no_model, NULL, NULL));
    assert_null_refused(vmaf_model_collection_load(&no_model, NULL, NULL, "vmaf_approx"));
    assert_null_refused(vmaf_model_collection_load_from_path(NULL, &none, NULL, "b.json"));
    assert_null_refused(vmaf_model_load_any(&no_model, &none, NULL, NULL, NULL));
    assert_null_refused(vmaf_model_feature_overload(NULL, "motion", dict));
    assert_null_refused(vmaf_model_feature_overload(m, NULL, dict));
    assert_null_refused(vmaf_model_feature_overload(m, "motion", NULL));
    assert_null_refused(vmaf_model_collection_feature_overload(NULL, &c, "motion", dict));
    assert_null_refused(vmaf_model_collection_feature_overload(m, NULL, "motion", dict));
    assert_null_refused(vmaf_model_collection_feature_overload(m, &none, "motion", dict));
    assert_null_refused(vmaf_model_collection_feature_overload(m, &c, NULL, dict));
    assert_null_refused(vmaf_model_collection_feature_overload(m, &c, "motion", NULL));
    assert_null_refused(vmaf_feature_dictionary_set(NULL, "key", "value"));
    assert_null_refused(vmaf_feature_dictionary_set(&dict, NULL, "value"));
    assert_null_refused(vmaf_feature_dictionary_set(&dict, "key", NULL));
    assert_null_refused(vmaf_feature_dictionary_free(NULL));

    VmafOptionInfo option;
    assert_null_refused(vmaf_extractor_info(0, NULL));
    assert_null_refused(vmaf_extractor_option_info(NULL, 0, &option));
    assert_null_refused(vmaf_extractor_option_info("vif", 0, NULL));
    assert_refused(vmaf_extractor_option_info("fiv", 0, &option), "fiv");
    assert_null_refused(vmaf_model_info(0, NULL));
    assert_null_refused(vmaf_profile_entry(0, NULL));
    assert_ok(vmaf_feature_dictionary_free(&dict));
    vmaf_model_collection_destroy(c);
    vmaf_model_destroy(m);
}

static void null_is_refused_by_ladders_columns_and_maps(void **state)
{
    (void)state;
    VmafContext *v = fixture_open((VmafConfiguration){0}, NULL), *none = NULL;
    VmafPicture pic = test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.ref, 0);
    assert_null_refused(vmaf_ladder_join(NULL, 1, &FIXTURE_CLIP.format));
    assert_null_refused(vmaf_ladder_join(&none, 1, &FIXTURE_CLIP.format));
    assert_null_refused(vmaf_ladder_join(&v, 1, NULL));
    assert_null_refused(vmaf_ladder_read_pictures(NULL, 1, &pic, &pic, 0));
    assert_null_refused(vmaf_ladder_read_pictures(&none, 1, &pic, &pic, 0));
    assert_null_refused(vmaf_ladder_read_pictures(&v, 1, NULL, &pic, 0));
    assert_null_refused(vmaf_ladder_read_context_pictures(&v, 1, &pic, NULL, 0));

    VmafScoreColumn *column;
    double number = 50;
    assert_null_refused(vmaf_feature_column(NULL, "psnr_y", &column, 0, 0));
    assert_null_refused(vmaf_feature_column(v, NULL, &column, 0, 0));
    assert_null_refused(vmaf_feature_column(v, "psnr_y", NULL, 0, 0));
    assert_null_refused(vmaf_model_column(v, NULL, &column, 0, 0));
    assert_null_refused(vmaf_score_columns(v, NULL, 0, 0));
    assert_null_refused(vmaf_column_percentiles(NULL, &number, &number, 1));
    assert_null_refused(vmaf_write_file("log", NULL, NULL));
    assert_null_refused(vmaf_check_writable(NULL));

    VmafDamageMap *map;
    assert_null_refused(vmaf_damage_map(NULL, &pic, &pic, NULL, NULL, 0));
    assert_null_refused(vmaf_damage_map(&map, NULL, &pic, NULL, NULL, 0));
    assert_null_refused(vmaf_damage_map(&map, &pic, NULL, NULL, NULL, 0));
    assert_int_equal(vmaf_damage_map(&map, &pic, &(VmafPicture){0}, NULL, NULL, 0), -EINVAL);
    assert_ok(vmaf_picture_unref(&pic));
    vmaf_close(v);
}

static void an_aggregate_is_imported_once(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){0}, NULL);
    const char *name;
    double value;
    assert_null_refused(vmaf_import_aggregate(vmaf, NULL, 1));
    assert_null_refused(vmaf_aggregate_at(vmaf, 0, &name, NULL));
    assert_ok(vmaf_import_aggregate(vmaf, "total", 1));
    assert_refused(vmaf_import_aggregate(vmaf, "total", 2), "already has a value");
    assert_ok(vmaf_aggregate_at(vmaf, 0, &name, &value));
    assert_string_equal(name, "total");
    assert_near(value, 1, 0);
    assert_int_equal(vmaf_aggregate_at(vmaf, 1, &name, &value), -ENOENT);
    vmaf_close(vmaf);
}

/* A read from the stream fails, and marks it as a failed write would. */
static int spoil(FILE *stream, void *user)
{
    (void)user;
    (void)fgetc(stream);
    return 0;
}

static void a_file_that_cannot_be_written_is_an_error(void **state)
{
    (void)state;
    assert_fails(vmaf_write_file("absent/log", spoil, NULL), -ENOENT, "could not open");
    assert_fails(vmaf_write_file("log", spoil, NULL), -EBADF, "could not write");
    assert_int_equal(access("log", F_OK), -1);
}

static void a_picture_that_could_not_be_made_is_safe_to_drop(void **state)
{
    (void)state;
    const VmafPictureFormat *format = &FIXTURE_CLIP.format;
    VmafPicture pic;
    memset(&pic, 0xaa, sizeof(pic));
    assert_refused(vmaf_picture_alloc(&pic, VMAF_PIX_FMT_YUV420P, 8, UINT_MAX, UINT_MAX), "16384");
    assert_refused(vmaf_picture_unref(&pic), "no reference");
    memset(&pic, 0xaa, sizeof(pic));
    assert_null_refused(vmaf_picture_wrap(&pic, format, NULL, (ptrdiff_t[3]){0}, NULL, NULL));
    assert_refused(vmaf_picture_unref(&pic), "no reference");

    void *planes[] = {&pic, &pic, &pic};
    assert_refused(vmaf_picture_wrap(&pic, format, planes, (ptrdiff_t[3]){PTRDIFF_MIN}, NULL, NULL),
                   "plane 0");
    assert_null_refused(vmaf_picture_alloc(NULL, VMAF_PIX_FMT_YUV420P, 8, 2, 2));
    assert_null_refused(vmaf_picture_ref(&pic, &(VmafPicture){0}));
    assert_refused(vmaf_picture_unref(NULL), "no reference");
}

static void calls_out_of_order_are_refused_and_do_no_harm(void **state)
{
    (void)state;
    VmafModel *model = fixture_model("m", 1);
    VmafContext *want = fixture_open((VmafConfiguration){0}, NULL);
    VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = 2}, NULL);
    const VmafPictureConfiguration pool = {{40, 36, 8, VMAF_PIX_FMT_YUV420P}, 2};
    VmafPicture pic = {0};
    double score;
    assert_refused(vmaf_score_pooled(vmaf, model, MEAN, &score, 0, 0), "no values");
    assert_refused(vmaf_fetch_preallocated_picture(vmaf, &pic), "no picture pool");
    assert_refused(vmaf_read_pictures(vmaf, &pic, &pic, 0), "empty");
    assert_refused(vmaf_preallocate_pictures(vmaf, (VmafPictureConfiguration){0}), "format");
    assert_ok(vmaf_preallocate_pictures(vmaf, pool));
    assert_refused(vmaf_preallocate_pictures(vmaf, pool), "already");

    fixture_submit(vmaf, 0, 2);
    assert_refused(vmaf_use_feature(vmaf, "vif", NULL), "before the first picture");
    assert_refused(vmaf_use_cuda(vmaf, 0), "before the first picture");
    assert_refused(test_submit(vmaf, &FIXTURE_CLIP, 1), "submitted before");
    for (unsigned i = 0; i < 4; i++) {
        TestClip changed = FIXTURE_CLIP;
        changed.format.w += i == 0;
        changed.format.h += i == 1;
        changed.format.bpc += i == 2;
        changed.format.pix_fmt += i == 3;
        assert_refused(test_submit(vmaf, &changed, 2), "set up for 40x36 4:2:0 8-bit");
    }
    fixture_submit(vmaf, 2, 4);
    assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));
    assert_refused(vmaf_read_pictures(vmaf, NULL, NULL, 0), "flushed");
    assert_refused(test_submit(vmaf, &FIXTURE_CLIP, 4), "flushed");

    fixture_submit(want, 0, 4);
    assert_ok(vmaf_read_pictures(want, NULL, NULL, 0));
    test_same_scores(vmaf, want, 0, 4);
    vmaf_close(want);
    vmaf_close(vmaf);
    vmaf_model_destroy(model);
}

static void huge_indices_cost_nothing_and_do_not_wrap(void **state)
{
    (void)state;
    VmafModel *model;
    VmafModelCollection *collection = fixture_collection(&model);
    VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = 2}, NULL);
    double score;
    VmafModelCollectionScore statistics;
    assert_ok(test_submit(vmaf, &FIXTURE_CLIP, UINT_MAX));
    assert_ok(test_submit(vmaf, &FIXTURE_CLIP, 0));
    assert_refused(test_submit(vmaf, &FIXTURE_CLIP, UINT_MAX), "frame 4294967295");
    assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));

    assert_ok(vmaf_score_pooled(vmaf, model, MEAN, &score, UINT_MAX, UINT_MAX));
    assert_near(score, test_score(vmaf, "psnr_y", UINT_MAX), 0);
    assert_refused(vmaf_score_pooled(vmaf, model, MEAN, &score, 0, UINT_MAX), "frame 1");
    assert_refused(
        vmaf_score_pooled_model_collection(vmaf, collection, MEAN, &statistics, 0, UINT_MAX),
        "frame 1");
    assert_refused(vmaf_feature_score_pooled(vmaf, "psnr_y", MEAN, &score, UINT_MAX, 0), "pool");
    assert_ok(vmaf_write_output(vmaf, "log", VMAF_OUTPUT_FORMAT_SUB));
    assert_non_null(strstr(sandbox_read("log"), "{4294967295}{4294967296}frame: 4294967295|"));
    vmaf_close(vmaf);
    vmaf_model_collection_destroy(collection);
    vmaf_model_destroy(model);
}

static void values_outside_an_enumeration_are_refused(void **state)
{
    (void)state;
    static const int values[] = {0, 5, -1, INT_MAX, INT_MIN};
    VmafContext *vmaf = fixture_open((VmafConfiguration){.n_subsample = UINT_MAX}, NULL);
    fixture_submit(vmaf, 0, 2);
    sandbox_write("log", "kept");
    for (unsigned i = 0; i < VMAF_COUNT(values); i++) {
        double score;
        VmafPicture pic;
        assert_refused(vmaf_feature_score_pooled(vmaf, "psnr_y", values[i], &score, 0, 0),
                       "pooling method");
        assert_refused(vmaf_write_output(vmaf, "log", values[i]), "output format");
        assert_refused(vmaf_write_output_stream(vmaf, stderr, values[i]), "output format");
        assert_refused(vmaf_picture_alloc(&pic, values[i], 8, 2, 2), "pixel format");
    }
    assert_refused(vmaf_set_output_precision(vmaf, 18), "precision");
    assert_string_equal(sandbox_read("log"), "kept");
    vmaf_close(vmaf);
}

static void one_struct_can_be_both_pictures(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = 2}, NULL);
    VmafPicture pic = test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.ref, 0);
    assert_ok(vmaf_read_pictures(vmaf, &pic, &pic, 0));
    assert_null(pic.ref);
    assert_near(test_score(vmaf, "psnr_y", 0), 60, 0);
    vmaf_close(vmaf);
}

static void a_picture_whose_members_were_changed_is_refused(void **state)
{
    (void)state;
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){0}));
    assert_ok(vmaf_use_feature(vmaf, "psnr", NULL));
    VmafPicture pic = test_picture(&FIXTURE_CLIP.format, FIXTURE_CLIP.ref, 0);
    for (unsigned i = 0; i < 3; i++) {
        VmafPicture changed = pic;
        changed.data[0] = i == 0 ? NULL : pic.data[0];
        changed.stride[0] = i == 1 ? 8 : pic.stride[0];
        changed.w[1] += i == 2;
        assert_refused(vmaf_read_pictures(vmaf, &pic, &changed, 0), "plane");
    }
    assert_ok(vmaf_picture_unref(&pic));
    vmaf_close(vmaf);
}

static void a_value_imported_in_an_extractors_place_is_an_error_that_stays(void **state)
{
    (void)state;
    VmafContext *vmaf = fixture_open((VmafConfiguration){0}, NULL);
    assert_ok(vmaf_import_feature_score(vmaf, "psnr_y", NAN, 1));
    fixture_submit(vmaf, 0, 1);
    assert_refused(test_submit(vmaf, &FIXTURE_CLIP, 1), "already has a value for frame 1");
    assert_refused(vmaf_write_output(vmaf, "log", VMAF_OUTPUT_FORMAT_CSV), "already has a value");
    vmaf_close(vmaf);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sandbox_test(null_is_refused_by_each_call_on_a_context),
        sandbox_test(null_is_refused_by_the_other_calls),
        sandbox_test(null_is_refused_by_ladders_columns_and_maps),
        sandbox_test(an_aggregate_is_imported_once),
        sandbox_test(a_file_that_cannot_be_written_is_an_error),
        sandbox_test(a_picture_that_could_not_be_made_is_safe_to_drop),
        sandbox_test(calls_out_of_order_are_refused_and_do_no_harm),
        sandbox_test(huge_indices_cost_nothing_and_do_not_wrap),
        sandbox_test(values_outside_an_enumeration_are_refused),
        sandbox_test(one_struct_can_be_both_pictures),
        sandbox_test(a_picture_whose_members_were_changed_is_refused),
        sandbox_test(a_value_imported_in_an_extractors_place_is_an_error_that_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
