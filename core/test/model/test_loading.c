/* Model files, good and bad, and overloads. */

#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/dictionary.h"
#include "base/log.h"
#include "model/toy.h"

#define LIMIT ((size_t)16 << 20)
#define TRANSFORM(members) TOY("'score_transform': {" members "}")
#define HEADER(lines) TOY(TOY_SVM(lines, "1 1:1"))
#define RESCALE(members) TOY("'norm_type': 'linear_rescale', " members)
#define MEMBER(vector) TOY_BOOTSTRAP("'feature_names': ['psnr_y', 'y'], " TOY_LINEAR(vector))
#define COLLECTION \
    "{'2': " MEMBER("1 1:20") ", '0': " MEMBER("1 1:1") ", '1': " MEMBER("1 1:10") ", '4': 0}"
#define EIGHT "'a', 'a', 'a', 'a', 'a', 'a', 'a', 'a', "

typedef struct Refusal {
    const char *json, *cause;
} Refusal;

static void assert_refused(const Refusal *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        toy_write(TOY_PATH, cases[i].json);
        VmafModel *model = &(VmafModel){0};
        VmafModelCollection *collection = &(VmafModelCollection){0};
        assert_fails(vmaf_model_load_any(&model, &collection, NULL, NULL, TOY_PATH), -EINVAL,
                     cases[i].cause);
        assert_non_null(strstr(vmaf_last_error(), TOY_PATH));
        assert_null(model);
        assert_null(collection);
    }
}

static void a_bad_member_is_refused_by_name(void **state)
{
    (void)state;
    static const Refusal cases[] = {
        {"", "not valid JSON"},
        {"{\n'model_dict':\n", "not valid JSON: line 3"},
        {"[]", "\"model_dict\" is missing"},
        {TOY("'model_type': 'RANDOMFOREST'"), "\"model_type\""},
        {TOY("'norm_type': null"), "\"norm_type\""},
        {TOY("'model': null"), "\"model\""},
        {TOY("'feature_names': []"), "\"feature_names\""},
        {TOY("'feature_names': ['x', 2]"), "\"feature_names\""},
        {TOY("'feature_names': [" EIGHT EIGHT EIGHT EIGHT EIGHT EIGHT EIGHT EIGHT "'a']"),
         "1 to 64"},
        {TOY("'feature_opts_dicts': [{}, {}, {}]"), "\"feature_opts_dicts\""},
        {TOY("'feature_opts_dicts': [1]"), "\"feature_opts_dicts\""},
        {TOY("'feature_opts_dicts': [{'gain': []}]"), "\"gain\""},
        {RESCALE("'slopes': [1, 1], 'intercepts': [0, 0, 0]"), "\"slopes\" must be 3 numbers"},
        {RESCALE("'slopes': [1, 1, 1], 'intercepts': [0, '0', 0]"), "\"intercepts\""},
        {RESCALE("'slopes': [0, 1, 1], 'intercepts': [0, 0, 0]"), "must not be 0"},
        {TOY("'score_clip': [0]"), "\"score_clip\""},
        {TOY("'score_clip': [100, 0]"), "\"score_clip\""},
        {TOY("'score_transform': true"), "\"score_transform\""},
        {TRANSFORM("'enabled': 1"), "\"enabled\""},
        {TRANSFORM("'p2': '1'"), "\"p2\""},
        {TRANSFORM("'knots': [[0, 0]]"), "2 to 10"},
        {TRANSFORM("'knots': [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]"), "2 to 10"},
        {TRANSFORM("'knots': [[0, 0], [1, 1, 1]]"), "pairs"},
        {TRANSFORM("'knots': [[0, 0], [0, 1]]"), "x must rise"},
        {TRANSFORM("'knots': [[0, 1], [1, 0]]"), "y must not fall"},
        {TOY("'chroma_correction_parameter': 1"), "one speed_chroma feature, not 0"},
        {TOY("'chroma_correction_parameter': 1, 'feature_names': ['speed_chroma', 'adm3', 'adm3']"),
         "one adm3 feature, not 2"},
    };
    assert_refused(cases, VMAF_COUNT(cases));
}

