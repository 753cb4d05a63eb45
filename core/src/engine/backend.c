/* The one place that decides where each request runs. */

#include "libvmaf/backend.h"

#include "engine/context.h"

int vmaf_check_backend_can_change(const VmafContext *vmaf)
{
    if (vmaf->accelerator)
        return vmaf_fail(-EINVAL, "the context already has a GPU");
    if (vmaf->collector || vmaf->flushed)
        return vmaf_fail(-EINVAL, "the GPU must be chosen before the first picture");
    return 0;
}

int vmaf_use_cuda(VmafContext *vmaf, unsigned device)
{
    if (vmaf_enter(vmaf, true))
        return -EINVAL;
    const int err = vmaf_check_backend_can_change(vmaf);
    return vmaf_leave(vmaf, err ? err : vmaf_cuda_accelerator_open(&vmaf->accelerator, device));
}

static int place_request(VmafContext *vmaf, VmafPlannedRequest *planned)
{
    const char *name = planned->request.extractor->name, *limitation = NULL;
    planned->twin = NULL;
    if (!planned->needs_device && (!vmaf->accelerator || vmaf->config.gpumask))
        return 0;
    if (!vmaf->accelerator)
        return vmaf_fail(-EINVAL, "%s_cuda needs the CUDA backend, which is not in use", name);
    if ((planned->twin = vmaf->accelerator->ops->twin(&planned->request, &limitation)))
        return 0;
    if (limitation)
        vmaf_warn_once(vmaf, "%s runs on the CPU: %s_cuda cannot %s", name, name, limitation);
    else if (planned->needs_device)
        return vmaf_fail(-EINVAL, "%s has no CUDA form", name);
    else
        vmaf_log(&vmaf->log, VMAF_LOG_LEVEL_INFO, "%s has no CUDA form, and runs on the CPU", name);
    return 0;
}

int vmaf_place_requests(VmafContext *vmaf)
{
    int err = 0;
    for (unsigned i = 0; i < vmaf->plan.n_requests && !err; i++)
        err = place_request(vmaf, &vmaf->plan.requests[i]);
    return err;
}

int vmaf_pass_info(VmafContext *vmaf, unsigned position, VmafPassInfo *info)
{
    if (vmaf_enter(vmaf, info))
        return -EINVAL;
    const bool exists = position < vmaf->plan.n_passes;
    if (exists) {
        const VmafPlannedPass *planned = &vmaf->plan.passes[position];
        const bool on_gpu = planned->place == VMAF_ON_DEVICE;
        *info = (VmafPassInfo){planned->name, on_gpu,
                               on_gpu ? vmaf->accelerator->name
                                      : vmaf_isa_name(planned->pass.setup.isa)};
    }
    vmaf_leave(vmaf, 0);
    return exists ? 0 : -ENOENT;
}
