/* Which instruction sets kernels may use. */

#ifndef VMAF_BASE_CPU_H
#define VMAF_BASE_CPU_H

#include <stdint.h>

#if defined(__aarch64__) && defined(__AARCH64EL__)
#define VMAF_HAVE_NEON
#endif

/* The levels of the architecture that is compiled for. Each includes those before it. */
typedef enum VmafIsa {
    VMAF_ISA_C,
#if defined(__x86_64__)
    VMAF_ISA_AVX2,      /* with FMA and BMI2 */
    VMAF_ISA_AVX512,    /* F, CD, BW, DQ, VL */
    VMAF_ISA_AVX512ICL, /* VNNI, VBMI, VBMI2, IFMA, VPOPCNTDQ */
#elif defined(VMAF_HAVE_NEON)
    VMAF_ISA_NEON,
#endif
    VMAF_ISA_COUNT,
} VmafIsa;

/* The best level that this machine has and `cpumask` (see VmafConfiguration) allows. */
VmafIsa vmaf_cpu_isa(uint64_t cpumask);

const char *vmaf_isa_name(VmafIsa isa);

/* A *_simd.c file is compiled once per level and defines `const Type SIMD_NAME(name)`. Its header
 * declares all of them, and `name_c`, with VMAF_DSP_DECLARE; VMAF_DSP_SELECT points to one. */
#if defined(__x86_64__)
#define VMAF_DSP_DECLARE(Type, name) \
    extern const Type name##_c, name##_avx2, name##_avx512, name##_avx512icl
#define VMAF_DSP_SELECT(name, isa)                   \
    ((isa) == VMAF_ISA_AVX512ICL ? &name##_avx512icl \
     : (isa) == VMAF_ISA_AVX512  ? &name##_avx512    \
     : (isa) == VMAF_ISA_AVX2    ? &name##_avx2      \
                                 : &name##_c)
#elif defined(VMAF_HAVE_NEON)
#define VMAF_DSP_DECLARE(Type, name) extern const Type name##_c, name##_neon
#define VMAF_DSP_SELECT(name, isa) ((isa) == VMAF_ISA_NEON ? &name##_neon : &name##_c)
#else
#define VMAF_DSP_DECLARE(Type, name) extern const Type name##_c
#define VMAF_DSP_SELECT(name, isa) ((void)(isa), &name##_c)
#endif

#endif
