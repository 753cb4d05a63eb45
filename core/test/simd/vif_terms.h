/* VIF's vector terms for one value at a time, which stands in every lane. */

#ifndef VMAF_TEST_SIMD_VIF_TERMS_H
#define VMAF_TEST_SIMD_VIF_TERMS_H

#include "feature/vif/vif_math.h"

/* vif_log() - VIF_LOG_NOISE. */
double vector_log(int32_t value);

/* vif_information_kept()'s two powers, for a position that keeps something. */
void vector_powers(VifMoments moments, double gain_limit, int32_t *noise, int32_t *with_signal);

#endif
