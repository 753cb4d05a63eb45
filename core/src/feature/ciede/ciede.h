/* What the CPU and CUDA forms of ciede share. */

#ifndef VMAF_FEATURE_CIEDE_CIEDE_H
#define VMAF_FEATURE_CIEDE_CIEDE_H

#include "feature/feature_extractor.h"

typedef struct CiedeState {
    const struct CiedeDsp *dsp;
    const VmafSetup *setup;
} CiedeState;

typedef struct CiedeSums {
    uint64_t difference; /* Q21; each pixel's is rounded first, so the order does not matter */
} CiedeSums;

#endif
