/* A small moving clip, a context for it, and a model whose score is easy to work out. */

#ifndef VMAF_TEST_ENGINE_FIXTURE_H
#define VMAF_TEST_ENGINE_FIXTURE_H

#include "support.h"

#define MOTION2 "VMAF_integer_feature_motion2_score"

extern const TestClip FIXTURE_CLIP;

/* A context with psnr and motion, the latter with the given options. */
VmafContext *fixture_open(VmafConfiguration config, const char *motion_options);

/* Submits frames `first` to `end` - 1 of the clip. */
void fixture_submit(VmafContext *vmaf, unsigned first, unsigned end);

/* Scores psnr_y + weight * motion2. */
VmafModel *fixture_model(const char *name, double weight);

/* A main model of weight 0, and members of weights 1, 2 and 3. */
VmafModelCollection *fixture_collection(VmafModel **main_model);

/* Collects a context's warnings, one a line. */
typedef struct FixtureLog {
    char text[2048];
} FixtureLog;
void fixture_capture(VmafContext *vmaf, FixtureLog *log);

#endif
