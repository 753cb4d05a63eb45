#include <string.h>

#include "base/dictionary.h"
#include "base/log.h"
#include "feature/registry.h"
#include "feature/request.h"
#include "support.h"

typedef struct Options {
    bool flag;
    int count, method;
    double gain;
    const char *path;
} Options;

static const VmafOption TABLE[] = {
    {"count", "n", "", VMAF_OPTION_INT, offsetof(Options, count), "-1", 0, 9},
    {"flag", "f", "", VMAF_OPTION_BOOL, offsetof(Options, flag), "false"},
    {"gain", "g", "", VMAF_OPTION_DOUBLE, offsetof(Options, gain), "100", 1, 100},
    {"method", "m", "", VMAF_OPTION_CHOICE, offsetof(Options, method), "a",
     .choices = (const char *const[]){"a", "b", "c", NULL}},
    {"path", NULL, "", VMAF_OPTION_STRING, offsetof(Options, path)},
    {NULL},
};

static int suffix_of(const char *text, char suffix[64])
{
    VmafFeatureDictionary *dict = test_options(text);
    Options options;
    const int err = vmaf_options_parse(TABLE, dict, &options);
    if (!err)
        vmaf_options_suffix(TABLE, &options, suffix, 64);
    vmaf_feature_dictionary_free(&dict);
    return err;
}

static void numbers_become_canonical_and_other_text_is_kept(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {{"1.0", "1"},   {"1.23456789", "1.23457"},
                                           {"0x10", "16"}, {"2x", "2x"},
                                           {"", ""},       {"true", "true"}};
    VmafFeatureDictionary *dict = NULL;
    for (unsigned i = 0; i < VMAF_COUNT(pairs); i++) {
        assert_ok(vmaf_feature_dictionary_set(&dict, "key", pairs[i][0]));
        assert_string_equal(vmaf_dictionary_get(dict, "key"), pairs[i][1]);
    }
    assert_int_equal(dict->count, 1);
    assert_ok(vmaf_feature_dictionary_free(&dict));
    assert_null(dict);
    assert_ok(vmaf_feature_dictionary_free(&dict));
}

static void only_values_other_than_the_default_enter_names(void **state)
{
    (void)state;
    char suffix[64];
    assert_ok(suffix_of("gain=100.0:flag=false:method=a:path=x:unknown=1", suffix));
    assert_string_equal(suffix, "");
    assert_ok(suffix_of("method=c:gain=1.50:flag=1:count=2.9", suffix));
    assert_string_equal(suffix, "_n_2_f_g_1.5_m_c");
}

static void a_bad_value_is_refused_with_the_valid_ones(void **state)
{
    (void)state;
    char suffix[64];
    assert_fails(suffix_of("gain=0.5", suffix), -EINVAL, "gain must be a number from 1 to 100");
    assert_fails(suffix_of("gain=nan", suffix), -EINVAL, "nan");
    assert_fails(suffix_of("count=-1", suffix), -EINVAL, "an integer from 0 to 9");
    assert_fails(suffix_of("count=many", suffix), -EINVAL, "many");
    assert_fails(suffix_of("count=", suffix), -EINVAL, "count");
    assert_fails(suffix_of("flag=yes", suffix), -EINVAL, "true or false");
    assert_fails(suffix_of("method=d", suffix), -EINVAL, "a, b or c");
}

static void control_characters_do_not_reach_messages(void **state)
{
    (void)state;
    vmaf_set_error("%s", "a\n\033[2J\xc2\x9b\xc3\xa9");
    assert_string_equal(vmaf_last_error(), "a??[2J??\xc3\xa9");
}

static void a_long_message_keeps_both_ends(void **state)
{
    (void)state;
    for (int width = VMAF_MESSAGE_SIZE - 20; width < VMAF_MESSAGE_SIZE + 20; width++) {
        vmaf_set_error("start %0*d end", width - 10, 0);
        const char *line = vmaf_last_error();
        assert_int_equal(strncmp(line, "start 0", 7), 0);
        assert_string_equal(line + strlen(line) - 5, "0 end");
        assert_int_equal(strstr(line, "0...0") != NULL, width >= VMAF_MESSAGE_SIZE);
    }
}

static void every_extractor_has_well_formed_tables(void **state)
{
    (void)state;
    const VmafExtractor *extractor;
    for (unsigned e = 0; (extractor = vmaf_extractor_at(e)); e++) {
        VmafRequest request;
        assert_ok(vmaf_request_init(&request, extractor, NULL));
        assert_string_equal(request.suffix, "");
        vmaf_request_clear(&request);

        const char *previous = "";
        for (const VmafOption *option = extractor->options; option && option->name; option++) {
            assert_true(!option->output_folder || extractor->names_clash);
            assert_true(option->help && option->offset < extractor->options_size);
            if (option->alias) {
                assert_true(strcmp(previous, option->name) < 0);
                previous = option->name;
            }
        }
        unsigned n_outputs = 0;
        while (extractor->outputs[n_outputs].name)
            n_outputs++;
        assert_in_range(n_outputs, 0, VMAF_MAX_OUTPUTS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_become_canonical_and_other_text_is_kept),
        cmocka_unit_test(only_values_other_than_the_default_enter_names),
        cmocka_unit_test(a_bad_value_is_refused_with_the_valid_ones),
        cmocka_unit_test(control_characters_do_not_reach_messages),
        cmocka_unit_test(a_long_message_keeps_both_ends),
        cmocka_unit_test(every_extractor_has_well_formed_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
