/* What programs that are already compiled rely on: sizes, offsets, values and signatures. A number
 * here never changes; new rows may be added. */

#include "libvmaf/backend.h"
#include "libvmaf/catalog.h"
#include "libvmaf/cuda_frames.h"
#include "libvmaf/damage_map.h"
#include "libvmaf/output.h"
#include "libvmaf/statistics.h"
#include "libvmaf/trace.h"
#include "libvmaf/version.h"
#include "support.h"

#define SIZE(type, bytes) assert_int_equal(sizeof(type), bytes)
#define AT(type, member, offset, bytes)               \
    assert_int_equal(offsetof(type, member), offset); \
    SIZE(__typeof__(((type *)NULL)->member), bytes)
#define COUNT_FROM_ZERO(...) count_from_zero((int[]){__VA_ARGS__, -1})
#define TAKES(function, ...) \
    assert_true(_Generic(&(function), int (*)(__VA_ARGS__) : true, default : false))

static void count_from_zero(const int *values)
{
    for (int i = 0; values[i] >= 0; i++)
        assert_int_equal(values[i], i);
}

static void need_64_bits(void)
{
    if (sizeof(void *) != 8) {
        print_message("# the offsets are those of 64-bit targets\n");
        skip();
    }
}

static void structs_are_laid_out_as_in_libvmaf(void **state)
{
    (void)state;
    need_64_bits();
    SIZE(struct VmafConfiguration, 32);
    AT(VmafConfiguration, log_level, 0, 4);
    AT(VmafConfiguration, n_threads, 4, 4);
    AT(VmafConfiguration, n_subsample, 8, 4);
    AT(VmafConfiguration, cpumask, 16, 8);
    AT(VmafConfiguration, gpumask, 24, 8);

    SIZE(struct VmafPictureConfiguration, 20);
    AT(VmafPictureConfiguration, pic_params.w, 0, 4);
    AT(VmafPictureConfiguration, pic_params.h, 4, 4);
    AT(VmafPictureConfiguration, pic_params.bpc, 8, 4);
    AT(VmafPictureConfiguration, pic_params.pix_fmt, 12, 4);
    AT(VmafPictureConfiguration, pic_cnt, 16, 4);

    SIZE(struct VmafPicture, 96);
    AT(VmafPicture, pix_fmt, 0, 4);
    AT(VmafPicture, bpc, 4, 4);
    AT(VmafPicture, w, 8, 12);
    AT(VmafPicture, h, 20, 12);
    AT(VmafPicture, stride, 32, 24);
    AT(VmafPicture, data, 56, 24);
    AT(VmafPicture, ref, 80, 8);
    AT(VmafPicture, priv, 88, 8);

    SIZE(struct VmafModelConfig, 16);
    AT(VmafModelConfig, name, 0, 8);
    AT(VmafModelConfig, flags, 8, 8);

    SIZE(struct VmafModelCollectionScore, 40);
    AT(VmafModelCollectionScore, type, 0, 4);
    AT(VmafModelCollectionScore, bootstrap.bagging_score, 8, 8);
    AT(VmafModelCollectionScore, bootstrap.stddev, 16, 8);
    AT(VmafModelCollectionScore, bootstrap.ci.p95.lo, 24, 8);
    AT(VmafModelCollectionScore, bootstrap.ci.p95.hi, 32, 8);

    SIZE(struct VmafCudaConfiguration, 8);
    AT(VmafCudaConfiguration, cu_ctx, 0, 8);

    SIZE(struct VmafCudaPictureConfiguration, 20);
    AT(VmafCudaPictureConfiguration, pic_params.w, 0, 4);
    AT(VmafCudaPictureConfiguration, pic_params.h, 4, 4);
    AT(VmafCudaPictureConfiguration, pic_params.bpc, 8, 4);
    AT(VmafCudaPictureConfiguration, pic_params.pix_fmt, 12, 4);
    AT(VmafCudaPictureConfiguration, pic_prealloc_method, 16, 4);
}

