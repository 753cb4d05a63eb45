#include "feature/plane/plane.cuh"

VMAF_KERNEL(plane_resample, PlaneResampleArgs, VMAF_WARP_SIZE *PLANE_RESAMPLE_WARPS)
{
    const VmafCudaPlane output = args.outputs[blockIdx.z];
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < output.w && y < output.h)
        static_cast<float *>(vmaf_cuda_row(output, y))[x] =
            plane_resampled<PLANE_PICTURES | PLANE_DIFFERENCES>(args.sources[blockIdx.z],
                                                                args.resampler, x, y);
}
