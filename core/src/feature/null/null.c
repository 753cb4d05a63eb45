/* Computes nothing, so that a run with it alone times the handling of input. */

#include "feature/feature_extractor.h"

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    (void)state, (void)setup, (void)needs;
    return 0;
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    (void)state, (void)frame, (void)scratch, (void)sums;
    return 0;
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    (void)state, (void)variant, (void)sums, (void)values;
}

const VmafExtractor vmaf_null_extractor = {
    .name = "null",
    .help = "computes nothing; times the reading of input",
    .outputs = (const VmafOutput[]){{NULL}},
    .init = init,
    .measure = measure,
    .score = score,
};