static void bad_libsvm_text_is_refused_by_line(void **state)
{
    (void)state;
    static const Refusal cases[] = {
        {TOY("'model': ''"), "line 1: expected SV"},
        {TOY("'model': 'svm_type c_svc'"), "\"c_svc\""},
        {HEADER("kernel_type precomputed"), "line 2: expected linear"},
        {HEADER("colour red"), "\"colour\""},
        {HEADER("rho\\n1"), "line 2: expected a finite number"},
        {HEADER("rho 1 2"), "the end of the line"},
        {HEADER("gamma 0,5"), "\"0,5\""},
        {HEADER("total_sv -1"), "a count"},
        {HEADER("kernel_type linear\\ntotal_sv 1"), "no rho"},
        {HEADER("kernel_type rbf\\ntotal_sv 1\\nrho 0"), "no gamma"},
        {HEADER("kernel_type linear\\ntotal_sv 2000000000\\nrho 0"), "but 1 support vectors"},
        {TOY(TOY_LINEAR("1 1:1\\n1 1:1")), "but 2 support vectors"},
        {TOY(TOY_LINEAR("nan 1:1")), "line 6: expected a finite number"},
        {TOY(TOY_LINEAR("1 1: 2:1")), "\"1:\""},
        {TOY(TOY_LINEAR("1 1")), "index:value"},
        {TOY(TOY_LINEAR("1 0:1")), "rising from 1"},
        {TOY(TOY_LINEAR("1 2:1 1:1")), "rising from 1"},
        {TOY(TOY_LINEAR("1 3:1")), "the number of features"},
    };
    assert_refused(cases, VMAF_COUNT(cases));
}

static void a_bad_collection_is_refused_by_member(void **state)
{
    (void)state;
    static const Refusal cases[] = {
        {"{'0': " TOY_PLAIN "}", "\"1\" is missing"},
        {"{'0': {}, '1': " MEMBER("1") "}", "in \"0\""},
        {"{'0': " TOY_PLAIN ", '1': " TOY_PLAIN "}", "in \"1\": \"model_type\""},
        {"{'0': " TOY_PLAIN
         ", '1': " MEMBER("1") ", '2': " TOY("'model_type': 'RESIDUEBOOTSTRAP_LIBSVMNUSVR'") "}",
         "in \"2\": \"model_type\""},
    };
    assert_refused(cases, VMAF_COUNT(cases));
}

static void a_file_saved_on_windows_scores_like_the_clean_one(void **state)
{
    (void)state;
    const char *json = "\xEF\xBB\xBF{\r\n'model_dict': {\r\n" TOY_MEMBERS ",\r\n"
                       "'model': 'rho 0\\r\\ntotal_sv 1\\r\\nprobA 0.1 0.2\\r\\nkernel_type linear"
                       "\\r\\nsvm_type epsilon_svr\\r\\nSV\\r\\n1 1:1 2:2 \\r\\n\\r\\n'}}\r\n";
    assert_near(toy_score(json, 0, 3, 4), 11, 0);
}

static void the_locale_changes_no_number(void **state)
{
    (void)state;
    sandbox_use_decimal_comma();
    const char *json = TOY("'score_clip': [0.25, 9], " TOY_LINEAR("0.5 1:1.5"));
    assert_near(toy_score(json, 0, 1, 0), 0.75, 0);
    assert_near(toy_score(json, 0, 0, 0), 0.25, 0);
}

/* Loads a model padded with spaces to `size` bytes, which a child process writes to a pipe. */
static int load_from_pipe(size_t size)
{
    toy_write(TOY_PATH, TOY_PLAIN);
    const char *json = sandbox_read(TOY_PATH);
    unlink("pipe");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        FILE *pipe = fopen("pipe", "w");
        _exit(!pipe || fprintf(pipe, "%*s", (int)size, json) < 0 || fclose(pipe));
    }

    VmafModel *model;
    const int err = vmaf_model_load_from_path(&model, NULL, "pipe");
    vmaf_model_destroy(model);
    waitpid(child, NULL, 0);
    return err;
}

static void the_size_limit_holds_for_a_pipe(void **state)
{
    (void)state;
    assert_int_equal(load_from_pipe(LIMIT), 0);
    assert_fails(load_from_pipe(LIMIT + 1), -EINVAL, "pipe: larger than the limit of 16 MB");
}

static void a_bad_path_name_or_pointer_is_refused(void **state)
{
    (void)state;
    VmafModel *model;
    assert_fails(vmaf_model_load_from_path(&model, NULL, "absent"), -EINVAL, "absent: No such");
    assert_fails(vmaf_model_load_from_path(&model, NULL, "."), -EINVAL, "directory");
    assert_fails(vmaf_model_load(&model, NULL, "vmaf_v9"), -EINVAL, "\"vmaf_v9\"");
    assert_fails(vmaf_model_load(&model, NULL, NULL), -EINVAL, "NULL");
    assert_fails(vmaf_model_load(NULL, NULL, "vmaf_approx"), -EINVAL, "NULL");
    assert_fails(vmaf_model_collection_load(&model, NULL, NULL, "vmaf_approx"), -EINVAL, "NULL");
}

