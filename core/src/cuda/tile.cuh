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

/* Columns x to x + 3 of rows y, y + step and so on, for x a multiple of 4. `fold` brings indices
 * into the plane. No branch lies between the loads, so they are all in flight at once. */
template <typename Sample, int N, typename Fold = VmafFold>
static __device__ __forceinline__ void vmaf_load_quads(VmafCudaPlane plane, int x, int y, int step,
                                                       VmafQuad<Sample> (&quads)[N], Fold fold = {})
{
    const auto row = [&](int k) {
        return static_cast<const Sample *>(vmaf_cuda_row(plane, fold(y + k * step, plane.h)));
    };
    if (x >= 0 && x + 4 <= plane.w) {
#pragma unroll
        for (int k = 0; k < N; k++)
            quads[k] = *reinterpret_cast<const VmafQuad<Sample> *>(row(k) + x);
        return;
    }
#pragma unroll
    for (int k = 0; k < N; k++) {
#pragma unroll
        for (int i = 0; i < 4; i++)
            quads[k].at[i] = row(k)[fold(x + i, plane.w)];
    }
}

#endif
