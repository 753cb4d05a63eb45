/* Vector loads for tiles that reach past the edges of a plane. */
#ifndef VMAF_CUDA_TILE_CUH
#define VMAF_CUDA_TILE_CUH

#include "cuda/plane.h"

/* Neighbouring samples that move in one instruction. */
template <typename Sample> struct alignas(4 * sizeof(Sample)) VmafQuad {
    Sample at[4];
};

/* vmaf_mirror() for any index. Beyond one reflection it gives some index inside the plane. */
struct VmafFold {
    __device__ __forceinline__ int operator()(int i, int n) const
    {
        return max(min(abs(i), 2 * (n - 1) - abs(i)), 0);
    }
};

/* Columns x to x + 3 of row y, for x a multiple of 4. `fold` brings indices into the plane. */
template <typename Sample, typename Fold = VmafFold>
static __device__ __forceinline__ VmafQuad<Sample> vmaf_load_quad(VmafCudaPlane plane, int x, int y,
                                                                  Fold fold = {})
{
    const auto *row = static_cast<const Sample *>(vmaf_cuda_row(plane, fold(y, plane.h)));
    if (x >= 0 && x + 4 <= plane.w)
        return *reinterpret_cast<const VmafQuad<Sample> *>(row + x);
    VmafQuad<Sample> quad;
#pragma unroll
    for (int i = 0; i < 4; i++)
        quad.at[i] = row[fold(x + i, plane.w)];
    return quad;
}

#endif
