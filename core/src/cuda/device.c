#include "cuda/device.h"

#include "base/log.h"
#include "libvmaf/cuda_frames.h"

typedef struct VmafCudaModule {
    const void *fatbin;
    CUmodule module;
    struct VmafCudaModule *next;
} VmafCudaModule;

int vmaf_cuda_push(const VmafCudaState *device)
{
    return VMAF_CU(cuCtxPushCurrent, device->context);
}

int vmaf_cuda_pop(int err)
{
    CUcontext popped;
    const CUresult result = vmaf_cu.cuCtxPopCurrent(&popped);
    return err ? err : vmaf_cuda_check(result, "cuCtxPopCurrent");
}

bool vmaf_cuda_begin_cleanup(const VmafCudaState *device)
{
    return vmaf_cu.cuCtxPushCurrent(device->context) == CUDA_SUCCESS;
}

void vmaf_cuda_end_cleanup(bool pushed)
{
    CUcontext popped;
    if (pushed)
        vmaf_cu.cuCtxPopCurrent(&popped);
}

static void destroy(VmafCudaState *device)
{
    const bool pushed = device->modules && vmaf_cuda_begin_cleanup(device);
    while (device->modules) {
        VmafCudaModule *loaded = device->modules;
        device->modules = loaded->next;
        vmaf_cu.cuModuleUnload(loaded->module);
        free(loaded);
    }
    vmaf_cuda_end_cleanup(pushed);
    if (device->primary)
        vmaf_cu.cuDevicePrimaryCtxRelease(device->device);
    pthread_mutex_destroy(&device->lock);
    free(device);
}

static int retain_primary(VmafCudaState *device, unsigned ordinal)
{
    int count;
    int err = VMAF_CU(cuDeviceGetCount, &count);
    if (!err && ordinal >= (unsigned)count)
        err = vmaf_fail(-EINVAL, "there is no GPU %u; the driver lists %d, counted from 0", ordinal,
                        count);
    if (!err)
        err = VMAF_CU(cuDeviceGet, &device->device, (int)ordinal);
    if (!err)
        err = VMAF_CU(cuDevicePrimaryCtxRetain, &device->context, device->device);
    device->primary = !err;
    return err;
}

int vmaf_cuda_device_open(VmafCudaState **device, CUcontext context, unsigned ordinal)
{
    *device = NULL;
    int err = vmaf_cuda_load_driver();
    if (err)
        return err;
    VmafCudaState *d = malloc(sizeof(*d));
    if (!d)
        return vmaf_fail_memory();
    *d = (VmafCudaState){.context = context, .lock = PTHREAD_MUTEX_INITIALIZER};

    if (!context)
        err = retain_primary(d, ordinal);
    else if (!(err = vmaf_cuda_push(d)))
        err = vmaf_cuda_pop(VMAF_CU(cuCtxGetDevice, &d->device));
    if (!err)
        err = VMAF_CU(cuDeviceGetName, d->name, sizeof(d->name), d->device);
    if (err)
        destroy(d);
    else
        *device = d;
    return err;
}

VmafCudaState *vmaf_cuda_device_retain(VmafCudaState *device)
{
    atomic_fetch_add(&device->references, 1);
    return device;
}

void vmaf_cuda_device_release(VmafCudaState *device)
{
    if (atomic_fetch_sub(&device->references, 1) == 1)
        destroy(device);
}

static int find_module(VmafCudaState *device, const void *fatbin, CUmodule *module)
{
    VmafCudaModule *loaded = device->modules;
    while (loaded && loaded->fatbin != fatbin)
        loaded = loaded->next;
    if (loaded) {
        *module = loaded->module;
        return 0;
    }
    if (!(loaded = malloc(sizeof(*loaded))))
        return vmaf_fail_memory();
    const int err = VMAF_CU(cuModuleLoadData, module, fatbin);
    if (err) {
        free(loaded);
        return vmaf_fail(err, "the kernels cannot be loaded on %s: %s", device->name,
                         vmaf_last_error());
    }
    *loaded = (VmafCudaModule){fatbin, *module, device->modules};
    device->modules = loaded;
    return 0;
}

int vmaf_cuda_function(VmafCudaState *device, const VmafCudaKernel *kernel, CUfunction *function)
{
    CUmodule module;
    pthread_mutex_lock(&device->lock);
    const int err = find_module(device, kernel->fatbin, &module);
    pthread_mutex_unlock(&device->lock);
    return err ? err : VMAF_CU(cuModuleGetFunction, function, module, kernel->name);
}

int vmaf_cuda_state_init(VmafCudaState **cu_state, VmafCudaConfiguration cfg)
{
    return vmaf_log_result(NULL, cu_state ? vmaf_cuda_device_open(cu_state, cfg.cu_ctx, 0)
                                          : vmaf_fail_null());
}

void vmaf_cuda_state_free(VmafCudaState *cu_state)
{
    if (cu_state)
        vmaf_cuda_device_release(vmaf_cuda_device_retain(cu_state));
}
