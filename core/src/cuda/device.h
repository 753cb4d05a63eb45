/* One CUDA context, shared by whatever holds a reference, and the kernels loaded into it. */

#ifndef VMAF_CUDA_DEVICE_H
#define VMAF_CUDA_DEVICE_H

#include <pthread.h>
#include <stdatomic.h>

#include "cuda/driver.h"
#include "libvmaf/libvmaf_cuda.h"

struct VmafCudaState {
    atomic_uint references; /* 0 until its first user retains it */
    CUcontext context;
    CUdevice device;
    bool primary; /* the context is the device's primary one, retained by us */
    char name[128];
    pthread_mutex_t lock; /* guards `modules` */
    struct VmafCudaModule *modules;
};

typedef struct VmafCudaKernel {
    const void *fatbin;
    const char *name;
} VmafCudaKernel;

/* Declares the compiled form of <name>.cu. */
#define VMAF_CUDA_FATBIN(name) extern const unsigned long long vmaf_##name##_fatbin[]

/* Opens `context`, or when that is NULL the primary context of GPU `ordinal`. */
int vmaf_cuda_device_open(VmafCudaState **device, CUcontext context, unsigned ordinal);

VmafCudaState *vmaf_cuda_device_retain(VmafCudaState *device);
void vmaf_cuda_device_release(VmafCudaState *device);

/* Makes the context current. After success, vmaf_cuda_pop() restores the thread's own and returns
 * `err` or, if that is 0, its own result. */
int vmaf_cuda_push(const VmafCudaState *device);
int vmaf_cuda_pop(int err);

/* The same around clean-up, which goes ahead whatever fails and keeps the last error's message. */
bool vmaf_cuda_begin_cleanup(const VmafCudaState *device);
void vmaf_cuda_end_cleanup(bool pushed);

/* Finds a kernel, loading its module on first use. The context is current. */
int vmaf_cuda_function(VmafCudaState *device, const VmafCudaKernel *kernel, CUfunction *function);

#endif
