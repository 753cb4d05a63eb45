#include "feature/float_motion/float_motion_dsp.h"
#include "feature/float_motion/float_motion_math.h"

static int64_t sum(const float *differences, int n)
{
    int64_t total = 0;
    for (int x = 0; x < n; x++)
        total += float_motion_term(differences[x]);
    return total;
}

const FloatMotionDsp vmaf_float_motion_dsp_c = {sum};