static void our_own_structs_keep_their_layout(void **state)
{
    (void)state;
    need_64_bits();
    SIZE(VmafPictureFormat, 16);
    AT(VmafPictureFormat, pix_fmt, 0, 4);
    AT(VmafPictureFormat, bpc, 4, 4);
    AT(VmafPictureFormat, w, 8, 4);
    AT(VmafPictureFormat, h, 12, 4);

    SIZE(VmafInputNeeds, 20);
    AT(VmafInputNeeds, ref_planes, 0, 4);
    AT(VmafInputNeeds, dist_planes, 4, 4);
    AT(VmafInputNeeds, frames_before, 8, 4);
    AT(VmafInputNeeds, frames_after, 12, 4);
    AT(VmafInputNeeds, pictures, 16, 4);

    SIZE(VmafPassInfo, 24);
    AT(VmafPassInfo, name, 0, 8);
    AT(VmafPassInfo, on_gpu, 8, 1);
    AT(VmafPassInfo, processor, 16, 8);

    SIZE(VmafExtractorInfo, 16);
    AT(VmafExtractorInfo, name, 0, 8);
    AT(VmafExtractorInfo, help, 8, 8);

    SIZE(VmafOptionInfo, 160);
    AT(VmafOptionInfo, name, 0, 8);
    AT(VmafOptionInfo, alias, 8, 8);
    AT(VmafOptionInfo, help, 16, 8);
    AT(VmafOptionInfo, default_value, 24, 8);
    AT(VmafOptionInfo, values, 32, 128);

    SIZE(VmafModelInfo, 24);
    AT(VmafModelInfo, name, 0, 8);
    AT(VmafModelInfo, help, 8, 8);
    AT(VmafModelInfo, collection, 16, 1);
    AT(VmafModelInfo, embedded, 17, 1);
    AT(VmafModelInfo, available, 18, 1);

    SIZE(VmafCudaFrame, 80);
    AT(VmafCudaFrame, format, 0, 16);
    AT(VmafCudaFrame, layout, 16, 4);
    AT(VmafCudaFrame, data, 24, 24);
    AT(VmafCudaFrame, pitch, 48, 24);
    AT(VmafCudaFrame, stream, 72, 8);

    SIZE(VmafRange, 16);
    SIZE(VmafProfileEntry, 32);
    AT(VmafProfileEntry, name, 0, 8);
    AT(VmafProfileEntry, category, 8, 8);
    AT(VmafProfileEntry, calls, 16, 8);
    AT(VmafProfileEntry, seconds, 24, 8);
}

static void structs_that_only_the_library_makes_may_grow_at_the_end(void **state)
{
    (void)state;
    need_64_bits();
    AT(VmafScoreColumn, next, 0, 8);
    AT(VmafScoreColumn, name, 8, 8);
    AT(VmafScoreColumn, logged_name, 16, 8);
    AT(VmafScoreColumn, count, 24, 8);
    AT(VmafScoreColumn, indices, 32, 8);
    AT(VmafScoreColumn, values, 40, 8);
    AT(VmafScoreColumn, mean, 48, 8);
    AT(VmafScoreColumn, harmonic_mean, 56, 8);
    AT(VmafScoreColumn, stddev, 64, 8);
    AT(VmafScoreColumn, min, 72, 8);
    AT(VmafScoreColumn, max, 80, 8);
    AT(VmafScoreColumn, min_index, 88, 4);
    AT(VmafScoreColumn, max_index, 92, 4);

    AT(VmafDamageMap, columns, 0, 4);
    AT(VmafDamageMap, rows, 4, 4);
    AT(VmafDamageMap, cell_size, 8, 4);
    AT(VmafDamageMap, vif_loss, 16, 8);
    AT(VmafDamageMap, adm_loss, 24, 8);
    AT(VmafDamageMap, vif_num, 32, 32);
    AT(VmafDamageMap, vif_den, 64, 32);
    AT(VmafDamageMap, adm_restored, 96, 96);
    AT(VmafDamageMap, adm_reference, 192, 96);
}

static void constants_keep_their_values(void **state)
{
    (void)state;
    COUNT_FROM_ZERO(VMAF_LOG_LEVEL_NONE, VMAF_LOG_LEVEL_ERROR, VMAF_LOG_LEVEL_WARNING,
                    VMAF_LOG_LEVEL_INFO, VMAF_LOG_LEVEL_DEBUG);
    COUNT_FROM_ZERO(VMAF_OUTPUT_FORMAT_NONE, VMAF_OUTPUT_FORMAT_XML, VMAF_OUTPUT_FORMAT_JSON,
                    VMAF_OUTPUT_FORMAT_CSV, VMAF_OUTPUT_FORMAT_SUB);
    COUNT_FROM_ZERO(VMAF_POOL_METHOD_UNKNOWN, VMAF_POOL_METHOD_MIN, VMAF_POOL_METHOD_MAX,
                    VMAF_POOL_METHOD_MEAN, VMAF_POOL_METHOD_HARMONIC_MEAN, VMAF_POOL_METHOD_NB);
    COUNT_FROM_ZERO(VMAF_PIX_FMT_UNKNOWN, VMAF_PIX_FMT_YUV420P, VMAF_PIX_FMT_YUV422P,
                    VMAF_PIX_FMT_YUV444P, VMAF_PIX_FMT_YUV400P);
    COUNT_FROM_ZERO(VMAF_MODEL_FLAGS_DEFAULT, VMAF_MODEL_FLAG_DISABLE_CLIP,
                    VMAF_MODEL_FLAG_ENABLE_TRANSFORM);
    assert_int_equal(VMAF_MODEL_FLAG_DISABLE_TRANSFORM, 4);
    COUNT_FROM_ZERO(VMAF_MODEL_COLLECTION_SCORE_UNKNOWN, VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP);
    COUNT_FROM_ZERO(VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_NONE,
                    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE,
                    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST,
                    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED);
    COUNT_FROM_ZERO(VMAF_CUDA_LAYOUT_PLANAR, VMAF_CUDA_LAYOUT_PLANAR_HIGH, VMAF_CUDA_LAYOUT_NV12,
                    VMAF_CUDA_LAYOUT_P010);
    assert_int_equal(VMAF_PRECISION_DEFAULT, -1);
    assert_int_equal(VMAF_PRECISION_MAX, -2);
    assert_int_equal(VMAF_NO_FRAME, -1);
}

