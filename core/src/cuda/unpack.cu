#include "cuda/kernel.cuh"
#include "cuda/unpack.h"

template <typename Sample> static __device__ __forceinline__ void unpack(const UnpackArgs &args)
{
    constexpr int PER_WORD = 4 / sizeof(Sample);
    const int word = blockIdx.x * UNPACK_THREADS + threadIdx.x, first = word * PER_WORD;
    const int top = blockIdx.y * UNPACK_ROWS, bottom = min(top + UNPACK_ROWS, args.target.h);
    for (int y = top; y < bottom && first < args.target.w; y++) {
        const auto *row = reinterpret_cast<const Sample *>(
            static_cast<const uint8_t *>(args.source) + y * args.source_pitch);
        uint32_t packed = 0;
#pragma unroll
        for (int i = 0; i < PER_WORD; i++) {
            if (first + i < args.target.w)
                packed |= uint32_t(row[(first + i) * args.step] >> args.shift)
                          << 8 * sizeof(Sample) * i;
        }
        static_cast<uint32_t *>(vmaf_cuda_row(args.target, y))[word] = packed;
    }
}

VMAF_KERNEL(unpack_plane, UnpackArgs, UNPACK_THREADS)
{
    if (args.sample_size == 1)
        unpack<uint8_t>(args);
    else
        unpack<uint16_t>(args);
}
