/* What the unit tests share: cmocka, pictures from formulas, and a run through the public
 * interface. */

#ifndef VMAF_TEST_SUPPORT_H
#define VMAF_TEST_SUPPORT_H

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "feature/feature_extractor.h"
#include "libvmaf/libvmaf.h"
#include "libvmaf/log.h"

/* The sample at column x and row y of a plane, in frame number `frame`. */
typedef unsigned (*TestFormula)(unsigned x, unsigned y, unsigned plane, unsigned frame);

typedef struct TestClip {
    VmafPictureFormat format;
    TestFormula ref, dist;
    unsigned n_frames; /* 0 means 1 */
} TestClip;

VmafPicture test_picture(const VmafPictureFormat *format, TestFormula formula, unsigned frame);

/* Parses "key=value:key=value"; NULL and "" give NULL. */
VmafFeatureDictionary *test_options(const char *text);

/* Submits frame `frame` of the clip under that index, and returns the library's answer. */
int test_submit(VmafContext *vmaf, const TestClip *clip, unsigned frame);

/* Scores the clip with one extractor and returns the flushed context, for the caller to close. It
 * also runs every other instruction set of this machine, and fails unless they all agree. */
VmafContext *test_run(const TestClip *clip, const char *extractor, const char *options);

/* Fails unless the extractor refuses the options or the format, with `cause` in the message. */
void test_refusal(const VmafPictureFormat *format, const char *extractor, const char *options,
                  const char *cause);

/* The value stored under a full name; fails when there is none. */
double test_score(VmafContext *vmaf, const char *name, unsigned index);

/* Fails unless `got` has the values of `want`, exactly, for frames `first` to `end` - 1. */
void test_same_scores(VmafContext *got, VmafContext *want, unsigned first, unsigned end);

/* The log's columns, joined by spaces. Valid until the next call. */
const char *test_columns(VmafContext *vmaf);

/* The sums of the C reference for the clip's first frame; the caller frees them with free(). */
void *test_sums(const TestClip *clip, const char *extractor, const char *options);

/* cmocka's own comparison is in single precision. A tolerance of 0 asks for equality. */
#define assert_near(got, want, tolerance) test_near(got, want, tolerance, __FILE__, __LINE__)
void test_near(double got, double want, double tolerance, const char *file, int line);

/* Fails, with the library's message, unless `result` is 0. */
#define assert_ok(result) test_ok(result, __FILE__, __LINE__)
void test_ok(int result, const char *file, int line);

/* Fails unless `result` is the negative errno `err` and the message contains `cause`. */
#define assert_fails(result, err, cause) test_fails(result, err, cause, __FILE__, __LINE__)
void test_fails(int result, int err, const char *cause, const char *file, int line);

#endif
