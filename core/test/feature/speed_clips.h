/* The pictures that the tests of both SpEED extractors use. */

#ifndef VMAF_TEST_FEATURE_SPEED_CLIPS_H
#define VMAF_TEST_FEATURE_SPEED_CLIPS_H

#include "support.h"

/* Half a unit in the last digit of a log. */
#define PRINTED 0.51e-6

static inline unsigned waves(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return 64 + (x * x + 3 * y * y + 5 * x * y + 1000 * (plane + 3 * frame) * (x + y)) / 512 % 128;
}

static inline unsigned banded(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return waves(x, y, plane, frame) / 32 * 32 + 16;
}

static inline TestClip waves_against(TestFormula dist, unsigned n_frames)
{
    return (TestClip){{VMAF_PIX_FMT_YUV444P, 8, 400, 268}, waves, dist, n_frames};
}

#endif
