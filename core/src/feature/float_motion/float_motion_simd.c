#include "feature/float_motion/float_motion_dsp.h"
#include "feature/plane/plane_vector.h"

static int64_t sum(const float *differences, int n)
{
    vint total = vzero();
    for (int x = 0; x < n; x += GROUP_LANES) {
        vfloat terms[GROUP];
        for (int i = 0; i < GROUP; i++)
            terms[i] = vmin_f32(vabs_f32(vload_f32(differences + x + i * LANES_32)),
                                vset_f32(PLANE_FIXED_LIMIT));
        total = vplane_accumulate(total, terms, n - x);
    }
    return (int64_t)vsum_u64(total);
}

const FloatMotionDsp SIMD_NAME(vmaf_float_motion_dsp) = {sum};
