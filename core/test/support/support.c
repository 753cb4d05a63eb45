#include "support.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "feature/registry.h"
#include "feature/request.h"
#include "libvmaf/output.h"
#include "picture/picture.h"

VmafPicture test_picture(const VmafPictureFormat *format, TestFormula formula, unsigned frame)
{
    VmafPicture pic;
    assert_int_equal(vmaf_picture_alloc(&pic, format->pix_fmt, format->bpc, format->w, format->h),
                     0);
    for (unsigned p = 0; p < 3; p++) {
        for (unsigned y = 0; y < pic.h[p]; y++) {
            void *row = (uint8_t *)pic.data[p] + y * pic.stride[p];
            for (unsigned x = 0; x < pic.w[p]; x++) {
                if (pic.bpc > 8)
                    ((uint16_t *)row)[x] = (uint16_t)formula(x, y, p, frame);
                else
                    ((uint8_t *)row)[x] = (uint8_t)formula(x, y, p, frame);
            }
        }
    }
    return pic;
}

VmafFeatureDictionary *test_options(const char *text)
{
    VmafFeatureDictionary *dict = NULL;
    char *copy = strdup(text ? text : ""), *rest;
    for (char *key = strtok_r(copy, ":", &rest); key; key = strtok_r(NULL, ":", &rest)) {
        char *value = key + strcspn(key, "=");
        assert_int_equal(*value, '=');
        *value++ = '\0';
        assert_int_equal(vmaf_feature_dictionary_set(&dict, key, value), 0);
    }
    free(copy);
    return dict;
}

int test_submit(VmafContext *vmaf, const TestClip *clip, unsigned frame)
{
    VmafPicture ref = test_picture(&clip->format, clip->ref, frame);
    VmafPicture dist = test_picture(&clip->format, clip->dist, frame);
    const int err = vmaf_read_pictures(vmaf, &ref, &dist, frame);
    vmaf_picture_drop(&ref);
    vmaf_picture_drop(&dist);
    return err;
}

void test_ok(int result, const char *file, int line)
{
    if (result) {
        print_error("failed with %d: %s\n", result, vmaf_last_error());
        _fail(file, line);
    }
}

static VmafContext *run_with_mask(const TestClip *clip, const char *extractor, const char *options,
                                  uint64_t cpumask)
{
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){.cpumask = cpumask}));
    assert_ok(vmaf_use_feature(vmaf, extractor, test_options(options)));
    for (unsigned frame = 0; frame < VMAF_MAX(clip->n_frames, 1); frame++)
        assert_ok(test_submit(vmaf, clip, frame));
    assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));
    return vmaf;
}

void test_same_scores(VmafContext *got, VmafContext *want, unsigned first, unsigned end)
{
    const char *name, *logged_name;
    for (unsigned column = 0; !vmaf_score_name_at(want, column, &name, &logged_name); column++) {
        for (unsigned frame = first; frame < end; frame++) {
            const double a = test_score(got, name, frame), b = test_score(want, name, frame);
            if (a != b && !(isnan(a) && isnan(b)))
                fail_msg("%s of frame %u is %.17g, not %.17g", name, frame, a, b);
        }
    }
}

VmafContext *test_run(const TestClip *clip, const char *extractor, const char *options)
{
    static const uint64_t masks[] = {0, 32, 48};
    VmafContext *reference = run_with_mask(clip, extractor, options, UINT64_MAX);
    for (unsigned i = 0; i < VMAF_COUNT(masks); i++) {
        VmafContext *vmaf = run_with_mask(clip, extractor, options, masks[i]);
        test_same_scores(vmaf, reference, 0, VMAF_MAX(clip->n_frames, 1));
        vmaf_close(vmaf);
    }
    return reference;
}

void test_refusal(const VmafPictureFormat *format, const char *extractor, const char *options,
                  const char *cause)
{
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){0}));
    VmafFeatureDictionary *dict = test_options(options);
    int err = vmaf_use_feature(vmaf, extractor, dict);
    if (err)
        vmaf_feature_dictionary_free(&dict);
    else
        err = vmaf_prepare(vmaf, format, NULL);
    assert_fails(err, -EINVAL, cause);
    vmaf_close(vmaf);
}

double test_score(VmafContext *vmaf, const char *name, unsigned index)
{
    double score = NAN;
    assert_ok(vmaf_feature_score_at_index(vmaf, name, &score, index));
    return score;
}

const char *test_columns(VmafContext *vmaf)
{
    static char text[8192];
    const char *name, *logged_name;
    text[0] = '\0';
    for (unsigned column = 0; !vmaf_score_name_at(vmaf, column, &name, &logged_name); column++) {
        const size_t used = strlen(text);
        snprintf(text + used, sizeof(text) - used, "%s%s", column ? " " : "", logged_name);
    }
    return text;
}

void *test_sums(const TestClip *clip, const char *extractor, const char *options)
{
    VmafFeatureDictionary *dict = test_options(options);
    VmafRequest request;
    assert_ok(vmaf_request_init(&request, vmaf_extractor_named(extractor), dict));
    VmafPass pass = {request.extractor, {clip->format, VMAF_ISA_C, 1, 1, {request.options}}};
    assert_ok(vmaf_pass_open(&pass));

    VmafPicture ref = test_picture(&clip->format, clip->ref, 0);
    VmafPicture dist = test_picture(&clip->format, clip->dist, 0);
    const VmafFrame frame = {0, {{&ref}}, &(VmafWindow){{&dist}}};
    void *scratch = vmaf_aligned_alloc(pass.needs.scratch_size);
    void *sums = vmaf_aligned_alloc(pass.needs.sums_size);
    assert_ok(vmaf_pass_measure(&pass, &frame, scratch, sums));

    free(scratch);
    vmaf_picture_drop(&ref);
    vmaf_picture_drop(&dist);
    vmaf_pass_close(&pass);
    vmaf_request_clear(&request);
    vmaf_feature_dictionary_free(&dict);
    return sums;
}

void test_near(double got, double want, double tolerance, const char *file, int line)
{
    if (got != want && !(fabs(got - want) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", got, tolerance, want);
        _fail(file, line);
    }
}

void test_fails(int result, int err, const char *cause, const char *file, int line)
{
    if (result != err || !strstr(vmaf_last_error(), cause)) {
        print_error("got %d, \"%s\"; expected %d, about \"%s\"\n", result, vmaf_last_error(), err,
                    cause);
        _fail(file, line);
    }
}
