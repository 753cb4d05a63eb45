#include "fixture.h"

#include <string.h>
#include <unistd.h>

#include "libvmaf/catalog.h"

#define MODEL_JSON                                                                          \
    "{\"model_dict\": {\"model_type\": \"BOOTSTRAP_LIBSVMNUSVR\", \"norm_type\": \"none\"," \
    "\"feature_names\": [\"psnr_y\", \"" MOTION2 "\"], \"model\": \"svm_type nu_svr\\n"     \
    "kernel_type linear\\nnr_class 2\\ntotal_sv 1\\nrho 0\\nSV\\n1 1:1 2:%g\\n\"}}"

static unsigned ref(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 20 + (x * x + 3 * y + 17 * plane + frame * frame * (x + y) / 4) % 200;
}

static unsigned dist(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return ref(x, y, plane, frame) + (x * y + frame) % (3 + frame % 7);
}

const TestClip FIXTURE_CLIP = {{VMAF_PIX_FMT_YUV420P, 8, 40, 36}, ref, dist};

VmafContext *fixture_open(VmafConfiguration config, const char *motion_options)
{
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, config));
    assert_ok(
        vmaf_use_feature(vmaf, "psnr", test_options("enable_chroma=false:enable_apsnr=true")));
    assert_ok(vmaf_use_feature(vmaf, "motion", test_options(motion_options)));
    return vmaf;
}

void fixture_submit(VmafContext *vmaf, unsigned first, unsigned end)
{
    for (unsigned frame = first; frame < end; frame++)
        assert_ok(test_submit(vmaf, &FIXTURE_CLIP, frame));
}

static void load(const char *json, const char *name, VmafModel **model,
                 VmafModelCollection **collection)
{
    char path[] = P_tmpdir "/vmaf-model-XXXXXX";
    const int file = mkstemp(path);
    assert_int_equal(write(file, json, strlen(json)), strlen(json));
    close(file);
    const int err = vmaf_model_load_any(model, collection, &(VmafModelConfig){name}, NULL, path);
    unlink(path);
    assert_ok(err);
}

VmafModel *fixture_model(const char *name, double weight)
{
    char json[512];
    VmafModel *model;
    VmafModelCollection *none;
    snprintf(json, sizeof(json), MODEL_JSON, weight);
    load(json, name, &model, &none);
    return model;
}

VmafModelCollection *fixture_collection(VmafModel **main_model)
{
    char json[2048];
    VmafModelCollection *collection;
    snprintf(json, sizeof(json),
             "{\"0\":" MODEL_JSON ",\"1\":" MODEL_JSON ",\"2\":" MODEL_JSON ",\"3\":" MODEL_JSON
             "}",
             0.0, 1.0, 2.0, 3.0);
    load(json, "b", main_model, &collection);
    return collection;
}

static void append(void *user, enum VmafLogLevel level, const char *message)
{
    FixtureLog *log = user;
    const size_t used = strlen(log->text);
    if (level == VMAF_LOG_LEVEL_WARNING)
        snprintf(log->text + used, sizeof(log->text) - used, "%s\n", message);
}

void fixture_capture(VmafContext *vmaf, FixtureLog *log)
{
    log->text[0] = '\0';
    assert_ok(vmaf_set_log_handler(vmaf, VMAF_LOG_LEVEL_WARNING, append, log));
}
