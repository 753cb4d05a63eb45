/* The squared error of samples that are packed in a vector. */
#ifndef VMAF_CUDA_SQUARED_ERROR_CUH
#define VMAF_CUDA_SQUARED_ERROR_CUH

#include <stdint.h>

/* Of the first `bytes` bytes; any count is allowed. */
template <int SAMPLE_SIZE>
static __device__ __forceinline__ uint64_t vmaf_squared_error(uint32_t a, uint32_t b, int bytes)
{
    const uint32_t mask = bytes >= 4 ? ~0U : bytes <= 0 ? 0 : (1U << 8 * bytes) - 1;
    a &= mask;
    b &= mask;
    if (SAMPLE_SIZE == 1)
        return __dp4a(a, a, __dp4a(b, b, 0U)) - 2 * __dp4a(a, b, 0U);
    const uint32_t low = abs(int(a & 0xffff) - int(b & 0xffff)),
                   high = abs(int(a >> 16) - int(b >> 16));
    return uint64_t(low) * low + uint64_t(high) * high;
}

template <int SAMPLE_SIZE>
static __device__ __forceinline__ uint64_t vmaf_squared_error(uint4 a, uint4 b, int bytes)
{
    return vmaf_squared_error<SAMPLE_SIZE>(a.x, b.x, bytes) +
           vmaf_squared_error<SAMPLE_SIZE>(a.y, b.y, bytes - 4) +
           vmaf_squared_error<SAMPLE_SIZE>(a.z, b.z, bytes - 8) +
           vmaf_squared_error<SAMPLE_SIZE>(a.w, b.w, bytes - 12);
}

#endif
