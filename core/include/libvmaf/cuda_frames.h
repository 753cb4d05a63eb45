/* Scoring frames that are already in device memory, such as a decoder's. An addition to the libvmaf
 * 3 interface, installed only by builds with CUDA. */

#ifndef LIBVMAF_CUDA_FRAMES_H
#define LIBVMAF_CUDA_FRAMES_H

#include "frames.h"
#include "libvmaf_cuda.h"

#ifdef __cplusplus
extern "C" {
#endif

enum VmafCudaLayout {
    VMAF_CUDA_LAYOUT_PLANAR,      /* three planes, as in a VmafPicture */
    VMAF_CUDA_LAYOUT_PLANAR_HIGH, /* the same, with samples in the high bits of their words */
    VMAF_CUDA_LAYOUT_NV12,        /* 8 bits; plane 1 alternates Cb and Cr. Also NV16 and NV24. */
    VMAF_CUDA_LAYOUT_P010, /* the same in words, samples in the high bits. Also P012 and P016. */
};

typedef struct VmafCudaFrame {
    VmafPictureFormat format;
    enum VmafCudaLayout layout;
    const void
        *data[3]; /* device pointers, aligned to a sample; only planes that are read are needed */
    ptrdiff_t pitch[3]; /* in bytes */
    void *stream; /* the CUstream or cudaStream_t that produces the frame; NULL for the default */
} VmafCudaFrame;

/* Makes a device picture of the frame for vmaf_read_pictures(), and fixes the context's format as
 * vmaf_prepare() does. It queues a copy of the planes that this context reads on `stream`, and does
 * not wait: work queued there afterwards may overwrite the frame. The memory and the stream belong
 * to the CUDA context that `vmaf` uses. */
VMAF_API int vmaf_cuda_import_picture(VmafContext *vmaf, const VmafCudaFrame *frame,
                                      VmafPicture *pic);

/* Waits for that copy, after which the frame may be freed, or overwritten from any stream. */
VMAF_API int vmaf_cuda_wait_for_import(VmafContext *vmaf, const VmafPicture *pic);

/* Frees a state that no context has imported, and does nothing to one that an open context has.
 * Accepts NULL. */
VMAF_API void vmaf_cuda_state_free(VmafCudaState *cu_state);

#ifdef __cplusplus
}
#endif

#endif
