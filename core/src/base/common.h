/* Small helpers for the whole library. Also compiled as CUDA C++. */

#ifndef VMAF_BASE_COMMON_H
#define VMAF_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* For the arithmetic that CPU and CUDA code share. */
#ifdef __CUDACC__
#define VMAF_INLINE static __host__ __device__ __forceinline__
#elif defined(__SANITIZE_ADDRESS__) /* instrumenting every unrolled copy takes minutes */
#define VMAF_INLINE static inline __attribute__((unused))
#else
#define VMAF_INLINE static inline __attribute__((always_inline, unused))
#endif

#define VMAF_PRINTF(string, first) __attribute__((format(printf, string, first)))
#define VMAF_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define VMAF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define VMAF_MAX(a, b) ((a) > (b) ? (a) : (b))

/* A cache line, and the widest vector. */
#define VMAF_ALIGNMENT 64

VMAF_INLINE unsigned vmaf_divide_up(size_t value, size_t divisor)
{
    return (unsigned)((value + divisor - 1) / divisor);
}

VMAF_INLINE size_t vmaf_round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Aligned to VMAF_ALIGNMENT, and freed with free(). NULL means failure, even for a size of 0. */
static inline __attribute__((unused)) void *vmaf_aligned_alloc(size_t size)
{
    void *block;
    return posix_memalign(&block, VMAF_ALIGNMENT, size ? size : 1) ? NULL : block;
}

/* Reflects an index into 0..n-1 without repeating the edge: 2 1 | 0 1 2 ... Needs -n < i < 2n - 1.
 */
VMAF_INLINE int vmaf_mirror(int i, int n)
{
    return i < 0 ? -i : i >= n ? 2 * (n - 1) - i : i;
}

#endif
