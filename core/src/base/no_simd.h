/* Comes before every source of a build with -Denable_asm=false, which has only the C kernels. */

#ifndef VMAF_BASE_NO_SIMD_H
#define VMAF_BASE_NO_SIMD_H

#include "base/cpu.h"

#undef VMAF_DSP_SELECT
#define VMAF_DSP_SELECT(name, isa) ((void)(isa), &name##_c)

#endif
