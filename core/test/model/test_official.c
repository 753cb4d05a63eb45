/* The named models against libvmaf 3.2's scores. A test whose model is not installed is skipped. */

#include <string.h>

#include "base/log.h"
#include "model/toy.h"

/* The C library's exp() may differ in the last bit. */
#define TOLERANCE 1e-11

/* adm2, motion2 and the four scales of VIF. */
static const double v0_features[] = {0.9434615069247936, 4.2143270861464766, 0.3819071352481842,
                                     0.7992383241653442, 0.8892005681991577, 0.9365079402923584};
static const double v0_score = 81.19659095351699;

static void require(const char *name)
{
    VmafModelInfo info;
    unsigned position = 0;
    do
        assert_int_equal(vmaf_model_info(position++, &info), 0);
    while (strcmp(info.name, name) != 0);

    if (!info.available) {
        print_message("# %s is not installed; `tools/dev models` downloads it\n", name);
        skip();
    }
}

static double score(const char *name, uint64_t flags, const double *features)
{
    require(name);
    VmafModel *model;
    assert_int_equal(vmaf_model_load(&model, &(VmafModelConfig){.flags = flags}, name), 0);
    const double result = vmaf_model_final_score(model, vmaf_model_raw_score(model, features));
    vmaf_model_destroy(model);
    return result;
}

static void v0_models_give_libvmafs_scores(void **state)
{
    (void)state;
    assert_near(score("vmaf_v0.6.1", 0, v0_features), v0_score, TOLERANCE);
    assert_near(score("vmaf_v0.6.1", VMAF_MODEL_FLAG_ENABLE_TRANSFORM, v0_features),
                95.3877054392085, TOLERANCE);
    assert_near(score("vmaf_4k_v0.6.1", 0, v0_features), 87.95120408450039, TOLERANCE);
}

static void v1_gives_libvmafs_scores_with_and_without_chroma(void **state)
{
    (void)state;
    const double colour[] = {0.2683558909953719, 3.7756857872009277, 0.9538710128488259,
                             4.2143270861464766};
    const double grey[] = {0.2683558909953719, 0, 0.9538823046160083, 4.2143075364770874};
    assert_near(score("vmaf_v1.0.16_3d0h", 0, colour), 86.7168176604327, TOLERANCE);
    assert_near(score("vmaf_v1.0.16_3d0h", 0, grey), 85.0781031366826, TOLERANCE);
}

static void the_bootstrap_collection_gives_libvmafs_statistics(void **state)
{
    (void)state;
    require("vmaf_b_v0.6.3");
    VmafModel *model;
    VmafModelCollection *collection;
    assert_int_equal(vmaf_model_collection_load(&model, &collection, NULL, "vmaf_b_v0.6.3"), 0);

    double raw[20];
    assert_int_equal(collection->n_members, VMAF_COUNT(raw));
    for (size_t i = 0; i < VMAF_COUNT(raw); i++)
        raw[i] = vmaf_model_raw_score(collection->members[i], v0_features);
    const VmafModelCollectionScore got = vmaf_model_bootstrap(collection, raw);

    assert_near(vmaf_model_raw_score(model, v0_features), 79.81099796886029, TOLERANCE);
    assert_near(got.bootstrap.bagging_score, 79.28065488264943, TOLERANCE);
    assert_near(got.bootstrap.stddev, 1.2501611264227956, TOLERANCE);
    assert_near(got.bootstrap.ci.p95.lo, 77.41067098218389, TOLERANCE);
    assert_near(got.bootstrap.ci.p95.hi, 81.49099341856527, TOLERANCE);
    vmaf_model_destroy(model);
    vmaf_model_collection_destroy(collection);
}

static void every_available_model_loads_as_the_kind_listed(void **state)
{
    (void)state;
    VmafModelInfo info;
    unsigned count = 0;
    for (; !vmaf_model_info(count, &info); count++) {
        VmafModel *model;
        VmafModelCollection *collection;
        assert_int_equal(vmaf_model_load_any(&model, &collection, NULL, info.name, NULL),
                         info.available ? 0 : -EINVAL);
        assert_int_equal(collection != NULL, info.available && info.collection);
        vmaf_model_destroy(model);
        vmaf_model_collection_destroy(collection);
    }
    assert_int_equal(count, 17 + 1);
}

static void the_approximation_is_always_there_and_close_to_its_teacher(void **state)
{
    (void)state;
    VmafModel *model;
    assert_int_equal(vmaf_model_load(&model, NULL, "vmaf_approx"), 0);
    assert_near(vmaf_model_raw_score(model, v0_features), v0_score, 0.1);
    assert_near(vmaf_model_final_score(model, 104), 100, 0);
    vmaf_model_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(v0_models_give_libvmafs_scores),
        cmocka_unit_test(v1_gives_libvmafs_scores_with_and_without_chroma),
        cmocka_unit_test(the_bootstrap_collection_gives_libvmafs_statistics),
        cmocka_unit_test(every_available_model_loads_as_the_kind_listed),
        cmocka_unit_test(the_approximation_is_always_there_and_close_to_its_teacher),
    };
    vmaf_log_set_thread_level(VMAF_LOG_LEVEL_NONE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