static void the_version_is_that_of_the_headers(void **state)
{
    (void)state;
    char version[32];
    snprintf(version, sizeof(version), "%d.%d.%d", VMAF_API_VERSION_MAJOR, VMAF_API_VERSION_MINOR,
             VMAF_API_VERSION_PATCH);
    assert_string_equal(vmaf_version(), version);
    assert_int_equal(VMAF_API_VERSION_MAJOR, 3);
}

static void functions_take_what_libvmafs_do(void **state)
{
    (void)state;
    typedef VmafContext *Context;
    typedef VmafModelCollection *Collection;
    typedef VmafFeatureDictionary *Dictionary;
    typedef enum VmafPoolingMethod Method;
    typedef const char *Text;
    TAKES(vmaf_init, Context *, VmafConfiguration);
    TAKES(vmaf_use_features_from_model, Context, VmafModel *);
    TAKES(vmaf_use_features_from_model_collection, Context, Collection);
    TAKES(vmaf_use_feature, Context, Text, Dictionary);
    TAKES(vmaf_import_feature_score, Context, Text, double, unsigned);
    TAKES(vmaf_read_pictures, Context, VmafPicture *, VmafPicture *, unsigned);
    TAKES(vmaf_score_at_index, Context, VmafModel *, double *, unsigned);
    TAKES(vmaf_score_at_index_model_collection, Context, Collection, VmafModelCollectionScore *,
          unsigned);
    TAKES(vmaf_feature_score_at_index, Context, Text, double *, unsigned);
    TAKES(vmaf_score_pooled, Context, VmafModel *, Method, double *, unsigned, unsigned);
    TAKES(vmaf_score_pooled_model_collection, Context, Collection, Method,
          VmafModelCollectionScore *, unsigned, unsigned);
    TAKES(vmaf_feature_score_pooled, Context, Text, Method, double *, unsigned, unsigned);
    TAKES(vmaf_preallocate_pictures, Context, VmafPictureConfiguration);
    TAKES(vmaf_fetch_preallocated_picture, Context, VmafPicture *);
    TAKES(vmaf_write_output, Context, Text, enum VmafOutputFormat);
    TAKES(vmaf_close, Context);
    TAKES(vmaf_model_load, VmafModel **, VmafModelConfig *, Text);
    TAKES(vmaf_model_load_from_path, VmafModel **, VmafModelConfig *, Text);
    TAKES(vmaf_model_feature_overload, VmafModel *, Text, Dictionary);
    TAKES(vmaf_model_collection_load, VmafModel **, Collection *, VmafModelConfig *, Text);
    TAKES(vmaf_model_collection_load_from_path, VmafModel **, Collection *, VmafModelConfig *,
          Text);
    TAKES(vmaf_model_collection_feature_overload, VmafModel *, Collection *, Text, Dictionary);
    TAKES(vmaf_feature_dictionary_set, Dictionary *, Text, Text);
    TAKES(vmaf_feature_dictionary_free, Dictionary *);
    TAKES(vmaf_picture_alloc, VmafPicture *, enum VmafPixelFormat, unsigned, unsigned, unsigned);
    TAKES(vmaf_picture_unref, VmafPicture *);
    TAKES(vmaf_cuda_state_init, VmafCudaState **, VmafCudaConfiguration);
    TAKES(vmaf_cuda_import_state, Context, VmafCudaState *);
    TAKES(vmaf_cuda_preallocate_pictures, Context, VmafCudaPictureConfiguration);
    TAKES(vmaf_cuda_fetch_preallocated_picture, Context, VmafPicture *);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_are_laid_out_as_in_libvmaf),
        cmocka_unit_test(our_own_structs_keep_their_layout),
        cmocka_unit_test(structs_that_only_the_library_makes_may_grow_at_the_end),
        cmocka_unit_test(constants_keep_their_values),
        cmocka_unit_test(the_version_is_that_of_the_headers),
        cmocka_unit_test(functions_take_what_libvmafs_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
