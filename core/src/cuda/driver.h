/* The CUDA driver, loaded at run time so that the library also works on a machine without one. */

#ifndef VMAF_CUDA_DRIVER_H
#define VMAF_CUDA_DRIVER_H

#include <cuda.h>

#include "base/common.h"

/* clang-format off */
#define VMAF_CUDA_FUNCTIONS(X) \
    X(cuCtxGetDevice) X(cuCtxPopCurrent) X(cuCtxPushCurrent) X(cuDeviceGet) X(cuDeviceGetCount) \
    X(cuDeviceGetName) X(cuDevicePrimaryCtxRelease) X(cuDevicePrimaryCtxRetain) X(cuEventCreate) \
    X(cuEventDestroy) X(cuEventElapsedTime) X(cuEventQuery) X(cuEventRecord) \
    X(cuEventSynchronize) X(cuGetErrorString) X(cuInit) X(cuLaunchKernel) X(cuMemAlloc) \
    X(cuMemAllocPitch) X(cuMemFree) X(cuMemFreeHost) X(cuMemHostAlloc) X(cuMemcpy2DAsync) \
    X(cuMemcpyDtoHAsync) X(cuMemcpyHtoDAsync) X(cuMemsetD8Async) X(cuModuleGetFunction) \
    X(cuModuleLoadData) X(cuModuleUnload) X(cuStreamCreate) X(cuStreamDestroy) \
    X(cuStreamSynchronize) X(cuStreamWaitEvent)
/* clang-format on */

/* cuda.h renames some functions to a version, such as cuMemAlloc_v2; members and symbols follow. */
#define VMAF_CUDA_MEMBER(name) __typeof__(name) *(name);
typedef struct VmafCudaDriver {
    VMAF_CUDA_FUNCTIONS(VMAF_CUDA_MEMBER)
} VmafCudaDriver;

/* Valid once vmaf_cuda_load_driver() has succeeded. Clean-up calls it directly, ignoring errors. */
extern VmafCudaDriver vmaf_cu;

/* Loads and initialises the driver. Thread-safe, and cheap after the first call. */
int vmaf_cuda_load_driver(void);

/* 0, or a negative errno with a message that names `call`. */
int vmaf_cuda_check(CUresult result, const char *call);

#define VMAF_CU(name, ...) vmaf_cuda_check(vmaf_cu.name(__VA_ARGS__), #name)

/* Pictures and kernel arguments hold device addresses as pointers. */
VMAF_INLINE void *vmaf_cuda_pointer(CUdeviceptr address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

VMAF_INLINE CUdeviceptr vmaf_cuda_address(const void *pointer)
{
    return (uintptr_t)pointer;
}

#endif
