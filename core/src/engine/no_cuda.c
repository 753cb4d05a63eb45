/* Takes the place of the CUDA backend in a build without it. */

#include "base/log.h"
#include "engine/accelerator.h"
#include "libvmaf/backend.h"

int vmaf_cuda_accelerator_open(VmafAccelerator **accelerator, unsigned device)
{
    (void)accelerator, (void)device;
    return vmaf_fail(-EINVAL,
                     "this build has no CUDA backend; configure it with -Denable_cuda=true");
}

bool vmaf_has_cuda(void)
{
    return false;
}