static void each_loader_refuses_the_other_kind(void **state)
{
    (void)state;
    VmafModel *model;
    VmafModelCollection *collection;
    toy_write(TOY_PATH, COLLECTION);
    assert_fails(vmaf_model_load_from_path(&model, NULL, TOY_PATH), -EINVAL, "a bootstrap");
    assert_null(model);
    assert_fails(vmaf_model_collection_load(&model, &collection, NULL, "vmaf_approx"), -EINVAL,
                 "a single model");
    assert_null(model);
}

static void members_are_named_and_ordered_by_number(void **state)
{
    (void)state;
    VmafModel *model;
    VmafModelCollection *collection;
    toy_write(TOY_PATH, COLLECTION);
    VmafModelConfig cfg = {.name = "mine"};
    assert_int_equal(vmaf_model_collection_load_from_path(&model, &collection, &cfg, TOY_PATH), 0);

    assert_string_equal(model->name, "mine");
    assert_string_equal(collection->name, "mine");
    assert_int_equal(collection->n_members, 2);
    const VmafModel *second = collection->members[1];
    assert_string_equal(second->name, "mine_0002");
    assert_near(vmaf_model_raw_score(second, (double[]){1, 0}), 20, 0);
    assert_true(model->id && second->id && model->id != second->id);

    assert_int_equal(
        vmaf_model_collection_feature_overload(model, &collection, "psnr", test_options("a=1")), 0);
    assert_string_equal(vmaf_dictionary_get(model->features[0].options, "a"), "1");
    assert_string_equal(vmaf_dictionary_get(second->features[0].options, "a"), "1");
    vmaf_model_destroy(model);
    vmaf_model_collection_destroy(collection);
}

static void option_numbers_are_canonical_and_strings_are_kept(void **state)
{
    (void)state;
    VmafModel *model =
        toy_load(TOY("'feature_opts_dicts': [{'a': 1.23456789, 'b': '1.0', 'c': false}]"), 0);
    assert_string_equal(model->name, "vmaf");
    assert_string_equal(vmaf_dictionary_get(model->features[0].options, "a"), "1.23457");
    assert_string_equal(vmaf_dictionary_get(model->features[0].options, "b"), "1.0");
    assert_string_equal(vmaf_dictionary_get(model->features[0].options, "c"), "false");
    assert_null(model->features[1].options);
    vmaf_model_destroy(model);
}

static void an_overload_reaches_only_the_features_of_its_extractor(void **state)
{
    (void)state;
    VmafModel *model = toy_load(
        TOY("'feature_names': ['psnr_y', 'unknown'], 'feature_opts_dicts': [{'a': 1, 'b': 2}]"), 0);
    assert_int_equal(vmaf_model_feature_overload(model, "psnr", test_options("b=3")), 0);
    assert_int_equal(vmaf_model_feature_overload(model, "motion", test_options("a=4")), 0);
    assert_int_equal(vmaf_model_feature_overload(model, "unknown", test_options("a=5")), 0);
    assert_fails(vmaf_model_feature_overload(model, "psnr", NULL), -EINVAL, "NULL");

    assert_string_equal(vmaf_dictionary_get(model->features[0].options, "a"), "1");
    assert_string_equal(vmaf_dictionary_get(model->features[0].options, "b"), "3");
    assert_null(model->features[1].options);
    vmaf_model_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sandbox_test(a_bad_member_is_refused_by_name),
        sandbox_test(bad_libsvm_text_is_refused_by_line),
        sandbox_test(a_bad_collection_is_refused_by_member),
        sandbox_test(a_file_saved_on_windows_scores_like_the_clean_one),
        sandbox_test(the_locale_changes_no_number),
        sandbox_test(the_size_limit_holds_for_a_pipe),
        sandbox_test(a_bad_path_name_or_pointer_is_refused),
        sandbox_test(each_loader_refuses_the_other_kind),
        sandbox_test(members_are_named_and_ordered_by_number),
        sandbox_test(option_numbers_are_canonical_and_strings_are_kept),
        sandbox_test(an_overload_reaches_only_the_features_of_its_extractor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
