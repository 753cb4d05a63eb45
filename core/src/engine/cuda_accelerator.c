/* The CUDA backend as the engine sees it. Each call makes the device's context current for itself.
 */

#include "engine/cuda_accelerator.h"

#include "base/log.h"
#include "libvmaf/backend.h"

/* Evaluates `call` with the context current. */
#define ON_DEVICE(cuda, call) (vmaf_cuda_push((cuda)->device) ? -EIO : vmaf_cuda_pop(call))

static const char *twin(const VmafRequest *request, const char **limitation)
{
    const VmafCudaExtractor *found = vmaf_cuda_twin(request->extractor);
    *limitation = found && found->limitation ? found->limitation(request->options) : NULL;
    return found && !*limitation ? found->name : NULL;
}

/* Takes the pictures' memory too, so that a full GPU shows while the CPU can still take over. */
static int start_pipeline(VmafCudaAccelerator *cuda, const VmafPlan *plan, unsigned n_slots)
{
    VmafCudaPipeline *p = &cuda->pipeline;
    const int err = vmaf_cuda_pipeline_start(p, cuda->device, plan, n_slots);
    const bool uploads =
        cuda->preallocation.pic_prealloc_method != VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE;
    if (err || !p->results_size || !uploads)
        return err;
    return vmaf_gpu_pool_fill(p->device_pictures, p->lanes[0].stream);
}

static int start(VmafAccelerator *accelerator, const VmafPlan *plan, unsigned n_slots)
{
    VmafCudaAccelerator *cuda = (VmafCudaAccelerator *)accelerator;
    return ON_DEVICE(cuda, start_pipeline(cuda, plan, n_slots));
}

static void stop(VmafAccelerator *accelerator)
{
    VmafCudaAccelerator *cuda = (VmafCudaAccelerator *)accelerator;
    if (!cuda->pipeline.plan)
        return;
    const bool pushed = vmaf_cuda_begin_cleanup(cuda->device);
    vmaf_cuda_pipeline_stop(&cuda->pipeline, pushed);
    vmaf_cuda_end_cleanup(pushed);
}

static int admit(VmafAccelerator *accelerator, VmafFrameInFlight *frame)
{
    VmafCudaAccelerator *cuda = (VmafCudaAccelerator *)accelerator;
    return ON_DEVICE(cuda, vmaf_cuda_pipeline_admit(&cuda->pipeline, cuda->device->context, frame));
}

static int transfer(VmafAccelerator *accelerator, const VmafFrameInFlight *frame)
{
    VmafCudaAccelerator *cuda = (VmafCudaAccelerator *)accelerator;
    return ON_DEVICE(cuda, vmaf_cuda_pipeline_transfer(&cuda->pipeline, frame));
}

static int enqueue(VmafAccelerator *accelerator, const VmafFrameInFlight *frame)
{
    VmafCudaAccelerator *cuda = (VmafCudaAccelerator *)accelerator;
    return ON_DEVICE(cuda, vmaf_cuda_pipeline_enqueue(&cuda->pipeline, frame));
}

static int drain(VmafAccelerator *accelerator, const VmafFrameInFlight *frame, bool wait)
{
    VmafCudaAccelerator *cuda = (VmafCudaAccelerator *)accelerator;
    bool drained = false;
    const int err =
        ON_DEVICE(cuda, vmaf_cuda_pipeline_drain(&cuda->pipeline, frame, wait, &drained));
    return err ? err : drained;
}

/* Locking pages is slow, so the ring is only as deep as the copies that can be under way. */
static int create_pool(VmafAccelerator *accelerator, const VmafPictureFormat *format,
                       unsigned capacity)
{
    VmafCudaAccelerator *cuda = (VmafCudaAccelerator *)accelerator;
    const VmafGpuPoolConfig config = {*format, VMAF_MEMORY_PINNED, VMAF_INPUTS * VMAF_CUDA_LANES,
                                      capacity};
    return vmaf_gpu_pool_create(&cuda->context_pool, cuda->device, &config);
}

static void grow_pool(VmafAccelerator *accelerator, unsigned extra)
{
    vmaf_gpu_pool_grow(((VmafCudaAccelerator *)accelerator)->context_pool, extra);
}

int vmaf_cuda_fetch_idle(const VmafCudaAccelerator *cuda, VmafGpuPool *pool, VmafPicture *pic)
{
    *pic = (VmafPicture){0};
    const int err =
        ON_DEVICE(cuda, vmaf_gpu_pool_fetch(pool, vmaf_gpu_sync_host, CU_STREAM_LEGACY, pic));
    if (err)
        vmaf_picture_drop(pic);
    return err;
}

static int fetch(VmafAccelerator *accelerator, VmafPicture *pic)
{
    const VmafCudaAccelerator *cuda = (VmafCudaAccelerator *)accelerator;
    return vmaf_cuda_fetch_idle(cuda, cuda->context_pool, pic);
}

static void close_accelerator(VmafAccelerator *accelerator)
{
    VmafCudaAccelerator *cuda = (VmafCudaAccelerator *)accelerator;
    vmaf_gpu_pool_close(cuda->context_pool);
    vmaf_gpu_pool_close(cuda->preallocated);
    vmaf_cuda_device_release(cuda->device);
    free(cuda);
}

int vmaf_cuda_accelerator_create(VmafAccelerator **accelerator, VmafCudaState *device)
{
    static const VmafAcceleratorOps ops = {
        twin,  start,       stop,      admit, transfer,         enqueue,
        drain, create_pool, grow_pool, fetch, close_accelerator};
    VmafCudaAccelerator *cuda = malloc(sizeof(*cuda));
    if (!cuda)
        return vmaf_fail_memory();
    *cuda = (VmafCudaAccelerator){{&ops, device->name}, vmaf_cuda_device_retain(device)};
    *accelerator = &cuda->base;
    return 0;
}

int vmaf_cuda_accelerator_open(VmafAccelerator **accelerator, unsigned device)
{
    VmafCudaState *state;
    int err = vmaf_cuda_device_open(&state, NULL, device);
    if (!err && (err = vmaf_cuda_accelerator_create(accelerator, state)))
        vmaf_cuda_state_free(state);
    return err;
}

bool vmaf_has_cuda(void)
{
    return true;
}
