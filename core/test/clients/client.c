#include "client.h"

VmafContext *client_expected(const TestClip *clip, const char *name, const char *extractor)
{
    VmafContext *vmaf;
    VmafModel *model;
    double mean;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){0}));
    assert_ok(vmaf_model_load(&model, &(VmafModelConfig){name}, CLIENT_MODEL));
    assert_ok(vmaf_use_features_from_model(vmaf, model));
    if (extractor)
        assert_ok(vmaf_use_feature(vmaf, extractor, NULL));
    for (unsigned frame = 0; frame < clip->n_frames; frame++)
        assert_ok(test_submit(vmaf, clip, frame));
    assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));
    assert_ok(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MEAN, &mean, 0, clip->n_frames - 1));
    vmaf_model_destroy(model);
    return vmaf;
}
