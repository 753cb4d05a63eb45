#include "feature/simd/simd.h"
#include "feature/vif/vif_map_strip.h"

const VifMapDsp SIMD_NAME(vmaf_vif_map_dsp) = {measure_strip};
