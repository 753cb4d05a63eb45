#include "feature/float_vif/float_vif_dsp.h"
#include "feature/plane/plane_vector.h"

VMAF_INLINE vfloat covariance(const float *product, const float *a, const float *b, int at)
{
    return vload_f32(product + at) - vload_f32(a + at) * vload_f32(b + at);
}

static int64_t denominator(const FloatVifMoments *m, int n, FloatVifNoise noise)
{
    vint total = vzero();
    for (int x = 0; x < n; x += GROUP_LANES) {
        vfloat terms[GROUP];
        for (int i = 0; i < GROUP; i++) {
            const vfloat sigma1_sq = covariance(m->xx, m->x, m->x, x + i * LANES_32);
            /* The logarithm of 2 is exactly 1. */
            terms[i] = vselect_f32(vge_f32(sigma1_sq, vset_f32(noise.textured)),
                                   1 + sigma1_sq * noise.inverse, vset_f32(2));
        }
        vplane_log2(terms);
        total = vplane_accumulate(total, terms, n - x);
    }
    return (int64_t)vsum_u64(total);
}

/* The argument of the numerator's logarithm; 1 where no information survives. */
VMAF_INLINE vfloat surviving(FloatVifNoise noise, float gain_limit, vfloat sigma1_sq,
                             vfloat sigma2_sq, vfloat sigma12)
{
    const vfloat epsilon = vset_f32(FLOAT_VIF_EPSILON);
    const vfloat gain = sigma12 / (sigma1_sq + epsilon);
    const vfloat added = vmax_f32(sigma2_sq - gain * sigma12, epsilon);
    const vfloat limited = vmin_f32(gain, vset_f32(gain_limit));
    const vfloat ratio = limited * limited * sigma1_sq / (added + noise.variance);
    const vmask32 survives = vmask_and(vgt_f32(sigma12, vset_f32(0)), vge_f32(sigma2_sq, epsilon));
    return 1 + vas_f32(vkeep_32(survives, vbits(ratio)));
}

static int64_t numerator(const FloatVifMoments *m, int n, FloatVifNoise noise, float gain_limit)
{
    vint total = vzero();
    for (int x = 0; x < n; x += GROUP_LANES) {
        vfloat terms[GROUP], flat[GROUP];
        vmask32 textured[GROUP];
        for (int i = 0; i < GROUP; i++) {
            const int at = x + i * LANES_32;
            const vfloat sigma1_sq = covariance(m->xx, m->x, m->x, at);
            const vfloat sigma2_sq = covariance(m->yy, m->y, m->y, at);
            textured[i] = vge_f32(sigma1_sq, vset_f32(noise.textured));
            flat[i] = vmax_f32(1 - vmax_f32(sigma2_sq, vset_f32(0)) * noise.flat_slope,
                               vset_f32(-PLANE_FIXED_LIMIT));
            terms[i] = surviving(noise, gain_limit, sigma1_sq, sigma2_sq,
                                 covariance(m->xy, m->x, m->y, at));
        }
        vplane_log2(terms);
        for (int i = 0; i < GROUP; i++)
            terms[i] = vselect_f32(textured[i], terms[i], flat[i]);
        total = vplane_accumulate(total, terms, n - x);
    }
    return (int64_t)vsum_u64(total);
}

const FloatVifDsp SIMD_NAME(vmaf_float_vif_dsp) = {denominator, numerator};
