#include "feature/float_vif/float_vif_dsp.h"

static int64_t denominator(const FloatVifMoments *m, int n, FloatVifNoise noise)
{
    int64_t sum = 0;
    for (int i = 0; i < n; i++)
        sum += plane_to_fixed(float_vif_denominator(noise, m->xx[i] - m->x[i] * m->x[i]));
    return sum;
}

static int64_t numerator(const FloatVifMoments *m, int n, FloatVifNoise noise, float gain_limit)
{
    int64_t sum = 0;
    for (int i = 0; i < n; i++) {
        const float sigma1_sq = m->xx[i] - m->x[i] * m->x[i];
        const float sigma2_sq = m->yy[i] - m->y[i] * m->y[i];
        const float sigma12 = m->xy[i] - m->x[i] * m->y[i];
        sum +=
            plane_to_fixed(float_vif_numerator(noise, gain_limit, sigma1_sq, sigma2_sq, sigma12));
    }
    return sum;
}

const FloatVifDsp vmaf_float_vif_dsp_c = {denominator, numerator};
