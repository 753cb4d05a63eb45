/* Waiting on the host for a device picture to be filled. */

#include "engine/context.h"
#include "engine/cuda_accelerator.h"

static int wait_until_filled(const VmafCudaAccelerator *cuda, const VmafPicture *pic)
{
    if (!cuda || !pic->ref || !vmaf_picture_on_device(pic))
        return vmaf_fail(-EINVAL, "the picture is not on the context's GPU");
    const int err = vmaf_cuda_push(cuda->device);
    return err ? err : vmaf_cuda_pop(VMAF_CU(cuEventSynchronize, vmaf_gpu_picture(pic)->ready));
}

int vmaf_cuda_wait_for_import(VmafContext *vmaf, const VmafPicture *pic)
{
    if (vmaf_enter(vmaf, pic))
        return -EINVAL;
    return vmaf_leave(vmaf, wait_until_filled((VmafCudaAccelerator *)vmaf->accelerator, pic));
}
