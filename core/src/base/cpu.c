#include "base/cpu.h"

#if defined(__x86_64__)

enum {
    MASK_UP_TO_AVX2 = 15,
    MASK_AVX512 = 16,
    MASK_AVX512ICL = 32,
};

#define SIMD_NAMES "avx2", "avx512", "avx512icl"
#define HAS __builtin_cpu_supports

VmafIsa vmaf_cpu_isa(uint64_t cpumask)
{
    __builtin_cpu_init();
    if ((cpumask & MASK_UP_TO_AVX2) || !(HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2")))
        return VMAF_ISA_C;
    if ((cpumask & MASK_AVX512) || !(HAS("avx512f") && HAS("avx512cd") && HAS("avx512bw") &&
                                     HAS("avx512dq") && HAS("avx512vl")))
        return VMAF_ISA_AVX2;
    if ((cpumask & MASK_AVX512ICL) ||
        !(HAS("avx512vnni") && HAS("avx512vbmi") && HAS("avx512vbmi2") && HAS("avx512ifma") &&
          HAS("avx512vpopcntdq")))
        return VMAF_ISA_AVX512;
    return VMAF_ISA_AVX512ICL;
}

#elif defined(VMAF_HAVE_NEON)

enum {
    MASK_NEON = 1
};

#define SIMD_NAMES "neon"

/* Every AArch64 processor has it. */
VmafIsa vmaf_cpu_isa(uint64_t cpumask)
{
    return cpumask & MASK_NEON ? VMAF_ISA_C : VMAF_ISA_NEON;
}

#else

#define SIMD_NAMES

VmafIsa vmaf_cpu_isa(uint64_t cpumask)
{
    (void)cpumask;
    return VMAF_ISA_C;
}

#endif

const char *vmaf_isa_name(VmafIsa isa)
{
    static const char *const names[VMAF_ISA_COUNT] = {"c", SIMD_NAMES};
    return names[isa];
}
