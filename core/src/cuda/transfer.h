/* Moving the planes of a picture to and from the device. The context is current in every call. */

#ifndef VMAF_CUDA_TRANSFER_H
#define VMAF_CUDA_TRANSFER_H

#include "cuda/gpu_picture_pool.h"
#include "cuda/plane.h"
#include "libvmaf/cuda_frames.h"

VMAF_INLINE VmafCudaPlane vmaf_cuda_plane(const VmafPicture *pic, unsigned plane)
{
    return (VmafCudaPlane){pic->data[plane], (int)pic->stride[plane], (int)pic->w[plane],
                           (int)pic->h[plane]};
}

/* Queues the copy and `device`'s ready event; the host picture may then be dropped. One in ordinary
 * memory first goes into a picture of `staging`, so that the GPU can fetch it without the host. */
int vmaf_cuda_upload(const VmafPicture *device, const VmafPicture *host, unsigned planes,
                     VmafGpuPool *staging, CUstream stream);

/* Copies to a page-locked picture, and waits for that. */
int vmaf_cuda_download(const VmafPicture *pinned, const VmafPicture *device, unsigned planes,
                       CUstream stream);

/* Refuses a frame whose layout, pointers or pitches cannot supply the planes. */
int vmaf_cuda_check_frame(const VmafCudaFrame *frame, unsigned planes);

/* Queues the copy of a checked frame, and `pic`'s ready event, on the frame's stream. */
int vmaf_cuda_copy_frame(VmafCudaState *device, const VmafPicture *pic, const VmafCudaFrame *frame,
                         unsigned planes);

#endif
