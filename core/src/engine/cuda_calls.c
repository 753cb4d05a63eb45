/* The functions of libvmaf_cuda.h and cuda_frames.h that take a context. */

#include "engine/context.h"
#include "engine/cuda_accelerator.h"

int vmaf_cuda_import_state(VmafContext *vmaf, VmafCudaState *cu_state)
{
    if (vmaf_enter(vmaf, cu_state))
        return -EINVAL;
    const int err = vmaf_check_backend_can_change(vmaf);
    return vmaf_leave(vmaf, err ? err : vmaf_cuda_accelerator_create(&vmaf->accelerator, cu_state));
}

static int find_backend(const VmafContext *vmaf, VmafCudaAccelerator **cuda)
{
    *cuda = (VmafCudaAccelerator *)vmaf->accelerator;
    return *cuda ? 0
                 : vmaf_fail(-EINVAL, "the context has no GPU; call vmaf_cuda_import_state() or "
                                      "vmaf_use_cuda() first");
}

static VmafPictureFormat format_of(const VmafCudaPictureConfiguration *cfg)
{
    return (VmafPictureFormat){cfg->pic_params.pix_fmt, cfg->pic_params.bpc, cfg->pic_params.w,
                               cfg->pic_params.h};
}

static int preallocate(const VmafContext *vmaf, const VmafCudaPictureConfiguration *cfg)
{
    const enum VmafCudaPicturePreallocationMethod method = cfg->pic_prealloc_method;
    const VmafGpuPoolConfig config = {
        format_of(cfg),
        method == VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE ? VMAF_MEMORY_DEVICE_SHARED
                                                                : VMAF_MEMORY_PINNED,
        VMAF_INPUTS * (VMAF_CUDA_LANES + 1),
    };
    VmafCudaAccelerator *cuda;
    int err = find_backend(vmaf, &cuda);
    if (err || (err = vmaf_format_check(&config.format)))
        return err;
    if ((unsigned)method > VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED)
        return vmaf_fail(-EINVAL, "unknown preallocation method %d", (int)method);
    if (cuda->preallocation.pic_prealloc_method)
        return vmaf_fail(-EINVAL, "the context already has preallocated CUDA pictures");
    if (method != VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST &&
        (err = vmaf_gpu_pool_create(&cuda->preallocated, cuda->device, &config)))
        return err;
    cuda->preallocation = *cfg;
    return 0;
}

int vmaf_cuda_preallocate_pictures(VmafContext *vmaf, VmafCudaPictureConfiguration cfg)
{
    if (vmaf_enter(vmaf, true))
        return -EINVAL;
    return vmaf_leave(vmaf, cfg.pic_prealloc_method ? preallocate(vmaf, &cfg) : 0);
}

static int fetch(const VmafContext *vmaf, VmafPicture *pic)
{
    VmafCudaAccelerator *cuda;
    const int err = find_backend(vmaf, &cuda);
    if (err)
        return err;
    if (!cuda->preallocation.pic_prealloc_method)
        return vmaf_fail(
            -EINVAL,
            "no CUDA pictures are preallocated; call vmaf_cuda_preallocate_pictures() first");
    const VmafPictureFormat format = format_of(&cuda->preallocation);
    return cuda->preallocated ? vmaf_cuda_fetch_idle(cuda, cuda->preallocated, pic)
                              : vmaf_picture_new(pic, &format);
}

int vmaf_cuda_fetch_preallocated_picture(VmafContext *vmaf, VmafPicture *pic)
{
    if (vmaf_enter(vmaf, pic))
        return -EINVAL;
    return vmaf_leave(vmaf, fetch(vmaf, pic));
}

static int import_picture(VmafContext *vmaf, const VmafCudaFrame *frame, VmafPicture *pic)
{
    VmafCudaAccelerator *cuda;
    int err = find_backend(vmaf, &cuda);
    if (err || (err = vmaf_fix_format(vmaf, &frame->format)))
        return err;
    const unsigned planes = vmaf->plan.needs.ref_planes | vmaf->plan.needs.dist_planes;
    if ((err = vmaf_cuda_check_frame(frame, planes)) || (err = vmaf_cuda_push(cuda->device)))
        return err;
    if (!(err = vmaf_gpu_pool_fetch(cuda->pipeline.device_pictures, vmaf_gpu_sync_stream,
                                    frame->stream, pic))) {
        pic->ref->missing_planes = ~planes;
        err = vmaf_cuda_copy_frame(cuda->device, pic, frame, planes);
    }
    return vmaf_cuda_pop(err);
}

int vmaf_cuda_import_picture(VmafContext *vmaf, const VmafCudaFrame *frame, VmafPicture *pic)
{
    if (vmaf_enter(vmaf, frame && pic))
        return -EINVAL;
    *pic = (VmafPicture){0};
    const int err = import_picture(vmaf, frame, pic);
    if (err)
        vmaf_picture_drop(pic);
    return vmaf_leave(vmaf, err);
}
