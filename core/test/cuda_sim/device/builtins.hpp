// CUDA C++ for the host compiler: qualifiers, thread indices, barriers and warp operations. It is
// force-included in every .cu file.
#pragma once

// A module is compiled inside a namespace, so the standard headers it may name come first.
#include <assert.h>
#include <cmath>
#include <cstring>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <limits>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <type_traits>
#include <utility>
#include <vector_functions.h>

#include "device/intrinsics.hpp"
#include "device/kernel.hpp"

// Shared headers take the branches that they take under nvcc.
#define __CUDACC__ 1
#define __CUDA_ARCH__ 900
#define CUDA_SIM 1

// The toolkit's headers define the other qualifiers, such as __device__ and __constant__, as empty.
#undef __forceinline__
#undef __shared__
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ __attribute__((noinline))
// `used` tells the compiler that the value can change behind its back; shared_memory.cpp finds the
// tag.
#define __shared__ static __attribute__((used, abi_tag("sim_shared")))

#define VMAF_KERNEL(name, Args, max_threads)                               \
    static_assert(std::is_trivially_copyable_v<Args> &&                    \
                  sizeof(Args) <= sizeof(cuda_sim::KernelArgs));           \
    static void name(const Args &args);                                    \
    static const cuda_sim::Kernel name##_kernel(                           \
        #name, __BASE_FILE__, sizeof(Args), max_threads,                   \
        [](const void *args) { name(*static_cast<const Args *>(args)); }); \
    static void name([[maybe_unused]] const Args &args)

// Constant for as long as a thread runs, which lets the compiler keep them in registers.
#pragma GCC visibility push(hidden)
extern const uint3 threadIdx asm("cuda_sim_thread_idx");
extern const uint3 blockIdx asm("cuda_sim_block_idx");
extern const uint3 blockDim asm("cuda_sim_block_dim");
extern const uint3 gridDim asm("cuda_sim_grid_dim");
extern "C" const unsigned cuda_sim_lane;
#pragma GCC visibility pop
constexpr int warpSize = cuda_sim::warp_size;

inline void __syncthreads(int line = __builtin_LINE())
{
    cuda_sim::block_barrier(false, line);
}

inline int __syncthreads_count(int vote, int line = __builtin_LINE())
{
    return static_cast<int>(cuda_sim::block_barrier(vote, line));
}

inline int __syncthreads_or(int vote, int line = __builtin_LINE())
{
    return __syncthreads_count(vote, line) != 0;
}

inline int __syncthreads_and(int vote, int line = __builtin_LINE())
{
    return __syncthreads_count(!vote, line) == 0;
}

// One thread runs at a time, so memory is always in order.
inline void __threadfence()
{
}

inline void __threadfence_block()
{
}

inline void __syncwarp(unsigned mask = ~0u)
{
    cuda_sim::warp_collective(cuda_sim::WarpOperation::sync, mask, 0);
}

inline unsigned __ballot_sync(unsigned mask, int vote)
{
    return cuda_sim::warp_collective(cuda_sim::WarpOperation::ballot, mask, vote != 0);
}

inline int __any_sync(unsigned mask, int vote)
{
    return __ballot_sync(mask, vote) != 0;
}

inline int __all_sync(unsigned mask, int vote)
{
    return __ballot_sync(mask, !vote) == 0;
}

namespace cuda_sim
{

template <typename T> uint64_t to_lane_bits(T value)
{
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= sizeof(uint64_t));
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof(value));
    return bits;
}

template <typename T> T shuffle_from(unsigned mask, T value, unsigned source)
{
    const uint64_t bits =
        warp_collective(WarpOperation::shuffle, mask, to_lane_bits(value), source);
    memcpy(&value, &bits, sizeof(value));
    return value;
}

} // namespace cuda_sim

// The unary plus promotes small integers, as CUDA's overloads do.
template <typename T> auto __shfl_sync(unsigned mask, T value, int source, int width = warpSize)
{
    return cuda_sim::shuffle_from(mask, +value, (cuda_sim_lane & -width) | (source & (width - 1)));
}

template <typename T>
auto __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize)
{
    const unsigned lane = cuda_sim_lane, step = delta % warpSize;
    return cuda_sim::shuffle_from(mask, +value, (lane & (width - 1)) >= step ? lane - step : lane);
}

template <typename T>
auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize)
{
    const unsigned lane = cuda_sim_lane, source = lane + delta % warpSize;
    return cuda_sim::shuffle_from(mask, +value, source <= (lane | (width - 1)) ? source : lane);
}

template <typename T> auto __shfl_xor_sync(unsigned mask, T value, int flip, int width = warpSize)
{
    const unsigned lane = cuda_sim_lane, source = (lane ^ flip) % warpSize;
    return cuda_sim::shuffle_from(mask, +value, source <= (lane | (width - 1)) ? source : lane);
}

template <typename T> unsigned __match_any_sync(unsigned mask, T value)
{
    return cuda_sim::warp_collective(cuda_sim::WarpOperation::match, mask,
                                     cuda_sim::to_lane_bits(value));
}

template <typename T> T __reduce_add_sync(unsigned mask, T value)
{
    static_assert(std::is_integral_v<T> && sizeof(T) == 4);
    return static_cast<T>(cuda_sim::warp_collective(cuda_sim::WarpOperation::add, mask, value));
}
