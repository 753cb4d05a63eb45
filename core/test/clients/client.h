/* What the replays of other programs share. */

#ifndef VMAF_TEST_CLIENTS_CLIENT_H
#define VMAF_TEST_CLIENTS_CLIENT_H

#include "engine/fixture.h"

/* It reads the features of vmaf_v0.6.1, and every build has it. */
#define CLIENT_MODEL "vmaf_approx"

/* Scores the clip in the plainest way, with the model and, if not NULL, an extractor. Returns the
 * flushed context, which has the model's scores under `name`. */
VmafContext *client_expected(const TestClip *clip, const char *name, const char *extractor);

#endif
