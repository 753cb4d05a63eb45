/* Scoring on a CUDA device. Installed only by builds with CUDA; it needs none of CUDA's headers.
 * The library makes the CUDA context current only inside its own calls. */

#ifndef LIBVMAF_CUDA_H
#define LIBVMAF_CUDA_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafCudaState VmafCudaState;

typedef struct VmafCudaConfiguration {
    void *cu_ctx; /* a CUcontext, which stays the caller's; NULL for device 0's primary context */
} VmafCudaConfiguration;

enum VmafCudaPicturePreallocationMethod {
    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_NONE,
    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE,
    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST,
    VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED,
};

typedef struct VmafCudaPictureConfiguration {
    struct {
        unsigned w, h;
        unsigned bpc;
        enum VmafPixelFormat pix_fmt;
    } pic_params;
    enum VmafCudaPicturePreallocationMethod pic_prealloc_method;
} VmafCudaPictureConfiguration;

/* Loads the driver and opens the device. No driver or no GPU gives -EINVAL, and *cu_state is NULL.
 */
VMAF_API int vmaf_cuda_state_init(VmafCudaState **cu_state, VmafCudaConfiguration cfg);

/* Lets the context use the device; call it before the first picture. With a `gpumask` of 0 every
 * extractor then runs there, otherwise only those named with "_cuda". Several open contexts may
 * import one state, which is freed when the last of them is closed. */
VMAF_API int vmaf_cuda_import_state(VmafContext *vmaf, VmafCudaState *cu_state);

/* Says, once, what kind of picture the next function returns. */
VMAF_API int vmaf_cuda_preallocate_pictures(VmafContext *vmaf, VmafCudaPictureConfiguration cfg);

/* Gives a picture that no earlier work still uses; a reused one keeps its content. For DEVICE,
 * `data` holds device pointers. Writes to it that were queued on the legacy default stream before
 * vmaf_read_pictures() are waited for; those on any other stream must have finished. */
VMAF_API int vmaf_cuda_fetch_preallocated_picture(VmafContext *vmaf, VmafPicture *pic);

#ifdef __cplusplus
}
#endif

#endif
