/* Where a model that is asked for by name comes from. */

#include <stdlib.h>

#include "base/log.h"
#include "model/locate.h"
#include "model/toy.h"

/* The linker takes this table instead of the library's, so the build's models play no part. */
const VmafNamedModel vmaf_named_models[] = {
    {"toy", "set/toy.json", "Not embedded", "", 0},
    {"built_in", "built_in.json", "Embedded", "[]", 2},
    {NULL},
};

static void set_environment(const char *model_path, const char *data_home)
{
    setenv("VMAF_MODEL_PATH", model_path, 1);
    setenv("XDG_DATA_HOME", data_home, 1);
    setenv("HOME", "home", 1);
}

/* Plants a model that is told apart by the name of its first feature. */
static void plant(const char *path)
{
    char json[512];
    snprintf(json, sizeof(json), TOY("'feature_names': ['%s', 'y']"), path);
    toy_write(path, json);
}

static void assert_comes_from(const char *path)
{
    VmafModel *model;
    assert_int_equal(vmaf_model_load(&model, NULL, "toy"), 0);
    assert_string_equal(model->features[0].name, path);
    vmaf_model_destroy(model);
}

static void folders_are_searched_in_order_nested_or_flat(void **state)
{
    (void)state;
    static const char *const paths[] = {"a/set/toy.json", "a/toy.json", "b c/toy.json",
                                        "data/vmaf/model/set/toy.json"};
    set_environment(":absent::a:b c/:", "data");
    for (size_t i = VMAF_COUNT(paths); i--;) {
        plant(paths[i]);
        assert_comes_from(paths[i]);
    }
}

static void the_data_folder_defaults_to_one_under_home(void **state)
{
    (void)state;
    set_environment("", "");
    plant("home/.local/share/vmaf/model/toy.json");
    assert_comes_from("home/.local/share/vmaf/model/toy.json");
}

static void an_embedded_model_comes_before_any_file(void **state)
{
    (void)state;
    set_environment("a", "");
    plant("a/built_in.json");
    VmafModel *model;
    assert_fails(vmaf_model_load(&model, NULL, "built_in"), -EINVAL, "built_in: not a valid model");
}

static void a_missing_model_says_how_to_get_it(void **state)
{
    (void)state;
    set_environment("::", "");
    plant("toy.json"); /* an empty entry does not mean the working folder */
    VmafModel *model;
    assert_fails(vmaf_model_load(&model, NULL, "toy"), -EINVAL,
                 "set VMAF_MODEL_PATH to a folder that has toy.json from github.com/Netflix/vmaf "
                 "or, with the Python package, run `python -m vmaf models --download`");
}

static void the_catalog_tells_embedded_from_available(void **state)
{
    (void)state;
    set_environment("a", "");
    VmafModelInfo info;
    assert_int_equal(vmaf_model_info(0, &info), 0);
    assert_false(info.available);

    plant("a/toy.json");
    assert_int_equal(vmaf_model_info(0, &info), 0);
    assert_true(info.available && !info.embedded);
    assert_int_equal(vmaf_model_info(1, &info), 0);
    assert_string_equal(info.name, "built_in");
    assert_true(info.available && info.embedded);
    assert_int_equal(vmaf_model_info(2, &info), -ENOENT);
    assert_int_equal(vmaf_model_info(UINT_MAX, &info), -ENOENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sandbox_test(folders_are_searched_in_order_nested_or_flat),
        sandbox_test(the_data_folder_defaults_to_one_under_home),
        sandbox_test(an_embedded_model_comes_before_any_file),
        sandbox_test(a_missing_model_says_how_to_get_it),
        sandbox_test(the_catalog_tells_embedded_from_available),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
