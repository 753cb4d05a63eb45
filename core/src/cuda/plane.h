/* A plane in device memory, as kernels get it. Valid as C and as CUDA C++. */

#ifndef VMAF_CUDA_PLANE_H
#define VMAF_CUDA_PLANE_H

#include "base/common.h"

/* In a picture's planes, every row starts on a multiple of 256 bytes and can be read up to its
 * pitch; the padding holds anything. */
typedef struct VmafCudaPlane {
    void *data;
    int pitch; /* in bytes */
    int w, h;
} VmafCudaPlane;

VMAF_INLINE void *vmaf_cuda_row(VmafCudaPlane plane, int y)
{
    return (uint8_t *)plane.data + (ptrdiff_t)y * plane.pitch;
}

#endif
