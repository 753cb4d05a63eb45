#include "feature/adm/adm_simd.h"

const AdmDsp SIMD_NAME(vmaf_adm_dsp) = {
    .fine_sample_size = sizeof(int16_t),
    .transform = SIMD_NAME(vmaf_adm_transform),
    .reference_energy = SIMD_NAME(vmaf_adm_reference_energy),
    .invert = SIMD_NAME(vmaf_adm_invert),
    .restore = SIMD_NAME(vmaf_adm_restore),
    .weigh = SIMD_NAME(vmaf_adm_weigh),
    .masked_energy = SIMD_NAME(vmaf_adm_masked_energy),
};
